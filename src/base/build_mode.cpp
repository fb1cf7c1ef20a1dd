#include "base/build_mode.h"

#include "cubegroup/base/build_mode.h"

namespace cubegroup::detail {

BuildModes gBuild;

bool NoteCheckedFile(bool advises, bool wrapped) {
    gBuild.advises = gBuild.advises || advises;
    gBuild.hasUnwrappedChecked = gBuild.hasUnwrappedChecked || !wrapped;
    gBuild.checked = true;
    return true;
}

bool NoteStrictFile() {
    gBuild.strict = true;
    return true;
}

bool NoteSimulatedFile() {
    gBuild.simulates = true;
    return true;
}

}  // namespace cubegroup::detail

bool ThisFileWasBuiltWithoutCubegroupCheck() {
    cubegroup::detail::gBuild.plain = true;
    return true;
}
