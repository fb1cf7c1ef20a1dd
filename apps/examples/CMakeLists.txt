foreach(example custom_callback merging)
    cubegroup_own_program(example-${example} ${example}.cpp)
endforeach()

foreach(example matmul_aot matmul_leaky_relu mixture_of_experts)
    cubegroup_add_executable(example-${example} ${example}.asc)
    cubegroup_own_target(example-${example})
endforeach()
