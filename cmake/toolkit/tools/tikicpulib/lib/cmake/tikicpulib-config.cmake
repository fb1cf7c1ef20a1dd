# For find_package(tikicpulib): a target tikicpulib::<SOC> for each chip, whose kernels run through ICPU_RUN_KF.
get_filename_component(CUBEGROUP_TOOLKIT "${CMAKE_CURRENT_LIST_DIR}/../../../.." ABSOLUTE)
include("${CUBEGROUP_TOOLKIT}/cmake/ToolkitTarget.cmake")

function(cubegroup_add_cpu_debug_target soc)
    string(REGEX REPLACE "^Ascend" "ascend" small_initial ${soc})
    string(TOLOWER ${soc} small)
    foreach(name ${soc} ${small_initial} ${small})
        if(NOT TARGET tikicpulib::${name})
            add_library(tikicpulib::${name} INTERFACE IMPORTED GLOBAL)
            set_target_properties(tikicpulib::${name} PROPERTIES
                INTERFACE_COMPILE_DEFINITIONS "ASCENDC_CPU_DEBUG=1;__CCE_KT_TEST__=1"
                INTERFACE_COMPILE_OPTIONS $<$<COMPILE_LANGUAGE:CXX>:--npu-soc=${soc}>
                INTERFACE_LINK_LIBRARIES cubegroup::toolkit)
        endif()
    endforeach()
endfunction()

# With SOC_VERSION among them, a chip that cubegroup does not model is refused by name when a file is compiled.
foreach(soc Ascend910B1 Ascend910B2 Ascend910B2C Ascend910B3 Ascend910B4 Ascend910_9391 Ascend950PR_9599 ${SOC_VERSION})
    cubegroup_add_cpu_debug_target(${soc})
endforeach()
