# Some build files add this folder to CMAKE_PREFIX_PATH themselves.
get_filename_component(CUBEGROUP_TOOLKIT "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(CUBEGROUP_TOOLKIT "${CUBEGROUP_TOOLKIT}/../../.." ABSOLUTE)
include("${CUBEGROUP_TOOLKIT}/cmake/ASCConfig.cmake")
