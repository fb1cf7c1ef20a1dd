#include "cubegroup/core/pipe.h"

#include "core/core.h"
#include "report/findings.h"

namespace cubegroup::detail {

LocalSpan SliceBuffer(const LocalSpan& whole, uint64_t offset, uint64_t bytes, SourceLine at) {
    Enter(at);
    if (whole.buffer == nullptr) {
        Fault(rule::kOutOfBounds, "takes a tensor from a TBuf that InitBuffer has not set up");
    }
    if (offset + bytes > whole.bufferBytes) {
        Fault(rule::kOutOfBounds, "takes {} bytes from byte {} of a TBuf of {}", bytes, offset, whole.bufferBytes);
    }
    LocalSpan slice = whole;
    slice.offset = static_cast<int64_t>(offset);
    return slice;
}

void CheckAllocatorAddress(uint32_t address, SourceLine at) {
    Enter(at);
    if (address % kBlockBytes != 0) {
        Flag(CheckedRule::MisalignedWarning,
             "allocates a tensor that on the chip begins at byte {}, which is not a multiple of 32\nLocalMemAllocator "
             "does not round sizes up; make each earlier tensor whole blocks",
             address);
    }
}

}  // namespace cubegroup::detail

AscendC::TPipe* GetTPipePtr() {
    return cubegroup::detail::gCore.currentPipe;
}

namespace AscendC {

namespace cg = cubegroup::detail;

// An object that holds a TPipe may also be made on the host, where there is nothing to set up.
void TPipe::Init(cg::CallSite at) {
    madeAt_ = at;
    if (cg::gRecord == nullptr) {
        return;
    }
    if (const TPipe* other = cg::gCore.currentPipe; other != nullptr && other != this) {
        cg::FlagBetween(cg::CheckedRule::NotOnChip, {at}, {other->madeAt_},
                        "makes a TPipe while another ({}) is in use\na core has one at a time, and two can hang it; "
                        "call Destroy on the first",
                        cg::kThere);
    }
    cg::gCore.currentPipe = this;
    Reset(at);
}

void TPipe::Reset(cg::CallSite at) {
    if (cg::gRecord != nullptr) {
        cg::gCore.registers.RestoreMaskAndAtomics();
        Release("Reset", at);
    }
}

void TPipe::Release(const char* call, cg::SourceLine at) {
    used_ = {};
    buffers_ = 0;
    if (cg::gCore.currentPipe == this) {
        cg::gCore.memory.DropPipeBuffers();
        cg::gCore.eventIds.Reset(call, at);
    }
}

void TPipe::Destroy(cg::CallSite at) {
    End(true, at);
}

void TPipe::DestroyWithoutPipeAll(cg::CallSite at) {
    End(false, at);
}

TPipe::~TPipe() {
    End(true, madeAt_);
}

void TPipe::End(bool drains, cg::SourceLine at) {
    if (cg::gRecord == nullptr) {
        return;
    }
    const cg::SourceLine lastCall = cg::gRecord->at;
    Release("Destroy", at);
    if (drains) {
        cg::IssueBarrierAll("the end of the TPipe", at);
    }
    if (cg::gCore.currentPipe == this) {
        cg::gCore.currentPipe = nullptr;
    }
    cg::Enter(lastCall);
}

cg::LocalSpan TPipe::Reserve(TPosition position, uint8_t count, uint32_t bytes, cg::SourceLine at) {
    cg::Enter(at);
    buffers_ += count;
    if (buffers_ > cg::kMaxPipeBuffers) {
        cg::Fault(cg::rule::kBufferOverflow, "needs {} buffers, and a TPipe has {}", buffers_, cg::kMaxPipeBuffers);
    }
    if (bytes == 0) {
        cg::Flag(cg::CheckedRule::NotOnChip,
                 "calls InitBuffer for a buffer of 0 bytes\nthe vendor's toolkit asserts that a buffer is not empty");
    }
    return ReserveRoom(position, count, bytes, at);
}

cg::LocalSpan TPipe::ReserveRoom(TPosition position, uint8_t count, uint32_t bytes, cg::SourceLine at) {
    cg::Enter(at);
    const cg::Store store = cg::LocalStoreOf(position);
    const auto each = cg::RoundUp<uint64_t>(bytes, cg::kBlockBytes);
    uint32_t& used = used_.at(static_cast<size_t>(store));
    std::byte* first = cg::gCore.memory.AddPipeBuffers({store, used}, count, each, at);
    used += static_cast<uint32_t>(count * each);
    return {first, static_cast<uint32_t>(each), position, 0};
}

uint8_t* TPipe::GetBaseAddr(int8_t logicPos, cg::CallSite at) {
    cg::Enter(at);
    return reinterpret_cast<uint8_t*>(cg::gCore.memory.Start(cg::LocalStoreOf(static_cast<TPosition>(logicPos))));
}

TEventID TPipe::FetchEventID(HardEvent event, cg::CallSite at) {
    cg::Enter(at);
    return static_cast<TEventID>(cg::gCore.eventIds.LowestFree(cg::FlagOf(event, 0)));
}

TEventID TPipe::AllocEventID(HardEvent event, cg::SourceLine at) {
    cg::Enter(at);
    const int id = cg::gCore.eventIds.LowestFree(cg::FlagOf(event, 0));
    cg::gCore.eventIds.TakeForKernel(cg::FlagOf(event, id));
    return static_cast<TEventID>(id);
}

void TPipe::ReleaseEventID(HardEvent event, TEventID id, cg::SourceLine at) {
    cg::Enter(at);
    cg::gCore.eventIds.ReleaseForKernel(cg::FlagOf(event, id));
}

}  // namespace AscendC
