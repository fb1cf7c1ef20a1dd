#include "matmul/shared_product.h"

#include "core/instruction.h"
#include "matmul/cube_service.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// In the current kernel.
uint32_t gProductsJoined = 0;

int FirstAivOfBlock() {
    return gCore.shape.FirstAivOf(PairedAic());
}

void WakeBlock(SharedCalls& calls) {
    calls.changes.fetch_add(1, std::memory_order_release);
    gWaiter.Table().WakeAll(AivSlot(FirstAivOfBlock()), gCore.shape.AivCountOf(PairedAic()), &calls.changes);
}

void AnnounceCall(const char* call, Pipe covered, SourceLine at) {
    SharedCalls& calls = MailboxOf(gCore.id.index).sharedCalls;
    IssueSignal(call, covered, WithoutAutoSync(at));
    NoteRelease({&calls, gProductsJoined});
    calls.made.store(LaunchStamp(gProductsJoined), std::memory_order_release);
    NoteProgress();
    WakeBlock(calls);
}

void AwaitCallOf(int aiv, SourceLine at) {
    const SharedCalls& calls = MailboxOf(aiv).sharedCalls;
    while (true) {
        const uint32_t seen = calls.changes.load(std::memory_order_acquire);
        const bool left = calls.leftLaunch.load(std::memory_order_acquire) == gCore.launch;
        if (calls.made.load(std::memory_order_acquire) >= LaunchStamp(gProductsJoined)) {
            NoteAcquire({&calls, gProductsJoined});
            return;
        }
        if (left) {
            Flag(CheckedRule::InvalidMatmulWarning,
                 "makes more calls of a matmul with IBSHARE on A and B than AIV {} does\non the chip it would wait for "
                 "ever; every AIV of a block must make each call",
                 aiv);
            return;
        }
        gWaiter.Wait({&calls.changes, Condition::Test::WordIsNot, seen}, {WaitKind::SharedProduct, at, nullptr, aiv});
    }
}

}  // namespace

bool JoinSharedProduct(const char* call, SourceLine at) {
    ++gProductsJoined;
    const int first = FirstAivOfBlock();
    if (gCore.id.index != first) {
        AnnounceCall(call, Pipe::Mte3, at);
        return false;
    }
    for (int aiv = first + 1; aiv < first + gCore.shape.AivCountOf(PairedAic()); ++aiv) {
        AwaitCallOf(aiv, at);
    }
    return true;
}

void PublishSharedProduct(const char* call, SourceLine at) {
    AwaitCubeTasks();
    AnnounceCall(call, Pipe::Fix, at);
}

void AwaitSharedProducts(SourceLine at) {
    if (gCore.id.index != FirstAivOfBlock() && gProductsJoined > 0) {
        AwaitCallOf(FirstAivOfBlock(), at);
    }
}

void LeaveSharedProducts() {
    gProductsJoined = 0;
    SharedCalls& calls = MailboxOf(gCore.id.index).sharedCalls;
    calls.leftLaunch.store(gCore.launch, std::memory_order_release);
    WakeBlock(calls);
}

}  // namespace cubegroup::detail
