// Runs one call on an AIC whose stores hold known bytes, and gives their bytes afterwards. A test makes the same change
// to its own copy, element by element, so a byte that is written by mistake shows too.
#pragma once

#include <cstring>
#include <random>
#include <vector>

#include "cubegroup/cube/cube.h"
#include "support/catch.h"
#include "support/devices.h"

namespace cubegroup::test {

using AscendC::TPosition;

/// Bytes that can be read and written as elements of 4, 8, 16 or 32 bits.
struct Memory {
    std::vector<uint8_t> bytes;

    uint32_t Get(size_t bits, size_t index) const {
        uint32_t value = 0;
        for (size_t byte = 0; byte * 8 < bits; ++byte) {
            value |= uint32_t{bytes.at(index * bits / 8 + byte)} << (8 * byte);
        }
        return bits == 4 ? value >> (index % 2 * 4) & 0xf : value;
    }

    void Set(size_t bits, size_t index, uint32_t value) {
        if (bits == 4) {
            const uint32_t other = Get(4, index ^ 1);
            value = index % 2 == 0 ? (value & 0xf) | other << 4 : other | value << 4;
        }
        for (size_t byte = 0; byte * 8 < bits; ++byte) {
            bytes.at(index * bits / 8 + byte) = static_cast<uint8_t>(value >> (8 * byte));
        }
    }
};

struct CubeImage {
    static constexpr uint32_t kBytes = 32 << 10;

    Memory gm;
    Memory l1;
    Memory a;
    Memory b;
    Memory c;
    Memory bias;
    Memory scales;
};

struct StorePart {
    const char* name;
    Memory CubeImage::*memory;
    TPosition position;
    uint32_t bytes;
};

inline constexpr std::array<StorePart, 7> kStoreParts{{
    {"GM", &CubeImage::gm, TPosition::GM, CubeImage::kBytes},
    {"L1", &CubeImage::l1, TPosition::A1, CubeImage::kBytes},
    {"L0A", &CubeImage::a, TPosition::A2, CubeImage::kBytes},
    {"L0B", &CubeImage::b, TPosition::B2, CubeImage::kBytes},
    {"L0C", &CubeImage::c, TPosition::CO1, CubeImage::kBytes},
    {"the BiasTable", &CubeImage::bias, TPosition::C2, 1024},
    {"the Fixpipe buffer", &CubeImage::scales, TPosition::C2PIPE2GM, 2048},
}};

/// In a kernel: all of a store that the image has.
template <class T>
AscendC::LocalTensor<T> StoreAt(TPosition position) {
    const auto* part = std::find_if(kStoreParts.begin(), kStoreParts.end(),
                                    [=](const StorePart& one) { return one.position == position; });
    return AscendC::LocalTensor<uint8_t>(position, 0, part->bytes).ReinterpretCast<T>();
}

template <class T>
T* PointerAt(TPosition position) {
    return reinterpret_cast<T*>(StoreAt<T>(position).GetPhyAddr());
}

class CubeBench {
public:
    /// A whole number from `low` to `high`.
    template <class T = uint16_t>
    T Pick(int low, int high) {
        return static_cast<T>(low + static_cast<int>(engine_() % static_cast<unsigned>(high - low + 1)));
    }
    bool Toss() { return Pick(0, 1) == 1; }

    CubeImage RandomImage() {
        CubeImage image;
        for (const StorePart& part : kStoreParts) {
            std::vector<uint8_t>& bytes = (image.*part.memory).bytes;
            bytes.resize(part.bytes);
            for (size_t index = 0; index < bytes.size(); index += sizeof(uint32_t)) {
                const auto word = static_cast<uint32_t>(engine_());
                std::memcpy(&bytes[index], &word, sizeof(word));
            }
        }
        return image;
    }

    /// Checks that `call(gm, given)` turns `before` into `expected`.
    template <class Case>
    void Check(const CubeImage& before, const CubeImage& expected, void (*call)(GM_ADDR, const Case&),
               const Case& given) {
        Upload(before);
        const auto kernel = [](GM_ADDR gm, void (*body)(GM_ADDR, const Case&), Case arguments) {
            if ASCEND_IS_AIC {
                Exchange(gm, true);
                body(gm, arguments);
                Exchange(gm, false);
            }
        };
        CHECK(device_.Launch(+kernel, gm_.gm(), call, given).warnings.empty());
        Compare(expected);
    }

private:
    static void Exchange(GM_ADDR gm, bool loads) {
        for (const StorePart& part : std::span(kStoreParts).subspan(1)) {
            gm += CubeImage::kBytes;
            auto* store = PointerAt<uint8_t>(part.position);
            std::memcpy(loads ? store : gm, loads ? gm : store, part.bytes);
        }
    }

    void Upload(const CubeImage& image) {
        for (size_t index = 0; index < kStoreParts.size(); ++index) {
            const std::vector<uint8_t>& bytes = (image.*kStoreParts[index].memory).bytes;
            std::memcpy(&gm_[index * CubeImage::kBytes], bytes.data(), bytes.size());
        }
    }

    void Compare(const CubeImage& expected) {
        for (size_t index = 0; index < kStoreParts.size(); ++index) {
            const std::vector<uint8_t>& bytes = (expected.*kStoreParts[index].memory).bytes;
            const uint8_t* found = &gm_[index * CubeImage::kBytes];
            if (std::memcmp(bytes.data(), found, bytes.size()) != 0) {
                const auto [wanted, wrong] = std::mismatch(bytes.begin(), bytes.end(), found);
                FAIL("byte " << wrong - found << " of " << kStoreParts[index].name << " is " << +*wrong << ", not "
                             << +*wanted);
            }
        }
    }

    std::mt19937 engine_{2201};
    Device device_ = MakeDevice(1, 1);
    decltype(device_.Allocate<uint8_t>(0)) gm_ = device_.Allocate<uint8_t>(kStoreParts.size() * CubeImage::kBytes);
};

/// Calls `visit(T{})` for a type of that many bits.
template <class Visitor>
void WithBits(size_t bits, Visitor visit) {
    switch (bits) {
        case 4: return visit(AscendC::int4b_t{});
        case 8: return visit(int8_t{});
        case 16: return visit(half{});
        default: return visit(float{});
    }
}

constexpr size_t Ceil(size_t value, size_t unit) {
    return (value + unit - 1) / unit;
}

/// Where an element of each matrix lies. `across` counts the fractals in a row of them, and `c0` is 256 bits of
/// elements.
constexpr size_t IndexInA(size_t row, size_t k, size_t across, size_t c0) {
    return ((row / 16 * across + k / c0) * 16 + row % 16) * c0 + k % c0;
}
constexpr size_t IndexInB(size_t k, size_t column, size_t across, size_t c0) {
    return ((k / c0 * across + column / 16) * 16 + column % 16) * c0 + k % c0;
}
constexpr size_t IndexInC(size_t row, size_t column, size_t stripRows) {
    return (column / 16 * stripRows + row) * 16 + column % 16;
}

/// The three ways to write one call.
enum class Spelling : uint8_t { Cpp, C, Intrinsic };

}  // namespace cubegroup::test
