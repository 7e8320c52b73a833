add_subdirectory(raster)
add_subdirectory(batch)
add_subdirectory(cli)
add_subdirectory(widgets)
