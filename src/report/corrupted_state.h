// How the host reads what the cores share.
//
// A kernel can write anywhere in that memory, even while the host reads it. So the host copies a value once, tests the
// copy, and only then uses it as a pointer, a length or an index. Source lines are tested by ToString and ToLocation,
// and published waits by their checksum.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <type_traits>

namespace cubegroup::detail {

/// Shared memory holds what the runtime cannot have written. `what()` names the part: "the record of a group". The
/// launch ends with `corrupted-state`, as it does if an index from there makes `at()` throw.
class CorruptedState : public std::out_of_range {
public:
    using std::out_of_range::out_of_range;
};

inline void RequireIntact(bool intact, const char* part) {
    if (!intact) {
        throw CorruptedState(part);
    }
}

/// A copy for which the compiler will not read the original a second time.
template <class T>
T CopyOnce(const T& shared) {
    static_assert(std::is_trivially_copyable_v<T>);
    T copy = shared;
    asm volatile("" : "+m"(copy));
    return copy;
}

/// Reads a bool whose byte may hold any value.
inline bool IsSet(const bool& shared) {
    return *reinterpret_cast<const volatile uint8_t*>(&shared) != 0;
}

}  // namespace cubegroup::detail
