option(CGSCENE_FUZZ "Build the libFuzzer program; needs clang" OFF)

add_library(cgscene_fuzztargets STATIC targets.cpp)
target_link_libraries(cgscene_fuzztargets PUBLIC cgscene_formats PRIVATE cgscene_raster cgscene_workerreaders)
cgscene_test(replay cgscene_fuzztargets)

# An object library as well, so that every build compiles and lints the entry point.
add_library(cgscene_fuzzentry OBJECT entry.cpp)
target_link_libraries(cgscene_fuzzentry PUBLIC cgscene_fuzztargets)
if(CGSCENE_FUZZ)
    add_executable(cgscene-fuzz)
    target_link_libraries(cgscene-fuzz PRIVATE cgscene_fuzzentry)
    target_link_options(cgscene-fuzz PRIVATE -fsanitize=fuzzer)
endif()
