file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cgscene_formats STATIC ${sources})
target_link_libraries(cgscene_formats PUBLIC cgscene_scene PRIVATE Qt6::Core Qt6::Gui)

find_package(simdjson REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(draco REQUIRED)
pkg_check_modules(glib REQUIRED glib-2.0)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
target_link_libraries(cgscene_formats PRIVATE simdjson::simdjson meshoptimizer::meshoptimizer draco::draco PkgConfig::stb
    ${glib_LINK_LIBRARIES})
set_source_files_properties(base64.cpp PROPERTIES INCLUDE_DIRECTORIES "${glib_INCLUDE_DIRS}")

# A format that needs a library of its own says so in its folder.
file(GLOB needs CONFIGURE_DEPENDS */libraries.cmake)
foreach(file ${needs})
    include(${file})
endforeach()
