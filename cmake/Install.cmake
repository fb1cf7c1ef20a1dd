# Every installed path is relative to another, so the tree can be moved.
include(CMakePackageConfigHelpers)

set(commands cubegroup-launch cubegroup-c++ cubegroup-tiling)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cubegroup)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(${commands} PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib};$ORIGIN/${bin_to_lib}/cubegroup")
# The second is for when it is loaded through a link in the toolkit's lib64.
set_target_properties(cubegroup PROPERTIES INSTALL_RPATH "$ORIGIN/cubegroup;$ORIGIN/../..")

install(TARGETS cubegroup cubegroup_checked cubegroup_strict ${commands} EXPORT cubegroupTargets)
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs)
install(FILES README.md TYPE DOC)
# Where the docs' links expect them.
install(DIRECTORY apps/examples DESTINATION ${CMAKE_INSTALL_DOCDIR}/apps PATTERN CMakeLists.txt EXCLUDE)
file(RELATIVE_PATH doc_to_include ${CMAKE_INSTALL_FULL_DOCDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/doc-links)
file(CREATE_LINK ${doc_to_include} ${PROJECT_BINARY_DIR}/doc-links/include SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/doc-links/include TYPE DOC)

cubegroup_lay_out_toolkit(${PROJECT_BINARY_DIR}/toolkit-to-install ${CMAKE_INSTALL_FULL_LIBDIR}/cubegroup/toolkit
                          ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
install(DIRECTORY ${PROJECT_BINARY_DIR}/toolkit-to-install/ DESTINATION ${CMAKE_INSTALL_LIBDIR}/cubegroup/toolkit USE_SOURCE_PERMISSIONS)

# {fmt} goes along, in a folder of our own, so that an unpacked archive needs no package beyond the compiler.
get_target_property(fmt_type fmt::fmt TYPE)
if(fmt_type STREQUAL SHARED_LIBRARY)
    install(IMPORTED_RUNTIME_ARTIFACTS fmt::fmt LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/cubegroup)
    install(FILES /usr/share/doc/libfmt-dev/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME fmt-copyright OPTIONAL)
endif()

install(EXPORT cubegroupTargets NAMESPACE cubegroup:: DESTINATION ${package_folder})
write_basic_package_version_file(cubegroupConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/cubegroupConfig.cmake cmake/cubegroupFunctions.cmake
              ${PROJECT_BINARY_DIR}/cubegroupConfigVersion.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(cmake/cubegroup.pc.in cubegroup.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/cubegroup.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME cubegroup-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
