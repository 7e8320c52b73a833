cgscene_test(install)
add_dependencies(tst_install product)
target_compile_definitions(tst_install PRIVATE
    CGSCENE_BUILD_DIR="${PROJECT_BINARY_DIR}" CGSCENE_WERROR="${CGSCENE_WERROR}" CGSCENE_PREFIX_PATH="${CMAKE_PREFIX_PATH}")
# Without a warm compiler cache, the clone is a whole build.
set_tests_properties(install PROPERTIES TIMEOUT 1800)
