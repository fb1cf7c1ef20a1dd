// What the cores record of a launch, and the file that carries it to the host.
#pragma once

#include <vector>

#include "cubegroup/base/call_site.h"
#include "profile/operation.h"

namespace cubegroup::detail {

/// One matrix of a product, as a Matmul object reads or writes it.
struct ProductMatrix {
    GmRows::Route route = GmRows::Route::None;  ///< None if no copy of the object's moves it.
    uint64_t address = 0;
    uint64_t pitch = 0;       ///< In bytes, from row to row as stored; for NZ, from strip to strip.
    uint32_t stripWidth = 0;  ///< In elements; 0 for ND.
    uint32_t elementBits = 16;
    bool transposed = false;
};

/// How an input passes through L1.
struct L1Plan {
    uint32_t blocks = 1;         ///< Base blocks that it has room for.
    uint32_t blocksPerCopy = 1;  ///< Along K.
};

/// The work of one call of a Matmul object, with the tiling by which the chip would do it.
struct ProductWork {
    enum class Control : uint8_t { Norm, Mdl, Constant };

    const char* name = "";
    SourceLine at{};
    uint32_t request = 0;  ///< From an AIV: the request that it belongs to.

    uint32_t m = 0;
    uint32_t k = 0;  ///< 0 if it only stores what an earlier one multiplied.
    uint32_t n = 0;
    bool stores = false;
    bool beginsPass = false;  ///< L1 holds nothing of use to it.
    bool hf32 = false;
    uint32_t biasBits = 0;
    ProductMatrix a{};
    ProductMatrix b{};
    ProductMatrix c{};

    uint32_t baseM = 1;
    uint32_t baseK = 1;
    uint32_t baseN = 1;
    L1Plan l1OfA{};
    L1Plan l1OfB{};
    uint32_t l0Blocks = 1;  ///< That L0A and L0B each have room for.
    uint32_t l0cTiles = 1;
    bool unitFlag = false;
    bool groupsRows = false;  ///< As in matmul/tile_order.h.
    uint32_t groupSize = 1;
    Control control = Control::Norm;
};

/// A round that stands for the releases of another.
struct ForwardedRound {
    Event from;
    Event to;
};

struct CoreRecording {
    struct Header {
        int slot = 0;
        const char* kernel = nullptr;
        bool polls = false;     ///< It made a call that a loop may repeat until another core has done something.
        bool cutShort = false;  ///< It had more events than were kept.
        PerStore<uint32_t> peakBytes{};
    };

    Header header;
    std::vector<Operation> operations;
    std::vector<Event> events;
    std::vector<ProductWork> products;
    std::vector<ForwardedRound> forwards;
};

/// A file with no name, which cores inherit. Unlike shared memory, a kernel's stray store cannot reach it.
class RecordingFile {
public:
    /// Throws ResourceError.
    RecordingFile();
    ~RecordingFile();
    RecordingFile(const RecordingFile&) = delete;
    RecordingFile& operator=(const RecordingFile&) = delete;

    /// A core, at the end of a launch. If that fails, the host finds fewer recordings than cores.
    void Append(const CoreRecording& recording) const;

    /// The host, while no core runs: empties the file. The result is in the order of slots.
    std::vector<CoreRecording> Take() const;
    void Clear() const;

private:
    int fd_;
};

}  // namespace cubegroup::detail
