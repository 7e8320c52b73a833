find_package(hwy REQUIRED)

add_library(cgscene_rastertest STATIC pictures.cpp reference.cpp)
target_link_libraries(cgscene_rastertest PUBLIC cgscene_raster cgscene_testsupport)

cgscene_test(coverage cgscene_rastertest hwy::hwy TBB::tbb)
cgscene_test(materials cgscene_rastertest hwy::hwy)
cgscene_test(viewing cgscene_rastertest)
