// What a checked program calls before each load and store. The names are those that -fsanitize=kernel-address emits,
// and those that the linker's --wrap gives to the mem functions. No sanitizer runtime is linked.
#include "check/scalar_access.h"
#include "host/host_division.h"

namespace {

[[gnu::always_inline]] inline void Hook(const void* address, size_t bytes, bool stores) {
    if (cubegroup::detail::gWatchedGm.Contains(address) || cubegroup::detail::gWatchedLocal.Contains(address))
        [[unlikely]] {
        cubegroup::detail::BeforeScalarAccess(address, bytes, stores);
    }
}

/// Its priority puts it before the constructors of the program's globals.
[[gnu::constructor(101)]] void PrepareCheckedHost() {
    cubegroup::detail::SurviveHostDivisions();
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the compilers' and the linker's names
#pragma GCC visibility push(default)
extern "C" {
void* __real_memcpy(void* target, const void* source, size_t bytes);
void* __real_memmove(void* target, const void* source, size_t bytes);
void* __real_memset(void* target, int value, size_t bytes);
int __real_memcmp(const void* one, const void* other, size_t bytes);
}
#pragma GCC visibility pop

extern "C" {

#define CUBEGROUP_HOOKS(bytes)                          \
    void __asan_load##bytes##_noabort(void* address) {  \
        Hook(address, bytes, false);                    \
    }                                                   \
    void __asan_store##bytes##_noabort(void* address) { \
        Hook(address, bytes, true);                     \
    }
CUBEGROUP_HOOKS(1)
CUBEGROUP_HOOKS(2)
CUBEGROUP_HOOKS(4)
CUBEGROUP_HOOKS(8)
CUBEGROUP_HOOKS(16)
#undef CUBEGROUP_HOOKS

void __asan_loadN_noabort(void* address, size_t bytes) {
    Hook(address, bytes, false);
}
void __asan_storeN_noabort(void* address, size_t bytes) {
    Hook(address, bytes, true);
}

void __asan_handle_no_return() {}
void __asan_before_dynamic_init(const char* /*module*/) {}
void __asan_after_dynamic_init() {}

void* __wrap_memcpy(void* target, const void* source, size_t bytes) {
    Hook(source, bytes, false);
    Hook(target, bytes, true);
    return __real_memcpy(target, source, bytes);
}
void* __wrap_memmove(void* target, const void* source, size_t bytes) {
    Hook(source, bytes, false);
    Hook(target, bytes, true);
    return __real_memmove(target, source, bytes);
}
void* __wrap_memset(void* target, int value, size_t bytes) {
    Hook(target, bytes, true);
    return __real_memset(target, value, bytes);
}
int __wrap_memcmp(const void* one, const void* other, size_t bytes) {
    Hook(one, bytes, false);
    Hook(other, bytes, false);
    return __real_memcmp(one, other, bytes);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
