// Ahead-of-time (AOT) dispatch: choose, at run time, code that was compiled for the very bytes of a tiling.
//
// A *holder* is a type that stands for a tiling. A *registry* lists holders. The dispatcher calls a generic lambda with
// the holder whose bytes match, or with RuntimeHolder, and the lambda launches a kernel templated on that holder.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "cubegroup/tiling/aot_miss.h"

/// The T whose bytes begin at `bytes`, as a constant expression.
template <class T>
constexpr T convert_from_bytes(const uint8_t* bytes) {  // NOLINT(readability-identifier-naming): the vendor's name
    uint8_t copy[sizeof(T)] = {};
    for (size_t index = 0; index < sizeof(T); ++index) {
        copy[index] = bytes[index];
    }
    return __builtin_bit_cast(T, copy);
}

namespace cubegroup::detail {

/// A tiling whose type names its holder. That is how the constants reach MatmulImpl::Init as template arguments.
template <class T, class Holder>
struct HeldValue : T {};

/// Hashes a tiling eight bytes at a time, in four independent chains.
template <size_t kBytes>
uint64_t HashBytes(const uint8_t* bytes) {
    std::array<uint64_t, 4> chains{1, 2, 3, 4};
    for (size_t offset = 0; offset < kBytes; offset += 8) {
        uint64_t word = 0;
        std::memcpy(&word, bytes + offset, kBytes - offset < 8 ? kBytes - offset : 8);
        uint64_t& chain = chains[offset / 8 % 4];
        chain = (std::rotl(chain, 29) ^ word) * 0x9e3779b97f4a7c15;
    }
    const uint64_t mixed = chains[0] ^ std::rotl(chains[1], 16) ^ std::rotl(chains[2], 32) ^ std::rotl(chains[3], 48);
    return (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15 >> 32;
}

/// An open-addressed table from a tiling's bytes to its place in a registry.
template <size_t kBytes, size_t kCount>
class HolderIndex {
public:
    explicit HolderIndex(const uint8_t* const* values) : values_(values) {
        for (size_t place = kCount; place-- > 0;) {  // Backwards, so that the first of equal holders wins.
            buckets_[BucketFor(values[place])] = static_cast<uint32_t>(place + 1);
        }
    }

    /// kCount if no holder matches.
    size_t Find(const uint8_t* bytes) const {
        const uint32_t found = buckets_[BucketFor(bytes)];
        return found == 0 ? kCount : found - 1;
    }

private:
    size_t BucketFor(const uint8_t* bytes) const {
        size_t bucket = HashBytes<kBytes>(bytes) % buckets_.size();
        while (buckets_[bucket] != 0 && std::memcmp(values_[buckets_[bucket] - 1], bytes, kBytes) != 0) {
            bucket = (bucket + 1) % buckets_.size();
        }
        return bucket;
    }

    const uint8_t* const* values_;
    std::array<uint32_t, std::bit_ceil(2 * kCount + 1)> buckets_{};
};

}  // namespace cubegroup::detail

namespace cubegroup::aot {

// NOLINTBEGIN(readability-identifier-naming): the vendor's names

/// Stands for the T whose bytes are `kBytes`, a constexpr array of uint8_t.
template <class T, const auto& kBytes>
struct AOTHolder {
    static_assert(sizeof(kBytes) == sizeof(T) && sizeof(kBytes[0]) == 1,
                  "an AOT constant must be an array of exactly sizeof(T) bytes (200 for TCubeTiling)");

    static constexpr const uint8_t* bytes = &kBytes[0];
    static constexpr detail::HeldValue<T, AOTHolder> value{convert_from_bytes<T>(bytes)};
};

/// Stands for any T that no holder matches.
template <class T>
struct RuntimeHolder {};

/// A list of AOTHolders.
template <class... Holders>
struct AOTRegistry {};

/// Finds the holder for a tiling, in a time that does not grow with the registry.
template <class T, class Registry>
struct AOTDispatcher;

template <class T, class... Holders>
struct AOTDispatcher<T, AOTRegistry<Holders...>> {
    /// Calls `run(holder, value)` or `run(holder)` once: with the first holder that matches all of the sizeof(T) bytes
    /// at `tiling`, or else with RuntimeHolder<T>.
    template <class Function>
    static void dispatch(const uint8_t* tiling, Function&& run) {
        using Callable = std::remove_reference_t<Function>;
        static constexpr void (*kCalls[])(Callable&, const uint8_t*) = {&Call<Holders, Callable>...,
                                                                        &Call<RuntimeHolder<T>, Callable>};
        static const detail::HolderIndex<sizeof(T), sizeof...(Holders)> index(kValues);
        const size_t place = index.Find(tiling);
        if (place == sizeof...(Holders) && detail::ExplainsAotMisses()) {
            detail::PrintAotMiss(explain(tiling));
        }
        kCalls[place](run, tiling);
    }

    /// The same, given the tiling itself.
    template <class Function>
    static void dispatch(const T& tiling, Function&& run) {
        dispatch(reinterpret_cast<const uint8_t*>(&tiling), run);
    }

    /// Why the tiling matches no holder: the nearest one, and the fields that differ.
    static Explanation explain(const uint8_t* tiling) {
        return detail::ExplainTiling({tiling, sizeof(T)}, {kValues, sizeof...(Holders)}, detail::KnownFieldsOf<T>());
    }
    static Explanation explain(const T& tiling) { return explain(reinterpret_cast<const uint8_t*>(&tiling)); }

private:
    static constexpr const uint8_t* kValues[] = {Holders::bytes..., nullptr};

    template <class Holder, class Callable>
    static void Call(Callable& run, const uint8_t* tiling) {
        if constexpr (requires(T value) { run(Holder{}, value); }) {
            T value;
            std::memcpy(&value, tiling, sizeof(T));
            run(Holder{}, value);
        } else {
            run(Holder{});
        }
    }
};

// NOLINTEND(readability-identifier-naming)

/// The holder's constant, or `runtimeData` for RuntimeHolder.
///
/// Bind the result with `const auto&` and pass its address to MatmulImpl::Init: its type is what selects the kernels
/// compiled for the constant.
template <class T, class Holder>
constexpr const auto& GetHolderDataRef([[maybe_unused]] const T& runtimeData) {
    if constexpr (std::is_same_v<Holder, RuntimeHolder<T>>) {
        return runtimeData;
    } else {
        return Holder::value;
    }
}

}  // namespace cubegroup::aot
