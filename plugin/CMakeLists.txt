add_library(cgscene_sdk INTERFACE)
add_library(cgscene::sdk ALIAS cgscene_sdk)
set_target_properties(cgscene_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(cgscene_sdk INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/sdk> $<INSTALL_INTERFACE:include>)
target_link_libraries(cgscene_sdk INTERFACE Qt6::Widgets)

file(GLOB sources CONFIGURE_DEPENDS module/*.cpp)
add_library(cgscene_plugin MODULE ${sources})
set_target_properties(cgscene_plugin PROPERTIES AUTOMOC ON PREFIX "" OUTPUT_NAME cgscene-plugin)
target_compile_definitions(cgscene_plugin PRIVATE CGSCENE_VERSION="${PROJECT_VERSION}")
target_link_libraries(cgscene_plugin PRIVATE cgscene_sdk cgscene_widgets cgscene_batch cgscene_formats)
add_dependencies(cgscene_plugin cgscene-worker)
# A symbol that is missing should stop the build, not the host.
target_link_options(cgscene_plugin PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--no-undefined>)

add_executable(cgscene-viewer app/main.cpp)
target_compile_definitions(cgscene-viewer PRIVATE CGSCENE_VERSION="${PROJECT_VERSION}")
target_link_libraries(cgscene-viewer PRIVATE cgscene_sdk)
add_dependencies(cgscene-viewer cgscene_plugin)
