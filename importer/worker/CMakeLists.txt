find_package(assimp REQUIRED)
find_package(pugixml REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET libdeflate)

# Apart from the program, so that the readers can be run in a fuzzer's process. No host links it.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(cgscene_workerreaders STATIC readers.cpp ${sources})
target_link_libraries(cgscene_workerreaders
    PUBLIC cgscene_formats
    PRIVATE assimp::assimp pugixml::pugixml PkgConfig::libzip PkgConfig::libdeflate Qt6::Core)

add_executable(cgscene-worker main.cpp guards.cpp)
target_link_libraries(cgscene-worker PRIVATE cgscene_workerreaders)
# Every library that it loads adds to the time of a small import.
target_link_options(cgscene-worker PRIVATE LINKER:--as-needed,--gc-sections)
