// The pipe-race rule against a model that has no clocks and no shadow: it keeps, for each pipe, the set of accesses
// that have ended before its next one, and compares every pair of accesses byte by byte.
#include <bitset>
#include <map>
#include <random>
#include <set>

#include "rules/findings_of.h"

namespace cubegroup::test {
namespace {

constexpr size_t kLongestStream = 96;
constexpr const char* kStreamFile = "stream";
constexpr std::array kAivPipes{PIPE_S, PIPE_V, PIPE_MTE2, PIPE_MTE3};
constexpr uint32_t kUbBlocks = 48;
constexpr uint32_t kGmBase = 1 << 16;  ///< The model's addresses of GM begin here.

struct Step {
    enum Kind : uint8_t { CopyIn, CopyOut, Vector, Load, Store, Set, Wait, Barrier };

    Kind kind;
    pipe_t pipe;
    pipe_t other = PIPE_S;  ///< The pipe at a flag's other end.
    int id = 0;
    uint32_t target = 0;  ///< In bytes.
    uint32_t source = 0;
    uint16_t rows = 1;
    uint16_t gap = 0;   ///< In blocks: between a copy's rows in GM, or a vector result's blocks.
    uint64_t mask = 0;  ///< A bit for each of the first 16 words.
};

struct Stream {
    size_t length;
    std::array<Step, kLongestStream> steps;
};

void RunStream(GM_ADDR gm, const Stream* given) {
    const Stream stream = *given;
    const AscendC::LocalTensor<int32_t> ub(AscendC::TPosition::VECCALC, 0, 8 * (kUbBlocks + 16));
    const auto global = TensorAt<int32_t>(gm);
    for (size_t index = 0; index < stream.length; ++index) {
        const Step& step = stream.steps[index];
        const detail::CallSite at({}, kStreamFile, static_cast<int>(index) + 1, false);
        const std::array<uint64_t, 2> mask{step.mask, 0};
        volatile int32_t* word = RawPointer(ub) + step.target / 4;
        switch (step.kind) {
            case Step::CopyIn:
                AscendC::DataCopy(ub[step.target / 4], global[step.source / 4], {step.rows, 1, step.gap, 0}, at);
                break;
            case Step::CopyOut:
                AscendC::DataCopy(global[step.target / 4], ub[step.source / 4], {step.rows, 1, 0, step.gap}, at);
                break;
            case Step::Vector:
                AscendC::Adds(ub[step.target / 4], ub[step.source / 4], 1, mask.data(), 1,
                              {static_cast<uint16_t>(step.gap + 1), 1, 8, 8}, at);
                break;
            case Step::Load: static_cast<void>(*word + 0); break;
            case Step::Store: *word = 1; break;
            case Step::Set: set_flag(step.pipe, step.other, step.id, at); break;
            case Step::Wait: wait_flag(step.other, step.pipe, step.id, at); break;
            case Step::Barrier: pipe_barrier(step.pipe, at); break;
        }
    }
}

class PairwiseModel {
public:
    /// The pipe of an earlier access that the step would race with, if there is one.
    std::optional<pipe_t> RaceOf(const Step& step) {
        const Bytes bytes = BytesOf(step);
        const Ended ended = ended_[step.pipe] | ended_[PIPE_S];
        for (size_t index = 0; index < steps_.size(); ++index) {
            if (!ended[index] && Conflict(steps_[index].pipe, bytes_[index], step.pipe, bytes)) {
                return steps_[index].pipe;
            }
        }
        return std::nullopt;
    }

    void Add(const Step& step) {
        if (step.kind == Step::Set) {
            flags_[{step.pipe, step.other, step.id}] = ended_[step.pipe] | ended_[PIPE_S] | IssuedTo(step.pipe);
        } else if (step.kind == Step::Wait) {
            ended_[step.pipe] |= flags_.at({step.other, step.pipe, step.id});
        } else if (step.kind == Step::Barrier) {
            ended_[step.pipe == PIPE_ALL ? PIPE_S : step.pipe] |= IssuedTo(step.pipe);
        }
        steps_.push_back(step);
        bytes_.push_back(BytesOf(step));
    }

    const std::vector<Step>& Steps() const { return steps_; }

private:
    using Ended = std::bitset<kLongestStream>;
    struct Bytes {
        std::set<uint32_t> read;
        std::set<uint32_t> written;
    };

    static Bytes BytesOf(const Step& step) {
        Bytes bytes;
        const uint32_t pitch = 32U * (step.gap + 1U);
        for (uint32_t byte = 0; byte < 32U * step.rows; byte += 4) {
            const uint32_t spread = byte / 32 * pitch + byte % 32;
            if (step.kind == Step::CopyIn) {
                bytes.read.insert(kGmBase + step.source + spread);
                bytes.written.insert(step.target + byte);
            } else if (step.kind == Step::CopyOut) {
                bytes.read.insert(step.source + byte);
                bytes.written.insert(kGmBase + step.target + spread);
            } else if (step.kind == Step::Vector && (step.mask >> (byte / 4) & 1) != 0) {
                bytes.read.insert(step.source + byte);
                bytes.written.insert(step.target + spread);
            }
        }
        if (step.kind == Step::Load || step.kind == Step::Store) {
            (step.kind == Step::Load ? bytes.read : bytes.written).insert(step.target);
        }
        return bytes;
    }

    static bool Meet(const std::set<uint32_t>& one, const std::set<uint32_t>& other) {
        return std::any_of(one.begin(), one.end(), [&](uint32_t word) { return other.contains(word); });
    }

    static bool Conflict(pipe_t firstPipe, const Bytes& first, pipe_t secondPipe, const Bytes& second) {
        const bool bothWrite = Meet(first.written, second.written);
        if (firstPipe == secondPipe && firstPipe != PIPE_V) {
            return bothWrite && firstPipe != PIPE_S;
        }
        return bothWrite || Meet(first.written, second.read) || Meet(first.read, second.written);
    }

    Ended IssuedTo(pipe_t pipe) const {
        Ended issued;
        for (size_t index = 0; index < steps_.size(); ++index) {
            issued[index] = pipe == PIPE_ALL || steps_[index].pipe == pipe;
        }
        return issued;
    }

    std::vector<Step> steps_;
    std::vector<Bytes> bytes_;
    std::map<pipe_t, Ended> ended_;
    std::map<std::tuple<pipe_t, pipe_t, int>, Ended> flags_;
};

/// Makes a stream that mends most of its races, and stops at the first that it leaves.
class StreamMaker {
public:
    explicit StreamMaker(uint32_t seed) : engine_(seed) {
        while (model_.Steps().size() + open_.size() + 4 < kLongestStream && !race) {
            Below(4) == 0 ? AddSync() : AddAccess();
        }
        for (const Step& set : open_) {
            model_.Add({Step::Wait, set.other, set.pipe, set.id});
        }
        stream.length = model_.Steps().size();
        std::copy(model_.Steps().begin(), model_.Steps().end(), stream.steps.begin());
    }

    Stream stream{};
    std::optional<size_t> race;  ///< Its place in the stream.

private:
    uint32_t Below(size_t limit) { return static_cast<uint32_t>(engine_() % limit); }

    Step RandomAccess() {
        const auto kind = static_cast<Step::Kind>(Below(5));
        Step step{kind, std::array{PIPE_MTE2, PIPE_MTE3, PIPE_V, PIPE_S, PIPE_S}[kind]};
        step.target = 32 * Below(kUbBlocks) + (step.pipe == PIPE_S ? 4 * Below(8) : 0);
        step.source = 32 * Below(kUbBlocks);
        step.rows = static_cast<uint16_t>(kind == Step::Vector ? 2 : 1 + Below(4));
        step.gap = static_cast<uint16_t>(Below(3));
        step.mask = Below(2) == 0 ? 0xffff : 1 + Below(0xffff);
        return step;
    }

    void AddAccess() {
        const Step step = RandomAccess();
        if (const std::optional<pipe_t> other = model_.RaceOf(step)) {
            if (Below(24) != 0) {
                Mend(*other, step.pipe);
                if (model_.RaceOf(step)) {
                    return;
                }
            } else {
                race = model_.Steps().size();
            }
        }
        model_.Add(step);
    }

    void Mend(pipe_t from, pipe_t to) {
        if (from == to) {
            model_.Add({Step::Barrier, to});
        } else {
            model_.Add({Step::Set, from, to, EVENT_ID7});
            model_.Add({Step::Wait, to, from, EVENT_ID7});
        }
    }

    void AddSync() {
        const pipe_t from = kAivPipes[Below(4)];
        const pipe_t to = kAivPipes[Below(4)];
        const auto isOpen = [=](const Step& set) { return set.pipe == from && set.other == to; };
        if (from == to) {
            model_.Add({Step::Barrier, from == PIPE_S ? PIPE_ALL : from});
        } else if (std::erase_if(open_, isOpen) > 0) {
            model_.Add({Step::Wait, to, from});
        } else {
            open_.push_back({Step::Set, from, to});
            model_.Add(open_.back());
        }
    }

    std::mt19937 engine_;
    PairwiseModel model_;
    std::vector<Step> open_;
};

TEST_CASE("pipe-race agrees with a pairwise model on random streams", "[rules]") {
    Device device = MakeDevice(1, 1, {.disabledRules = "uninitialized-read,operand-overlap"});
    const auto stream = device.Allocate<Stream>(1);
    const int runs = Runs(300, 10000);
    int racy = 0;
    for (int seed = 0; seed < runs; ++seed) {
        const StreamMaker made(static_cast<uint32_t>(seed));
        stream[0] = made.stream;
        const std::vector<Report> found = FindingsOf(device, RunStream, static_cast<const Stream*>(stream.data()));
        INFO("seed " << seed << "\n" << TextOf(found));
        REQUIRE(found.size() == (made.race ? 1 : 0));
        if (made.race) {
            ++racy;
            const bool isScalar = made.stream.steps[*made.race].pipe == PIPE_S;
            REQUIRE(found[0].rule == "pipe-race");
            REQUIRE((found[0].location == Location{kStreamFile, static_cast<int>(*made.race) + 1}) == !isScalar);
        }
    }
    CHECK(racy > runs / 5);
    CHECK(racy < runs * 4 / 5);
}

}  // namespace
}  // namespace cubegroup::test
