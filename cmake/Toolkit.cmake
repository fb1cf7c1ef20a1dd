include(${CMAKE_CURRENT_LIST_DIR}/LibraryHeaders.cmake)

# The names by which build files link the vendor's libraries. Each of them is libcubegroup.
set(CUBEGROUP_VENDOR_LIBRARIES
    acl_op_compiler acl_rt acl_rtc ascend_dump ascend_hal ascendalog ascendc_runtime ascendcl c_sec error_manager exe_graph graph graph_base
    mmpa nnopbase opp_registry platform profapi register rt2_registry runtime tiling_api unified_dlog)

# Lays out a folder like the vendor's toolkit in `folder`: the files of cmake/toolkit, and links to our commands, headers
# and libraries. The links are relative, and right once the folder is at `place` and those are in `bin`, `include`, `lib`.
function(cubegroup_lay_out_toolkit folder place bin include lib)
    set(sources ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/toolkit)
    file(GLOB_RECURSE files RELATIVE ${sources} CONFIGURE_DEPENDS ${sources}/*)
    foreach(file ${files})
        configure_file(${sources}/${file} ${folder}/${file} COPYONLY)
    endforeach()
    file(CONFIGURE OUTPUT ${folder}/cmake/CheckedLinkOption.cmake
         CONTENT "set(CUBEGROUP_CHECKED_LINK_OPTION ${CUBEGROUP_CHECKED_LINK_OPTION})\n")

    # Pairs of a link and its target.
    set(links include/cubegroup ${include}/cubegroup)
    file(GLOB headers RELATIVE ${PROJECT_SOURCE_DIR}/include/ascendc CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/ascendc/*)
    # These folders also have generated headers, so their entries are linked one by one.
    cubegroup_write_library_headers(${folder}/include)
    list(REMOVE_ITEM headers adv_api lib tiling)
    file(GLOB entries RELATIVE ${PROJECT_SOURCE_DIR}/include/ascendc CONFIGURE_DEPENDS
         ${PROJECT_SOURCE_DIR}/include/ascendc/adv_api/* ${PROJECT_SOURCE_DIR}/include/ascendc/lib/*
         ${PROJECT_SOURCE_DIR}/include/ascendc/tiling/*)
    foreach(header ${headers} ${entries})
        list(APPEND links include/${header} ${include}/ascendc/${header})
    endforeach()
    foreach(command bin/bisheng bin/ccec bin/cubegroup-c++)
        list(APPEND links ${command} ${bin}/cubegroup-c++)
    endforeach()
    foreach(file libcubegroup.so libcubegroup.so.${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} libcubegroup_checked.a)
        list(APPEND links lib64/${file} ${lib}/${file})
    endforeach()
    foreach(name ${CUBEGROUP_VENDOR_LIBRARIES})
        list(APPEND links lib64/lib${name}.so ${lib}/libcubegroup.so)
    endforeach()
    # The other places where the vendor's releases have had the same things.
    foreach(parent runtime acllib ${CMAKE_SYSTEM_PROCESSOR}-linux)
        list(APPEND links ${parent}/include ${place}/include ${parent}/lib64 ${place}/lib64)
    endforeach()
    list(APPEND links
         ${CMAKE_SYSTEM_PROCESSOR}-linux/devlib ${place}/lib64
         compiler/ccec_compiler/bin ${place}/bin
         tools/bisheng_compiler/bin ${place}/bin
         tools/tikcpp ${place}/compiler/tikcpp)

    while(links)
        list(POP_FRONT links link target)
        get_filename_component(parent ${link} DIRECTORY)
        file(MAKE_DIRECTORY ${folder}/${parent})
        file(RELATIVE_PATH relative ${place}/${parent} ${target})
        file(CREATE_LINK ${relative} ${folder}/${link} SYMBOLIC)
    endwhile()
endfunction()

cubegroup_lay_out_toolkit(${PROJECT_BINARY_DIR}/toolkit ${PROJECT_BINARY_DIR}/toolkit
                          ${PROJECT_BINARY_DIR}/bin ${PROJECT_BINARY_DIR}/include ${PROJECT_BINARY_DIR}/lib)
