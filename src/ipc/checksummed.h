// A value in shared memory whose reader can tell whether a stray store has changed it.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <type_traits>

namespace cubegroup::detail {

/// It has one writer, and the caller orders its stores and loads. All zeroes holds no value.
template <class T>
class Checksummed {
public:
    void Store(const T& value) {
        Words words{};
        std::memcpy(words.data(), &value, sizeof(T));
        asm volatile("" : "+m"(words));  // Settles the padding, so that the sum and the stores see the same bytes.
        for (size_t index = 0; index < words.size(); ++index) {
            words_[index].store(words[index], std::memory_order_relaxed);
        }
        checksum_.store(ChecksumOf(words), std::memory_order_relaxed);
    }

    /// Nothing unless the bytes are those of one whole Store.
    std::optional<T> Load() const {
        Words words{};
        for (size_t index = 0; index < words.size(); ++index) {
            words[index] = words_[index].load(std::memory_order_relaxed);
        }
        if (checksum_.load(std::memory_order_relaxed) != ChecksumOf(words)) {
            return std::nullopt;
        }
        return std::bit_cast<T>(words);
    }

private:
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % sizeof(uint64_t) == 0);
    using Words = std::array<uint64_t, sizeof(T) / sizeof(uint64_t)>;

    /// Each step is a bijection, so a change in any one word always shows.
    static uint64_t ChecksumOf(const Words& words) {
        constexpr uint64_t kOddConstant = 0x9e3779b97f4a7c15;
        uint64_t sum = kOddConstant;
        for (const uint64_t word : words) {
            sum = std::rotl((sum ^ word) * kOddConstant, 29);
        }
        return sum;
    }

    std::array<std::atomic<uint64_t>, std::tuple_size_v<Words>> words_;
    std::atomic<uint64_t> checksum_;
};

}  // namespace cubegroup::detail
