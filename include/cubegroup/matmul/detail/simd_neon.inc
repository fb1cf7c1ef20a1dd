// Vector primitives for kernel_body.inc in NEON. simd_portable.inc gives their contracts, and those that it serves.
//
// The instructions are in assembly, because <arm_neon.h> declares a bfloat16_t that is not Ascend C's.

inline constexpr int kLanes = 4;
inline constexpr int kTileVectors = 4;
inline constexpr int kInt8Group = 4;
inline constexpr bool kUnsignedA = false;

using portable::Floats;
using portable::LoadWords;
using portable::StoreWords;
using portable::Words;
using portable::Zip;

/// Fills a Vector from at most `bytes` of memory.
template <class Vector>
CUBEGROUP_INLINE Vector LoadBytes(const void* source, int bytes) {
    if (bytes >= int{sizeof(Vector)}) {
        Vector whole;
        std::memcpy(&whole, source, sizeof(Vector));
        return whole;
    }
    Vector part{};
    std::memcpy(&part, source, static_cast<size_t>(bytes));
    return part;
}

using Shorts = uint16_t __attribute__((vector_size(8)));

CUBEGROUP_INLINE Words Widen(const half* source, int count) {
    Words wide;
    asm("fcvtl %0.4s, %1.4h" : "=w"(wide) : "w"(LoadBytes<Shorts>(source, 2 * count)));
    return wide;
}

CUBEGROUP_INLINE Words Widen(const bfloat16_t* source, int count) {
    Words wide;
    asm("shll %0.4s, %1.4h, #16" : "=w"(wide) : "w"(LoadBytes<Shorts>(source, 2 * count)));
    return wide;
}

CUBEGROUP_INLINE Words Widen(const int8_t* source, int count) {
    Words wide;
    asm("sxtl %0.8h, %1.8b\n\tsxtl %0.4s, %0.4h" : "=w"(wide) : "w"(LoadBytes<float>(source, count)));
    return wide;
}

CUBEGROUP_INLINE Words LoadGroups(const int8_t* source, int count) {
    return LoadBytes<Words>(source, count);
}

// The three below are volatile so that they keep their order: g++ would make a step's six broadcasts first, and run out
// of registers.

CUBEGROUP_INLINE Words Broadcast(const uint32_t* word) {
    Words all;
    asm volatile("ld1r {%0.4s}, %1" : "=w"(all) : "Q"(*word));
    return all;
}

CUBEGROUP_INLINE Floats MultiplyAdd(Floats sum, Words a, Words b) {
    asm volatile("fmla %0.4s, %1.4s, %2.4s" : "+w"(sum) : "w"(a), "w"(b));
    return sum;
}

/// SDOT, the only instruction here that is not in Armv8.0. It is spelt as a number, which every assembler takes
/// whatever -march the user gave.
CUBEGROUP_INLINE Words MultiplyAdd(Words sum, Words a, Words b) {
    asm volatile(
        ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        ".set .Lcubegroup_v\\n, \\n\n"
        ".endr\n"
        ".inst 0x4e809400 + .Lcubegroup_%0 + (.Lcubegroup_%1 << 5) + (.Lcubegroup_%2 << 16)"
        : "+w"(sum)
        : "w"(a), "w"(b));
    return sum;
}
