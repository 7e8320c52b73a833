file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cgscene ${sources})
target_link_libraries(cgscene PRIVATE cgscene_batch cgscene_raster cgscene_formats Qt6::Core)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS "CGSCENE_VERSION=\"${PROJECT_VERSION}\"")
