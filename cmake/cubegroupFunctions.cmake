# cubegroup_target_ascendc(<target> [ARCH 2201|3510])
#
# Compiles the target's .asc and C++ sources through cubegroup-c++, and links it to cubegroup. Call it after the
# sources are added. It needs a Makefile or Ninja generator.
function(cubegroup_target_ascendc target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" ARCH "")
    if(arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "cubegroup_target_ascendc: unknown arguments ${arg_UNPARSED_ARGUMENTS}")
    endif()

    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.asc$")
    if(sources)
        set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE CXX)
    endif()

    get_target_property(imported cubegroup::cubegroup-c++ IMPORTED)
    if(imported)
        get_target_property(wrapper cubegroup::cubegroup-c++ LOCATION)
    else()
        get_target_property(folder cubegroup::cubegroup-c++ RUNTIME_OUTPUT_DIRECTORY)
        set(wrapper ${folder}/cubegroup-c++)
        add_dependencies(${target} cubegroup-c++)
    endif()
    # CMake puts the compiler's path straight after the launcher.
    set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "${wrapper};--compiler" LINKER_LANGUAGE CXX
                                               UNITY_BUILD OFF CXX_SCAN_FOR_MODULES OFF)
    if(arg_ARCH)
        string(REPLACE dav- "" arch ${arg_ARCH})
        target_compile_definitions(${target} PRIVATE __NPU_ARCH__=${arch})
    endif()
    # By property, so that the caller may use either form of target_link_libraries.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES cubegroup::cubegroup)
endfunction()

# cubegroup_add_executable(<name> [ARCH 2201|3510] <source>...)
function(cubegroup_add_executable name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" ARCH "")
    add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
    cubegroup_target_ascendc(${name} ARCH "${arg_ARCH}")
endfunction()
