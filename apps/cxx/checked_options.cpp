#include "cxx/checked_options.h"

namespace cubegroup::apps {

Command CheckedCompileOptions(bool isClang) {
    Command options{
        "-O0", "-g", "-fsanitize=kernel-address", "-fno-lto", "-fno-omit-frame-pointer", "-U_FORTIFY_SOURCE"};
    for (const std::string setting : {"asan-instrumentation-with-call-threshold=0", "asan-stack=0", "asan-globals=0"}) {
        options = options + (isClang ? Command{"-mllvm", "-" + setting} : Command{"--param", setting});
    }
    return options + (isClang ? Command{"-mllvm", "-asan-opt=0"} : Command{});
}

Command CheckedLinkOptions() {
    return {"-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=memcmp,--wrap=ThisFileWasBuiltWithoutCubegroupCheck",
            "-lcubegroup_checked"};
}

}  // namespace cubegroup::apps
