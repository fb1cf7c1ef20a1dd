#include <algorithm>
#include <cstring>
#include <random>

#include "support/catch.h"
#include "support/devices.h"

namespace cubegroup::test {
namespace {

TEST_CASE("allocations are zeroed, aligned and apart, however they come and go", "[memory]") {
    Device device = MakeDevice(1, 1, {.gmBytes = size_t{16} << 20});
    std::mt19937 engine(1);
    std::vector<Buffer<uint8_t>> live(20);
    for (int step = 0; step < 500; ++step) {
        const size_t slot = engine() % live.size();
        const auto holdsOnly = [&](size_t value) {
            return std::count(live[slot].begin(), live[slot].end(), value) == std::ssize(live[slot]);
        };
        REQUIRE(holdsOnly(slot + 1));
        live[slot] = device.Allocate<uint8_t>(engine() % 4 == 0 ? engine() % 3 * 4096 : engine() % 50'000);
        REQUIRE(holdsOnly(0));
        REQUIRE(reinterpret_cast<uintptr_t>(live[slot].data()) % 4096 == 0);
        std::fill(live[slot].begin(), live[slot].end(), slot + 1);
    }
}

TEST_CASE("a report names an allocation by the line that made it", "[memory]") {
    Device device = MakeDevice(1, 1);
    const auto first = device.Allocate<int32_t>(8);
    const int lineOfSecond = __LINE__ + 1;
    const auto second = device.Allocate<int32_t>(8);
    const auto readPastTheEnd = [](int32_t* gm) { AscendC::ReadGmByPassDCache(gm + 8); };
    CHECK_THAT(FaultOf([&] { device.Launch(readPastTheEnd, second.data()); }).notes.at(0),
               Says("the allocation is from") && Says("allocation_test.cpp:" + std::to_string(lineOfSecond)));
}

TEST_CASE("running out of GM is an error, and freeing gives it back", "[memory]") {
    Device device = MakeDevice(1, 1, {.gmBytes = size_t{4} << 20});
    auto most = device.Allocate<uint8_t>(size_t{3} << 20);
    CHECK_THROWS_WITH(device.Allocate<uint8_t>(size_t{2} << 20), Says("out of GM") && Says("3.0 MiB of 4.0 MiB"));
    CHECK_THROWS_AS(device.Allocate<double>(SIZE_MAX / 2), ResourceError);
    most = {};
    CHECK(device.Allocate<uint8_t>(size_t{2} << 20).size() == size_t{2} << 20);
}

TEST_CASE("a kernel's overrun does not reach the allocator", "[memory][plain]") {
    Device device = MakeDevice(1, 1, {.gmBytes = size_t{4} << 20});
    auto small = device.Allocate<uint8_t>(100);
    device.Launch([](GM_ADDR gm) { std::memset(gm - 64, 0xff, size_t{1} << 20); }, small.gm());
    small = {};
    const auto whole = device.Allocate<uint8_t>(size_t{3} << 20);
    CHECK(std::count(whole.begin(), whole.end(), 0) == std::ssize(whole));
}

TEST_CASE("a buffer outlives its Device", "[memory]") {
    Buffer<int> buffer;
    {
        Device device = MakeDevice(1, 1);
        buffer = device.Allocate<int>(4);
        buffer[3] = 5;
    }
    CHECK(buffer[3] == 5);
}

}  // namespace
}  // namespace cubegroup::test
