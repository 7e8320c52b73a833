file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cgscene_batch STATIC ${sources})
target_include_directories(cgscene_batch PUBLIC ..)
target_link_libraries(cgscene_batch PUBLIC cgscene_formats PRIVATE Qt6::Core)
