#include "device/zero_divisor.h"

#ifdef __x86_64__
#include <dlfcn.h>
#include <ucontext.h>

namespace cubegroup::detail {
namespace {

struct Division {
    size_t bytes;  ///< Of the instruction.
    uint64_t operandMask;
};

/// The bytes that name an operand: ModRM, and the SIB and the displacement that it calls for.
size_t OperandBytes(const uint8_t* modRm) {
    const unsigned mode = modRm[0] >> 6U;
    if (mode == 3) {
        return 1;
    }
    const bool hasSib = (modRm[0] & 7) == 4;
    const bool hasNoBase = mode == 0 && (modRm[hasSib ? 1 : 0] & 7) == 5;
    const size_t head = hasSib ? 2 : 1;
    if (mode == 1) {
        return head + 1;
    }
    return mode == 2 || hasNoBase ? head + 4 : head;
}

/// The instruction has trapped, so it is a `div` or an `idiv`.
std::optional<Division> DecodeDivision(const uint8_t* start) {
    constexpr uint8_t kOf16Bits = 0x66;
    constexpr uint8_t kDivideByte = 0xf6;
    constexpr uint8_t kDivide = 0xf7;
    const uint8_t* next = start;
    uint64_t mask = UINT32_MAX;
    if (*next == kOf16Bits) {
        mask = UINT16_MAX;
        ++next;
    }
    if (const bool isRex = (*next & 0xf0) == 0x40; isRex) {
        mask = (*next & 8) != 0 ? UINT64_MAX : mask;
        ++next;
    }
    if (*next != kDivide && *next != kDivideByte) {
        return std::nullopt;
    }
    return Division{static_cast<size_t>(next + 1 - start) + OperandBytes(next + 1),
                    *next == kDivideByte ? UINT8_MAX : mask};
}

bool IsInThisLibrary(const void* code) {
    Dl_info own{};
    Dl_info other{};
    return dladdr(reinterpret_cast<const void*>(&DecodeDivision), &own) != 0 && dladdr(code, &other) != 0 &&
           own.dli_fbase == other.dli_fbase;
}

}  // namespace

std::optional<CodeSite> StepOverDivision(const siginfo_t& info, void* context) {
    greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    const auto* code = reinterpret_cast<const uint8_t*>(registers[REG_RIP]);
    if (info.si_signo != SIGFPE || info.si_code != FPE_INTDIV || IsInThisLibrary(code)) {
        return std::nullopt;
    }
    const std::optional<Division> division = DecodeDivision(code);
    if (!division) {
        return std::nullopt;
    }
    const uint64_t dividend = static_cast<uint64_t>(registers[REG_RAX]) & division->operandMask;
    if (division->operandMask == UINT8_MAX) {
        registers[REG_RAX] = static_cast<greg_t>(dividend << 8 | UINT8_MAX);  // A byte's remainder is in AH.
    } else {
        registers[REG_RAX] = static_cast<greg_t>(division->operandMask);
        registers[REG_RDX] = static_cast<greg_t>(dividend);
    }
    registers[REG_RIP] += static_cast<greg_t>(division->bytes);
    CodeSite site;
    site.returns[0] = static_cast<uintptr_t>(registers[REG_RIP]);
    return site;
}

}  // namespace cubegroup::detail
#else
std::optional<cubegroup::detail::CodeSite> cubegroup::detail::StepOverDivision(const siginfo_t& /*info*/,
                                                                               void* /*context*/) {
    return std::nullopt;
}
#endif
