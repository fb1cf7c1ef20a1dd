#include "profile/core_profile.h"

#include <algorithm>

#include "core/core.h"
#include "core/kernel_type.h"
#include "cubegroup/core/profile_notes.h"
#include "profile/work_facts.h"
#include "report/core_record.h"

namespace cubegroup::detail {
namespace {

/// The cores of a launch share this many, which take 1 GiB.
constexpr size_t kMostEventsInLaunch = size_t{1} << 26;

constexpr size_t kMostPolledPlaces = 64;
constexpr uint64_t kLargestPollingCopy = 4096;

Operation OperationAt(Operation::Kind kind, Pipe pipe, const char* name, SourceLine at) {
    return {.kind = kind, .pipe = pipe, .name = name, .file = at.file, .line = at.line};
}

Event EventOf(SyncRound round) {
    return {.number = round.number, .address = reinterpret_cast<uintptr_t>(round.object)};
}

}  // namespace

CoreProfile* gProfile = nullptr;

void CoreProfile::BeginLaunch() {
    recording_ = {};
    recording_.header.slot = gCore.slot;
    operations_ = {};
    mostEvents_ = kMostEventsInLaunch / static_cast<size_t>(gCore.shape.aics + gCore.shape.aivs);
    elementsRecorded_ = gLocalElementAccesses;
    requests_ = 0;
    lastVectorResult_ = {};
    polls_.clear();
    gKernelName = nullptr;
}

void CoreProfile::EndBlock() {
    RecordLocalElements(gRecord->at);
    NoteMemoryUse({"", Family::Sync, Pipe::S, {}});
    polls_.clear();
    Record(OperationAt(Kind::EndBlock, Pipe::S, "the kernel's end", {}));
}

void CoreProfile::EndLaunch() {
    recording_.header.kernel = gKernelName;
    recording_.operations = operations_.All();
    file_.Append(recording_);
    recording_ = {};
}

void CoreProfile::Record(const Operation& operation, uint32_t number, uint64_t address) {
    // A product takes the room of about ten events.
    if (recording_.events.size() + 10 * recording_.products.size() >= mostEvents_) [[unlikely]] {
        recording_.header.cutShort = true;
        return;
    }
    recording_.events.push_back({operations_.PlaceOf(operation), number, address});
}

// An element's access has no line, so it takes that of the next call.
void CoreProfile::RecordLocalElements(SourceLine at) {
    while (elementsRecorded_ != gLocalElementAccesses) {
        const auto count =
            static_cast<uint32_t>(std::min<uint64_t>(gLocalElementAccesses - elementsRecorded_, UINT32_MAX));
        Record(OperationAt(Kind::LocalElements, Pipe::S, "GetValue and SetValue before", at), count);
        elementsRecorded_ += count;
        scalarHasLooked_ = true;
    }
}

void CoreProfile::Before(const Instruction& instruction) {
    if (paused_ || instruction.family == Family::Debug) {
        return;
    }
    RecordLocalElements(instruction.at);
    if (instruction.family == Family::Sync) {
        RecordOrdering(instruction);
    } else if (HasPipe(gCore.id.kind, instruction.pipe)) {
        RecordWork(instruction);
    }
}

void CoreProfile::RecordOrdering(const Instruction& instruction) {
    const Ordering& ordering = instruction.ordering;
    Operation operation = OperationAt(Kind::Barrier, instruction.pipe, instruction.name, instruction.at);
    switch (ordering.kind) {
        case Ordering::Kind::None: return;
        case Ordering::Kind::Signal:
            signalName_ = instruction.name;
            signalPipe_ = instruction.pipe;
            return;
        case Ordering::Kind::Set:
            operation.kind = Kind::Set;
            operation.otherPipe = ordering.flag.to;
            break;
        case Ordering::Kind::Wait:
            operation.kind = Kind::Wait;
            operation.otherPipe = ordering.flag.from;
            break;
        case Ordering::Kind::Barrier: break;
        case Ordering::Kind::BarrierAll:
            operation.kind = Kind::BarrierAll;
            NoteMemoryUse(instruction);  // A TPipe's last call, while it still has its buffers.
            break;
    }
    operation.flagId = static_cast<uint8_t>(ordering.flag.id);
    scalarHasLooked_ = scalarHasLooked_ || (instruction.pipe == Pipe::S && operation.kind != Kind::Set);
    Record(operation);
}

void CoreProfile::RecordWork(const Instruction& instruction) {
    NoteMemoryUse(instruction);
    Operation operation = DescribeWork(instruction);
    if (instruction.pipe == Pipe::V && instruction.vector == nullptr && operation.vector.repeats == 0) {
        return;  // A gather or a merge issues some of its reads apart.
    }
    uint64_t address = 0;
    const Footprint* inGm = GmOperandOf(instruction);
    if (inGm != nullptr) {
        address = gGm.map.OffsetOf(inGm->Start());
        if (operation.kind == Kind::Copy) {
            operation.gm.route = RouteOf(inGm->Start(), inGm->Writes());
        }
    }
    if (operation.gm.rows > 1 && operation.gm.rowBytes < kBlockBytes && WidenLastCopy(operation, address)) {
        return;
    }
    if (instruction.pipe == Pipe::V) {
        operation.followsLast = FollowsLastVectorCall(instruction);
    }
    if (inGm != nullptr && !inGm->Writes() && operation.bytes <= kLargestPollingCopy) {
        const Footprint* result = ResultOf(instruction);
        DropEarlierPoll(operation, address, result != nullptr ? result->Start() : nullptr);
    } else {
        polls_.clear();
    }
    RecordUnitFlag(instruction);
    Record(operation, 0, address);
}

// A copy between ND and NZ issues its narrow last strip apart, where the chip has one instruction.
bool CoreProfile::WidenLastCopy(const Operation& strip, uint64_t address) {
    if (recording_.events.empty() || recording_.header.cutShort) {
        return false;
    }
    Event& last = recording_.events.back();
    Operation whole = operations_[last.operation];
    const bool isItsStrip = whole.line == strip.line && whole.pipe == strip.pipe && whole.gm.rows == strip.gm.rows &&
                            whole.gm.rowBytes % kBlockBytes == 0 && last.address + whole.gm.rowBytes == address;
    if (isItsStrip) {
        whole.bytes += strip.bytes;
        whole.gm.rowBytes += strip.gm.rowBytes;
        last.operation = operations_.PlaceOf(whole);
    }
    return isItsStrip;
}

// The chip passes each fractal on as it is made. Here FIX waits for the whole product, and the cube does not wait for
// FIX.
void CoreProfile::RecordUnitFlag(const Instruction& instruction) {
    if (instruction.pipe != Pipe::Fix || !instruction.unitFlags.isOn) {
        return;
    }
    Operation operation = OperationAt(Kind::Set, Pipe::M, instruction.name, instruction.at);
    operation.flagId = PipeFlag::kLibraryId;
    operation.otherPipe = Pipe::Fix;
    Record(operation);
    operation.kind = Kind::Wait;
    std::swap(operation.pipe, operation.otherPipe);
    Record(operation);
}

// A poll reads the same bytes to the same place again, with no other work between. After a copy, S must have looked.
void CoreProfile::DropEarlierPoll(const Operation& operation, uint64_t address, const void* target) {
    std::vector<Event>& events = recording_.events;
    if (recording_.header.cutShort) {
        return;
    }
    const bool isCopy = operation.kind == Kind::Copy;
    if (polls_.size() == kMostPolledPlaces || (isCopy && !scalarHasLooked_)) {
        polls_.clear();
    }
    const auto earlier = std::find_if(polls_.begin(), polls_.end(), [&](const Poll& poll) {
        return poll.target == target && poll.place < events.size() && events[poll.place].address == address &&
               operations_[events[poll.place].operation] == operation;
    });
    if (earlier != polls_.end()) {
        events.resize(earlier->place);
        polls_.erase(earlier, polls_.end());
    }
    polls_.push_back({events.size(), target});
    scalarHasLooked_ = false;
    if (!isCopy) {
        NotePolling();
    }
}

// The vendor's compiler puts a barrier between such calls.
bool CoreProfile::FollowsLastVectorCall(const Instruction& instruction) {
    const auto [first, end] = lastVectorResult_;
    bool follows = false;
    for (const Footprint& operand : instruction.operands) {
        if (operand.Empty()) {
            continue;
        }
        const std::byte* start = operand.Start();
        // Strided operands interleave, so only their first runs are compared.
        const std::byte* stop = start + operand.runBytes;
        follows = follows || (start < end && first < stop);
        if (operand.Writes() && operand.flow != Flow::Junk) {
            lastVectorResult_ = {start, stop};
        }
    }
    return follows;
}

// What a TPipe has given out of a store; or if it has given none, how far the kernel's own addresses reach.
void CoreProfile::NoteMemoryUse(const Instruction& instruction) {
    const LocalMemory& memory = gCore.memory;
    const uint32_t arrays = memory.Capacity(Store::Ub) - memory.SpareUb() - memory.PipeBytes(Store::Ub);
    const auto note = [&](Store store, uint64_t bytes) {
        uint32_t& peak = recording_.header.peakBytes[store];
        peak = std::max(peak, static_cast<uint32_t>(bytes) + (store == Store::Ub ? arrays : 0));
    };
    for (const Store store : kLocalStores) {
        note(store, memory.PipeBytes(store));
    }
    for (const Footprint& operand : instruction.operands) {
        if (!operand.tensor.isLocal || operand.Empty() || operand.flow == Flow::Junk ||
            memory.PipeBytes(operand.InStore()) > 0) {
            continue;
        }
        const std::optional<LocalAddress> place = memory.Find(operand.Start());
        if (place && (place->store != Store::Ub || place->offset + arrays < memory.Capacity(Store::Ub))) {
            note(place->store, place->offset + operand.Reach());
        }
    }
}

void CoreProfile::RecordRound(Kind kind, Pipe pipe, SyncRound round) {
    RecordLocalElements(gRecord->at);
    polls_.clear();
    const char* name = kind == Kind::Acquire ? "wait for other cores" : "signal to other cores";
    if (kind == Kind::Release && *signalName_ != '\0') {
        name = signalName_;
    }
    const Event event = EventOf(round);
    Record(OperationAt(kind, pipe, name, gRecord->at), event.number, event.address);
}

void CoreProfile::Release(SyncRound round) {
    RecordRound(Kind::Release, signalPipe_, round);
    signalName_ = "";
    signalPipe_ = Pipe::S;
}

void CoreProfile::Acquire(SyncRound round) {
    RecordRound(Kind::Acquire, Pipe::S, round);
}

void CoreProfile::Forward(SyncRound from, SyncRound to) {
    recording_.forwards.push_back({EventOf(from), EventOf(to)});
}

void CoreProfile::NoteMessage(Kind kind, const char* call, QueueName queue, uint32_t turn, Pipe pipe) {
    RecordLocalElements(gRecord->at);
    polls_.clear();
    Operation operation = OperationAt(kind, pipe, call, gRecord->at);
    operation.queue = queue;
    Record(operation, turn);
}

void CoreProfile::NoteRequest(const char* call, SourceLine at) {
    RecordLocalElements(at);
    polls_.clear();
    Record(OperationAt(Kind::Request, Pipe::Mte3, call, at), ++requests_,
           static_cast<uint64_t>(gCore.id.index / gCore.shape.aivsPerBlock));
}

void CoreProfile::NoteProduct(ProductWork product) {
    RecordLocalElements(product.at);
    polls_.clear();
    const auto number = static_cast<uint32_t>(recording_.products.size());
    if (gCore.IsAic()) {
        Record(OperationAt(Kind::Product, Pipe::S, product.name, product.at), number);
    } else {
        Record(OperationAt(Kind::AwaitProduct, Pipe::Fix, product.name, product.at), number);
    }
    if (!recording_.header.cutShort) {
        product.request = requests_;
        recording_.products.push_back(product);
    }
}

void CoreProfile::NoteL2Hint(const void* address, bool bypasses, bool ofReads, bool ofWrites) {
    const std::optional<Allocation> allocation = gGm.map.Find(address);
    if (allocation && ofReads) {
        l2Hints_[{allocation->start, false}] = bypasses;
    }
    if (allocation && ofWrites) {
        l2Hints_[{allocation->start, true}] = bypasses;
    }
}

GmRows::Route CoreProfile::RouteOf(const void* address, bool writes) const {
    if (const std::optional<Allocation> allocation = l2Hints_.empty() ? std::nullopt : gGm.map.Find(address)) {
        if (const auto hint = l2Hints_.find({allocation->start, writes}); hint != l2Hints_.end() && hint->second) {
            return GmRows::Route::PastL2;
        }
    }
    return GmRows::Route::ThroughL2;
}

}  // namespace cubegroup::detail
