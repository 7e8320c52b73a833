pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# What the run and its workers both need.
add_library(cgscene_batch_records STATIC machine.cpp record.cpp rowjson.cpp)
target_include_directories(cgscene_batch_records PUBLIC ..)
target_link_libraries(cgscene_batch_records PUBLIC cgscene_formats PRIVATE Qt6::Core PkgConfig::xxhash)

add_executable(cgscene-batch-worker worker/main.cpp worker/job.cpp worker/thumbnail.cpp)
target_link_libraries(cgscene-batch-worker PRIVATE cgscene_batch_records cgscene_raster TBB::tbb)
add_dependencies(cgscene-batch-worker cgscene-worker)

file(READ page/report.css style)
file(READ page/report.js script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/report.css page/report.js)
file(CONFIGURE OUTPUT reportassets.h @ONLY CONTENT [[
#pragma once
constexpr const char* reportStyle = R"css(@style@)css";
constexpr const char* reportScript = R"js(@script@)js";
]])

add_library(cgscene_batch STATIC batch.cpp folders.cpp inputs.cpp merge.cpp pool.cpp report.cpp result.cpp)
target_include_directories(cgscene_batch PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(cgscene_batch PRIVATE CGSCENE_BATCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(cgscene_batch PUBLIC cgscene_batch_records PRIVATE Qt6::Core)
add_dependencies(cgscene_batch cgscene-batch-worker)
