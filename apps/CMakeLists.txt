# A static library of one folder's sources, which the commands, the tests and the benchmarks share.
function(cubegroup_app_library folder)
    add_library(cubegroup_${folder} STATIC)
    cubegroup_add_folders(cubegroup_${folder} ${folder})
    cubegroup_own_target(cubegroup_${folder})
    target_include_directories(cubegroup_${folder} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(cubegroup_${folder} PUBLIC ${ARGN})
endfunction()

cubegroup_app_library(common cubegroup_internal)
target_compile_definitions(cubegroup_common PUBLIC CUBEGROUP_VERSION="${PROJECT_VERSION}")
cubegroup_app_library(job cubegroup_common)

cubegroup_own_program(cubegroup-launch)
cubegroup_add_folders(cubegroup-launch launch)
# Nothing here is hot, and CLI11 takes long to optimise.
target_compile_options(cubegroup-launch PRIVATE -O0)
target_link_libraries(cubegroup-launch PRIVATE cubegroup_job CLI11::CLI11 nlohmann_json::nlohmann_json)

if(CUBEGROUP_BUILD_TESTS)
    add_subdirectory(examples)
endif()
