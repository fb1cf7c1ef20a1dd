// Gathers, transposes and sorts.
#include <numeric>

#include "support/catch.h"
#include "support/twins.h"
#include "vector/ub_image.h"

namespace cubegroup::test {
namespace {

using AscendC::LocalTensor;

template <class T, class Element>
std::vector<T> Tabulated(size_t count, Element element) {
    std::vector<T> values(count);
    for (size_t index = 0; index < count; ++index) {
        values[index] = static_cast<T>(element(index));
    }
    return values;
}

template <class T>
void CheckGathers(const UbImage& image) {
    constexpr size_t kLanes = 256 / sizeof(T);
    constexpr size_t kPerBlock = 32 / sizeof(T);
    std::mt19937 engine(1);
    image.Clear();
    image.Randomise<T>(1, engine);
    const T* source = image.Part<T>(1);
    auto* offsets = image.Part<uint32_t>(2);
    std::generate_n(offsets, 512, [&] { return static_cast<uint32_t>(engine() % 2000 * sizeof(T)); });
    std::generate_n(offsets + 512, 16, [&] { return static_cast<uint32_t>(engine() % 200 * 32); });
    image.Run<T>([](auto d, auto a, auto b) {
        const auto picks = b.template ReinterpretCast<uint32_t>();
        AscendC::Gather(d, a, picks, 8 * sizeof(T), 300);
        AscendC::Gather(d[512], a, picks, 0, 10, 2, 2);
        AscendC::Gatherb(d[1024], a, picks[512], 2, {});
    });
    const T* d = image.Part<T>(0);
    RequireElements(
        d, Tabulated<T>(301, [&](size_t index) { return index < 300 ? source[offsets[index] / sizeof(T) + 8] : 0; }));
    RequireElements(d + 512, Tabulated<T>(4 * kPerBlock, [&](size_t index) {
                        const size_t lane = index % (2 * kPerBlock);
                        return lane < 10 ? source[offsets[index / (2 * kPerBlock) * kLanes + lane] / sizeof(T)] : 0;
                    }));
    RequireElements(d + 1024, Tabulated<T>(2 * kLanes, [&](size_t index) {
                        return source[offsets[512 + index / kPerBlock] / sizeof(T) + index % kPerBlock];
                    }));
}

TEST_CASE("Gather and Gatherb take what their offsets name", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    CheckGathers<uint16_t>(image);
    CheckGathers<uint32_t>(image);
    CheckTwins(
        [](GM_ADDR, bool faulty) {
            const LocalTensor<uint32_t> ub(AscendC::TPosition::VECCALC, 0, 64);
            AscendC::Duplicate(ub, faulty ? 1U << 20 : 4096U, 8);
            AscendC::Gather(ub[8], ub[16], ub, 0, 8);  // reported
        },
        {"out-of-bounds"});
}

TEST_CASE("GatherMask packs the elements of a fixed pattern, or of a tensor's", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    std::iota(image.Part<uint32_t>(1), image.Part<uint32_t>(2), 0);
    const uint32_t* d = image.Part<uint32_t>(0);
    const std::tuple<uint8_t, size_t, size_t> patterns[] = {{1, 2, 0}, {2, 2, 1}, {3, 4, 0}, {4, 4, 1},
                                                            {5, 4, 2}, {6, 4, 3}, {7, 1, 0}};
    for (const auto& [pattern, step, first] : patterns) {
        INFO("pattern " << +pattern);
        image.Run<uint32_t>(
            [](auto dst, auto a, auto /*b*/, uint8_t number) {
                uint64_t kept = 0;
                AscendC::GatherMask(dst, a, number, false, 0, {1, 3, 8, 0}, kept);
                dst.SetValue(1000, kept);
            },
            pattern);
        CHECK(d[1000] == 192 / step);
        RequireElements(d, Tabulated<uint32_t>(192 / step, [each = step, start = first](size_t index) {
                            return index * each + start;
                        }));
    }
    image.Clear();
    std::iota(image.Part<uint32_t>(1), image.Part<uint32_t>(2), 0);
    image.Part<uint32_t>(2)[0] = 0b1001;
    image.Part<uint32_t>(2)[2] = 0b1100000;  // Lanes 69 and 70, of which the second is past the count.
    image.Part<uint32_t>(2)[8] = 0b100000000;
    image.Run<uint32_t>([](auto dst, auto a, auto b) {
        uint64_t kept = 0;
        AscendC::GatherMask(dst, a, b, true, 70, {2, 2, 100, 1}, kept);
    });
    RequireElements<uint32_t>(d, {0, 3, 133, 816, 0});
}

/// 16 rows of three blocks each, in three repeats.
template <class T>
void CheckBlockTranspose(const UbImage& image) {
    static constexpr uint32_t kPerBlock = 32 / sizeof(T);
    std::mt19937 engine(2);
    image.Clear();
    image.Randomise<T>(1, engine);
    image.Run<T>([](auto d, auto a, auto b) {
        LocalTensor<T> targets[16];
        LocalTensor<T> sources[16];
        uint64_t addresses[2][16];
        const auto held = b.template ReinterpretCast<uint64_t>();
        for (uint32_t index = 0; index < 16; ++index) {
            targets[index] = d[index * kPerBlock];
            sources[index] = a[index * 3 * kPerBlock];
            addresses[0][index] = targets[index].GetPhyAddr(64 * kPerBlock);
            addresses[1][index] = sources[index].GetPhyAddr();
            held.SetValue(index, targets[index].GetPhyAddr(128 * kPerBlock));
            held.SetValue(16 + index, addresses[1][index]);
        }
        AscendC::TransDataTo5HD(targets, sources, {false, true, 3, 16, 1});
        AscendC::TransDataTo5HD<T>(addresses[0], addresses[1], {false, true, 1, 0, 2});
        AscendC::TransDataTo5HD<T>(held, held[16], {false, true, 1, 0, 0});
    });
    const auto ofRepeat = [source = image.Part<T>(1)](size_t repeat) {
        return Tabulated<T>(16 * kPerBlock, [=](size_t index) {
            const size_t row = index % 16;
            if constexpr (sizeof(T) == 1) {
                return index % 32 < 16 ? source[(3 * row + repeat) * kPerBlock + 16 + index / 32] : 0;
            }
            return +source[(3 * row + repeat) * kPerBlock + index / 16];
        });
    };
    for (const auto& [block, repeat] : {std::pair(0U, 0U), {16, 1}, {32, 2}, {64, 2}, {128, 0}}) {
        INFO(sizeof(T) << "-byte elements, from block " << block);
        RequireElements(image.Part<T>(0) + block * kPerBlock, ofRepeat(repeat));
    }
}

TEST_CASE("TransDataTo5HD turns 16 rows into columns, from each kind of list", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    CheckBlockTranspose<uint8_t>(image);
    CheckBlockTranspose<uint16_t>(image);
    CheckBlockTranspose<uint32_t>(image);
}

TEST_CASE("Transpose turns a square in place, and goes between NCHW and NHWC", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    std::iota(image.Part<uint16_t>(1), image.Part<uint16_t>(2), 0);
    image.Run<uint16_t>([](auto d, auto a, auto b) {
        using enum AscendC::TransposeType;
        const auto scratch = b.template ReinterpretCast<uint8_t>();
        AscendC::Transpose(d, a, scratch, {2, 3, 4, 8, TRANSPOSE_NCHW2NHWC});
        AscendC::Transpose(d[256], d, scratch, {2, 3, 4, 8, TRANSPOSE_NHWC2NCHW});
        AscendC::Transpose(a, a);
    });
    RequireElements(image.Part<uint16_t>(0), Tabulated<uint16_t>(192, [](size_t index) {
                        return index / 96 * 96 + index % 3 * 32 + index % 96 / 3;
                    }));
    RequireElements(image.Part<uint16_t>(0) + 256, Tabulated<uint16_t>(192, std::identity()));
    RequireElements(image.Part<uint16_t>(1),
                    Tabulated<uint16_t>(256, [](size_t index) { return index % 16 * 16 + index / 16; }));
}

/// Sorts 256 scores in three ways, and leaves the indices of each in the third part.
template <class T>
void SortThreeWays(LocalTensor<T> d, LocalTensor<T> scores, LocalTensor<T> b) {
    using namespace AscendC;
    const auto at = [&d](uint32_t entry) { return d[GetSortOffset<T>(entry)]; };
    const auto indices = b.template ReinterpretCast<uint32_t>();
    CreateVecIndex(indices.template ReinterpretCast<int32_t>(), 0, 256);
    LocalTensor<T> concat;
    Concat(concat, scores, at(256), 16);
    Sort<T, true>(at(0), concat, indices, at(256), 8);
    Extract(scores[256], indices[256], at(0), 8);

    const uint16_t shorter[4] = {32, 32, 32, 32};
    const uint16_t longer[4] = {128, 128};
    Sort32(at(0), scores, indices, 8);
    MrgSort(at(256), {at(0), at(32), at(64), at(96)}, {shorter, false, 15, 2});
    MrgSort(at(512), {at(256), at(384), {}, {}}, {longer, false, 3, 1});
    Extract(scores[512], indices[512], at(512), 8);

    uint32_t taken[4] = {};
    MrgSort<T, true>(at(512), {at(256), at(384), {}, {}}, longer, taken, 3, 1);
    indices.SetValue(768, taken[0]);
    indices.SetValue(769, taken[1]);
}

template <class T>
void CheckSorts(const UbImage& image) {
    std::mt19937 engine(3);
    T* scores = image.Part<T>(1);
    std::generate_n(scores, 256, [&] { return static_cast<T>(static_cast<int>(engine() % 100) - 50); });
    scores[5] = scores[6] = -60;
    std::vector<uint32_t> order = Tabulated<uint32_t>(256, std::identity());
    std::stable_sort(order.begin(), order.end(),
                     [&](uint32_t one, uint32_t other) { return scores[one] > scores[other]; });
    image.Run<T>(SortThreeWays<T>);
    const uint32_t* indices = image.Part<uint32_t>(2);
    for (const size_t first : {size_t{256}, size_t{512}}) {
        RequireElements(indices + first, order);
        RequireElements(scores + first, Tabulated<T>(256, [&](size_t index) { return scores[order[index]]; }));
    }
    const auto lastOfSecond = std::find_if(order.rbegin(), order.rend(), [](uint32_t index) { return index >= 128; });
    RequireElements<uint32_t>(indices + 768, {static_cast<uint32_t>(order.rend() - lastOfSecond) - 128, 128});
}

TEST_CASE("sorts and merges agree with a stable sort, and a merge can stop when a list runs out", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    CheckSorts<half>(image);
    CheckSorts<float>(image);
}

}  // namespace
}  // namespace cubegroup::test
