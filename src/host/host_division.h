// A checked build compiles host code with -O0. So it runs divisions that an optimiser drops because nothing uses their
// results, such as the 0 / 0 of a default constructor. An x86-64 host would end the program there.
#pragma once

namespace cubegroup::detail {

/// From now on host code goes on after an integer division by zero, and the first one gives a warning. It does nothing
/// if the program handles SIGFPE itself, or if the library is a guest.
void SurviveHostDivisions();

}  // namespace cubegroup::detail
