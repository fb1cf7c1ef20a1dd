// Printing and assertions in a kernel.
#pragma once

#include <cstdint>
#include <cstdio>
#include <type_traits>

#include "cubegroup/base/element_type.h"
#include "cubegroup/core/shape_info.h"
#include "cubegroup/core/tensor_ref.h"

namespace cubegroup::detail {

template <class T>
inline constexpr bool kIsFloat16 = kIsOneOf<T, half, bfloat16_t>;

template <class T>
auto Printable(T value) {
    if constexpr (kIsFloat16<T>) {
        return static_cast<double>(value);
    } else {
        return value;
    }
}

/// Ends the launch with `core-crashed`. On the host, throws UsageError.
[[noreturn]] void FailAssertion(const char* condition, CallSite at = {});

void PrintTime(uint32_t label);

/// `rowLength` elements to a line.
void PrintTensor(const TensorRef& tensor, ElementType type, uint32_t label, uint32_t count, uint32_t rowLength,
                 SourceLine at);

}  // namespace cubegroup::detail

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
#pragma GCC diagnostic ignored "-Wformat-security"

/// printf, where `%f` also takes a half or a bfloat16_t.
template <class... Args>
requires(cubegroup::detail::kIsFloat16<Args> || ...) int printf(const char* format, Args... args) {
    return std::fprintf(stdout, format, cubegroup::detail::Printable(args)...);
}

namespace AscendC {

using ::printf;

/// Another name for printf.
template <class... Args>
void PRINTF(const char* format, Args... args) {
    std::fprintf(stdout, format, cubegroup::detail::Printable(args)...);
}

#pragma GCC diagnostic pop

/// Ends the launch.
[[noreturn]] inline void Trap(cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::FailAssertion(nullptr, at);
}

/// Prints the first `dumpSize` elements of a GlobalTensor or a LocalTensor, under the label `desc`.
template <class Tensor>
void DumpTensor(const Tensor& tensor, uint32_t desc, uint32_t dumpSize, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::PrintTensor(tensor, cubegroup::detail::ElementTypeOf<typename Tensor::PrimType>(), desc,
                                   dumpSize, 16, at);
}
template <class Tensor>
void DumpTensor(const Tensor& tensor, uint32_t desc, uint32_t dumpSize, const ShapeInfo& shapeInfo,
                cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::PrintTensor(tensor, cubegroup::detail::ElementTypeOf<typename Tensor::PrimType>(), desc,
                                   dumpSize, shapeInfo.shape[(shapeInfo.shapeDim + 7) % 8], at);
}

/// Prints `dumpSize` elements from `countOff` on.
template <class Tensor>
void DumpAccChkPoint(const Tensor& tensor, uint32_t index, uint32_t countOff, uint32_t dumpSize,
                     cubegroup::detail::CallSite at = {}) {
    DumpTensor(tensor[countOff], index, dumpSize, at);
}

/// Prints the time under a label, if ASCENDC_TIME_STAMP_ON is defined.
inline void PrintTimeStamp([[maybe_unused]] uint32_t descId) {
#ifdef ASCENDC_TIME_STAMP_ON
    cubegroup::detail::PrintTime(descId);
#endif
}

}  // namespace AscendC

using AscendC::PRINTF;

/// Ends the launch unless the condition holds, after printing any message that follows it.
#define ascendc_assert(condition, ...)                      \
    do {                                                    \
        if (!(condition)) {                                 \
            __VA_OPT__(::AscendC::PRINTF(__VA_ARGS__);)     \
            ::cubegroup::detail::FailAssertion(#condition); \
        }                                                   \
    } while (false)

/// The same, where what follows the condition is a statement, such as a KERNEL_LOG in braces, or a text.
#define ASCENDC_ASSERT(condition, ...)                            \
    do {                                                          \
        if (!(condition)) {                                       \
            _Pragma("GCC diagnostic push");                       \
            _Pragma("GCC diagnostic ignored \"-Wunused-value\""); \
            __VA_ARGS__;                                          \
            _Pragma("GCC diagnostic pop");                        \
            ::cubegroup::detail::FailAssertion(#condition);       \
        }                                                         \
    } while (false)

/// Ends the launch unless the condition holds, saying that `what` is not supported.
#define ASCENDC_REPORT_NOT_SUPPORT(condition, what) ascendc_assert(condition, "%s is not supported\n", what)

/// Prints a line. The level, such as KERNEL_ERROR, is printed as written.
#define KERNEL_LOG(level, format, ...) ::AscendC::PRINTF("[" #level "] " format "\n" __VA_OPT__(, ) __VA_ARGS__)
