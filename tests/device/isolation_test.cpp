// A kernel that runs off its stores or its stack gets a report, and harms no one else.
#include "core/core.h"
#include "report/findings.h"
#include "support/catch.h"
#include "support/devices.h"

namespace cubegroup::test {
namespace {

using detail::Store;

/// Stores to `count` bytes, `step` apart, from the start of the store.
__attribute__((no_sanitize("address", "undefined"))) void WalkFromStore(Store store, ptrdiff_t step, int64_t count) {
    volatile std::byte* const start = detail::gCore.memory.Start(store);
    for (int64_t index = 0; index < count; ++index) {
        start[index * step] = std::byte{1};  // runs off
    }
}

TEST_CASE("a loop that runs off either end of a local store is out-of-bounds, at its line", "[device]") {
    const Arch arch = GENERATE(Arch::Ascend910B, Arch::Ascend950);
    Device device = MakeDevice(1, 2, {.arch = arch});
    const auto kernel = [](Store store, ptrdiff_t step, int64_t count) {
        const bool onAic = store != Store::Ub;
        if (CoreOrdinal() == (onAic ? 0 : 2)) {
            WalkFromStore(store, step, count);
        }
    };
    for (const Store store : detail::kLocalStores) {
        const std::string name = detail::NameOf(store);
        INFO(name);
        const Report past = FaultOf([&] { device.Launch(kernel, store, 1, INT64_MAX); });
        CHECK(past.rule == "out-of-bounds");
        CHECK_THAT(past.message,
                   Says(store == Store::Ub ? "AIV 1 " : "AIC 0 ") && Says("of " + name + ", which holds"));
        CHECK_THAT(SourceAt(past.location), Says("// runs off"));
        const Report before = FaultOf([&] { device.Launch(kernel, store, -1, INT64_MAX); });
        CHECK_THAT(before.message, Says("1 bytes before the start of " + name));
        CHECK_NOTHROW(device.Launch(kernel, store, 1, detail::DescriptionOf(arch).capacities[store]));
    }
}

TEST_CASE("a core reaches no other core's stores, but for an AIC its own AIVs' UB and L1", "[device]") {
    Device device = MakeDevice(2, 4);
    const auto kernel = [](int from, int to, Store store) {
        if (CoreOrdinal() == from) {
            WalkFromStore(store, (to - from) * static_cast<ptrdiff_t>(detail::LocalMemory::kBytesPerCore), 2);
        }
    };
    for (int from = 0; from < 6; ++from) {
        for (int to = 0; to < 6; ++to) {
            INFO("from core " << from << " to core " << to);
            if (from == to || (to >= 2 && (to - 2) / 2 == from)) {
                CHECK_NOTHROW(device.Launch(kernel, from, to, Store::Ub));
                CHECK_NOTHROW(device.Launch(kernel, from, to, Store::L1));
            } else {
                CHECK(FaultOf([&] { device.Launch(kernel, from, to, Store::Ub); }).rule == "out-of-bounds");
            }
        }
    }
    CHECK(FaultOf([&] { device.Launch(kernel, 0, 2, Store::L0c); }).rule == "out-of-bounds");
}

TEST_CASE("a core with more findings than it can keep says so", "[device]") {
    Device device = MakeDevice(1, 1);
    const auto kernel = [](int sites) {
        detail::gCheckPolicy.enabled.set();
        for (int line = 1; line <= sites && ASCEND_IS_AIV; ++line) {
            detail::FlagBetween(detail::CheckedRule::NotOnChip, {{"kernel.cpp", line}}, {}, "does something odd");
        }
    };
    // A plain build has room for 16.
    const std::vector<Report> warnings = device.Launch(kernel, 22).warnings;
    REQUIRE(warnings.size() == 17);
    CHECK(warnings.back().rule == "check-incomplete");
    CHECK(warnings.back().location.line == 17);
    CHECK_THAT(warnings.back().message, Says("6 are not shown"));
    CHECK(device.Launch(kernel, 16).warnings.size() == 16);
}

}  // namespace
}  // namespace cubegroup::test
