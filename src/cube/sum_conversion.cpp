#include "cube/sum_conversion.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "matmul/cube_traits.h"
#include "report/findings.h"
#include "vector/float_conversion.h"

namespace cubegroup::detail {
namespace {

#define CUBEGROUP_QUANT_MODE(value, sum, result, scales)                                \
    QuantMode {                                                                         \
        value, #value, ElementType::sum, ElementType::result, QuantMode::Scales::scales \
    }
constexpr std::array kQuantModes{
    CUBEGROUP_QUANT_MODE(NoQuant, Float, Float, None),   CUBEGROUP_QUANT_MODE(NoQuant, Int32, Int32, None),
    CUBEGROUP_QUANT_MODE(F322F16, Float, Half, None),    CUBEGROUP_QUANT_MODE(F322BF16, Float, Bfloat16, None),
    CUBEGROUP_QUANT_MODE(DEQF16, Int32, Half, One),      CUBEGROUP_QUANT_MODE(VDEQF16, Int32, Half, PerColumn),
    CUBEGROUP_QUANT_MODE(REQ8, Int32, Int8, One),        CUBEGROUP_QUANT_MODE(VREQ8, Int32, Int8, PerColumn),
    CUBEGROUP_QUANT_MODE(QF322B8_PRE, Float, Int8, One), CUBEGROUP_QUANT_MODE(VQF322B8_PRE, Float, Int8, PerColumn),
    CUBEGROUP_QUANT_MODE(REQ4, Int32, Int4, One),        CUBEGROUP_QUANT_MODE(VREQ4, Int32, Int4, PerColumn),
    CUBEGROUP_QUANT_MODE(QF322S4_PRE, Float, Int4, One), CUBEGROUP_QUANT_MODE(VQF322S4_PRE, Float, Int4, PerColumn),
};
#undef CUBEGROUP_QUANT_MODE

/// In a packed scale, it makes the result signed.
constexpr uint64_t kSignedResult = uint64_t{1} << 46;

/// A float and an int32_t both have their sign in the top bit.
bool IsNegativeSum(uint32_t bits) {
    return bits >> 31 != 0;
}

std::string ModesBetween(ElementType sum, ElementType result) {
    std::string names;
    for (const QuantMode& mode : kQuantModes) {
        if (mode.sum == sum && mode.result == result) {
            names += fmt::format("{}{}", names.empty() ? "set quantPre to " : " or ", mode.name);
        }
    }
    return names.empty() ? "no mode of the chip does that" : names;
}

}  // namespace

QuantMode FindQuantMode(const char* call, QuantMode_t value, ElementType sum, ElementType result) {
    const ElementType wanted = result == ElementType::Uint8 ? ElementType::Int8 : result;
    const QuantMode* named = nullptr;
    for (const QuantMode& mode : kQuantModes) {
        if (mode.value == value && (named == nullptr || mode.sum == sum)) {
            named = &mode;
        }
    }
    if (named != nullptr && named->sum == sum && named->result == wanted) {
        return *named;
    }
    const std::string text =
        fmt::format("calls {} from {} to {} with a quantPre of {}\n{}", call, ToString(sum), ToString(result),
                    named != nullptr ? named->name : std::to_string(value), ModesBetween(sum, wanted));
    if (named == nullptr || SizeOf(sum) != sizeof(uint32_t) || ElementBitsOf(named->result) != ElementBitsOf(result)) {
        Fault(rule::kInvalidOperand, "{}", text);
    }
    // The bytes fit, and the chip goes by the mode.
    Flag(CheckedRule::InvalidOperandWarning, "{}", text);
    return *named;
}

bool IsScalarMode(QuantMode_t value) {
    return std::any_of(kQuantModes.begin(), kQuantModes.end(), [=](const QuantMode& mode) {
        return mode.value == value && mode.scales == QuantMode::Scales::One;
    });
}

SumConversion::SumConversion(const QuantMode& mode, size_t columns, const std::byte* scales, Activation activation,
                             float slope)
    : mode_(mode), columns_(columns), activation_(activation), slope_(slope) {
    if (mode.scales == QuantMode::Scales::None) {
        return;
    }
    const size_t stride = mode.scales == QuantMode::Scales::PerColumn ? sizeof(uint64_t) : 0;
    quantisers_.reserve(columns);
    for (size_t column = 0; column < columns; ++column) {
        uint64_t packed = 0;
        std::memcpy(&packed, scales + column * stride, sizeof(packed));
        quantisers_.emplace_back(mode.result == ElementType::Int4 ? packed | kSignedResult : packed,
                                 CubeOfThisChip().shiftsSums);
    }
}

void SumConversion::Scale(uint32_t* sums) const {
    const bool isInteger = mode_.sum == ElementType::Int32;
    for (size_t column = 0; column < columns_; ++column) {
        const auto integer = static_cast<int32_t>(sums[column]);
        float value = isInteger ? static_cast<float>(integer) : std::bit_cast<float>(sums[column]);
        if (activation_ == Activation::LeakyRelu && IsNegativeSum(sums[column])) {
            value *= slope_;
        } else if (!quantisers_.empty()) {
            value = isInteger ? quantisers_[column].Scale(integer) : quantisers_[column].Scale(value);
        }
        sums[column] = std::bit_cast<uint32_t>(value);
    }
}

void SumConversion::Convert(uint32_t* sums, std::byte* results) const {
    if (activation_ == Activation::Relu) {
        std::replace_if(sums, sums + columns_, IsNegativeSum, 0);
    }
    if (!quantisers_.empty() || activation_ == Activation::LeakyRelu) {
        Scale(sums);
    }
    const auto* values = reinterpret_cast<const float*>(sums);
    if (mode_.result == ElementType::Half) {
        FromFloats(values, reinterpret_cast<half*>(results), columns_);
    } else if (mode_.result == ElementType::Bfloat16) {
        FromFloats(values, reinterpret_cast<bfloat16_t*>(results), columns_);
    } else if (mode_.result == ElementType::Int8) {
        for (size_t column = 0; column < columns_; ++column) {
            results[column] = std::byte{quantisers_[column].ToByte(values[column])};
        }
    } else if (mode_.result == ElementType::Int4) {
        std::fill_n(results, CeilDiv<size_t>(columns_, 2), std::byte{0});
        for (size_t column = 0; column < columns_; ++column) {
            const auto wide = static_cast<int8_t>(quantisers_[column].ToByte(values[column]));
            results[column / 2] |= static_cast<std::byte>(std::clamp<int>(wide, -8, 7) & 0xf) << (column % 2 * 4);
        }
    } else {
        std::memcpy(results, sums, columns_ * sizeof(uint32_t));
    }
}

}  // namespace cubegroup::detail
