// Making a group: the first core to ask checks it and records it, and the others must agree.
#include <algorithm>
#include <bitset>
#include <mutex>

#include "base/names.h"
#include "core/core.h"
#include "group/group_data.h"
#include "memory/gm_access.h"
#include "report/core_record.h"

namespace cubegroup::detail {
namespace {

/// The groups that this core has made in `launch`, by their place in the table.
struct CreatedGroups {
    uint32_t launch = 0;
    std::bitset<kMaxAic> places;
} gCreated;

void CheckCores(const GroupRequest& request) {
    if (request.blockStart % 2 != 0 || request.blockSize % 2 != 0 || request.blockSize == 0) {
        Fault(
            rule::kInvalidGroup,
            "makes group {} with blockStart {} and blockSize {}, which must be even, and the size positive\nboth count "
            "two for each AIC",
            request.id, request.blockStart, request.blockSize);
    }
    const int first = request.blockStart / 2;
    const int servers = request.blockSize / 2;
    if (first + servers > gCore.shape.aics) {
        Fault(rule::kInvalidGroup, "makes group {} of AICs {} to {}, but the launch has {} AICs", request.id, first,
              first + servers - 1, gCore.shape.aics);
    }
    if (request.queues > gCore.shape.aivs) {
        Fault(rule::kInvalidGroup, "makes group {} with {} queues, but the launch has {} AIVs to bind them", request.id,
              request.queues, gCore.shape.aivs);
    }
    const int width = CeilDiv(request.queues, servers);
    if ((servers - 1) * width >= request.queues) {
        Fault(rule::kInvalidGroup,
              "makes group {} with {} queues for {} AICs, which leaves AIC {} none\neach AIC takes {}, and the last "
              "takes "
              "the rest",
              request.id, request.queues, servers, first + servers - 1, width);
    }
}

void CheckArea(const GroupData& group) {
    const GroupRequest& request = group.request;
    const size_t bytes = group.AreaBytes();
    const std::optional<Allocation> allocation = gGm.map.Find(request.area);
    if (!allocation) {
        Fault(rule::kInvalidGroup, "makes group {} in a workspace at {}, which is in no GM allocation", request.id,
              static_cast<const void*>(request.area));
    }
    const size_t offset = gGm.map.OffsetOf(request.area) - gGm.map.OffsetOf(allocation->start);
    if (offset + bytes > allocation->bytes) {
        Fault(rule::kInvalidGroup, "makes group {}, whose messages need {} bytes from byte {} of a GM allocation of {}",
              request.id, bytes, offset, allocation->bytes);
    }
    const uint8_t* dirty = std::find_if(group.area, group.area + bytes, [](uint8_t byte) { return byte != 0; });
    if (dirty != group.area + bytes) {
        const auto at = static_cast<size_t>(dirty - group.area);
        bool quits = false;
        for (size_t entry = 0; entry < bytes; entry += request.messageBytes) {
            quits = quits || StateOf(group.area + entry) == AscendC::CubeMsgState::QUIT;
        }
        Fault(
            rule::kWorkspaceNotCleared,
            "makes group {} in a workspace that is not zero: byte {} of its {} is {:#04x}\n{}zero the workspace before "
            "each launch",
            request.id, at, bytes, *dirty, quits ? "a launch leaves its QUIT entries behind, so " : "");
    }
}

bool SameGroup(const GroupRequest& one, const GroupRequest& other) {
    return one.area == other.area && one.messageBytes == other.messageBytes && one.blockStart == other.blockStart &&
           one.blockSize == other.blockSize && one.queues == other.queues;
}

[[noreturn]] void FaultSharedAic(const GroupRequest& request, const GroupData& other) {
    Fault(rule::kInvalidGroup,
          "puts AIC {} in group {}, but it is already in group {} ({})\nan AIC belongs to one group at most, and every "
          "core must make a group with the same arguments",
          std::max(request.blockStart / 2, other.firstAic), request.id, other.request.id, ToString(other.createdAt));
}

/// Returns the group's place in the table.
size_t FindOrAddGroup(const GroupRequest& request, SourceLine at) {
    GroupTable& table = *gGroups;
    const int first = request.blockStart / 2;
    const int servers = request.blockSize / 2;
    const int width = CeilDiv(request.queues, servers);
    const size_t bytes = static_cast<size_t>(servers * width) * kQueueDepth * request.messageBytes;

    // A fault below leaves the lock held. The other cores would only make the same report.
    const std::lock_guard guard(table.lock);
    if (table.launch != gCore.launch) {
        table.launch = gCore.launch;
        table.count = 0;
    }
    for (size_t place = 0; place < table.count; ++place) {
        const GroupData& other = table.groups[place];
        if (SameGroup(request, other.request)) {
            return place;
        }
        if (first < other.firstAic + other.servers && other.firstAic < first + servers) {
            FaultSharedAic(request, other);
        }
        if (request.area < other.request.area + other.AreaBytes() && other.request.area < request.area + bytes) {
            Fault(rule::kInvalidGroup,
                  "makes group {} on top of the messages of group {} ({})\npass one KfcWorkspace to both, so that it "
                  "moves on",
                  request.id, other.request.id, ToString(other.createdAt));
        }
    }
    GroupData& group = table.groups[table.count];
    group.request = request;
    group.area = PastCache(request.area);
    group.createdAt = at;
    group.firstAic = first;
    group.servers = servers;
    group.width = width;
    CheckArea(group);
    for (std::atomic<uint8_t>& owner : group.owners) {
        owner.store(0, std::memory_order_relaxed);
    }
    return table.count++;
}

}  // namespace

GroupTable* gGroups = nullptr;

GroupPort::GroupPort(const GroupRequest& request, bool creating, SourceLine at) {
    Enter(at);
    if (gCore.hasMatmulSessions) {
        Fault(rule::kInvalidGroup, "makes group {} in a kernel that uses REGIST_MATMUL_OBJ; the two cannot be mixed",
              request.id);
    }
    gCore.hasGroups = true;
    if (!gCore.IsAic()) {
        gCore.memory.ReserveUb(kGroupUbBytes + request.messageBytes, "a cube group", at);
    }
    CheckCores(request);
    const size_t place = FindOrAddGroup(request, at);
    group_ = &gGroups->groups[place];
    if (gCreated.launch != gCore.launch) {
        gCreated = {gCore.launch, {}};
    }
    if (creating) {
        if (gCreated.places[place]) {
            FaultSharedAic(request, *group_);
        }
        gCreated.places.set(place);
    }
}

std::string GroupLayout::EntryName(int queue, uint32_t row) const {
    return fmt::format("entry {} of queue {} in group {}", row, queue, request.id);
}

const char* ToString(AscendC::CubeMsgState state) {
    switch (state) {
        case AscendC::CubeMsgState::FREE: return "FREE";
        case AscendC::CubeMsgState::VALID: return "VALID";
        case AscendC::CubeMsgState::QUIT: return "QUIT";
        case AscendC::CubeMsgState::FAKE: return "FAKE";
    }
    return "not a CubeMsgState";
}

}  // namespace cubegroup::detail
