# The vendor has several headers for each high-level call, such as adv_api/math/sin.h and tiling/math/sin_tiling.h. Here
# all calls are in kernel_operator.h and their host side is in tiling/tiling_api.h, so each of these names is one include.

function(cubegroup_write_forwarding_header path included)
    if(NOT EXISTS ${path})
        file(WRITE ${path} "#pragma once\n\n#include \"${included}\"\n")
    endif()
endfunction()

# The arguments after `family` are its calls.
function(cubegroup_write_family_headers folder family)
    foreach(call ${ARGN})
        foreach(name ${call} ${call}_utils kernel_operator_${call}_intf)
            cubegroup_write_forwarding_header(${folder}/adv_api/${family}/${name}.h kernel_operator.h)
        endforeach()
        foreach(name ${call}_tiling ${call}_tiling_intf ${call}_tilingdata)
            cubegroup_write_forwarding_header(${folder}/adv_api/${family}/${name}.h tiling/tiling_api.h)
        endforeach()
    endforeach()
    foreach(alias lib tiling)
        file(CREATE_LINK ../adv_api/${family} ${folder}/${alias}/${family} SYMBOLIC)
    endforeach()
endfunction()

# Fills adv_api, lib and tiling in the toolkit's include folder.
function(cubegroup_write_library_headers folder)
    foreach(parent adv_api lib tiling)
        if(IS_SYMLINK ${folder}/${parent})
            file(REMOVE ${folder}/${parent})
        endif()
        file(MAKE_DIRECTORY ${folder}/${parent})
    endforeach()
    cubegroup_write_family_headers(${folder} activation geglu gelu logsoftmax reglu sigmoid silu simple_softmax
        simplesoftmax softmax softmax_flash softmax_flashv2 softmax_grad softmaxflash softmaxflashv2 softmaxflashv3
        softmaxgrad swiglu swish)
    cubegroup_write_family_headers(${folder} filter dropout)
    cubegroup_write_family_headers(${folder} index arithprogression)
    cubegroup_write_family_headers(${folder} math acos acosh asin asinh atan atanh axpy ceil clamp cos cosh cumsum
        digamma erf erfc exp floor fmod frac lgamma log power round sign sin sinh tan tanh trunc xor)
    cubegroup_write_family_headers(${folder} normalization batchnorm deepnorm groupnorm layernorm layernorm_grad
        layernorm_grad_beta layernormgrad layernormgradbeta normalize rmsnorm welfordfinalize)
    cubegroup_write_family_headers(${folder} pad broadcast pad)
    cubegroup_write_family_headers(${folder} quantization ascend_antiquant ascend_dequant ascend_quant)
    cubegroup_write_family_headers(${folder} reduce mean reduce reduce_xor_sum sum)
    cubegroup_write_family_headers(${folder} select selectwithbytesmask)
    cubegroup_write_family_headers(${folder} sort sort topk)
    cubegroup_write_family_headers(${folder} transpose confusion_transpose transdata)
    cubegroup_write_family_headers(${folder} utils init_global_memory)
    cubegroup_write_family_headers(${folder} hccl hccl)
    cubegroup_write_forwarding_header(${folder}/adv_api/utils/types.h cubegroup/high_level/tensor_shape.h)
    # Where older releases have them.
    cubegroup_write_family_headers(${folder} broadcast broadcast)

    foreach(parent adv_api lib tiling)
        foreach(name conv/conv3d/conv3d conv_backprop/conv3d_bp_filter conv_backprop/conv3d_bp_input)
            foreach(side api tiling)
                file(CONFIGURE OUTPUT ${folder}/${parent}/${name}_${side}.h CONTENT "#error cubegroup lacks the convolution objects\n")
            endforeach()
        endforeach()
    endforeach()
endfunction()
