add_subdirectory(${PROJECT_SOURCE_DIR}/samples samples)

# A plugin of another interface version, in a folder of its own.
add_library(other_version_plugin MODULE otherversion.cpp)
set_target_properties(other_version_plugin PROPERTIES AUTOMOC ON PREFIX "" OUTPUT_NAME cgscene-plugin
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/other-version)
target_link_libraries(other_version_plugin PRIVATE Qt6::Core)

add_library(cgscene_testhost STATIC host.cpp)
target_link_libraries(cgscene_testhost PUBLIC cgscene_sdk cgscene_testsupport)
add_dependencies(cgscene_testhost cgscene_plugin)

foreach(suite sdk viewport panels workbench)
    cgscene_test(${suite} cgscene_testhost)
endforeach()
cgscene_test(thinning cgscene_widgets)
add_dependencies(tst_sdk other_version_plugin import-host preview-host cgscene-viewer)

add_executable(measure-window EXCLUDE_FROM_ALL measure.cpp)
target_link_libraries(measure-window PRIVATE cgscene_testhost)
