file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cgscene_scene STATIC ${sources})
target_include_directories(cgscene_scene PUBLIC ..)
target_link_libraries(cgscene_scene PUBLIC glm::glm fmt::fmt PRIVATE TBB::tbb)
