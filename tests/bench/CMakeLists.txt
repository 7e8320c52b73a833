# None of these is built by default, since the peers' packages (packages.txt) are needed for nothing else.
add_executable(bench_peer_render EXCLUDE_FROM_ALL peer_render.cpp)
target_compile_options(bench_peer_render PRIVATE -O3 -march=native)
target_link_libraries(bench_peer_render PRIVATE tinygltf OSMesa embree3 TBB::tbb glm::glm)

add_executable(bench_evaluate EXCLUDE_FROM_ALL evaluate.cpp)
target_link_libraries(bench_evaluate PRIVATE cgscene_scene osg OpenThreads)

add_executable(bench_orbit EXCLUDE_FROM_ALL orbit.cpp)
target_link_libraries(bench_orbit PRIVATE cgscene_formats cgscene_raster)

add_custom_target(bench DEPENDS bench_peer_render bench_evaluate bench_orbit)
