# For find_package(ASC), which comes before project() and makes ASC a language that it can enable.
include("${CMAKE_CURRENT_LIST_DIR}/ToolkitTarget.cmake")
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/modules")
if(NOT ASCEND_CANN_PACKAGE_PATH)
    set(ASCEND_CANN_PACKAGE_PATH "${CUBEGROUP_TOOLKIT}")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/OperatorProject.cmake" OPTIONAL)
