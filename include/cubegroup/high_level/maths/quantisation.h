// AscendQuant, AscendDequant and AscendAntiQuant, with a scale for the whole tensor or for each channel.
#pragma once

#include "cubegroup/high_level/operands.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names.
namespace AscendC {

/// Counts that are known when the kernel is compiled. If all that a call needs are set, they replace its arguments.
struct AscendQuantConfig {
    uint32_t calcCount = 0;
    uint32_t offsetCount = 0;
    uint32_t scaleCount = 0;
    uint32_t workLocalSize = 0;
};

inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG;

/// `m` rows of `n` elements, of which the first `calCount` are computed.
struct DequantParams {
    uint32_t m;
    uint32_t n;
    uint32_t calCount;
};

/// With a single row, {1, n, calCount} stands for n / calCount rows, if each of them is whole blocks.
enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

/// An extent that is 0 is taken from the tensor's ShapeInfo.
struct AntiQuantShapeInfo {
    uint32_t offsetHeight = 0;
    uint32_t offsetWidth = 0;
    uint32_t scaleHeight = 0;
    uint32_t scaleWidth = 0;
};

}  // namespace AscendC
// NOLINTEND(readability-identifier-naming)

namespace cubegroup::detail {

/// A scale or an offset: one value, or a tensor of them.
struct QuantFactor {
    QuantFactor(float value) : scalar(value) {}

    /// The call uses `columns` values from each of `rows`.
    template <class T>
    QuantFactor(const AscendC::LocalTensor<T>& values, uint32_t rows, uint32_t columns)
        : tensor(values), height(rows), width(columns) {}

    bool HasShape() const { return height != 0 && width != 0; }

    TypedSpan tensor;
    float scalar = 0;
    uint32_t height = 0;
    uint32_t width = 0;
};

/// A matrix of factors, with extents from its ShapeInfo where the kernel gave 0.
template <class T>
QuantFactor MatrixOfFactors(const AscendC::LocalTensor<T>& values, uint32_t height, uint32_t width) {
    if (const AscendC::ShapeInfo shape = values.GetShapeInfo(); shape.shapeDim == 2) {
        return {values, height != 0 ? height : shape.shape[0], width != 0 ? width : shape.shape[1]};
    }
    return {values, height, width};
}

struct QuantOperands {
    TypedSpan dst;
    TypedSpan src;
    TypedSpan scratch;
    QuantFactor scale;
    QuantFactor offset = 0;
};

void RunQuant(const QuantOperands& operands, uint32_t count, const AscendC::AscendQuantConfig& config, SourceLine at);
void RunDequant(const QuantOperands& operands, AscendC::DequantParams shape, AscendC::DeQuantMode mode, SourceLine at);
/// The source is rows that are as long as the scale tensor.
void RunDequantOfCount(const QuantOperands& operands, uint32_t count, SourceLine at);
void RunAntiQuant(const QuantOperands& operands, uint32_t k, bool transposed, SourceLine at);

}  // namespace cubegroup::detail

// The macros below make the overloads with scratch or those without. `scratch` is the argument, and what follows it is
// the parameter with its comma.
#define CUBEGROUP_QUANT_TEMPLATE \
    template <class T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
#define CUBEGROUP_QUANT_CALLS(scratch, ...)                                                                            \
    CUBEGROUP_QUANT_TEMPLATE                                                                                           \
    void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, __VA_ARGS__ float scale, float offset, \
                     uint32_t calCount, cubegroup::detail::CallSite at = {}) {                                         \
        cubegroup::detail::RunQuant({dst, src, scratch, scale, offset}, calCount, config, at);                         \
    }                                                                                                                  \
    CUBEGROUP_QUANT_TEMPLATE                                                                                           \
    void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, __VA_ARGS__ float scale, float offset, \
                     cubegroup::detail::CallSite at = {}) {                                                            \
        cubegroup::detail::RunQuant({dst, src, scratch, scale, offset}, src.GetSize(), config, at);                    \
    }                                                                                                                  \
    CUBEGROUP_QUANT_TEMPLATE                                                                                           \
    void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src,                                        \
                     __VA_ARGS__ const LocalTensor<T>& scale, std::type_identity_t<T> offset, uint32_t scaleCount,     \
                     uint32_t calCount, cubegroup::detail::CallSite at = {}) {                                         \
        cubegroup::detail::RunQuant({dst, src, scratch, {scale, 1, scaleCount}, static_cast<float>(offset)}, calCount, \
                                    config, at);                                                                       \
    }                                                                                                                  \
    CUBEGROUP_QUANT_TEMPLATE                                                                                           \
    void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src,                                        \
                     __VA_ARGS__ const LocalTensor<T>& scale, std::type_identity_t<T> offset,                          \
                     cubegroup::detail::CallSite at = {}) {                                                            \
        cubegroup::detail::RunQuant({dst, src, scratch, {scale, 1, scale.GetSize()}, static_cast<float>(offset)},      \
                                    src.GetSize(), config, at);                                                        \
    }                                                                                                                  \
    CUBEGROUP_QUANT_TEMPLATE                                                                                           \
    void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src,                                        \
                     __VA_ARGS__ const LocalTensor<T>& scale, const LocalTensor<T>& offset, uint32_t scaleCount,       \
                     uint32_t offsetCount, uint32_t calCount, cubegroup::detail::CallSite at = {}) {                   \
        cubegroup::detail::RunQuant({dst, src, scratch, {scale, 1, scaleCount}, {offset, 1, offsetCount}}, calCount,   \
                                    config, at);                                                                       \
    }                                                                                                                  \
    CUBEGROUP_QUANT_TEMPLATE                                                                                           \
    void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src,                                        \
                     __VA_ARGS__ const LocalTensor<T>& scale, const LocalTensor<T>& offset,                            \
                     cubegroup::detail::CallSite at = {}) {                                                            \
        cubegroup::detail::RunQuant({dst, src, scratch, {scale, 1, scale.GetSize()}, {offset, 1, offset.GetSize()}},   \
                                    src.GetSize(), config, at);                                                        \
    }

#define CUBEGROUP_DEQUANT_TEMPLATE \
    template <class Dst, class Scale, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
#define CUBEGROUP_DEQUANT_CALLS(scratch, ...)                                                                       \
    CUBEGROUP_DEQUANT_TEMPLATE                                                                                      \
    void AscendDequant(const LocalTensor<Dst>& dst, const LocalTensor<int32_t>& src,                                \
                       const LocalTensor<Scale>& deqScale, __VA_ARGS__ DequantParams params,                        \
                       cubegroup::detail::CallSite at = {}) {                                                       \
        cubegroup::detail::RunDequant({dst, src, scratch, {deqScale, 1, params.calCount}}, params, mode, at);       \
    }                                                                                                               \
    CUBEGROUP_DEQUANT_TEMPLATE                                                                                      \
    requires std::is_convertible_v<Scale, float>                                                                    \
    void AscendDequant(const LocalTensor<Dst>& dst, const LocalTensor<int32_t>& src, Scale deqScale,                \
                       __VA_ARGS__ DequantParams params, cubegroup::detail::CallSite at = {}) {                     \
        cubegroup::detail::RunDequant({dst, src, scratch, static_cast<float>(deqScale)}, params, mode, at);         \
    }                                                                                                               \
    CUBEGROUP_DEQUANT_TEMPLATE                                                                                      \
    void AscendDequant(const LocalTensor<Dst>& dst, const LocalTensor<int32_t>& src,                                \
                       const LocalTensor<Scale>& deqScale, __VA_ARGS__ uint32_t calCount,                           \
                       cubegroup::detail::CallSite at = {}) {                                                       \
        cubegroup::detail::RunDequantOfCount({dst, src, scratch, {deqScale, 1, deqScale.GetSize()}}, calCount, at); \
    }                                                                                                               \
    CUBEGROUP_DEQUANT_TEMPLATE                                                                                      \
    void AscendDequant(const LocalTensor<Dst>& dst, const LocalTensor<int32_t>& src,                                \
                       const LocalTensor<Scale>& deqScale, __VA_ARGS__ cubegroup::detail::CallSite at = {}) {       \
        cubegroup::detail::RunDequantOfCount({dst, src, scratch, {deqScale, 1, deqScale.GetSize()}}, src.GetSize(), \
                                             at);                                                                   \
    }

#define CUBEGROUP_ANTI_QUANT_CALLS(scratch, ...)                                                                       \
    template <class Input, class Output, bool isTranspose>                                                             \
    void AscendAntiQuant(const LocalTensor<Output>& dst, const LocalTensor<Input>& src,                                \
                         const LocalTensor<Output>& offset, const LocalTensor<Output>& scale, __VA_ARGS__ uint32_t k,  \
                         const AntiQuantShapeInfo& shapeInfo = {}, cubegroup::detail::CallSite at = {}) {              \
        using cubegroup::detail::MatrixOfFactors;                                                                      \
        cubegroup::detail::RunAntiQuant(                                                                               \
            {dst, src, scratch, MatrixOfFactors(scale, shapeInfo.scaleHeight, shapeInfo.scaleWidth),                   \
             MatrixOfFactors(offset, shapeInfo.offsetHeight, shapeInfo.offsetWidth)},                                  \
            k, isTranspose, at);                                                                                       \
    }                                                                                                                  \
    template <class Input, class Output, bool isTranspose>                                                             \
    void AscendAntiQuant(const LocalTensor<Output>& dst, const LocalTensor<Input>& src,                                \
                         std::type_identity_t<Output> offset, std::type_identity_t<Output> scale,                      \
                         __VA_ARGS__ uint32_t k, const AntiQuantShapeInfo& /*shapeInfo*/ = {},                         \
                         cubegroup::detail::CallSite at = {}) {                                                        \
        cubegroup::detail::RunAntiQuant({dst, src, scratch, static_cast<float>(scale), static_cast<float>(offset)}, k, \
                                        isTranspose, at);                                                              \
    }

namespace AscendC {

/// round(src * scale + offset), with each step in half.
CUBEGROUP_QUANT_CALLS(sharedTmpBuffer, const LocalTensor<uint8_t>& sharedTmpBuffer, )
CUBEGROUP_QUANT_CALLS({})

/// src * deqScale, in float. A uint64_t scale holds a float in its low half.
CUBEGROUP_DEQUANT_CALLS(sharedTmpBuffer, const LocalTensor<uint8_t>& sharedTmpBuffer, )
CUBEGROUP_DEQUANT_CALLS({})

/// (src + offset) * scale. The source is [k, n], or [n, k] if it is transposed. The factors divide k into groups.
CUBEGROUP_ANTI_QUANT_CALLS(sharedTmpBuffer, const LocalTensor<uint8_t>& sharedTmpBuffer, )
CUBEGROUP_ANTI_QUANT_CALLS({})

/// These two have no offset.
template <class Input, class Output, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Output>& dst, const LocalTensor<Input>& src, const LocalTensor<Output>& scale,
                     const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t k, const AntiQuantShapeInfo& shapeInfo = {},
                     cubegroup::detail::CallSite at = {}) {
    const auto scales = cubegroup::detail::MatrixOfFactors(scale, shapeInfo.scaleHeight, shapeInfo.scaleWidth);
    cubegroup::detail::RunAntiQuant({dst, src, sharedTmpBuffer, scales}, k, isTranspose, at);
}

template <class Input, class Output, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Output>& dst, const LocalTensor<Input>& src, std::type_identity_t<Output> scale,
                     const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t k,
                     const AntiQuantShapeInfo& /*shapeInfo*/ = {}, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::RunAntiQuant({dst, src, sharedTmpBuffer, static_cast<float>(scale)}, k, isTranspose, at);
}

}  // namespace AscendC

#undef CUBEGROUP_ANTI_QUANT_CALLS
#undef CUBEGROUP_DEQUANT_CALLS
#undef CUBEGROUP_DEQUANT_TEMPLATE
#undef CUBEGROUP_QUANT_CALLS
#undef CUBEGROUP_QUANT_TEMPLATE
