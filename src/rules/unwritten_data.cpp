// `uninitialized-read` in local memory. Each bit of a store has a shadow bit, which is set while its value comes from
// memory that nothing has written. The shadow goes through copies and vector lanes as the data does, and is reported
// only where the data has an effect: in GM, in a scalar or in a reduction. So padding that is never used is no fault.
#include <algorithm>
#include <cstring>
#include <map>

#include "core/core.h"
#include "core/selective_dataflow.h"
#include "report/findings.h"
#include "rules/core_rules.h"

namespace cubegroup::detail {
namespace {

constexpr uint8_t kAllBits = 0xff;

bool AnySet(const uint8_t* shadow, size_t bytes) {
    // Each byte equals the next, and the first is zero. libc has the fastest loop for that.
    return bytes > 0 && (shadow[0] != 0 || std::memcmp(shadow, shadow + 1, bytes - 1) != 0);
}

bool BitAt(const uint8_t* bits, size_t index) {
    return (bits[index / 8] >> (index % 8) & 1) != 0;
}

/// The shadow of an operand's stream, as elements.
struct ShadowStream {
    std::vector<uint8_t> bytes;
    uint32_t elementBits = 8;

    size_t Elements() const { return 8 * bytes.size() / elementBits; }

    bool IsSet(size_t element) const {
        if (elementBits >= 8) {
            return AnySet(&bytes[element * elementBits / 8], elementBits / 8);
        }
        return (bytes[element * elementBits / 8] & BitsOfSmall(element)) != 0;
    }

    void Set(size_t element) {
        if (elementBits >= 8) {
            std::memset(&bytes[element * elementBits / 8], kAllBits, elementBits / 8);
        } else {
            bytes[element * elementBits / 8] |= BitsOfSmall(element);
        }
    }

private:
    uint8_t BitsOfSmall(size_t element) const {
        return static_cast<uint8_t>(((1U << elementBits) - 1) << (element * elementBits % 8));
    }
};

/// Where unwritten data was first taken from.
struct Origin {
    std::string what;
    CodeSite site;
};

struct StoreShadow {
    std::vector<uint8_t> bits;
    std::vector<uint32_t>
        origins;  ///< For each block, 1 + the number of its Origin; 0 if it has not been written at all.
};

/// An operand's first run in its store's shadow.
struct ShadowPlace {
    StoreShadow* store;
    size_t offset;

    uint8_t* Bits(const Piece& piece) const { return &store->bits[offset + piece.offset]; }
};

class UnwrittenDataRule final : public Observer {
public:
    explicit UnwrittenDataRule(UnwrittenGmFinder findInGm) : findInGm_(findInGm) {}

    void BeginBlock() override {
        for (StoreShadow& store : stores_) {
            store.bits.clear();
        }
        origins_.clear();
        originsBySite_.clear();
    }

    void Before(const Instruction& instruction) override {
        if (instruction.operands.empty()) {
            return;
        }
        instruction_ = &instruction;
        origin_ = 0;
        sources_.resize(std::max(sources_.size(), instruction.operands.size()));
        bool anyUnwritten = false;
        for (size_t index = 0; index < instruction.operands.size(); ++index) {
            anyUnwritten = ReadSource(instruction.operands[index], sources_[index]) || anyUnwritten;
        }
        if (anyUnwritten && instruction.dataflow != nullptr && FollowDataflow()) {
            return;
        }
        for (const Footprint& operand : instruction.operands) {
            if (!operand.Writes() || operand.Empty()) {
                continue;
            }
            if (operand.flow == Flow::Lanes && anyUnwritten && instruction.dataflow == nullptr) {
                WriteFromSources(operand);
            } else {
                WriteUniformly(operand);
            }
        }
    }

    void BeforeScalar(const ScalarAccess& access) override {
        const std::optional<ShadowPlace> place = PlaceOf(access.address);
        if (!place) {
            return;
        }
        uint8_t* first = place->Bits({});
        uint8_t* end = first + std::min(access.bytes, place->store->bits.size() - place->offset);
        if (access.stores) {
            std::fill(first, end, 0);
        } else if (first != end && std::count(first, end, kAllBits) == end - first) {
            // A word that is written in part may be one whose other bits the kernel masks off.
            Report(access.site, "loads", access.address, access.bytes, OriginAt(*place, 0));
        }
    }

private:
    /// Nothing outside the stores. An AIC has no UB, so what shared code does with UB there has no effect.
    std::optional<ShadowPlace> PlaceOf(const void* address) {
        const std::optional<LocalAddress> place = gCore.memory.Find(address);
        if (!place || (gCore.IsAic() && place->store == Store::Ub)) {
            return std::nullopt;
        }
        StoreShadow& store = stores_[place->store];
        if (store.bits.empty()) {
            store.bits.assign(gCore.memory.Capacity(place->store), kAllBits);
            store.origins.assign(store.bits.size() / kBlockBytes, 0);
        }
        return ShadowPlace{&store, place->offset};
    }

    static uint32_t OriginAt(const ShadowPlace& place, size_t offset) {
        return place.store->origins[(place.offset + offset) / kBlockBytes];
    }

    /// The first that is made at a line stands for all of that line.
    template <class Describer>
    uint32_t OriginHere(Describer describe) {
        const SourceLine at = instruction_->at;
        const auto [place, isNew] = originsBySite_.try_emplace({at.file, at.line}, origins_.size() + 1);
        if (isNew) {
            origins_.push_back({describe(), {at}});
        }
        return place->second;
    }

    /// The first run of bytes in which any bit is set, as an offset and a length.
    static std::pair<size_t, size_t> FirstSetRun(const uint8_t* shadow, size_t bytes) {
        const uint8_t* first = std::find_if(shadow, shadow + bytes, [](uint8_t bits) { return bits != 0; });
        return {first - shadow, std::find(first, shadow + bytes, 0) - first};
    }

    /// Fills `stream` and returns true if the operand passes unwritten data on. Otherwise it leaves it empty.
    bool ReadSource(const Footprint& operand, ShadowStream& stream) {
        stream.bytes.clear();
        stream.elementBits = operand.elementBits;
        if (operand.Writes() || operand.Empty() || operand.flow == Flow::Opaque) {
            return false;
        }
        const std::optional<ShadowPlace> place = PlaceOf(operand.Start());
        if (!place && (operand.tensor.isLocal || operand.flow != Flow::Lanes)) {
            return false;
        }
        ListPieces(operand, pieces_);
        for (const Piece& piece : pieces_) {
            const uint8_t* shadow = place ? LocalShadow(*place, piece) : GmShadow(operand, piece);
            if (shadow == nullptr) {
                continue;
            }
            const auto [offset, bytes] = FirstSetRun(shadow, piece.bytes);
            const std::byte* start = operand.Start() + piece.offset + offset;
            const uint32_t origin = place ? OriginAt(*place, piece.offset + offset) : 0;
            if (operand.flow == Flow::Consumed) {
                Report({instruction_->at}, fmt::format("calls {} on", instruction_->name), start, bytes, origin);
                return false;
            }
            NoteSource(start, bytes, origin);
            if (instruction_->dataflow != nullptr) {
                return true;
            }
            stream.bytes.resize(operand.StreamBytes());
            std::memcpy(&stream.bytes[piece.streamOffset], shadow, piece.bytes);
        }
        return !stream.bytes.empty();
    }

    /// These two give null if every bit of the piece has been written.
    static const uint8_t* LocalShadow(const ShadowPlace& place, const Piece& piece) {
        return AnySet(place.Bits(piece), piece.bytes) ? place.Bits(piece) : nullptr;
    }
    const uint8_t* GmShadow(const Footprint& operand, const Piece& piece) {
        gmShadow_.resize(std::max<size_t>(gmShadow_.size(), piece.bytes));
        return findInGm_(operand.Start() + piece.offset, piece.bytes, gmShadow_.data()) ? gmShadow_.data() : nullptr;
    }

    void NoteSource(const std::byte* start, size_t bytes, uint32_t origin) {
        if (origin_ != 0) {
            return;
        }
        origin_ = origin;
        if (origin == 0) {
            origin_ = OriginHere([=] { return DescribeData(start, bytes) + ", which nothing has written"; });
        }
    }

    void WriteUniformly(const Footprint& operand) {
        const std::optional<ShadowPlace> place = PlaceOf(operand.Start());
        if (!place) {
            return;
        }
        const bool isJunk = operand.flow == Flow::Junk;
        ListPieces(operand, pieces_);
        for (const Piece& piece : pieces_) {
            std::memset(place->Bits(piece), isJunk ? kAllBits : 0, piece.bytes);
            if (isJunk) {
                SetOrigin(*place, piece, OriginHere([&] {
                    return fmt::format("padding or scratch that {} leaves unspecified", instruction_->name);
                }));
            }
        }
    }

    static void SetOrigin(const ShadowPlace& place, const Piece& piece, uint32_t origin) {
        const size_t first = place.offset + piece.offset;
        for (size_t block = first / kBlockBytes; block * kBlockBytes < first + piece.bytes; ++block) {
            const size_t from = std::max(first, block * kBlockBytes);
            const size_t to = std::min<size_t>(first + piece.bytes, (block + 1) * kBlockBytes);
            if (AnySet(&place.store->bits[from], to - from)) {
                place.store->origins[block] = origin;
            }
        }
    }

    void NoteCause(const std::optional<SelectiveDataflow::Cause>& cause) {
        if (!cause) {
            return;
        }
        const Footprint& operand = instruction_->operands[cause->operand];
        if (const std::optional<ShadowPlace> place = PlaceOf(operand.Start() + cause->offset)) {
            const auto [offset, bytes] = FirstSetRun(place->Bits({}), operand.Reach() - cause->offset);
            if (bytes > 0) {
                origin_ = 0;
                NoteSource(operand.Start() + cause->offset + offset, bytes, OriginAt(*place, offset));
            }
        }
    }

    /// Returns false if an operand has no shadow.
    bool FollowDataflow() {
        std::vector<std::byte*> shadows;
        for (const Footprint& operand : instruction_->operands) {
            const std::optional<ShadowPlace> place = operand.Empty() ? std::nullopt : PlaceOf(operand.Start());
            if (!place && !operand.Empty()) {
                return false;
            }
            shadows.push_back(place ? reinterpret_cast<std::byte*>(place->Bits({})) : nullptr);
        }
        instruction_->dataflow->Carry(shadows);
        if (const auto* selective = dynamic_cast<const SelectiveDataflow*>(instruction_->dataflow)) {
            NoteCause(selective->LastCause());
        }
        for (const Footprint& operand : instruction_->operands) {
            if (const std::optional<ShadowPlace> place = operand.Writes() ? PlaceOf(operand.Start()) : std::nullopt) {
                ListPieces(operand, pieces_);
                for (const Piece& piece : pieces_) {
                    SetOrigin(*place, piece, origin_);
                }
            }
        }
        return true;
    }

    void WriteFromSources(const Footprint& operand) {
        CombineSources(operand);
        const std::optional<ShadowPlace> place = PlaceOf(operand.Start());
        ListPieces(operand, pieces_);
        for (const Piece& piece : pieces_) {
            if (place) {
                std::memcpy(place->Bits(piece), &result_.bytes[piece.streamOffset], piece.bytes);
                SetOrigin(*place, piece, origin_);
            } else if (!operand.tensor.isLocal && JudgeCopyToGm(operand, piece)) {
                return;
            }
        }
    }

    /// Makes `result_`. Between elements of one size the shadow keeps its bits, so that a mask's bits stay apart.
    void CombineSources(const Footprint& result) {
        const std::span<const Footprint> operands = instruction_->operands;
        result_.bytes.assign(result.StreamBytes(), 0);
        result_.elementBits = result.elementBits;
        const auto selector = std::find_if(operands.begin(), operands.end(),
                                           [](const Footprint& operand) { return operand.flow == Flow::Selector; });
        if (selector != operands.end()) {
            DropUnselected(*selector);
        }
        for (const ShadowStream& source : std::span(sources_).first(operands.size())) {
            if (source.elementBits == result_.elementBits) {
                const size_t bytes = std::min(source.bytes.size(), result_.bytes.size());
                std::transform(source.bytes.data(), source.bytes.data() + bytes, result_.bytes.data(),
                               result_.bytes.data(), std::bit_or());
                continue;
            }
            for (size_t element = 0; element < std::min(source.Elements(), result_.Elements()); ++element) {
                if (source.IsSet(element)) {
                    result_.Set(element);
                }
            }
        }
    }

    void DropUnselected(const Footprint& selector) {
        std::vector<uint8_t> bits(selector.StreamBytes());
        ListPieces(selector, pieces_);
        for (const Piece& piece : pieces_) {
            std::memcpy(&bits[piece.streamOffset], selector.Start() + piece.offset, piece.bytes);
        }
        for (size_t index = 0; index < 2; ++index) {
            ShadowStream& source = sources_[index];
            const size_t elementBytes = source.elementBits / 8;
            for (size_t element = 0; element < std::min(source.Elements(), 8 * bits.size()); ++element) {
                if (BitAt(bits.data(), element) != (index == 0)) {
                    std::memset(&source.bytes[element * elementBytes], 0, elementBytes);
                }
            }
        }
    }

    /// Returns whether it reports. What a rounded-up copy puts past the allocation's end is no one's data.
    bool JudgeCopyToGm(const Footprint& operand, const Piece& piece) {
        const std::byte* start = operand.Start() + piece.offset;
        const Allocation allocation = gGm.map.Find(operand.Start()).value_or(Allocation{});
        const auto inside =
            std::clamp<ptrdiff_t>(allocation.start + allocation.bytes - start, 0, static_cast<ptrdiff_t>(piece.bytes));
        const uint8_t* shadow = &result_.bytes[piece.streamOffset];
        const uint8_t* first = std::find(shadow, shadow + inside, kAllBits);
        if (first == shadow + inside) {
            return false;
        }
        const size_t bytes = FirstSetRun(first, static_cast<size_t>(shadow + inside - first)).second;
        const Origin& origin = origins_[origin_ - 1];
        const CodeSite here{instruction_->at};
        FlagBetween(CheckedRule::UninitializedRead, here, origin.site,
                    "copies values that no one has written to {}\nthey come from {}{}\n{}",
                    DescribeData(start + (first - shadow), bytes), origin.what,
                    origin.site == here ? "" : fmt::format(", by way of {}", kThere), kAdvice);
        return true;
    }

    void Report(const CodeSite& here, std::string_view action, const std::byte* start, size_t bytes, uint32_t origin) {
        if (CountAgain(CheckedRule::UninitializedRead, here)) {
            return;
        }
        if (origin == 0) {
            FlagBetween(CheckedRule::UninitializedRead, here, {}, "{} {}, which no one has written\n{}", action,
                        DescribeData(start, bytes), kAdvice);
            return;
        }
        FlagBetween(CheckedRule::UninitializedRead, here, origins_[origin - 1].site,
                    "{} values that no one has written, in {}\nthey come from {}, by way of {}\n{}", action,
                    DescribeData(start, bytes), origins_[origin - 1].what, kThere, kAdvice);
    }

    static constexpr const char* kAdvice =
        "on the chip such memory holds what the last kernel left; write it first, or keep it out with a mask or "
        "DataCopyPad";

    UnwrittenGmFinder findInGm_;
    PerStore<StoreShadow> stores_;  ///< Each is empty until the block first uses it.
    std::vector<Origin> origins_;
    std::map<std::pair<const char*, int>, uint32_t> originsBySite_;

    // Of the current instruction.
    const Instruction* instruction_ = nullptr;
    uint32_t origin_ = 0;
    std::vector<ShadowStream> sources_;
    ShadowStream result_;
    std::vector<Piece> pieces_;
    std::vector<uint8_t> gmShadow_;
};

}  // namespace

std::unique_ptr<Observer> MakeUnwrittenDataRule(UnwrittenGmFinder findInGm) {
    return std::make_unique<UnwrittenDataRule>(findInGm);
}

}  // namespace cubegroup::detail
