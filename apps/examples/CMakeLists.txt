foreach(example custom_callback merging)
    cubegroup_own_program(example-${example} ${example}.cpp)
endforeach()

foreach(example matmul_aot matmul_leaky_relu mixture_of_experts)
    cubegroup_add_executable(example-${example} ${example}.asc)
    cubegroup_own_target(example-${example})
endforeach()
cubegroup_aot_registry(example-matmul_aot HEADER usual_tilings.h SHAPES 512x512x128 512x512x256 AIC 2)

cubegroup_add_executable(example-scale_add scale_add/main.cpp scale_add/op_host/scale_add.cpp
                         scale_add/op_kernel/scale_add.cpp)
cubegroup_own_target(example-scale_add)
