# A user's project, which check_package.sh copies out of the checkout.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(CUBEGROUP_URL)
    include(FetchContent)
    FetchContent_Declare(cubegroup GIT_REPOSITORY ${CUBEGROUP_URL} GIT_TAG main)
    FetchContent_MakeAvailable(cubegroup)
else()
    find_package(cubegroup REQUIRED)
endif()

add_executable(callback custom_callback.cpp)
target_link_libraries(callback PRIVATE cubegroup::cubegroup)

cubegroup_add_executable(experts mixture_of_experts.asc)
target_link_libraries(experts PRIVATE cubegroup::strict)

cubegroup_add_executable(aot matmul_aot.asc)
cubegroup_aot_registry(aot HEADER usual_tilings.h SHAPES 512x512x128)
