// The results that the vendor documents for the edges of each type.
#include <sstream>

#include "support/catch.h"
#include "vector/operation_table.h"
#include "vector/table_calls.h"

namespace cubegroup::test {
namespace {

constexpr const char* kEdges = "MIN MAX 0 -0 nan inf -inf";
constexpr size_t kEdgeCount = 7;

/// Numbers and the words of kEdges. A bar is only for the eye.
template <class T>
std::vector<T> Parsed(const char* text) {
    std::vector<T> values;
    std::istringstream words(text);
    for (std::string word; words >> word;) {
        if (word == "MIN" || word == "MAX") {
            values.push_back(word == "MIN" ? std::numeric_limits<T>::lowest() : std::numeric_limits<T>::max());
        } else if (word != "|") {
            values.push_back(static_cast<T>(std::stod(word)));
        }
    }
    return values;
}

template <class T>
void Put(const UbImage& image, size_t part, const std::vector<T>& values) {
    std::copy(values.begin(), values.end(), image.Part<T>(part));
}

struct UnaryEdges {
    VectorOp op;
    const char* ofHalf;
    const char* ofFloat = ofHalf;
};

constexpr UnaryEdges kUnaryEdges[] = {
    {VectorOp::Exp, "0 inf 1 1 nan inf 0"},
    {VectorOp::Ln, "nan 11.09 -inf -inf nan inf nan", "nan 88.72284 -inf -inf nan inf nan"},
    {VectorOp::Abs, "MAX MAX 0 0 nan inf inf"},
    {VectorOp::Reciprocal, "-1.526e-5 1.526e-5 inf -inf nan 0 -0", "-2.938736e-39 2.938736e-39 inf -inf nan 0 -0"},
    {VectorOp::Sqrt, "nan 255.9 0 -0 nan inf nan", "nan 1.8446743e19 0 -0 nan inf nan"},
    {VectorOp::Rsqrt, "nan 0.003906 inf -inf nan 0 nan", "nan 5.421011e-20 inf -inf nan 0 nan"},
    {VectorOp::Relu, "0 MAX 0 0 nan inf 0"},
};

/// A row for each edge as the first operand, and a column for each as the second.
struct BinaryEdges {
    std::vector<VectorOp> ops;
    const char* results;
};

std::vector<BinaryEdges> BinaryEdgeTables() {
    using enum VectorOp;
    return {
        {{Add, Adds},
         "-inf 0 MIN MIN nan inf -inf | 0 inf MAX MAX nan inf -inf | MIN MAX 0 0 nan inf -inf | MIN MAX 0 -0 nan inf "
         "-inf | nan nan nan nan nan nan nan | inf inf inf inf nan inf nan | -inf -inf -inf -inf nan nan -inf"},
        {{Sub},
         "0 -inf MIN MIN nan -inf inf | inf 0 MAX MAX nan -inf inf | MAX MIN 0 0 nan -inf inf | MAX MIN -0 0 nan -inf "
         "inf | nan nan nan nan nan nan nan | inf inf inf inf nan nan inf | -inf -inf -inf -inf nan -inf nan"},
        {{Mul, Muls},
         "inf -inf -0 0 nan -inf inf | -inf inf 0 -0 nan inf -inf | -0 0 0 -0 nan nan nan | 0 -0 -0 0 nan nan nan | "
         "nan nan nan nan nan nan nan | -inf inf nan nan nan inf -inf | inf -inf nan nan nan -inf inf"},
        {{Div},
         "1 -1 -inf inf nan -0 0 | -1 1 inf -inf nan 0 -0 | -0 0 nan nan nan 0 -0 | 0 -0 nan nan nan -0 0 | nan nan "
         "nan nan nan nan nan | -inf inf inf -inf nan nan nan | inf -inf -inf inf nan nan nan"},
        {{Max, Maxs},
         "MIN MAX 0 -0 nan inf MIN | MAX MAX MAX MAX nan inf MAX | 0 MAX 0 0 nan inf 0 | -0 MAX 0 -0 nan inf -0 | nan "
         "nan nan nan nan nan nan | inf inf inf inf nan inf inf | MIN MAX 0 -0 nan inf -inf"},
        {{Min, Mins},
         "MIN MIN MIN MIN nan MIN -inf | MIN MAX 0 -0 nan MAX -inf | MIN 0 0 -0 nan 0 -inf | MIN -0 -0 -0 nan -0 -inf "
         "| nan nan nan nan nan nan nan | MIN MAX 0 -0 nan inf -inf | -inf -inf -inf -inf nan -inf -inf"},
        {{LeakyRelu},
         "inf -inf -0 0 nan -inf inf | MAX MAX MAX MAX MAX MAX MAX | 0 0 0 0 0 0 0 | 0 -0 -0 0 nan nan nan | nan nan "
         "nan nan nan nan nan | inf inf inf inf inf inf inf | inf -inf nan nan nan -inf inf"},
        {{AddRelu},
         "0 0 0 0 nan inf 0 | 0 inf MAX MAX nan inf 0 | 0 MAX 0 0 nan inf 0 | 0 MAX 0 0 nan inf 0 | nan nan nan nan "
         "nan nan nan | inf inf inf inf nan inf nan | 0 0 0 0 nan nan 0"},
        {{SubRelu},
         "0 0 0 0 nan 0 inf | inf 0 MAX MAX nan 0 inf | MAX 0 0 0 nan 0 inf | MAX 0 0 0 nan 0 inf | nan nan nan nan "
         "nan nan nan | inf inf inf inf nan nan inf | 0 0 0 0 nan 0 nan"},
    };
}

template <class T>
void CheckArithmeticEdges(const UbImage& image) {
    INFO(ToString(detail::ElementTypeOf<T>()));
    const std::vector<T> edges = Parsed<T>(kEdges);
    Put(image, 1, edges);
    for (const auto& [op, ofHalf, ofFloat] : kUnaryEdges) {
        INFO(detail::InfoOf(op).name);
        image.Run<T>(TensorCallOf<T>(op), FirstOf(kEdgeCount), T{});
        RequireElements(image.Part<T>(0), Parsed<T>(sizeof(T) == 2 ? ofHalf : ofFloat));
    }
    for (const auto& [ops, results] : BinaryEdgeTables()) {
        const std::vector<T> table = Parsed<T>(results);
        for (size_t column = 0; column < kEdgeCount; ++column) {
            std::vector<T> expected(kEdgeCount);
            for (size_t row = 0; row < kEdgeCount; ++row) {
                expected[row] = table.at(row * kEdgeCount + column);
            }
            Put(image, 2, std::vector<T>(kEdgeCount, edges[column]));
            for (const VectorOp op : ops) {
                INFO(detail::InfoOf(op).name << " with " << +edges[column]);
                image.Run<T>(TensorCallOf<T>(op), FirstOf(kEdgeCount), edges[column]);
                RequireElements(image.Part<T>(0), expected);
            }
        }
    }
}

/// The product of `factors` plus each edge.
struct ProductEdges {
    const char* factors;
    const char* sums;
};

constexpr ProductEdges kProductEdges[] = {
    {"0 MAX", "MIN MAX 0 0 nan inf -inf"},      {"0 MIN", "MIN MAX 0 -0 nan inf -inf"},
    {"MAX MAX", "inf inf inf inf nan inf nan"}, {"MAX MIN", "-inf -inf -inf -inf nan nan -inf"},
    {"MAX 2", "inf inf inf inf nan inf nan"},   {"MIN 1", "-inf 0 MIN MIN nan inf -inf"},
    {"0 inf", "nan nan nan nan nan nan nan"},
};

template <class T>
void CheckProductEdges(const UbImage& image) {
    for (const auto& [factors, sums] : kProductEdges) {
        for (const VectorOp op : {VectorOp::Axpy, VectorOp::MulAddDst, VectorOp::FusedMulAdd, VectorOp::MulAddRelu}) {
            INFO(detail::InfoOf(op).name << " of " << factors << " in " << ToString(detail::ElementTypeOf<T>()));
            const std::vector<T> pair = Parsed<T>(factors);
            const bool scalesResult = op == VectorOp::FusedMulAdd || op == VectorOp::MulAddRelu;
            Put(image, 1, std::vector<T>(kEdgeCount, pair[0]));
            Put(image, scalesResult ? 0 : 2, std::vector<T>(kEdgeCount, pair[1]));
            Put(image, scalesResult ? 2 : 0, Parsed<T>(kEdges));
            image.Run<T>(TensorCallOf<T>(op), FirstOf(kEdgeCount), pair[1]);
            std::vector<T> expected = Parsed<T>(sums);
            std::replace_if(
                expected.begin(), expected.end(), [op](T sum) { return op == VectorOp::MulAddRelu && sum <= 0; }, T(0));
            RequireElements(image.Part<T>(0), expected);
        }
    }
}

template <class T>
void CheckIntegerEdges(const UbImage& image) {
    using enum VectorOp;
    Put(image, 1, Parsed<T>("MIN MIN MAX MAX"));
    Put(image, 2, Parsed<T>("MIN MAX MIN MAX"));
    for (const auto& [op, results] :
         {std::pair(Add, "0 -1 -1 -2"), std::pair(Sub, "0 1 -1 0"), std::pair(Mul, "0 MIN MIN 1"),
          std::pair(Max, "MIN MAX MAX MAX"), std::pair(Min, "MIN MIN MIN MAX"), std::pair(Relu, "0 0 MAX MAX")}) {
        INFO(detail::InfoOf(op).name << " of " << ToString(detail::ElementTypeOf<T>()));
        image.Run<T>(TensorCallOf<T>(op), FirstOf(4), T{});
        RequireElements(image.Part<T>(0), Parsed<T>(results));
    }
}

TEST_CASE("arithmetic gives the documented results for special values", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    CheckArithmeticEdges<half>(image);
    CheckArithmeticEdges<float>(image);
    CheckProductEdges<half>(image);
    CheckProductEdges<float>(image);
    CheckIntegerEdges<int16_t>(image);
    CheckIntegerEdges<int32_t>(image);
}

TEST_CASE("shifts give the documented bits", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    Put<uint16_t>(image, 1, {0xaaaa});
    image.Run<uint16_t>([](auto d, auto a, auto /*unused*/) {
        using namespace AscendC;
        const auto signedD = d.template ReinterpretCast<int16_t>();
        const auto signedA = a.template ReinterpretCast<int16_t>();
        ShiftLeft<uint16_t>(d, a, 1, 1);
        ShiftLeft<int16_t>(signedD[16], signedA, 1, 1);
        ShiftLeft<int16_t>(signedD[32], signedA, 3, 1);
        ShiftRight<uint16_t>(d[48], a, 1, 1);
        ShiftRight<int16_t>(signedD[64], signedA, 1, 1);
        ShiftRight<int16_t>(signedD[80], signedA, 3, 1);
    });
    const uint16_t* d = image.Part<uint16_t>(0);
    CHECK(std::vector<int>{d[0], d[16], d[32], d[48], d[64], d[80]} ==
          std::vector{0x5554, 0xd554, 0xd550, 0x5555, 0xd555, 0xf555});
}

template <class T>
void CheckComparisonEdges(const UbImage& image) {
    using enum AscendC::CMPMODE;
    // As for BinaryEdges, with a row's first column in its lowest bit.
    const std::pair<AscendC::CMPMODE, std::vector<uint8_t>> tables[] = {
        {EQ, {0b0000001, 0b0000010, 0b0001100, 0b0001100, 0, 0b0100000, 0b1000000}},
        {NE, {0b1101110, 0b1101101, 0b1100011, 0b1100011, 0, 0b1001111, 0b0101111}},
        {GE, {0b1000001, 0b1001111, 0b1001101, 0b1001101, 0, 0b1101111, 0b1000000}},
        {GT, {0b1000000, 0b1001101, 0b1000001, 0b1000001, 0, 0b1001111, 0b0000000}},
        {LE, {0b0101111, 0b0100010, 0b0101110, 0b0101110, 0, 0b0100000, 0b1101111}},
        {LT, {0b0101110, 0b0100000, 0b0100010, 0b0100010, 0, 0b0000000, 0b0101111}},
    };
    const std::vector<T> edges = Parsed<T>(kEdges);
    for (size_t index = 0; index < 8 * kEdgeCount; ++index) {
        image.Part<T>(1)[index] = edges[index / 8];
        image.Part<T>(2)[index] = index % 8 < kEdgeCount ? edges[index % 8] : std::numeric_limits<T>::quiet_NaN();
    }
    for (const auto& [mode, rows] : tables) {
        INFO(ToString(detail::ElementTypeOf<T>()) << ", mode " << static_cast<int>(mode));
        image.Run<uint8_t, T>(
            [](auto d, auto a, auto b, AscendC::CMPMODE test) { AscendC::Compare(d, a, b, test, 128); }, mode);
        RequireElements(image.Part<uint8_t>(0), rows);
    }
}

TEST_CASE("every comparison with a NaN is false, even NE", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    CheckComparisonEdges<half>(image);
    CheckComparisonEdges<float>(image);
}

template <class To, class From>
void CheckCastEdges(const UbImage& image, const char* inputs, const char* results) {
    INFO(ToString(detail::ElementTypeOf<From>()) << " to " << ToString(detail::ElementTypeOf<To>()));
    Put(image, 1, Parsed<From>(inputs));
    image.Run<To, From>([](auto d, auto a, auto /*unused*/) { AscendC::Cast(d, a, AscendC::RoundMode::CAST_RINT, 8); });
    RequireElements(image.Part<To>(0), Parsed<To>(results));
}

TEST_CASE("casts give the documented results for special values", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    constexpr const char* kSaturated = "MIN MAX 0 0 0 MAX MIN";
    CheckCastEdges<int8_t, half>(image, kEdges, kSaturated);
    CheckCastEdges<uint8_t, half>(image, kEdges, kSaturated);
    CheckCastEdges<int16_t, half>(image, kEdges, kSaturated);
    CheckCastEdges<int32_t, half>(image, kEdges, "-65504 65504 0 0 0 MAX MIN");
    CheckCastEdges<int32_t, bfloat16_t>(image, kEdges, kSaturated);
    CheckCastEdges<int16_t, float>(image, kEdges, kSaturated);
    CheckCastEdges<int32_t, float>(image, kEdges, kSaturated);
    CheckCastEdges<int64_t, float>(image, kEdges, kSaturated);
    CheckCastEdges<float, half>(image, kEdges, "-65504 65504 0 -0 nan inf -inf");
    CheckCastEdges<half, float>(image, kEdges, "-inf inf 0 -0 nan inf -inf");
    CheckCastEdges<bfloat16_t, float>(image, kEdges, "-inf inf 0 -0 nan inf -inf");
    CheckCastEdges<float, float>(image, kEdges, "MIN MAX 0 0 nan inf -inf");
    CheckCastEdges<half, int8_t>(image, "MIN MAX", "-128 127");
    CheckCastEdges<half, uint8_t>(image, "MIN MAX", "0 255");
    CheckCastEdges<half, int16_t>(image, "MIN MAX 0", "-32768 32768 0");
    CheckCastEdges<int16_t, int32_t>(image, "MIN MAX 0", "MIN MAX 0");
    CheckCastEdges<int32_t, int64_t>(image, "MIN MAX", "MIN MAX");
    CheckCastEdges<float, int64_t>(image, "MIN MAX", "-0x1p63 0x1p63");
}

/// Elements that repeat, and their maximum, minimum and sum.
constexpr std::pair<const char*, const char*> kReductionEdges[] = {
    {"MIN", "MIN MIN -inf"},      {"MAX", "MAX MAX inf"},       {"0", "0 0 0"},
    {"-0", "-0 -0 -0"},           {"nan", "nan nan nan"},       {"inf", "inf inf inf"},
    {"-inf", "-inf -inf -inf"},   {"inf -inf", "inf -inf nan"}, {"inf nan", "nan nan nan"},
    {"-inf nan", "nan nan nan"},  {"1 1 1 inf", "inf 1 inf"},   {"1 1 1 -inf", "1 -inf -inf"},
    {"1 1 1 nan", "nan nan nan"},
};

template <class T>
void CheckReductionEdges(const UbImage& image) {
    for (const auto& [pattern, results] : kReductionEdges) {
        const std::vector<T> elements = Parsed<T>(pattern);
        for (size_t index = 0; index < 256; ++index) {
            image.Part<T>(1)[index] = elements[index % elements.size()];
        }
        image.Run<T>([](auto d, auto a, auto scratch) {
            using namespace AscendC;
            constexpr int kLanes = 256 / sizeof(T);
            const TPipe pipe;
            ReduceMax(d, a, scratch, 256);
            ReduceMin(d[16], a, scratch, 256);
            ReduceSum(d[32], a, scratch, 256);
            WholeReduceMax(d[48], a, kLanes, 1, 1, 1, 8);
            WholeReduceMin(d[64], a, kLanes, 1, 1, 1, 8);
            WholeReduceSum(d[80], a, kLanes, 1, 1, 1, 8);
            BlockReduceMax(d[96], a, 1, kLanes, 1, 1, 8);
            BlockReduceMin(d[112], a, 1, kLanes, 1, 1, 8);
            BlockReduceSum(d[128], a, 1, kLanes, 1, 1, 8);
        });
        for (size_t call = 0; call < 9; ++call) {
            INFO("call " << call << " on " << pattern << " in " << ToString(detail::ElementTypeOf<T>()));
            RequireElements<T>(image.Part<T>(0) + 16 * call, {Parsed<T>(results)[call % 3]});
        }
    }
}

TEST_CASE("reductions give the documented results for special values", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    CheckReductionEdges<half>(image);
    CheckReductionEdges<float>(image);
}

}  // namespace
}  // namespace cubegroup::test
