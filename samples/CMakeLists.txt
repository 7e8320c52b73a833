# Two hosts of the cgscene plugin. Against an installed package:
#     cmake -S samples -B build-samples && cmake --build build-samples
cmake_minimum_required(VERSION 3.25)
project(cgscene-samples LANGUAGES CXX)

if(NOT TARGET cgscene::sdk)
    find_package(cgscene REQUIRED)
endif()

foreach(host import-host preview-host)
    add_executable(${host} ${host}.cpp)
    target_compile_features(${host} PRIVATE cxx_std_20)
    target_link_libraries(${host} PRIVATE cgscene::sdk)
endforeach()
