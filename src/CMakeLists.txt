# Always shared: a process must have one runtime, however many of its libraries hold kernels.
add_library(cubegroup SHARED)
cubegroup_add_folders(cubegroup base core device group host ipc matmul memory operator report sync tiling vector)
add_library(cubegroup::cubegroup ALIAS cubegroup)
cubegroup_own_target(cubegroup)
set_target_properties(cubegroup PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

target_compile_features(cubegroup PUBLIC cxx_std_20)
target_include_directories(cubegroup
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
           $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/ascendc> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/ascendc>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cubegroup PRIVATE Boost::headers fmt::fmt cubegroup::backtrace Threads::Threads ${CMAKE_DL_LIBS})

# An optimiser may otherwise delete a kernel's empty polling loop.
target_compile_options(cubegroup INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-finite-loops>)
# Kernels reinterpret their buffers freely, and so the library's loops over them must allow it.
target_compile_options(cubegroup PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fno-strict-aliasing>)
target_compile_options(cubegroup PRIVATE -fno-semantic-interposition -fno-math-errno)
# Vector calls give the same bits on every host, and their loops may compute both sides of a choice.
file(GLOB vector_sources vector/*.cpp)
set_source_files_properties(${vector_sources} PROPERTIES COMPILE_OPTIONS "-ffp-contract=off;-fno-trapping-math")
target_link_options(cubegroup PRIVATE LINKER:-Bsymbolic-functions LINKER:--exclude-libs,libbacktrace.a)

# The kernels take long enough to be a translation unit of their own.
set_source_files_properties(matmul/runtime_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# For the project's own programs and tests, which may use the private headers.
add_library(cubegroup_internal INTERFACE)
target_include_directories(cubegroup_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cubegroup_internal INTERFACE cubegroup fmt::fmt Threads::Threads)
