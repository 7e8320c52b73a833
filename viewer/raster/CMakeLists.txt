find_package(hwy REQUIRED)
find_package(meshoptimizer REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cgscene_raster STATIC ${sources})
target_include_directories(cgscene_raster PUBLIC ..)
target_link_libraries(cgscene_raster PUBLIC cgscene_scene PRIVATE hwy::hwy meshoptimizer::meshoptimizer TBB::tbb)
