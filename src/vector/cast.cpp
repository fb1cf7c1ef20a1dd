// A cast widens its source exactly, to float or to int64_t, and rounds once from there.
#include "cubegroup/vector/cast.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/core.h"
#include "report/core_record.h"
#include "vector/conversion.h"
#include "vector/loops.h"
#include "vector/not_on_chip.h"
#include "vector/work.h"

namespace cubegroup::detail {
namespace {

Rounding RoundingOf(AscendC::RoundMode mode) {
    switch (mode) {
        using enum AscendC::RoundMode;
        case CAST_FLOOR: return Rounding::Down;
        case CAST_CEIL: return Rounding::Up;
        case CAST_ROUND: return Rounding::NearestAway;
        case CAST_TRUNC: return Rounding::TowardZero;
        case CAST_ODD: return Rounding::Odd;
        case CAST_NONE:
        case CAST_RINT: break;
    }
    return Rounding::NearestEven;
}

/// A result of 0 has no sign, as on the chip.
void RoundToWhole(const float* from, float* to, size_t count, Rounding mode) {
    const auto each = [=](auto round) {
        ForEachLane(count, [=](size_t lane) { to[lane] = round(from[lane]) + 0.0F; });
    };
    switch (mode) {
        case Rounding::NearestEven: return each([](float x) { return std::nearbyint(x); });
        case Rounding::Down: return each([](float x) { return std::floor(x); });
        case Rounding::Up: return each([](float x) { return std::ceil(x); });
        case Rounding::TowardZero: return each([](float x) { return std::trunc(x); });
        case Rounding::NearestAway:
            // The float just below a half carries exactly the ties and what is above them.
            return each([](float x) { return std::trunc(x + std::copysign(0x1.fffffep-2F, x)); });
        case Rounding::Odd:
            return each([](float x) { return std::trunc(x) == x ? x : 2 * std::floor(std::floor(x) / 2) + 1; });
    }
}

template <class T>
void SaturateFloats(const float* from, T* to, size_t count) {
    ForEachLane(count, [=](size_t lane) {
        constexpr auto kLeast = static_cast<float>(std::numeric_limits<T>::min());
        constexpr float kPastMost = 2 * static_cast<float>(T{1} << (std::numeric_limits<T>::digits - 1));
        const float value = from[lane];
        const float inRange = value < kPastMost ? std::max(value, kLeast) : 0;
        to[lane] = value >= kPastMost ? std::numeric_limits<T>::max() : static_cast<T>(inRange);
    });
}

/// Keeps the low bits of whole numbers.
template <class T>
void WrapFloats(const float* from, T* to, size_t count) {
    std::transform(from, from + count, to, [](float value) {
        const auto low = static_cast<uint64_t>(std::isfinite(value) ? std::fmod(std::abs(value), 0x1p64F) : 0);
        return static_cast<T>(value < 0 ? 0 - low : low);
    });
}

void CastFloats(const float* from, std::byte* to, ElementType type, size_t count, Rounding mode, bool toWhole) {
    alignas(64) std::array<float, kRunLanes> whole;
    if (toWhole) {
        RoundToWhole(from, whole.data(), count, mode);
        from = whole.data();
    }
    WithElementType(type, [&]<class T>(T /*element*/) {
        if constexpr (std::is_integral_v<T>) {
            const auto convert = gCore.registers.saturatesCasts ? SaturateFloats<T> : WrapFloats<T>;
            convert(from, reinterpret_cast<T*>(to), count);
        } else if constexpr (sizeof(T) == 2) {
            if (mode == Rounding::NearestEven) {
                StoreFloats(from, to, type, count);
                return;
            }
            std::transform(from, from + count, reinterpret_cast<uint16_t*>(to),
                           [mode](float value) { return T::Format::FromDouble(value, mode); });
        } else {
            StoreFloats(from, to, type, count);
        }
    });
}

template <class From>
void CastIntegers(const From* from, std::byte* to, ElementType type, size_t count, Rounding mode) {
    if (IsFloating(type) && (sizeof(From) <= 2 || (type == ElementType::Float && mode == Rounding::NearestEven))) {
        alignas(64) std::array<float, kRunLanes> floats;
        ForEachLane(count, [from, room = floats.data()](size_t lane) { room[lane] = static_cast<float>(from[lane]); });
        CastFloats(floats.data(), to, type, count, mode, false);
        return;
    }
    const bool saturates = gCore.registers.saturatesCasts;
    std::array<int64_t, kRunLanes> wide;
    std::copy_n(from, count, wide.begin());
    WithElementType(type, [&]<class T>(T /*element*/) {
        std::transform(wide.begin(), wide.begin() + count, reinterpret_cast<T*>(to), [&](int64_t value) {
            if constexpr (std::is_integral_v<T>) {
                constexpr auto kMost =
                    static_cast<int64_t>(std::min<uint64_t>(std::numeric_limits<T>::max(), INT64_MAX));
                return static_cast<T>(saturates ? std::clamp<int64_t>(value, std::numeric_limits<T>::min(), kMost)
                                                : value);
            } else if constexpr (std::is_same_v<From, int32_t> && std::is_same_v<T, half>) {
                return half(static_cast<double>(value) *
                            half::FromBits(static_cast<uint16_t>(gCore.registers.dequantScale)));
            } else if constexpr (sizeof(T) == 2) {
                return T::FromBits(static_cast<uint16_t>(T::Format::FromInteger(value, mode)));
            } else {
                return static_cast<T>(std::bit_cast<float>(FloatFormat<8, 23>::FromInteger(value, mode)));
            }
        });
    });
}

}  // namespace

void SaturateShortFloats(std::byte* lanes, ElementType type, size_t count) {
    if (type != ElementType::Half && type != ElementType::Bfloat16) {
        return;
    }
    constexpr uint16_t kMagnitude = 0x7fff;
    const uint16_t infinity = type == ElementType::Half ? 0x7c00 : 0x7f80;
    for (uint16_t& bits : std::span(reinterpret_cast<uint16_t*>(lanes), count)) {
        if ((bits & kMagnitude) > infinity) {
            bits = 0;
        } else if ((bits & kMagnitude) == infinity) {
            --bits;
        }
    }
}

void ConvertLanes(const Conversion& conversion, const std::byte* source, std::byte* target, size_t count) {
    const ElementType from = conversion.from;
    const ElementType to = conversion.to;
    const Rounding rounding = RoundingOf(conversion.mode);
    if (IsFloating(from)) {
        const bool toWhole = !IsFloating(to) || (from == to && conversion.mode != AscendC::RoundMode::CAST_NONE);
        alignas(64) std::array<float, kRunLanes> room;
        CastFloats(AsFloats(source, from, count, room.data()), target, to, count, rounding, toWhole);
    } else {
        WithElementType(from, [&]<class From>(From /*element*/) {
            if constexpr (std::is_integral_v<From> && kCanCast<From>) {
                CastIntegers(reinterpret_cast<const From*>(source), target, to, count, rounding);
            }
        });
    }
    if (gCore.registers.saturatesFloats) {
        SaturateShortFloats(target, to, count);
    }
}

void RunCast(const VectorCall& call, AscendC::RoundMode mode, SourceLine at) {
    const ElementType from = call.a.type;
    const ElementType to = call.dst.type;
    if (from == ElementType::Int4 || to == ElementType::Int4) {
        CastPacked(call, mode, at);
        return;
    }
    const VectorWork work(call, SizeOf(from) >= SizeOf(to) ? from : to, at);
    if (!work) {
        return;
    }
    CheckCastOnChip(call, mode);
    const std::array operands{work.Read(call.a), Footprint{}, work.Write(call.dst)};
    const Issued issued(work.Describe(operands));
    ForEachRun(work, issued, [&](const LaneRun& run) { ConvertLanes({from, to, mode}, run.a, run.dst, run.count); });
}

}  // namespace cubegroup::detail
