# The settings that every target of the project itself has. None of them reaches a user's targets.
function(cubegroup_own_target target)
    target_compile_features(${target} PRIVATE cxx_std_20)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast -Wcast-qual
        -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough -Wformat=2 -Wundef
        $<$<BOOL:${CUBEGROUP_WERROR}>:-Werror>
        # A project that fetches cubegroup and names no build type still gets a fast runtime.
        $<$<CONFIG:>:-O3>)
    if(CUBEGROUP_SANITIZE)
        target_compile_options(${target} PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all)
        target_link_options(${target} PRIVATE -fsanitize=address,undefined)
    endif()
    set_target_properties(${target} PROPERTIES
        CXX_EXTENSIONS OFF
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endfunction()

function(cubegroup_own_program target)
    add_executable(${target} ${ARGN})
    cubegroup_own_target(${target})
    target_link_libraries(${target} PRIVATE cubegroup::cubegroup)
endfunction()

# Adds the sources of each folder. With CUBEGROUP_UNITY, a folder is one translation unit.
function(cubegroup_add_folders target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${CUBEGROUP_UNITY} UNITY_BUILD_MODE GROUP)
    foreach(folder ${ARGN})
        file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
        string(MAKE_C_IDENTIFIER ${folder} group)
        target_sources(${target} PRIVATE ${sources})
        set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

# Adds compile options to the sources of each folder. A source with options of its own would be left out of its unit.
function(cubegroup_add_folder_options target options)
    foreach(folder ${ARGN})
        file(GLOB sources ${folder}/*.cpp)
        if(CUBEGROUP_UNITY)
            string(MAKE_C_IDENTIFIER ${folder} group)
            set(sources ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${group}_cxx.cxx)
        endif()
        set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS ${options})
    endforeach()
endfunction()

# The sanitized and the emulated builds have the type None and are not optimised, to save time. Sources with tile kernels
# or vector loops are: they would be too slow to test, and would have no AOT kernels.
set(CUBEGROUP_ALWAYS_OPTIMISE $<$<CONFIG:None>:-O$<IF:$<BOOL:${CUBEGROUP_SANITIZE}>,1,2>>)

function(cubegroup_always_optimise)
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS ${CUBEGROUP_ALWAYS_OPTIMISE})
endfunction()
