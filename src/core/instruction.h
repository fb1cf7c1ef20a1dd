// What a core does for a kernel. A call *describes* itself as an Instruction, is *issued*, and then *computes*.
//
// Issuing is the one point that notes the line, tests the kind of core and the bounds, gives a seeded schedule its
// step, counts progress and tells the observers. It is also the only source of operand pointers, so that a new call
// cannot skip a rule. Calls run in program order, whatever their pipes: observers only judge.
#pragma once

#include <optional>
#include <span>

#include "core/footprint.h"

namespace cubegroup::detail {

enum class Family : uint8_t {
    Copy,
    Vector,
    Cube,
    Scalar,  ///< A call that S runs itself, past the data cache.
    Sync,    ///< A flag, a barrier, a queue's call or a post.
    Debug,   ///< A call that reads its operands only to print them.
};

/// One of the bits by which a pipe tells another of its core that its earlier work has ended.
struct PipeFlag {
    /// Kernels name the first eight. The library has one for the flags inside its own calls, and the rest for queues
    /// that have run out.
    static constexpr int kKernelIds = 8;
    static constexpr int kLibraryId = kKernelIds;
    static constexpr int kIds = 128;

    Pipe from = Pipe::S;
    Pipe to = Pipe::S;
    int id = 0;
};

/// How an instruction orders the core's pipes, apart from what it does with its operands.
struct Ordering {
    enum class Kind : uint8_t {
        None,
        Set,         ///< Raises `flag` when the earlier work of its pipe has ended.
        Wait,        ///< Holds its pipe until `flag` is up, and lowers it.
        Barrier,     ///< Holds its pipe until that pipe's earlier work has ended.
        BarrierAll,  ///< Holds S until the earlier work of every pipe has ended.
        Signal,      ///< Tells other cores to go on, when the earlier work of its pipe has ended.
    };

    Kind kind = Kind::None;
    PipeFlag flag{};
    bool byKernel = false;  ///< The kernel itself named the flag.
};

/// The arithmetic of an instruction whose operands do not show it. Only the profile reads it.
struct Arithmetic {
    /// A product on the cube, in elements of the first operand's type.
    uint32_t m = 0;
    uint32_t k = 0;
    uint32_t n = 0;
    /// For a high-level call: about how many basic vector calls the chip runs over its largest operand.
    uint32_t vectorPasses = 0;
    bool hf32 = false;  ///< The product rounds its float inputs, and is twice as fast.
};

/// How Mmad and Fixpipe hand fractals of L0C to each other with no flag. Each instruction that flips unit flags takes a
/// number, which is free again when those flags have been flipped back.
struct UnitFlagUse {
    bool isOn = false;
    std::span<const uint8_t> waitsFor{};  ///< The numbers of the other pipe's instructions that it follows.
    std::optional<uint8_t> flips{};       ///< Its own number.
};

/// How unwritten data goes through an instruction whose elements do not keep their lanes, such as a transposing load.
class Dataflow {
public:
    /// Sets the shadows of the results from those of the sources. A shadow has its operand's layout, and each of its
    /// bits is 1 if that bit of the operand is unwritten. That of an absent operand is null.
    virtual void Carry(std::span<std::byte* const> shadows) const = 0;

protected:
    ~Dataflow() = default;
};

class VectorWork;

struct Instruction {
    const char* name;  ///< Of the call that the kernel made. A string literal.
    Family family;
    Pipe pipe;
    SourceLine at;
    std::span<const Footprint> operands{};  ///< They must outlive the Issued.
    std::optional<CoreKind> onlyOn{};       ///< On the other kind of core it does nothing, as on the chip.
    Ordering ordering{};
    const VectorWork* vector = nullptr;  ///< For a vector call with lanes: its operation, mask and scalars.
    Arithmetic arithmetic{};
    UnitFlagUse unitFlags{};
    const Dataflow* dataflow = nullptr;  ///< Only if every operand is local.
};

/// An instruction that is being carried out, for the length of a scope.
class Issued {
public:
    /// Faults with `out-of-bounds` unless each operand lies in its buffer or its allocation.
    explicit Issued(const Instruction& instruction);
    ~Issued();
    Issued(const Issued&) = delete;
    Issued& operator=(const Issued&) = delete;

    /// False if the instruction is not for this kind of core. It must then not compute.
    explicit operator bool() const { return runs_; }

    /// Where the library finds an operand's first run.
    std::byte* Operand(size_t index) const;

private:
    std::span<const Footprint> operands_;
    std::optional<Instruction> observed_;  ///< A copy, kept only if there are observers to tell of its end.
    bool runs_;
};

/// Begins a call that only one kind of core runs, and that cannot describe itself on the other. False on the other.
bool RunsOn(CoreKind kind, const char* name, SourceLine at);

// Instructions with no operands, for calls that the chip makes of several.

/// A flag that is set and waited for at once: the later work of `to` follows the earlier work of `from`.
void OrderPipes(const char* name, Pipe from, Pipe to, SourceLine at);
void IssueBarrier(const char* name, Pipe pipe, SourceLine at);
void IssueBarrierAll(const char* name, SourceLine at);
/// Comes before the NoteRelease of a signal to other cores, and says whose earlier work it covers.
void IssueSignal(const char* name, Pipe pipe, SourceLine at);
/// One half of a flag. It does nothing if the core lacks one of its pipes.
void IssueFlag(const char* name, const Ordering& ordering, SourceLine at);

}  // namespace cubegroup::detail
