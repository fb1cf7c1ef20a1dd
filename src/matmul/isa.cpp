#include "matmul/isa.h"

#include <fmt/core.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "base/names.h"
#include "cubegroup/base/chip.h"
#include "cubegroup/base/error.h"
#include "ipc/host_limits.h"

namespace cubegroup::detail {

KernelSet gKernelSet = KernelSet::Portable;

std::vector<KernelSet> AvailableKernelSets() {
    std::vector<KernelSet> sets{KernelSet::Portable};
#if defined(__x86_64__)
    __builtin_cpu_init();  // A Device may be a global, made before the compiler's own initialiser runs.
    // Every CPU with AVX2 and FMA has F16C, which older compilers cannot ask about.
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        sets.push_back(KernelSet::Avx2);
        if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
            __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
            __builtin_cpu_supports("bmi2")) {
            sets.push_back(KernelSet::Avx512);
        }
    }
#elif defined(__aarch64__)
    sets.push_back(KernelSet::Neon);
#endif
    return sets;
}

KernelSet ChooseKernelSet(std::string_view name) {
    const std::vector<KernelSet> sets = AvailableKernelSets();
    std::string wanted = Lowered(name);
    std::erase_if(wanted, [](char letter) { return letter == '-' || letter == '_'; });
    if (wanted.empty() || wanted == "auto") {
        return sets.back();
    }
    if (wanted == "portable" || wanted == "generic" || wanted == "scalar") {
        return KernelSet::Portable;
    }
    std::string names;
    for (const KernelSet set : sets) {
        if (wanted == ToString(set)) {
            return set;
        }
        names += fmt::format("{}{}", names.empty() ? "" : ", ", ToString(set));
    }
    throw UsageError(
        fmt::format("the instruction set '{}' (CUBEGROUP_ISA) is not one that this host can run: {}", name, names));
}

const char* ToString(KernelSet set) {
    switch (set) {
        case KernelSet::Avx512: return "avx512";
        case KernelSet::Avx2: return "avx2";
        case KernelSet::Neon: return "neon";
        case KernelSet::Portable: break;
    }
    return "portable";
}

TileKernel PickKernel(const KernelChoices& choices, KernelSet set, [[maybe_unused]] ElementType input) {
#if defined(__x86_64__)
    if (set == KernelSet::Avx512 && input == ElementType::Int8 && !__builtin_cpu_supports("avx512vnni")) {
        set = KernelSet::Avx2;
    }
#elif defined(__aarch64__)
    if (input == ElementType::Int8 && (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) == 0) {
        set = KernelSet::Portable;
    }
#endif
    return choices[static_cast<size_t>(set)];
}

uint32_t* KernelScratch() {
    static uint32_t* scratch = nullptr;
    if (scratch == nullptr) {
        void* room = mmap(nullptr, 2 * kScratchBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (room == MAP_FAILED) {
            throw ResourceError("no memory for the matmul's packing buffers" + AddressSpaceAdvice());
        }
        // On one huge page, the packed block of B spreads evenly over the L2 cache's sets and needs one TLB entry.
        const auto address = reinterpret_cast<uintptr_t>(room);
        scratch =
            reinterpret_cast<uint32_t*>(static_cast<std::byte*>(room) + (RoundUp(address, kScratchBytes) - address));
        madvise(scratch, kScratchBytes, MADV_HUGEPAGE);
    }
    return scratch;
}

}  // namespace cubegroup::detail
