find_package(Qt6 REQUIRED COMPONENTS Test)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(cgscene_testsupport STATIC ${support})
target_include_directories(cgscene_testsupport PUBLIC .)
target_link_libraries(cgscene_testsupport PUBLIC cgscene_formats Qt6::Test)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS "CGSCENE_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")

# cgscene_test(NAME [LIBRARY...]) builds tst_NAME.cpp of the current folder into one QtTest suite.
function(cgscene_test name)
    add_executable(tst_${name} tst_${name}.cpp)
    set_target_properties(tst_${name} PROPERTIES AUTOMOC ON)
    target_link_libraries(tst_${name} PRIVATE cgscene_testsupport ${ARGN})
    add_test(NAME ${name} COMMAND tst_${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen TIMEOUT 600)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(file ${folders})
    cmake_path(GET file PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
