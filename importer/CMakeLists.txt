add_subdirectory(scene)
add_subdirectory(formats)
add_subdirectory(worker)
