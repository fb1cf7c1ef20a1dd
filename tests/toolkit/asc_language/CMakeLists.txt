# A project in the style of the vendor's examples.
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(asc_language LANGUAGES ASC CXX)

add_library(kernels SHARED kernel.asc)
target_include_directories(kernels PUBLIC ../common)
target_compile_options(kernels PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=${CMAKE_ASC_ARCHITECTURES}>)

add_executable(demo main.cpp)
target_link_libraries(demo PRIVATE kernels ascendcl tiling_api register platform m dl)
