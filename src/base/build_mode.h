#pragma once

namespace cubegroup::detail {

/// How the program's files were built. They say so before `main`, or as they are loaded.
struct BuildModes {
    bool plain = false;
    bool checked = false;
    bool advises = false;
    bool strict = false;               ///< Warnings are errors, unless an option says otherwise.
    bool hasUnwrappedChecked = false;  ///< Then `__ubuf__` arrays may have any alignment.
    bool simulates = false;            ///< Built for the vendor's simulator, so the profile is printed.
};

extern BuildModes gBuild;

}  // namespace cubegroup::detail
