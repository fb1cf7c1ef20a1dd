foreach(example custom_callback merging)
    cubegroup_own_program(example-${example} ${example}.cpp)
endforeach()
