find_package(hwy REQUIRED)
find_package(meshoptimizer REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cgscene_raster STATIC ${sources})
target_include_directories(cgscene_raster PUBLIC ..)
target_link_libraries(cgscene_raster PUBLIC cgscene_scene PRIVATE hwy::hwy meshoptimizer::meshoptimizer TBB::tbb)
# The kernels are written for four or eight lanes of a size known at compile time. Highway's portable four-lane target
# is the fallback; tests/raster holds it against the reference like the others.
target_compile_definitions(cgscene_raster PRIVATE HWY_BROKEN_EMU128=0
    "HWY_DISABLED_TARGETS=~(HWY_AVX2|HWY_SSE4|HWY_NEON|HWY_EMU128)")
target_compile_options(cgscene_raster PRIVATE -fno-math-errno)
set_source_files_properties(resolve.cpp shading.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
