#include "matmul/cube_service.h"

#include "base/names.h"
#include "core/instruction.h"
#include "cubegroup/matmul/registration.h"
#include "ipc/placement.h"
#include "matmul/operand_copies.h"
#include "matmul/shared_product.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// The sessions that this core has begun in the current kernel.
uint32_t gSessions = 0;

void RingAic() {
    std::atomic<uint32_t>& rings = gCubeService->bells[static_cast<size_t>(PairedAic())].rings;
    rings.fetch_add(1, std::memory_order_release);
    gWaiter.Table().Wake(AicSlot(PairedAic()), &rings);
}

void CloseSessions(uint32_t sessions) {
    MailboxOf(gCore.id.index).closed.store(LaunchStamp(sessions), std::memory_order_release);
    RingAic();
}

void AwaitDone(const CubeMailbox& mailbox, uint32_t count) {
    gWaiter.Wait({&mailbox.done, Condition::Test::WordReaches, count},
                 {WaitKind::CubeResult, gRecord->at, nullptr, PairedAic()});
}

/// The kernel's functions use the AIC's own pipes, so the observers are told of the request and of its answer.
void ServeCallbackCopy(const CubeMailbox& mailbox, uint32_t request, const CallbackCopy& copy,
                       const RegisteredCallbacks& registered) {
    NoteAcquire({&mailbox.posted, request});
    RunCallbackCopy(copy, registered.at(static_cast<size_t>(copy.registration)));
    IssueSignal(copy.call, copy.matrix == CallbackCopy::Matrix::C ? Pipe::Fix : Pipe::Mte2, copy.at);
    NoteRelease({&mailbox.done, request});
}

void ServeAivs(const RegisteredCallbacks& registered, SourceLine at) {
    const int first = gCore.shape.FirstAivOf(gCore.id.index);
    const int count = gCore.shape.AivCountOf(gCore.id.index);
    const std::atomic<uint32_t>& rings = gCubeService->bells[static_cast<size_t>(gCore.id.index)].rings;
    while (true) {
        const uint32_t seen = rings.load(std::memory_order_acquire);
        bool open = false;
        bool worked = false;
        for (int aiv = first; aiv < first + count; ++aiv) {
            CubeMailbox& mailbox = MailboxOf(aiv);
            // Read before `posted`, so that a closed mailbox's last tasks are seen.
            open = mailbox.closed.load(std::memory_order_acquire) < LaunchStamp(gSessions) || open;
            const uint32_t done = mailbox.done.load(std::memory_order_relaxed);
            if (mailbox.posted.load(std::memory_order_acquire) != done) {
                const CubeTask& task = mailbox.tasks[done % mailbox.tasks.size()];
                if (task.callbackCopy) {
                    ServeCallbackCopy(mailbox, done, *task.callbackCopy, registered);
                } else {
                    Execute(task);
                }
                mailbox.done.store(done + 1, std::memory_order_release);
                gWaiter.Table().Wake(AivSlot(aiv), &mailbox.done);
                worked = true;
            }
        }
        if (!worked && !open) {
            return;
        }
        if (!worked) {
            gWaiter.Wait({&rings, Condition::Test::WordIsNot, seen},
                         {WaitKind::CubeRequest, at, nullptr, gCore.id.index});
        }
    }
}

}  // namespace

CubeServiceData* gCubeService = nullptr;
InputStages* gInputStages = nullptr;

MatmulSession::MatmulSession(bool cubeOnly, CallSite at) : at_(at) {
    Enter(at);
    if (gCore.shape.aics == 0 || (!cubeOnly && gCore.shape.aivs == 0)) {
        Fault(rule::kInvalidMatmul, "registers a matmul in a launch that has no {}",
              gCore.IsAic()
                  ? "AIVs to serve\ndefine ASCENDC_CUBE_ONLY before lib/matmul_intf.h, or make the kernel a mixed one"
                  : "AICs\nthe kernel must be a cube or a mixed one");
    }
    if (gCore.hasGroups) {
        Fault(rule::kInvalidGroup, "uses REGIST_MATMUL_OBJ in a kernel with cube groups; the two cannot be mixed");
    }
    gCore.hasMatmulSessions = true;
    carriesOn_ = cubeOnly == gCore.IsAic();
    if (cubeOnly) {
        return;
    }
    if (gCore.memory.PipeBytes(Store::Ub) > 0 || gCore.memory.PipeBytes(Store::L1) > 0) {
        Flag(CheckedRule::InvalidMatmulWarning,
             "uses REGIST_MATMUL_OBJ after InitBuffer\nin a mixed kernel, the vendor's documents require it to come "
             "first");
    }
    gCore.hasMatmulClients = true;
    ++gSessions;
    isClient_ = !gCore.IsAic();
    gPlacement->PinWithServer(gCore.slot, isClient_ ? PairedAic() : gCore.id.index, gCore.shape.aics);
    isServer_ = gCore.IsAic();
}

void MatmulSession::Note(MatmulEngine& engine) {
    if (isClient_) {
        engine.MakeRemote(static_cast<int>(objects_));
    }
    callbacks_.at(objects_++) = engine.Callbacks();
}

bool MatmulSession::Begin() {
    if (isServer_) {
        ServeAivs(callbacks_, at_);
    }
    return carriesOn_;
}

MatmulSession::~MatmulSession() {
    if (isClient_) {
        Enter(at_);
        AwaitCubeTasks();
        CloseSessions(gSessions);
    }
}

void PostCubeTask(const CubeTask& task, bool wait) {
    CubeMailbox& mailbox = MailboxOf(gCore.id.index);
    if (mailbox.closed.load(std::memory_order_relaxed) >= LaunchStamp(gSessions)) {
        Fault(rule::kInvalidMatmul,
              "multiplies after the scope of its REGIST_MATMUL_OBJ has ended, when the AIC no longer serves it\n"
              "register the object in the kernel's own body, not in a function that returns first");
    }
    const uint32_t posted = mailbox.posted.load(std::memory_order_relaxed);
    AwaitDone(mailbox, posted + 1 - static_cast<uint32_t>(mailbox.tasks.size()));
    mailbox.tasks[posted % mailbox.tasks.size()] = task;
    mailbox.posted.store(posted + 1, std::memory_order_release);
    NoteProgress();
    RingAic();
    if (wait) {
        AwaitDone(mailbox, posted + 1);
    }
}

void RequestCallbackCopy(const CallbackCopy& copy) {
    const CubeMailbox& mailbox = MailboxOf(gCore.id.index);
    const uint32_t request = mailbox.posted.load(std::memory_order_relaxed);
    IssueSignal(copy.call, Pipe::Mte3, copy.at);
    NoteRelease({&mailbox.posted, request});
    PostCubeTask({.callbackCopy = copy}, true);
    NoteAcquire({&mailbox.done, request});
}

void AwaitCubeTasks() {
    const CubeMailbox& mailbox = MailboxOf(gCore.id.index);
    AwaitDone(mailbox, mailbox.posted.load(std::memory_order_relaxed));
}

void EndMatmulWork() {
    gSessions = 0;
    if (gCore.IsAic()) {
        DropAccumulators();
    } else if (gCore.shape.aics > 0) {
        CloseSessions(UINT32_MAX);  // Even if it never registered: its AIC must not wait for it.
        LeaveSharedProducts();
        DropOperandCopies();
    }
}

Explanation ExplainCubeWait(const Snapshot& snapshot, const LaunchShape& shape, const PublishedWait& wait) {
    if (wait.reason.kind == WaitKind::SharedProduct) {
        const int aiv = wait.reason.index;
        return {fmt::format("waits for AIV {} to make the same call of a shared matmul ({})", aiv,
                            ToString(wait.reason.at)),
                "for a shared matmul",
                {AivSlot(aiv)},
                "with IBSHARE on A and B, every AIV of a block must make each call"};
    }
    const int aic = wait.reason.index;
    if (wait.reason.kind == WaitKind::CubeResult) {
        return {fmt::format("waits for AIC {} to multiply for it ({})", aic, ToString(wait.reason.at)),
                "for a matmul",
                {AicSlot(aic)},
                "an AIC multiplies for its AIVs only while it is inside REGIST_MATMUL_OBJ"};
    }
    Explanation explanation{"", "for matmul requests", {}};
    std::vector<CoreId> clients;
    for (int aiv = shape.FirstAivOf(aic); aiv < shape.FirstAivOf(aic) + shape.AivCountOf(aic); ++aiv) {
        if (snapshot[AivSlot(aiv)].state != CoreState::Ended) {
            explanation.awaited.push_back(AivSlot(aiv));
            clients.push_back({CoreKind::Aiv, aiv});
        }
    }
    explanation.text = fmt::format("waits in REGIST_MATMUL_OBJ ({}) for requests from {}", ToString(wait.reason.at),
                                   ListCores(clients));
    return explanation;
}

}  // namespace cubegroup::detail
