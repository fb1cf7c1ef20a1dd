#include "base/guest.h"

#include <dlfcn.h>

namespace cubegroup::detail {
namespace {

/// While our constructors run, the program's own scope has our symbols only if we were loaded with the program.
/// RTLD_GLOBAL adds them afterwards.
bool ProgramHasOurSymbols() {
    void* program = dlopen(nullptr, RTLD_LAZY);
    const bool found = dlsym(program, "ThisFileWasBuiltWithoutCubegroupCheck") != nullptr;
    dlclose(program);
    return found;
}

[[maybe_unused]] const bool kAskedAtLoad = IsGuest();

}  // namespace

bool IsGuest() {
    static const bool kIsGuest = !ProgramHasOurSymbols();
    return kIsGuest;
}

}  // namespace cubegroup::detail
