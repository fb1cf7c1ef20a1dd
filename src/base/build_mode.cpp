#include "base/build_mode.h"

#include "cubegroup/base/build_mode.h"

namespace cubegroup::detail {

BuildModes gBuild;

bool NoteCheckedFile(bool advises, bool wrapped) {
    gBuild.advises = gBuild.advises || advises;
    gBuild.hasUnwrappedChecked = gBuild.hasUnwrappedChecked || !wrapped;
    return gBuild.checked = true;
}

bool NoteStrictFile() {
    gBuild.strict = true;
    return true;
}

}  // namespace cubegroup::detail

bool ThisFileWasBuiltWithoutCubegroupCheck() {
    return cubegroup::detail::gBuild.plain = true;
}
