// What the worker does for each request. It has one Device, the default one, and the libraries that Python has built.
//
// Python maps GM too. It names a place there by its offset, except in a kernel's argument, which has the address.
#pragma once

#include "worker/encoding.h"

namespace cubegroup::worker {

/// The field "request" names one of the functions that session.cpp lists. Throws as the library does.
Json Answer(const Json& request);

}  // namespace cubegroup::worker
