// Runs vector calls on a copy of some bytes in UB, and models the same calls on the host, lane by lane.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>
#include <vector>

#include "support/catch.h"
#include "support/devices.h"

namespace cubegroup::test {

/// Three operands' worth of UB. Each has a third.
class UbImage {
public:
    static constexpr uint32_t kPartBytes = 16384;

    explicit UbImage(Device& device) : device_(device), bytes_(device.Allocate<uint8_t>(3 * kPartBytes)) {}

    template <class T>
    T* Part(size_t part) const {
        return reinterpret_cast<T*>(bytes_.data() + part * kPartBytes);
    }

    /// All three parts.
    template <class T>
    std::vector<T> Elements() const {
        return {Part<T>(0), Part<T>(3)};
    }

    void Clear() const { std::fill(bytes_.begin(), bytes_.end(), 0); }

    /// Integers over their whole range, or floats from -8 to 8.
    template <class T>
    void Randomise(size_t part, std::mt19937& engine) const {
        for (size_t index = 0; index < kPartBytes / sizeof(T); ++index) {
            if constexpr (std::is_integral_v<T>) {
                Part<T>(part)[index] = static_cast<T>(engine());
            } else {
                Part<T>(part)[index] = static_cast<float>(static_cast<int32_t>(engine())) * 0x1p-28F;
            }
        }
    }

    /// Calls `body(d, a, b, args...)` on an AIV, with the parts as tensors of D and S.
    template <class D, class S = D, class Body, class... Args>
    void Run(Body body, Args... args) const {
        device_.Launch(
            [](GM_ADDR gm, Body calls, Args... given) {
                using AscendC::LocalTensor;
                const LocalTensor<uint8_t> ub(AscendC::TPosition::VECCALC, 0, 3 * kPartBytes);
                AscendC::DataCopy(ub, TensorAt<uint8_t>(gm), 3 * kPartBytes);
                AscendC::PipeBarrier<PIPE_ALL>();
                if ASCEND_IS_AIV {
                    calls(ub.ReinterpretCast<D>(), ub[kPartBytes].ReinterpretCast<S>(),
                          ub[2 * kPartBytes].ReinterpretCast<S>(), given...);
                }
                AscendC::PipeBarrier<PIPE_ALL>();
                AscendC::DataCopy(TensorAt<uint8_t>(gm), ub, 3 * kPartBytes);
            },
            bytes_.gm(), body, args...);
    }

private:
    Device& device_;
    Buffer<uint8_t> bytes_;
};

/// The arguments of one call, in any of its forms.
struct CallShape {
    enum Form : uint8_t { Count, LaneCount, Bits };

    static CallShape Random(std::mt19937& engine, uint32_t lanes) {
        const auto below = [&engine](uint32_t limit) { return static_cast<uint8_t>(engine() % limit); };
        CallShape shape{static_cast<Form>(below(3)),
                        static_cast<uint32_t>(1 + engine() % 1500),
                        lanes,
                        {},
                        below(7),
                        {1, 1, 1},
                        {8, 8, 8}};
        shape.laneCount = below(2) == 0 ? lanes : 1U + below(lanes);
        for (uint64_t& word : shape.bits) {
            word = uint64_t{engine()} << 32 | engine();
        }
        for (size_t part = 0; part < 3 && below(4) > 0; ++part) {
            // Sources may repeat themselves, and the destination's blocks stay apart.
            shape.blockStride[part] = static_cast<uint8_t>(below(4) + (part == 0 ? 1 : 0));
            shape.repeatStride[part] = static_cast<uint8_t>(below(12) + (part == 0 ? 8 * shape.blockStride[0] : 0));
        }
        return shape;
    }

    /// Calls `visit(place)` for each lane that takes part; `place(part, elementBytes)` is its element's index.
    template <class Visitor>
    void ForEachLane(uint32_t lanes, Visitor visit) const {
        for (size_t index = 0; index < (form == Count ? count : repeats * lanes); ++index) {
            const size_t lane = index % lanes;
            if (form == Count || (form == Bits ? (bits[lane / 64] >> lane % 64 & 1) != 0 : lane < laneCount)) {
                visit([&](size_t part, size_t bytes) {
                    const size_t block = index / lanes * repeatStride[part] + lane * bytes / 32 * blockStride[part];
                    return form == Count ? index : (block * 32 + lane * bytes % 32) / bytes;
                });
            }
        }
    }

    detail::MaskArgument Mask() const {
        return form == Bits ? detail::MaskArgument(bits) : detail::MaskArgument(laneCount);
    }
    AscendC::UnaryRepeatParams Unary() const {
        return {blockStride[0], blockStride[1], repeatStride[0], repeatStride[1]};
    }
    AscendC::BinaryRepeatParams Binary() const {
        return {blockStride[0], blockStride[1], blockStride[2], repeatStride[0], repeatStride[1], repeatStride[2]};
    }

    Form form;
    uint32_t count;
    uint32_t laneCount;
    uint64_t bits[2];
    uint8_t repeats;
    uint8_t blockStride[3];
    uint8_t repeatStride[3];
};

/// The same bits, or both NaN.
template <class T>
bool Same(T one, T other) {
    if constexpr (std::is_integral_v<T>) {
        return one == other;
    } else {
        const float left = one;
        const float right = other;
        return std::bit_cast<uint32_t>(left) == std::bit_cast<uint32_t>(right) ||
               (std::isnan(left) && std::isnan(right));
    }
}

/// Fails at the first element that differs, and names it.
template <class T>
void RequireElements(const T* actual, const std::vector<T>& expected, bool (*same)(T, T) = Same<T>) {
    const auto [wanted, got] = std::mismatch(expected.begin(), expected.end(), actual, same);
    if (wanted != expected.end()) {
        FAIL("element " << got - actual << " is " << +*got << ", and should be " << +*wanted);
    }
    SUCCEED();
}

}  // namespace cubegroup::test
