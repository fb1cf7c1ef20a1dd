// A core's side of the profile. It records what the core does, in program order and with no times.
//
// Nothing in a recording depends on the host's schedule, unless the kernel's own work does. The one thing that would is
// how often a kernel polls, so only the last turn of a polling loop is kept.
#pragma once

#include <map>
#include <utility>

#include "core/observer.h"
#include "profile/recording.h"

namespace cubegroup::detail {

class CoreProfile final : public Observer {
public:
    explicit CoreProfile(const RecordingFile& file) : file_(file) {}

    void BeginLaunch() override;
    void BeginBlock() override { l2Hints_.clear(); }
    void EndBlock() override;
    void Before(const Instruction& instruction) override;
    void Release(SyncRound round) override;
    void Acquire(SyncRound round) override;
    void Forward(SyncRound from, SyncRound to) override;

    /// Hands the recording to the host.
    void EndLaunch();

    /// One of the kinds from Post to AwaitFree, at the core's current call.
    void NoteMessage(Operation::Kind kind, const char* call, QueueName queue, uint32_t turn, Pipe pipe = Pipe::S);
    void NotePolling() { recording_.header.polls = true; }

    /// An AIV asks its AIC for the products that it notes from now on.
    void NoteRequest(const char* call, SourceLine at);
    void NoteProduct(ProductWork product);

    void NoteL2Hint(const void* address, bool bypasses, bool ofReads, bool ofWrites);
    /// By the last hint for the allocation.
    GmRows::Route RouteOf(const void* address, bool writes) const;

private:
    friend class UnprofiledScope;
    using Kind = Operation::Kind;

    /// A read that the kernel may be about to repeat.
    struct Poll {
        size_t place;  ///< Among the events.
        const void* target;
    };

    void Record(const Operation& operation, uint32_t number = 0, uint64_t address = 0);
    void RecordLocalElements(SourceLine at);
    void RecordOrdering(const Instruction& instruction);
    void RecordWork(const Instruction& instruction);
    bool WidenLastCopy(const Operation& strip, uint64_t address);
    void RecordUnitFlag(const Instruction& instruction);
    void RecordRound(Operation::Kind kind, Pipe pipe, SyncRound round);
    void DropEarlierPoll(const Operation& operation, uint64_t address, const void* target);
    bool FollowsLastVectorCall(const Instruction& instruction);
    void NoteMemoryUse(const Instruction& instruction);

    const RecordingFile& file_;
    CoreRecording recording_;
    OperationTable operations_;
    size_t mostEvents_ = 0;
    bool paused_ = false;
    uint64_t elementsRecorded_ = 0;
    uint32_t requests_ = 0;

    const char* signalName_ = "";  ///< Of the call that the next release belongs to.
    Pipe signalPipe_ = Pipe::S;
    std::pair<const std::byte*, const std::byte*> lastVectorResult_{};
    std::vector<Poll> polls_;       ///< Since the last other work.
    bool scalarHasLooked_ = false;  ///< Since the last of them, S has waited for a pipe or read an element.
    std::map<std::pair<const std::byte*, bool>, bool> l2Hints_;  ///< By allocation, and whether for writes.
};

/// In a core's process; null unless a profile is wanted.
extern CoreProfile* gProfile;

/// Hides from the profile instructions that it has been told of in another way.
class UnprofiledScope {
public:
    UnprofiledScope() { Pause(true); }
    ~UnprofiledScope() { Pause(false); }
    UnprofiledScope(const UnprofiledScope&) = delete;
    UnprofiledScope& operator=(const UnprofiledScope&) = delete;

private:
    static void Pause(bool paused) {
        if (gProfile != nullptr) [[unlikely]] {
            gProfile->paused_ = paused;
        }
    }
};

}  // namespace cubegroup::detail
