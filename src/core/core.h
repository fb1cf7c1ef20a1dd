// The core that this process is, and the launch that it is running.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/chip_description.h"
#include "base/slot.h"
#include "core/cube_registers.h"
#include "core/event_ids.h"
#include "core/intrinsic_registers.h"
#include "core/local_memory.h"
#include "core/observer.h"
#include "core/pipe_flags.h"
#include "cubegroup/base/element_type.h"
#include "cubegroup/core/kernel_type.h"

namespace AscendC {
class TPipe;
}

namespace cubegroup::detail {

/// The call that made a launch.
enum class LaunchOrigin : uint8_t {
    Device,    ///< Device::Launch, which runs every core whatever the kernel's type.
    Stream,    ///< `<<<>>>` and its kin.
    CpuDebug,  ///< ICPU_RUN_KF.
};

/// Which cores a launch uses and how they are numbered.
struct LaunchShape {
    int aics = 0;
    int aivs = 0;
    int blocks = 0;  ///< GetBlockNum. If only one kind of core runs, there may be more blocks than cores.
    int aivsPerBlock = 1;
    LaunchOrigin origin = LaunchOrigin::Device;
    uint64_t tilingKey = 0;
    uint32_t dynamicUbBytes = 0;
    OperatorWorkspace workspace{};

    bool HasMoreBlocksThanCores() const { return blocks > aics + aivs; }

    /// The AIVs of a block are `count` from `first`. The last blocks have fewer if the counts do not divide.
    int FirstAivOf(int block) const { return block * aivsPerBlock; }
    int AivCountOf(int block) const { return std::clamp(aivs - FirstAivOf(block), 0, aivsPerBlock); }
};

/// What a kernel sets for its later calls. Each run of a kernel starts from these values.
struct CoreRegisters {
    uint64_t maskLow = UINT64_MAX;  ///< A bit for each lane, or if `maskCounts` a number of elements.
    uint64_t maskHigh = UINT64_MAX;
    bool maskCounts = false;
    uint64_t dequantScale = half(1).Bits();  ///< What SetDeqScale packed, or where in UB it put the scales.
    bool saturatesFloats = false;            ///< A 16-bit result is never infinite or NaN.
    bool saturatesCasts = true;              ///< A cast to an integer clamps, and does not keep the low bits.
    uint64_t otherControlBits = 0;           ///< What a kernel wrote to the bits of CTRL that have no field here.
    std::array<std::byte, 16> compareBits{};
    float reducedSum = 0;  ///< These are left by reductions and sorts, for the scalar unit to read.
    float reducedExtreme = 0;
    uint32_t reducedIndex = 0;
    ElementType reducedType = ElementType::Float;
    std::array<uint16_t, 4> mergedCounts{};
    uint8_t storeAtomicType = 0;  ///< An AtomicDtype.
    AtomicOp atomic = AtomicOp::None;
    ElementType atomicType = ElementType::Float;
    std::optional<uint64_t> padValue{};
    std::optional<uint64_t> stagedFill{};  ///< The value that the last fill of GM left in spare UB.
    uint8_t* systemWorkspace = nullptr;
    CubeRegisters cube{};
    IntrinsicRegisters intrinsics{};

    /// What InitSocState and a new TPipe do. The rest stays.
    void RestoreMaskAndAtomics() {
        maskLow = maskHigh = UINT64_MAX;
        maskCounts = false;
        atomic = AtomicOp::None;
    }
};

/// It needs no Device: given its memory and a CoreRecord, it runs instructions in any process.
struct Core {
    CoreId id;
    int slot = 0;
    uint32_t launch = 0;  ///< Counts the Device's launches, from 1.
    const ChipDescription* chip = nullptr;
    LaunchShape shape;
    int subBlock = 0;
    int deviceCores = 0;  ///< The Device's AICs or its AIVs, whichever are more.
    bool checked = false;

    // What the current kernel has used.
    bool hasGroups = false;
    bool hasMatmulSessions = false;
    bool hasMatmulClients = false;  ///< Sessions in which AIVs ask their AIC.
    bool servesGroup = false;       ///< An AIC, while what runs of the kernel is its callbacks.

    std::vector<std::unique_ptr<Observer>> observers;
    uint8_t* deviceWorkspace = nullptr;
    CoreRegisters registers;
    AscendC::TPipe* currentPipe = nullptr;
    LocalMemory memory;
    EventIds eventIds;
    PipeFlags pipes;

    bool IsAic() const { return id.kind == CoreKind::Aic; }

    /// Calls `tell(observer)` for each.
    template <class Call>
    [[gnu::always_inline]] void Tell(Call tell) {
        if (!observers.empty()) [[unlikely]] {
            for (const std::unique_ptr<Observer>& observer : observers) {
                tell(*observer);
            }
        }
    }

    /// Sets the numbering that the kernel sees for one run of it, and forgets what the last run set up.
    void BeginBlock(int block);
    /// When the kernel has returned. Faults if a pipe would still be waiting.
    void EndBlock();
};

extern Core gCore;

inline void NoteRelease(SyncRound round) {
    gCore.Tell([=](Observer& observer) { observer.Release(round); });
}
inline void NoteAcquire(SyncRound round) {
    gCore.Tell([=](Observer& observer) { observer.Acquire(round); });
}

}  // namespace cubegroup::detail
