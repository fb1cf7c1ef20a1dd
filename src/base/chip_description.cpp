#include "base/chip_description.h"

#include <algorithm>

namespace cubegroup::detail {
namespace {

struct StoreFacts {
    const char* name;
    uint32_t alignment;
};

constexpr PerStore<StoreFacts> kStoreFacts{{{
    {"GM", 1},
    {"UB", 32},
    {"L1", 32},
    {"L0A", 512},
    {"L0B", 512},
    {"L0C", 64},
    {"the BiasTable", 64},
    {"the Fixpipe buffer", 128},
}}};

constexpr std::array kRoutesOf2201{
    CopyRoute{Store::Gm, Store::Ub, CoreKind::Aiv, Pipe::Mte2},
    CopyRoute{Store::Ub, Store::Gm, CoreKind::Aiv, Pipe::Mte3},
    CopyRoute{Store::Ub, Store::Ub, CoreKind::Aiv, Pipe::V},
    // An AIV fills its AIC's L1 by a request, which it posts on MTE3.
    CopyRoute{Store::Ub, Store::L1, CoreKind::Aiv, Pipe::Mte3},
    CopyRoute{Store::Gm, Store::L1, CoreKind::Aiv, Pipe::Mte3},
    CopyRoute{Store::Gm, Store::L1, CoreKind::Aic, Pipe::Mte2},
    CopyRoute{Store::L1, Store::Gm, CoreKind::Aic, Pipe::Mte3},
    CopyRoute{Store::L1, Store::BiasTable, CoreKind::Aic, Pipe::Mte1},
    CopyRoute{Store::L1, Store::FixpipeBuffer, CoreKind::Aic, Pipe::Fix},
};

constexpr std::array kRoutesOf3510{
    CopyRoute{Store::Gm, Store::Ub, CoreKind::Aiv, Pipe::Mte2},
    CopyRoute{Store::Ub, Store::Gm, CoreKind::Aiv, Pipe::Mte3},
    CopyRoute{Store::Ub, Store::Ub, CoreKind::Aiv, Pipe::V},
    CopyRoute{Store::Ub, Store::L1, CoreKind::Aiv, Pipe::Mte3},
    CopyRoute{Store::Gm, Store::L1, CoreKind::Aiv, Pipe::Mte3},
    CopyRoute{Store::Gm, Store::L1, CoreKind::Aic, Pipe::Mte2},
    CopyRoute{Store::L1, Store::BiasTable, CoreKind::Aic, Pipe::Mte1},
    CopyRoute{Store::L1, Store::FixpipeBuffer, CoreKind::Aic, Pipe::Fix},
};

constexpr std::array<std::pair<Pipe, Pipe>, 9> kEventsAbsentFrom2201{{
    {Pipe::Fix, Pipe::V},
    {Pipe::V, Pipe::Fix},
    {Pipe::Mte3, Pipe::Fix},
    {Pipe::S, Pipe::Fix},
    {Pipe::S, Pipe::M},
    {Pipe::S, Pipe::Mte1},
    {Pipe::Mte1, Pipe::S},
    {Pipe::M, Pipe::Mte3},
    {Pipe::Mte3, Pipe::M},
}};

/// The host's figures for UB and L1 leave out a few bytes at the top. A kernel may use those too.
constexpr PerStore<uint32_t> StoreCapacities(Arch arch, uint32_t fixpipeBuffer) {
    constexpr uint32_t kKiB = 1024;
    const LocalCapacities local = CapacitiesOf(arch);
    return {{{0, RoundUp(local.ub, kKiB), RoundUp(local.l1, kKiB), local.l0a, local.l0b, local.l0c, local.biasTable,
              fixpipeBuffer}}};
}

constexpr ChipDescription kAscend910B{.arch = Arch::Ascend910B,
                                      .socName = "Ascend910B1",
                                      .cores = {24, 48},
                                      .capacities = StoreCapacities(Arch::Ascend910B, 7168),
                                      .routes = kRoutesOf2201,
                                      .rawCopiesCountBytes = false,
                                      .computesInUb = true,
                                      .biasBurstBytes = 64,
                                      .scaleBurstBytes = 128,
                                      .absentEvents = kEventsAbsentFrom2201};

constexpr ChipDescription kAscend950{.arch = Arch::Ascend950,
                                     .socName = "Ascend950PR_9579",
                                     .cores = {28, 56},
                                     .capacities = StoreCapacities(Arch::Ascend950, 4096),
                                     .routes = kRoutesOf3510,
                                     .rawCopiesCountBytes = true,
                                     .computesInUb = false,
                                     .biasBurstBytes = 32,
                                     .scaleBurstBytes = 64,
                                     .absentEvents = {}};

}  // namespace

const char* NameOf(Pipe pipe) {
    static constexpr PerPipe<const char*> kNames{{{"S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX"}}};
    return kNames[pipe];
}

const char* NameOf(Store store) {
    return kStoreFacts[store].name;
}

uint32_t AlignmentOf(Store store) {
    return kStoreFacts[store].alignment;
}

std::optional<CopyRoute> ChipDescription::FindRoute(Store from, Store to, CoreKind core) const {
    const auto found = std::find_if(routes.begin(), routes.end(), [=](const CopyRoute& route) {
        return route.from == from && route.to == to && route.core == core;
    });
    return found == routes.end() ? std::nullopt : std::optional(*found);
}

bool ChipDescription::HasEvent(Pipe from, Pipe to) const {
    return std::find(absentEvents.begin(), absentEvents.end(), std::pair(from, to)) == absentEvents.end();
}

const ChipDescription& DescriptionOf(Arch arch) {
    switch (arch) {
        case Arch::Ascend910B: break;
        case Arch::Ascend950: return kAscend950;
    }
    return kAscend910B;
}

}  // namespace cubegroup::detail
