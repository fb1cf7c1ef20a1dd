// What a core tells the host about itself: where it is, how much it has done, and the fault that ended it.
//
// The record is a fixed place in shared memory, written by its core alone, so it stays readable if the core dies in
// the middle of an update. Strings in it are literals or inline text, and stacks are raw addresses: the host is the
// same program, and resolves them. It trusts none of this: see corrupted_state.h.
#pragma once

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>

#include "base/slot.h"
#include "report/code_site.h"
#include "report/rule.h"

namespace cubegroup::detail {

struct RawStack {
    uint32_t depth;
    std::array<uintptr_t, 48> frames;  ///< An address inside each call, innermost first.

    /// Fills in the caller's stack; in a signal handler, the interrupted one. Allocates nothing.
    void Capture();
};

struct FaultRecord {
    std::atomic<uint32_t> order;  ///< 1 for the Device's first fault, and so on; 0 for none. Stored last.
    Rule rule;
    CodeSite here;                ///< Empty for a fault that the core's `stack` locates.
    CodeSite there;               ///< For a fault between two accesses, the other.
    std::array<char, 1024> text;  ///< The message, and after each newline a note.
};

/// What one launch did on one core.
struct CoreCounters {
    uint64_t validMessages;
    uint64_t fakeMessages;
    uint64_t quitMessages;
    uint64_t matmulTiles;
    uint64_t aotTiles;
    uint32_t failedWrites;  ///< To stdout or stderr.
    int32_t writeError;     ///< The errno value of the first.
};

struct alignas(kCacheLineBytes) CoreRecord {
    SourceLine at;                   ///< The latest Ascend C call.
    std::atomic<uint64_t> progress;  ///< Grows with each call that achieves something. Odd inside a long one.
    CoreCounters counters;
    SourceLine failedWriteAt;
    std::atomic<uint32_t> stacksTaken;
    RawStack stack;
    FaultRecord fault;

    bool HasFault() const { return fault.order.load(std::memory_order_acquire) != 0; }
};

/// The records of one Device. All zeroes is its initial state.
struct RecordTable {
    alignas(kCacheLineBytes) std::atomic<uint32_t> bell;  ///< Grows when the host should look.
    std::atomic<uint32_t> faults;
    std::array<CoreRecord, kCoreSlots> cores;
};

/// In a core's process, its Device's table and its own record. Null in the host.
extern RecordTable* gRecords;
extern CoreRecord* gRecord;

[[noreturn]] void ThrowOutsideKernel(SourceLine at);

/// Begins each Ascend C call: notes the user's line for any report. Throws UsageError in the host.
inline void Enter(SourceLine at) {
    if (gRecord == nullptr) [[unlikely]] {
        ThrowOutsideKernel(at);
    }
    gRecord->at = at;
}

inline void NoteProgress(uint64_t step = 2) {
    gRecord->progress.store(gRecord->progress.load(std::memory_order_relaxed) + step, std::memory_order_relaxed);
}

/// Marks library work that may take long and is sure to end, so that it is not taken for a stall.
class LongWork {
public:
    LongWork() { NoteProgress(1); }
    ~LongWork() { NoteProgress(1); }
    LongWork(const LongWork&) = delete;
    LongWork& operator=(const LongWork&) = delete;
};

/// A fault with this name is the host's shortage and no mistake of the kernel's. The launch throws ResourceError for
/// it.
inline constexpr Rule kResourceShortage{"resource-shortage"};

/// A core: tells the host to look at the records.
void RingHost();

/// A core: records a fault and ends the process. Safe in a signal handler.
[[noreturn]] void RaiseFault(Rule rule, const CodeSite& here, std::string_view text);

/// Ends the launch with a fault at the current call. The text reads on from the core's name ("posts to ..."), and each
/// further line of it is a note.
template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void Fault(Rule rule, fmt::format_string<Args...> format, Args&&... args) {
    RaiseFault(rule, {gRecord->at}, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace cubegroup::detail
