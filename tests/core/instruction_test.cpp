// A core needs no Device, so these issue instructions in the test's own process.
#include "core/core.h"
#include "report/findings.h"
#include "support/catch.h"
#include "support/devices.h"

namespace cubegroup::test {
namespace {

using detail::Pipe;

/// What an observer is told of an instruction.
struct Told {
    std::string name;
    Pipe pipe;
    int line;
    std::vector<uint64_t> reaches;

    friend bool operator==(const Told&, const Told&) = default;
};

/// Makes this process an AIV for the length of a scope.
class AivInProcess {
public:
    AivInProcess() {
        detail::Core& core = detail::gCore;
        core.id = {CoreKind::Aiv, 0};
        core.chip = &detail::DescriptionOf(Arch::Ascend910B);
        core.memory = detail::LocalMemory(room_.data(), *core.chip);
        core.observers.push_back(std::make_unique<Listener>(told));
        detail::gRecord = record_.get();
        core.BeginBlock(0);
    }
    ~AivInProcess() {
        detail::gCore.EndBlock();
        detail::gCore.observers.clear();
        detail::gRecord = nullptr;
        g_coreType = AscendC::MIX;
    }
    AivInProcess(const AivInProcess&) = delete;
    AivInProcess& operator=(const AivInProcess&) = delete;

    std::vector<Told> told;

private:
    struct Listener final : detail::Observer {
        explicit Listener(std::vector<Told>& into) : told(into) {}

        void Before(const detail::Instruction& instruction) override {
            told.push_back({instruction.name, instruction.pipe, instruction.at.line, {}});
            for (const detail::Footprint& operand : instruction.operands) {
                if (!operand.Empty()) {
                    told.back().reaches.push_back(operand.Reach());
                }
            }
        }

        std::vector<Told>& told;
    };

    std::vector<std::byte> room_{detail::LocalMemory::kBytesPerCore};
    std::unique_ptr<detail::CoreRecord> record_ = std::make_unique<detail::CoreRecord>();
};

TEST_CASE("each kind of call is issued with its pipe, its line and its footprints", "[core][plain]") {
    const AivInProcess core;
    const AscendC::LocalTensor<float> ub(AscendC::TPosition::VECCALC, 0, 1024);
    const int line = __LINE__;
    AscendC::Duplicate(ub, 3.0F, 100);
    AscendC::DataCopy(ub[512], ub, {2, 1, 3, 0});
    AscendC::SetFlag<AscendC::HardEvent::V_MTE3>(0);
    AscendC::WaitFlag<AscendC::HardEvent::V_MTE3>(0);
    CHECK(ub.GetValue(512 + 15) == 3);
    CHECK(core.told == std::vector<Told>{{"Duplicate", Pipe::V, line + 1, {400}},
                                         {"DataCopy", Pipe::V, line + 2, {160, 64}},
                                         {"SetFlag", Pipe::V, line + 3, {}},
                                         {"WaitFlag", Pipe::Mte3, line + 4, {}}});
}

}  // namespace
}  // namespace cubegroup::test
