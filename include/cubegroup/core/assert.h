// `assert`, which in a kernel may also have a printf format and its arguments.
//
// Like <cassert>, it has no include guard: each inclusion defines the macro again.
#include <cassert>

#include "cubegroup/core/debug.h"

#undef assert
#undef CUBEGROUP_ASSERT

#ifdef NDEBUG
#define CUBEGROUP_ASSERT(condition) static_cast<void>(0)
#else
#define CUBEGROUP_ASSERT(condition) \
    (static_cast<bool>(condition) ? void(0) : __assert_fail(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif

#define CUBEGROUP_ASSERT_WITH_MESSAGE ascendc_assert

/// With only a condition it is the C library's. With a message it is ascendc_assert, whatever NDEBUG says.
#define assert(condition, ...) CUBEGROUP_ASSERT##__VA_OPT__(_WITH_MESSAGE)(condition __VA_OPT__(, ) __VA_ARGS__)
