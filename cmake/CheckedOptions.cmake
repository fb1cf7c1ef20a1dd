# The options that make a program checked, for the target cubegroup::checked and for `cubegroup-c++ --check`.
set(common "-O0 -g -fsanitize=kernel-address -fno-lto -fno-omit-frame-pointer -U_FORTIFY_SOURCE")
set(CUBEGROUP_CHECKED_GCC_OPTIONS "${common}")
set(CUBEGROUP_CHECKED_CLANG_OPTIONS "${common} -mllvm -asan-opt=0")
foreach(setting asan-instrumentation-with-call-threshold=0 asan-stack=0 asan-globals=0)
    string(APPEND CUBEGROUP_CHECKED_GCC_OPTIONS " --param ${setting}")
    string(APPEND CUBEGROUP_CHECKED_CLANG_OPTIONS " -mllvm -${setting}")
endforeach()
set(CUBEGROUP_CHECKED_LINK_OPTION
    -Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=memcmp,--wrap=ThisFileWasBuiltWithoutCubegroupCheck)
