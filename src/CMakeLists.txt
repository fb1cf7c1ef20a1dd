# Always shared: a process must have one runtime, however many of its libraries hold kernels.
add_library(cubegroup SHARED)
cubegroup_add_folders(cubegroup base check copy core cube device group high_level high_level/maths high_level/rows host intrinsics
                      ipc matmul memory operator profile report rules sync tiling trace vector)
add_library(cubegroup::cubegroup ALIAS cubegroup)
cubegroup_own_target(cubegroup)
set_target_properties(cubegroup PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

target_compile_features(cubegroup PUBLIC cxx_std_20)
target_include_directories(cubegroup
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
           $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/ascendc> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/ascendc>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cubegroup PRIVATE Boost::headers ${CUBEGROUP_FMT} cubegroup::backtrace nlohmann_json::nlohmann_json
                      Threads::Threads ${CMAKE_DL_LIBS})

target_compile_definitions(cubegroup PRIVATE CUBEGROUP_LIBRARY)

# An optimiser may otherwise delete a kernel's empty polling loop.
target_compile_options(cubegroup INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-finite-loops>)
# A stack frame of any size then meets the stack's guard. Clang before 18 has the option for x86-64 only.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    target_compile_options(cubegroup INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fstack-clash-protection>)
else()
    target_compile_options(cubegroup INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fstack-clash-protection>)
endif()
# Kernels reinterpret their buffers freely, and so the library's loops over them must allow it.
target_compile_options(cubegroup PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fno-strict-aliasing>)
target_compile_options(cubegroup PRIVATE -fno-semantic-interposition -fno-math-errno)
# g++ would clear an instruction's description with `rep stos`, which takes as long to start as a short call does.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    target_compile_options(cubegroup PRIVATE $<$<CXX_COMPILER_ID:GNU>:-mstringop-strategy=libcall>)
endif()
# Vector calls give the same bits on every host, and their loops may compute both sides of a choice.
# Clang warns of each that it leaves scalar, as it must under a sanitizer.
cubegroup_add_folder_options(cubegroup "-ffp-contract=off;-fno-trapping-math;$<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>"
                             high_level high_level/maths high_level/rows vector)
target_link_options(cubegroup PRIVATE LINKER:-Bsymbolic-functions LINKER:--exclude-libs,ALL
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# A core must not enter the dynamic linker, whose lock a host thread may have held at the fork. And a dlclose must not
# unmap the code of the thread that forks.
target_link_options(cubegroup PRIVATE LINKER:-z,now LINKER:-z,nodelete)
set_property(TARGET cubegroup APPEND PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# The kernels take long enough to be a translation unit of their own.
set_source_files_properties(matmul/runtime_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
cubegroup_always_optimise(matmul/runtime_kernels.cpp)
cubegroup_add_folder_options(cubegroup "${CUBEGROUP_ALWAYS_OPTIMISE}" copy cube high_level/maths vector)

# JSON takes long to optimise, and is written once.
set_source_files_properties(report/json_text.cpp report/sarif.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)

# A program that links this is checked.
add_library(cubegroup_checked STATIC check/hooks/hooks.cpp)
add_library(cubegroup::checked ALIAS cubegroup_checked)
cubegroup_own_target(cubegroup_checked)
set_target_properties(cubegroup_checked PROPERTIES EXPORT_NAME checked POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(cubegroup_checked PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cubegroup_checked PUBLIC cubegroup)
target_compile_definitions(cubegroup_checked INTERFACE CUBEGROUP_CHECKED)
# Without lines, the hooks' frames are passed over in reports.
target_compile_options(cubegroup_checked PRIVATE -O2 -g0 -fno-omit-frame-pointer -fno-lto)
target_compile_options(cubegroup_checked INTERFACE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:SHELL:${CUBEGROUP_CHECKED_GCC_OPTIONS}>"
    "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:${CUBEGROUP_CHECKED_CLANG_OPTIONS}>")
target_link_options(cubegroup_checked INTERFACE ${CUBEGROUP_CHECKED_LINK_OPTION})

# The same, and its warnings are errors.
add_library(cubegroup_strict INTERFACE)
add_library(cubegroup::strict ALIAS cubegroup_strict)
set_target_properties(cubegroup_strict PROPERTIES EXPORT_NAME strict)
target_link_libraries(cubegroup_strict INTERFACE cubegroup_checked)
target_compile_definitions(cubegroup_strict INTERFACE CUBEGROUP_STRICT)

# For the project's own programs and tests, which may use the private headers.
add_library(cubegroup_internal INTERFACE)
target_include_directories(cubegroup_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cubegroup_internal INTERFACE cubegroup ${CUBEGROUP_FMT} Threads::Threads)
