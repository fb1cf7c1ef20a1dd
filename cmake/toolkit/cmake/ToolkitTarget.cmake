# What all of the toolkit's packages share: the folder CUBEGROUP_TOOLKIT, the level of checking, and the target
# cubegroup::toolkit. The C++ sources of any target that links it are compiled through cubegroup-c++.
cmake_policy(VERSION 3.19)
get_filename_component(CUBEGROUP_TOOLKIT "${CMAKE_CURRENT_LIST_DIR}/.." REALPATH)
include("${CMAKE_CURRENT_LIST_DIR}/CheckedLinkOption.cmake")

set(CUBEGROUP_CHECK 0 CACHE STRING "0, 1 or strict. The environment variable of the same name sets it.")
if(NOT "$ENV{CUBEGROUP_CHECK}" STREQUAL "")
    set_property(CACHE CUBEGROUP_CHECK PROPERTY VALUE "$ENV{CUBEGROUP_CHECK}")
endif()
if(NOT CUBEGROUP_CHECK MATCHES "^(0|1|strict)$")
    message(FATAL_ERROR "CUBEGROUP_CHECK is 0, 1 or strict, not '${CUBEGROUP_CHECK}'")
endif()

# What a plain compiler needs to link kernels.
set(CUBEGROUP_TOOLKIT_LIBRARIES "${CUBEGROUP_TOOLKIT}/lib64/libcubegroup.so" -pthread)
if(CUBEGROUP_CHECK)
    list(PREPEND CUBEGROUP_TOOLKIT_LIBRARIES ${CUBEGROUP_CHECKED_LINK_OPTION} "${CUBEGROUP_TOOLKIT}/lib64/libcubegroup_checked.a")
endif()

# Build files name the vendor's libraries and headers with no folder.
link_directories("${CUBEGROUP_TOOLKIT}/lib64")
include_directories(SYSTEM "${CUBEGROUP_TOOLKIT}/include")

if(TARGET cubegroup::toolkit)
    return()
endif()

add_library(cubegroup::toolkit INTERFACE IMPORTED GLOBAL)
set_target_properties(cubegroup::toolkit PROPERTIES
    INTERFACE_COMPILE_DEFINITIONS CUBEGROUP_TOOLKIT_CHECK=${CUBEGROUP_CHECK}
    INTERFACE_INCLUDE_DIRECTORIES "${CUBEGROUP_TOOLKIT}/include"
    INTERFACE_LINK_DIRECTORIES "${CUBEGROUP_TOOLKIT}/lib64"
    INTERFACE_LINK_LIBRARIES "${CUBEGROUP_TOOLKIT_LIBRARIES}")

# Only CMake's generator knows which targets link cubegroup::toolkit. So every target gets the wrapper as its launcher,
# and that runs a command unchanged unless it has the target's macro. The user's own launcher is kept.
function(cubegroup_toolkit_add_launchers directory)
    get_filename_component(wrapper "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../bin/cubegroup-c++" ABSOLUTE)
    get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        get_target_property(type ${target} TYPE)
        get_property(launcher TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER)
        if(NOT type MATCHES "INTERFACE_LIBRARY|UTILITY" AND NOT launcher MATCHES "cubegroup-c\\+\\+")
            list(TRANSFORM launcher PREPEND --launcher=)
            set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER "${wrapper}" --if-toolkit ${launcher} --compiler)
        endif()
    endforeach()
    get_directory_property(subdirectories DIRECTORY "${directory}" SUBDIRECTORIES)
    foreach(subdirectory IN LISTS subdirectories)
        cubegroup_toolkit_add_launchers("${subdirectory}")
    endforeach()
endfunction()
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL cubegroup_toolkit_add_launchers "${CMAKE_SOURCE_DIR}")
