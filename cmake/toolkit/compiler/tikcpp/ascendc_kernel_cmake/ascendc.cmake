# The functions of the vendor's kernel-launch projects. SOC_VERSION names the chip.
get_filename_component(CUBEGROUP_TOOLKIT "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(CUBEGROUP_TOOLKIT "${CUBEGROUP_TOOLKIT}/../../.." ABSOLUTE)
include("${CUBEGROUP_TOOLKIT}/cmake/ToolkitTarget.cmake")
include(GNUInstallDirs)

if(NOT TARGET host_intf_pub)
    add_library(host_intf_pub INTERFACE IMPORTED GLOBAL)
    set_property(TARGET host_intf_pub PROPERTY INTERFACE_LINK_LIBRARIES cubegroup::toolkit ${CMAKE_DL_LIBS})
endif()

# ascendc_library(<name> [STATIC|SHARED] <source>...)
#
# A library of kernels. Its users, and an installation, get an aclrtlaunch_<kernel>.h for each. The users are compiled
# as they ask, by the plain compiler unless they link host_intf_pub.
function(ascendc_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "STATIC;SHARED" "" "")
    set(type STATIC)
    if(arg_SHARED)
        set(type SHARED)
    endif()
    if(NOT SOC_VERSION)
        message(FATAL_ERROR "ascendc_library needs SOC_VERSION, such as Ascend910B1")
    endif()
    set(stubs "${CMAKE_BINARY_DIR}/include/${name}")
    file(MAKE_DIRECTORY "${stubs}")

    add_library(${name} ${type} ${arg_UNPARSED_ARGUMENTS})
    set_source_files_properties(${arg_UNPARSED_ARGUMENTS} PROPERTIES LANGUAGE CXX)
    set_target_properties(${name} PROPERTIES
        POSITION_INDEPENDENT_CODE ON
        ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib"
        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
    target_compile_options(${name} PRIVATE --npu-soc=${SOC_VERSION} "--stub-headers=${stubs}")
    if(RUN_MODE STREQUAL sim)
        target_compile_options(${name} PRIVATE --run-mode=sim)
    endif()
    target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${stubs}>")
    # By property, so that the caller may use either form of target_link_libraries.
    set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES cubegroup::toolkit)
    set_property(TARGET ${name} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:cubegroup::toolkit>)

    # The headers are written as the kernels are compiled, and Ninja would compile their users at the same time.
    add_custom_target(${name}_compiled)
    add_dependencies(${name}_compiled ${name})
    add_library(${name}_headers INTERFACE)
    add_dependencies(${name}_headers ${name}_compiled)
    set_property(TARGET ${name} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<BUILD_INTERFACE:${name}_headers>)

    install(TARGETS ${name} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR})
    install(DIRECTORY "${stubs}" DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

# ascendc_fatbin_library(<name> <source>...)
#
# The kernels as one file, fatbin/<name>/<name>.o. Here it is a shared library.
function(ascendc_fatbin_library name)
    ascendc_library(${name} SHARED ${ARGN})
    set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX .o LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/fatbin/${name}")
    install(TARGETS ${name} LIBRARY DESTINATION fatbin/${name})
endfunction()

function(ascendc_include_directories name)
    target_include_directories(${name} ${ARGN})
endfunction()

function(ascendc_compile_definitions name)
    target_compile_definitions(${name} ${ARGN})
endfunction()

# Host and device code are one compilation, so the options for the host's compiler go to it too.
function(ascendc_compile_options name)
    list(REMOVE_ITEM ARGN -forward-options-to-host-compiler)
    # CMake drops an option that it has seen, and so would part -mllvm from its value.
    string(REGEX REPLACE "(^|;)-mllvm[; ]" "\\1SHELL:-mllvm " options "${ARGN}")
    target_compile_options(${name} ${options})
endfunction()
