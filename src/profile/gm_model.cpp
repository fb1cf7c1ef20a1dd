#include "profile/gm_model.h"

#include <algorithm>
#include <array>
#include <utility>

namespace cubegroup::detail {
namespace {

constexpr uint64_t kL2LineBytes = 512;
constexpr uint64_t kL2SectorBytes = 128;

// The sectors of a line are a set, with a bit for each.
constexpr unsigned kEverySector = 0xf;

/// The sector that holds `address`, and the later ones of its line.
unsigned SectorsFrom(uint64_t address) {
    return (kEverySector << (address % kL2LineBytes / kL2SectorBytes)) & kEverySector;
}

/// The sector that holds `address`, and the earlier ones of its line.
unsigned SectorsThrough(uint64_t address) {
    return (2U << (address % kL2LineBytes / kL2SectorBytes)) - 1;
}

uint64_t BytesOfSectors(unsigned sectors) {
    // Without a compiler option, std::popcount is a call on x86-64.
    static constexpr std::array<uint8_t, kEverySector + 1> kSectorCounts{0, 1, 1, 2, 1, 2, 2, 3,
                                                                         1, 2, 2, 3, 2, 3, 3, 4};
    return kSectorCounts[sectors] * kL2SectorBytes;
}

uint64_t Percent(uint64_t bytes, int64_t percent) {
    return bytes * static_cast<uint64_t>(percent) / 100;
}

/// Queues work on a part that cores share, and returns when it ends.
Ticks Occupy(Ticks& free, Ticks& busy, Ticks start, Ticks work) {
    if (work == 0) {
        return start;
    }
    busy += work;
    free = std::max(free, start) + work;
    return free;
}

}  // namespace

void GmModel::Hold(uint32_t index, Demand& demand) {
    if (static_cast<int64_t>(held_.size() * kL2LineBytes) < timing_.l2Bytes) {
        held_.push_back(index);
        return;
    }
    Line& oldest = lines_[std::exchange(held_[oldestHeld_], index)];
    oldestHeld_ = oldestHeld_ + 1 < held_.size() ? oldestHeld_ + 1 : 0;
    if (oldest.dirty) {
        traffic_.hbmWrittenBytes += BytesOfSectors(oldest.sectors);
        traffic_.writtenBackBytes += BytesOfSectors(oldest.sectors);
        demand.hbm += Percent(BytesOfSectors(oldest.sectors), timing_.writeBackPercent);
    }
    oldest = {.dropped = true};
}

uint64_t GmModel::Touch(uint64_t first, uint64_t end, bool writes, Demand& demand) {
    const uint64_t lastLine = (end - 1) / kL2LineBytes;
    if (lastLine >= lines_.size()) {
        lines_.resize(2 * lastLine + 1);
    }
    const unsigned inLastLine = SectorsThrough(end - 1);
    unsigned wanted = SectorsFrom(first);
    uint64_t missing = 0;
    uint64_t reread = 0;
    Line* const lines = lines_.data();
    for (uint64_t index = first / kL2LineBytes; index <= lastLine; ++index, wanted = kEverySector) {
        wanted &= index == lastLine ? inLastLine : kEverySector;
        Line line = lines[index];
        if (line.sectors == 0) {
            Hold(static_cast<uint32_t>(index), demand);
        }
        const uint64_t absent = BytesOfSectors(wanted & ~unsigned{line.sectors});
        missing += absent;
        reread += line.dropped ? absent : 0;
        line.sectors = (line.sectors | wanted) & kEverySector;
        line.dirty = line.dirty || writes;
        lines[index] = line;
    }
    traffic_.hbmRereadBytes += writes ? 0 : reread;
    return missing;
}

void GmModel::AddRow(const GmRows& rows, uint64_t address, Demand& demand) {
    // A row that does not begin on a block moves whole lines, whatever its neighbours have brought in.
    const bool isAligned = address % kBlockBytes == 0;
    const uint64_t unit = isAligned ? kBlockBytes : kL2LineBytes;
    const uint64_t moved = RoundUp(address % unit + rows.rowBytes, unit);
    demand.port += moved;
    if (rows.route == GmRows::Route::PastL2) {
        (rows.writes ? traffic_.hbmWrittenBytes : traffic_.hbmReadBytes) += moved;
        demand.hbm += std::max(moved, static_cast<uint64_t>(timing_.shortestUncachedRow));
        ++demand.missedRows;
        return;
    }
    const uint64_t missing =
        rows.route == GmRows::Route::InL2 ? 0 : Touch(address, address + rows.rowBytes, rows.writes, demand);
    if (missing == 0 || rows.writes) {
        demand.l2 += moved;
        return;
    }
    const uint64_t fetched = isAligned ? missing : moved;
    traffic_.hbmReadBytes += fetched;
    demand.hbm += fetched;
    demand.l2 += moved - std::min(moved, fetched);
    ++demand.missedRows;
}

CopyTime GmModel::Copy(const GmRows& rows, uint64_t address, CoreId core, Ticks start) {
    Demand demand;
    for (uint64_t matrix = 0; matrix < rows.matrices && rows.rowBytes > 0; ++matrix) {
        for (uint64_t row = 0; row < rows.rows; ++row) {
            AddRow(rows, address + matrix * rows.matrixStride + row * rows.rowStride, demand);
        }
    }
    const uint64_t rowCount = uint64_t{rows.rows} * rows.matrices;
    (rows.writes ? traffic_.writtenBytes : traffic_.readBytes) += rowCount * rows.rowBytes;

    UncachedRead* latest = nullptr;
    if (rows.route == GmRows::Route::PastL2 && !rows.writes) {
        latest = &uncachedReads_[address];
        if (latest->end > start && latest->core != core) {
            demand.hbm = Percent(demand.hbm, timing_.sameAddressPercent);
        }
    }

    const Ticks streaming = TicksFor(demand.port, core.kind == CoreKind::Aic ? timing_.aicGmRate : timing_.aivGmRate);
    const Ticks port = std::max(timing_.shortestCopy, streaming + static_cast<Ticks>(rowCount) * timing_.row +
                                                          static_cast<Ticks>(demand.missedRows) * timing_.missedRow);
    const Ticks shared = std::max(Occupy(l2Free_, traffic_.l2Busy, start, TicksFor(demand.l2, timing_.l2Rate)),
                                  Occupy(hbmFree_, traffic_.hbmBusy, start, TicksFor(demand.hbm, timing_.hbmRate))) -
                         start;
    CopyTime time{.occupancy = std::max(port, shared), .latency = timing_.l2Latency};
    if (rows.writes) {
        time.latency = timing_.writeLatency;
    } else if (demand.missedRows > 0) {
        time.latency = timing_.hbmLatency;
    }
    time.shortRows = time.occupancy - std::max(streaming, shared);
    if (const uint64_t needed = rowCount * RoundUp(rows.rowBytes, kBlockBytes); demand.port > needed) {
        const auto wastedPercent = static_cast<Ticks>(100 * (demand.port - needed) / demand.port);
        time.misalignment = std::max(streaming, shared) * wastedPercent / 100;
    }
    if (latest != nullptr) {
        *latest = {core, start + time.occupancy + time.latency};
    }
    return time;
}

}  // namespace cubegroup::detail
