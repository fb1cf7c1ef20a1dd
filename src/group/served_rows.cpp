#include "group/served_rows.h"

#include <algorithm>

#include "base/names.h"
#include "report/core_record.h"

namespace cubegroup::detail {

using AscendC::CubeMsgState;

ServedRows::ServedRows(GroupData& served, int aic)
    : group(&served),
      messageBytes(served.request.messageBytes),
      width(served.width),
      firstQueue((aic - served.firstAic) * width),
      columns(std::min(width, served.request.queues - firstQueue)) {
    firstEntry = served.Entry(firstQueue, 0);
}

std::string ServedRows::Origin(uint32_t row, int column) const {
    return fmt::format("AIV {} posted it at {}", AivOf(column),
                       ToString(group->Queue(firstQueue + column).entries[row].at));
}

void ServedRows::FaultLeavesRow(uint32_t row, int column) const {
    Fault(rule::kMergeMismatch,
          "frees an entry beyond its last queue, {}, while it serves {}\na merge cannot leave the row of one AIC's "
          "queues",
          firstQueue + columns - 1, Name(row, column));
}

void ServedRows::FaultWrongState(uint32_t row, int column, CubeMsgState awaited) const {
    Fault(rule::kMergeMismatch, "waits for {} to be {}, but it is {}\n{}", Name(row, column), ToString(awaited),
          ToString(StateOf(EntryAt(row, column))), Origin(row, column));
}

void ServedRows::FaultSkippedNotFake(uint32_t row, int column, SourceLine at) const {
    gRecord->at = at;
    Fault(rule::kMergeMismatch, "skips {}, which is {}, not FAKE\n{}", Name(row, column),
          ToString(StateOf(EntryAt(row, column))), Origin(row, column));
}

void ServedRows::FaultRetired(int column) const {
    Fault(rule::kMergeMismatch, "merges queue {} of group {}, which has quit", firstQueue + column, group->request.id);
}

void ServedRows::CheckMergeable(uint32_t row, int column, std::optional<CubeMsgState> awaited) const {
    const CubeMsgState state = StateOf(EntryAt(row, column));
    if (awaited && state != *awaited) {
        FaultWrongState(row, column, *awaited);
    }
    if (state == CubeMsgState::FREE) {
        Fault(rule::kMergeMismatch,
              "frees {} before it is posted\nFreeMessage(entry, CubeMsgState::FAKE) waits for the post",
              Name(row, column));
    }
    if (state != CubeMsgState::FAKE) {
        Fault(rule::kMergeMismatch, "merges {}, which is {}, not FAKE\n{}", Name(row, column), ToString(state),
              Origin(row, column));
    }
}

}  // namespace cubegroup::detail
