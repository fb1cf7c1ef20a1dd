// What the checked tests' kernels share. They work on AIVs, so each begins with `if ASCEND_IS_AIC return`.
#pragma once

#include "support/catch.h"
#include "support/twins.h"

namespace cubegroup::test {

inline int32_t* Words(GM_ADDR gm, size_t line = 0) {
    return reinterpret_cast<int32_t*>(gm + 64 * line);
}

inline bool IsAiv(int64_t index) {
    return ASCEND_IS_AIV && AscendC::GetBlockIdx() == index;
}

/// 1,024 elements of UB, from a byte address.
template <class T = int32_t>
AscendC::LocalTensor<T> Ub(uint32_t address = 0) {
    return {AscendC::TPosition::VECCALC, address, 1024};
}

template <AscendC::HardEvent kEvent>
void Order() {
    AscendC::SetFlag<kEvent>(EVENT_ID0);
    AscendC::WaitFlag<kEvent>(EVENT_ID0);
}

/// Fills `Ub(address)` with a value, for any pipe to use.
inline AscendC::LocalTensor<int32_t> UbHolding(int32_t value, uint32_t address = 0) {
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::Duplicate(Ub(address), value, 1024);
    AscendC::PipeBarrier<PIPE_ALL>();
    return Ub(address);
}

/// The same with a value that no other core has.
inline AscendC::LocalTensor<int32_t> OwnValues() {
    return UbHolding(0x01010101 * (CoreOrdinal() + 1));
}

}  // namespace cubegroup::test
