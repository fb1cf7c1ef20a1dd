#include "check/gm_written.h"

#include <algorithm>
#include <utility>

#include "check/shadow.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

LineMask WrittenLinesOf(size_t page) {
    return PageShadow::At(gGm.map, page).writtenLines.load(std::memory_order_relaxed);
}

std::atomic<ByteMask>& WrittenBytesOf(const GmMap& map, size_t line) {
    return reinterpret_cast<std::atomic<ByteMask>*>(map.writtenBits)[line / kCacheLineBytes];
}

void MarkWritten(const GmMap& map, const PagePart& part) {
    std::atomic<LineMask>& writtenLines = PageShadow::At(map, part.page).writtenLines;
    LineMask completed = part.set.lines & ~writtenLines.load(std::memory_order_relaxed);
    if (part.set.bytes != kWholeLine) {
        ForEachBit(completed, [&](size_t index) {
            const ByteMask before =
                WrittenBytesOf(map, part.Line(index)).fetch_or(part.set.bytes, std::memory_order_relaxed);
            if ((before | part.set.bytes) != kWholeLine) {
                completed &= ~(LineMask{1} << index);
            }
        });
    }
    if (completed != 0) {
        writtenLines.fetch_or(completed, std::memory_order_relaxed);
    }
}

bool IsFromAcl(const GmMap& map, const void* address) {
    return map.Find(address).value_or(Allocation{}).fromAcl;
}

/// The bytes of a line that are in an allocation from aclrtMalloc, and not in its slack.
ByteMask TrackedBytesOf(size_t line) {
    const Allocation allocation = gGm.map.Find(gGm.map.base + line).value_or(Allocation{});
    if (!allocation.fromAcl) {
        return 0;
    }
    const size_t end = gGm.map.OffsetOf(allocation.start) + allocation.bytes;
    return BitRange(0, std::clamp(end, line, line + kCacheLineBytes) - line);
}

/// A copy that is rounded up takes in some padding, so only a block with nothing written in it counts.
void CheckEachBlockWasWritten(std::span<const PagePart> parts) {
    bool found = false;
    for (const PagePart& part : parts) {
        ForEachBit(part.set.lines & ~WrittenLinesOf(part.page), [&](size_t index) {
            const ByteMask unwritten = UnwrittenBytesOf(part.Line(index));
            for (const ByteMask block : {BitRange(0, kBlockBytes), BitRange(kBlockBytes, kBlockBytes)}) {
                if ((block & ~unwritten) == 0 && (block & part.set.bytes) != 0 && !std::exchange(found, true)) {
                    FlagUninitialised({gRecord->at}, "adds to", part.Line(index), block & part.set.bytes);
                }
            }
        });
    }
}

bool HasWrittenByte(const PagePart& part) {
    bool found = (part.set.lines & WrittenLinesOf(part.page)) != 0;
    ForEachBit(found ? 0 : part.set.lines, [&](size_t index) {
        found =
            found || (WrittenBytesOf(gGm.map, part.Line(index)).load(std::memory_order_relaxed) & part.set.bytes) != 0;
    });
    return found;
}

/// Any rows or columns of a matrix may be padding, whose products the kernel never uses. So may a whole tile of a
/// matmul, but not the first element of its tensor.
void CheckSomethingWasWritten(const Footprint& operand, std::span<const PagePart> parts) {
    const size_t head = gGm.map.OffsetOf(operand.tensor.gm);
    const size_t line = parts.front().FirstLine();
    const ByteMask bytes = parts.front().set.bytes & UnwrittenBytesOf(line);
    if (bytes == 0 || std::any_of(parts.begin(), parts.end(), HasWrittenByte)) {
        return;
    }
    if (!gGm.map.Contains(operand.tensor.gm) ||
        !HasWrittenByte(PartOfLine(head, BitRange(head % kCacheLineBytes, 1)))) {
        FlagUninitialised({gRecord->at}, "reads", line, bytes);
    }
}

/// Such bytes are followed through UB, and reported where the kernel uses them.
bool IsFollowedInUb(const Instruction& instruction, const Footprint& source) {
    return source.flow == Flow::Lanes &&
           std::any_of(instruction.operands.begin(), instruction.operands.end(),
                       [](const Footprint& operand) { return operand.Writes() && operand.InStore() == Store::Ub; });
}

}  // namespace

ByteMask UnwrittenBytesOf(size_t line) {
    if ((WrittenLinesOf(line) & BitOfLine(line)) != 0) {
        return 0;
    }
    const ByteMask tracked = TrackedBytesOf(line);
    return tracked == 0 ? 0 : tracked & ~WrittenBytesOf(gGm.map, line).load(std::memory_order_relaxed);
}

bool FindUnwrittenGm(const std::byte* start, size_t bytes, uint8_t* unwritten) {
    if (!IsFromAcl(gGm.map, start)) {
        return false;
    }
    const size_t offset = gGm.map.OffsetOf(start);
    bool found = false;
    const auto markLine = [&](size_t line, ByteMask mask) {
        ForEachRunOfOnes(mask & UnwrittenBytesOf(line), [&](size_t first, size_t count) {
            if (!std::exchange(found, true)) {
                std::fill_n(unwritten, bytes, 0);
            }
            std::fill_n(unwritten + (line + first - offset), count, 0xff);
        });
    };
    ForEachUnit<kPageBytes>(offset, bytes, [&](size_t page, size_t first, size_t count) {
        const size_t firstLine = first / kCacheLineBytes;
        const LineMask lines = BitRange(firstLine, CeilDiv(first + count, kCacheLineBytes) - firstLine);
        if ((lines & ~WrittenLinesOf(page)) != 0) {
            ForEachLine(page + first, count, markLine);
        }
    });
    return found;
}

void NoteInitialised(const GmMap& map, const void* start, size_t bytes) {
    if (map.shadow == nullptr || !IsFromAcl(map, start)) {
        return;
    }
    PageBitmap bitmap;
    std::vector<PagePart> parts;
    ForEachUnit<kPageBytes>(map.OffsetOf(start), bytes, [&](size_t page, size_t first, size_t count) {
        bitmap.AddRange(first, count);
        bitmap.MoveTo(page, parts);
    });
    for (const PagePart& part : parts) {
        MarkWritten(map, part);
    }
}

void NoteWritten(const PagePart& part) {
    // Whole lines cost less to mark than their allocation does to find.
    if (part.set.bytes == kWholeLine || IsFromAcl(gGm.map, gGm.map.base + part.page)) {
        MarkWritten(gGm.map, part);
    }
}

void CheckWasWritten(const Instruction& instruction, const Footprint& operand, std::span<const PagePart> parts) {
    if (!Checks(CheckedRule::UninitializedRead) || !IsFromAcl(gGm.map, operand.Start())) {
        return;
    }
    if (operand.access == Access::AtomicUpdate) {
        CheckEachBlockWasWritten(parts);
    } else if (!IsFollowedInUb(instruction, operand)) {
        CheckSomethingWasWritten(operand, parts);
    }
}

void FlagUninitialised(const CodeSite& here, const char* verb, size_t line, ByteMask bytes) {
    if (!CountAgain(CheckedRule::UninitializedRead, here)) {
        FlagBetween(
            CheckedRule::UninitializedRead, here, {},
            "{} {}, which no one has written\nthe kernel relies on zeroes that aclrtMalloc does not give on the "
            "chip; clear the memory with aclrtMemset{}",
            verb, DescribeBytes(line, bytes), OriginNote(line));
    }
}

}  // namespace cubegroup::detail
