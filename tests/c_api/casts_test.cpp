#include <map>
#include <string>

#include "c_api/raw_ub.h"

namespace cubegroup::test {
namespace {

constexpr size_t kCastCount = 32;
constexpr size_t kSecondResult = 512;  // In bytes.

struct CastCase {
    std::string cName;
    std::string intrinsic;
    ElementType to;
    ElementType from;
    void (*run)(uint8_t* d, uint8_t* a, uint8_t* b);
};

/// What the end of a cast's name says of a value that has to become a whole number.
double RoundedAsNamed(const CastCase& cast, double value) {
    const std::string suffix = cast.cName.substr(cast.cName.rfind('_'));
    const std::map<std::string, std::pair<char, double>> roundings{{"_rn", {'r', std::nearbyint(value)}},
                                                                   {"_rna", {'a', std::round(value)}},
                                                                   {"_rd", {'f', std::floor(value)}},
                                                                   {"_ru", {'c', std::ceil(value)}},
                                                                   {"_rz", {'z', std::trunc(value)}}};
    const auto found = roundings.find(suffix);
    if (found == roundings.end()) {
        return std::nearbyint(value);
    }
    REQUIRE(cast.intrinsic.back() == found->second.first);
    return found->second.second;
}

double ElementAt(const uint8_t* data, ElementType type, size_t index) {
    if (type == ElementType::Int4) {
        return AscendC::int4b_t(data[index / 2] >> index % 2 * 4);
    }
    return detail::WithElementType(
        type, [&]<class T>(T /*element*/) { return static_cast<double>(reinterpret_cast<const T*>(data)[index]); });
}

TEST_CASE("each cast of the C API and its intrinsic round as their names say", "[c_api]") {
#define CUBEGROUP_CAST_CASE(cName, intrinsic, To, From, mode)                                            \
    {#cName, #intrinsic, detail::PackedTypeOf<To>(), detail::PackedTypeOf<From>(),                       \
     [](uint8_t* d, uint8_t* a, uint8_t*) {                                                              \
         cName(reinterpret_cast<To*>(d), reinterpret_cast<From*>(a), kCastCount);                        \
         set_vector_mask(0, UINT32_MAX);                                                                 \
         intrinsic(reinterpret_cast<To*>(d + kSecondResult), reinterpret_cast<From*>(a), 1, 1, 1, 8, 8); \
     }},
    const std::vector<CastCase> cases{CUBEGROUP_FOR_EACH_RAW_CAST(CUBEGROUP_CAST_CASE)};
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    for (const CastCase& cast : cases) {
        INFO(cast.cName);
        image.Clear();
        const bool isUnsigned = cast.to == ElementType::Uint8 || cast.from == ElementType::Uint8;
        detail::WithElementType(cast.from, [&]<class T>(T /*element*/) {
            for (size_t index = 0; index < kCastCount; ++index) {
                const double value = 0.25 * static_cast<double>(index) - (isUnsigned ? 0 : 4);
                image.Part<T>(1)[index] = static_cast<T>(cast.from == ElementType::Int4 ? 30 * (value + 4) : value);
            }
        });
        RunOnPointers<uint8_t>(image, cast.run);
        const bool staysFloating = cast.to <= ElementType::Float && cast.to != cast.from;
        for (size_t index = 0; index < kCastCount; ++index) {
            const double given = ElementAt(image.Part<uint8_t>(1), cast.from, index);
            const double expected = staysFloating ? given : RoundedAsNamed(cast, given);
            INFO("element " << index << " is " << given);
            REQUIRE(ElementAt(image.Part<uint8_t>(0), cast.to, index) == expected);
            REQUIRE(ElementAt(image.Part<uint8_t>(0) + kSecondResult, cast.to, index) == expected);
        }
    }
}

TEST_CASE("the C API's dequantising casts fill the half of a block that they name", "[c_api]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    std::ranges::copy(Tabulate<int16_t>(16, [](size_t index) { return 2 * index; }), image.Part<int16_t>(1));
    RunOnPointers<int8_t, int16_t>(image, [](int8_t* d, int16_t* a, int16_t* b) {
        asc_set_deq_scale(0.5F, -3, true);
        asc_deq_int162b8_l_sync(d, a, 16);
        float scales[16];
        int16_t offsets[16] = {};
        bool areSigned[16] = {};
        for (int index = 0; index < 16; ++index) {
            scales[index] = static_cast<float>(index % 4);
        }
        asc_set_deq_scale(reinterpret_cast<uint64_t*>(b), scales, offsets, areSigned);
        asc_vdeq_int162b8_h_sync(d, a, 16);
    });
    RequireElements(image.Part<int8_t>(0), Tabulate<int8_t>(32, [](size_t index) {
                        return index < 16 ? index - 3 : 2 * (index - 16) * (index % 4);
                    }));
}

TEST_CASE("the C API narrows a sum or a product, and saturates", "[c_api]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    const auto values = Tabulate<half>(64, [](size_t index) { return 3 * static_cast<int>(index) - 60; });
    std::ranges::copy(values, image.Part<half>(1));
    RunOnPointers<int8_t, half>(image, [](int8_t* d, half* a, half* /*b*/) {
        asc_add_relu(d, a, a, 64);
        asc_mul_cast_half2int8(d + 64, a, a, 64);
    });
    RequireElements(image.Part<int8_t>(0), Tabulate<int8_t>(128, [&](size_t index) {
                        const float value = values[index % 64];
                        return std::clamp(index < 64 ? 2 * value : value * value, 0.0F, 127.0F);
                    }));
}

}  // namespace
}  // namespace cubegroup::test
