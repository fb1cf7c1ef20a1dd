#pragma once

namespace cubegroup::detail {

/// Whether a program that is not linked to this library has loaded it later, as Python does for a module.
///
/// The process is then someone else's. The library does not end it, change its exit status or set its terminate
/// handler.
bool IsGuest();

}  // namespace cubegroup::detail
