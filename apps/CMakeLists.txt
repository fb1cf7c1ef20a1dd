# A static library of one folder's sources, which the commands, the tests and the benchmarks share.
function(cubegroup_app_library folder)
    add_library(cubegroup_${folder} STATIC)
    cubegroup_add_folders(cubegroup_${folder} ${folder})
    cubegroup_own_target(cubegroup_${folder})
    target_include_directories(cubegroup_${folder} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(cubegroup_${folder} PUBLIC ${ARGN})
endfunction()

cubegroup_app_library(common cubegroup_internal ${CMAKE_DL_LIBS})
target_compile_definitions(cubegroup_common PUBLIC CUBEGROUP_VERSION="${PROJECT_VERSION}")
# The commands that compile find the headers and the library from their own place, here and once installed.
file(RELATIVE_PATH bin_to_include ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(cubegroup_common PRIVATE CUBEGROUP_BIN_TO_INCLUDE="${bin_to_include}"
                                                    CUBEGROUP_BIN_TO_LIB="${bin_to_lib}")
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
endif()

cubegroup_app_library(job cubegroup_common)
cubegroup_always_optimise(job/job_kernel.cpp)
cubegroup_app_library(rewrite cubegroup_common)

cubegroup_own_program(cubegroup-launch)
cubegroup_add_folders(cubegroup-launch launch)
# Nothing here is hot, and CLI11 takes long to optimise.
target_compile_options(cubegroup-launch PRIVATE -O0)
target_link_libraries(cubegroup-launch PRIVATE cubegroup_job CLI11::CLI11 nlohmann_json::nlohmann_json)

cubegroup_own_program(cubegroup-c++)
cubegroup_add_folders(cubegroup-c++ cxx)
target_link_libraries(cubegroup-c++ PRIVATE cubegroup_rewrite)
add_dependencies(cubegroup-c++ cubegroup_checked)
foreach(options GCC_OPTIONS CLANG_OPTIONS LINK_OPTION)
    target_compile_definitions(cubegroup-c++ PRIVATE CUBEGROUP_CHECKED_${options}="${CUBEGROUP_CHECKED_${options}}")
endforeach()
list(JOIN CUBEGROUP_VENDOR_LIBRARIES " " vendor_libraries)
target_compile_definitions(cubegroup-c++ PRIVATE CUBEGROUP_VENDOR_LIBRARIES="${vendor_libraries}")
add_executable(cubegroup::cubegroup-c++ ALIAS cubegroup-c++)

cubegroup_own_program(cubegroup-tiling)
cubegroup_add_folders(cubegroup-tiling tiling)
target_compile_options(cubegroup-tiling PRIVATE -O0)
target_link_libraries(cubegroup-tiling PRIVATE cubegroup_rewrite CLI11::CLI11 nlohmann_json::nlohmann_json)
add_executable(cubegroup::cubegroup-tiling ALIAS cubegroup-tiling)

add_custom_target(cubegroup-commands DEPENDS cubegroup-launch cubegroup-c++ cubegroup-tiling)

if(CUBEGROUP_BUILD_TESTS)
    add_subdirectory(examples)
endif()
