# For find_package(cubegroup). The library's own dependencies are private, so there are none to find.
include(${CMAKE_CURRENT_LIST_DIR}/cubegroupTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/cubegroupFunctions.cmake)
