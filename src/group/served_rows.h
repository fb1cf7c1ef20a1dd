// The four rows of entries that one AIC serves: where each entry is, and how a report speaks of it.
#pragma once

#include <string>

#include "group/group_data.h"

namespace cubegroup::detail {

struct ServedRows {
    ServedRows() = default;
    /// Those of AIC number `aic`, which is in the group.
    ServedRows(GroupData& served, int aic);

    uint8_t* EntryAt(uint32_t row, int column) const {
        return firstEntry + static_cast<size_t>(OffsetOf(row, column)) * messageBytes;
    }
    /// In messages, as FreeMessage returns it.
    int OffsetOf(uint32_t row, int column) const { return static_cast<int>(row) * width + column; }
    /// -1 if no AIV has bound the column's queue.
    int AivOf(int column) const { return group->AivOf(firstQueue + column); }

    /// "entry 2 of queue 3 in group 1".
    std::string Name(uint32_t row, int column) const { return group->EntryName(firstQueue + column, row); }
    /// "AIV 3 posted it at kernel.cpp:40".
    std::string Origin(uint32_t row, int column) const;

    /// The ways in which a merge goes wrong. The server is at `row` and `column` in the first.
    [[noreturn]] void FaultLeavesRow(uint32_t row, int column) const;
    [[noreturn]] void FaultWrongState(uint32_t row, int column, AscendC::CubeMsgState awaited) const;
    [[noreturn]] void FaultSkippedNotFake(uint32_t row, int column, SourceLine at) const;
    [[noreturn]] void FaultRetired(int column) const;

    /// Faults unless an entry that a callback merges is FAKE, and `awaited` if that is given.
    void CheckMergeable(uint32_t row, int column, std::optional<AscendC::CubeMsgState> awaited) const;

    GroupData* group = nullptr;
    uint8_t* firstEntry = nullptr;
    uint32_t messageBytes = 0;
    int width = 0;  ///< Entries in a row, of which the last AIC may serve fewer.
    int firstQueue = 0;
    int columns = 0;
};

}  // namespace cubegroup::detail
