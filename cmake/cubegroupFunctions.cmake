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
    # The user's own launcher, such as ccache, gets the translated file. CMake puts the compiler's path last.
    get_property(launcher TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER)
    if(NOT wrapper IN_LIST launcher)
        list(TRANSFORM launcher PREPEND --launcher=)
        set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER ${wrapper} ${launcher} --compiler)
    endif()
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX UNITY_BUILD OFF CXX_SCAN_FOR_MODULES OFF)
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

# cubegroup_aot_registry(<target> HEADER <name> SHAPES <MxNxK>... [AIC <n>] [NAMESPACE <name>] [OPTIONS <option>...])
#
# At build time, writes a header with an AOT holder for each shape and their registry, and lets the target include it.
# OPTIONS are more of `cubegroup-tiling plan`, such as --dtype bf16.
function(cubegroup_aot_registry target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;AIC;NAMESPACE" "SHAPES;OPTIONS")
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_HEADER OR NOT arg_SHAPES)
        message(FATAL_ERROR "cubegroup_aot_registry needs HEADER and SHAPES, and does not know '${arg_UNPARSED_ARGUMENTS}'")
    endif()
    if(DEFINED arg_AIC)
        list(APPEND arg_OPTIONS --aic ${arg_AIC})
    endif()
    if(arg_NAMESPACE)
        list(APPEND arg_OPTIONS --namespace ${arg_NAMESPACE})
    endif()
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}-aot)
    get_filename_component(header_folder ${folder}/${arg_HEADER} DIRECTORY)
    file(MAKE_DIRECTORY ${header_folder})
    add_custom_command(OUTPUT ${folder}/${arg_HEADER}
        COMMAND cubegroup::cubegroup-tiling plan --quiet --emit-aot ${folder}/${arg_HEADER} ${arg_OPTIONS} --shape ${arg_SHAPES}
        DEPENDS cubegroup::cubegroup-tiling
        COMMENT "Planning the tilings of ${arg_HEADER}"
        VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${arg_HEADER})
    target_include_directories(${target} PRIVATE ${folder})
endfunction()
