#include "report/core_record.h"

#include <unistd.h>
#include <unwind.h>

#include "base/names.h"
#include "cubegroup/base/error.h"
#include "ipc/line_output.h"
#include "ipc/wait.h"

namespace cubegroup::detail {

RecordTable* gRecords = nullptr;
CoreRecord* gRecord = nullptr;

void RawStack::Capture() {
    depth = 0;
    _Unwind_Backtrace(
        [](_Unwind_Context* context, void* self) {
            auto& stack = *static_cast<RawStack*>(self);
            int interrupted = 0;
            const uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
            if (interrupted != 0) {
                stack.depth = 0;  // The frames so far were the signal handler's.
            }
            // A return address may already belong to the next line.
            stack.frames[stack.depth++] = interrupted != 0 ? address : address - 1;
            return stack.depth < stack.frames.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
        },
        this);
}

void ThrowOutsideKernel(SourceLine at) {
    throw UsageError((at.file == nullptr ? "" : ToString(at) + ": ") +
                     "an Ascend C call was made on the host; it belongs in a kernel that a Device launches");
}

void RingHost() {
    gRecords->bell.fetch_add(1, std::memory_order_release);
    gWaiter.Table().Wake(kHostSlot, &gRecords->bell);
}

void RaiseFault(Rule rule, const CodeSite& here, std::string_view text) {
    FaultRecord& fault = gRecord->fault;
    fault.rule = rule;
    fault.here = here;
    fault.text[text.copy(fault.text.data(), fault.text.size() - 1)] = '\0';
    FinishLines();
    fault.order.store(gRecords->faults.fetch_add(1, std::memory_order_relaxed) + 1, std::memory_order_release);
    RingHost();
    _exit(1);
}

}  // namespace cubegroup::detail
