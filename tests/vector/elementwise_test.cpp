#include <algorithm>
#include <cmath>

#include "support/catch.h"
#include "support/twins.h"
#include "vector/operation_table.h"
#include "vector/table_calls.h"

namespace cubegroup::test {
namespace {

using AscendC::LocalTensor;
using detail::OperandForm;

/// A lane's operands: `y` is the second source or the scalar, and `d` the old result. Long double holds every integer
/// product exactly.
struct Lane {
    long double x;
    long double y;
    long double d;
    int width;  ///< Of an integer, in bits; 0 for a float.

    long double Times(long double one, long double other) const {
        return width > 0 ? one * other : static_cast<float>(one * other);
    }
    static int64_t Whole(long double value) { return static_cast<int64_t>(value); }
};

namespace model {

#define CUBEGROUP_MODEL(Name, value)                          \
    long double Name(const Lane& lane) {                      \
        [[maybe_unused]] const auto& [x, y, d, width] = lane; \
        return static_cast<long double>(value);               \
    }

// One for each elementwise row of the table.
CUBEGROUP_MODEL(Add, x + y)
CUBEGROUP_MODEL(Sub, x - y)
CUBEGROUP_MODEL(Mul, x* y)
CUBEGROUP_MODEL(Div, width > 0 && y == 0 ? -1 : x / y)
CUBEGROUP_MODEL(Max, std::max(x, y))
CUBEGROUP_MODEL(Min, std::min(x, y))
CUBEGROUP_MODEL(And, Lane::Whole(x) & Lane::Whole(y))
CUBEGROUP_MODEL(Or, Lane::Whole(x) | Lane::Whole(y))
CUBEGROUP_MODEL(AddRelu, std::max(0.0L, x + y))
CUBEGROUP_MODEL(SubRelu, std::max(0.0L, x - y))
CUBEGROUP_MODEL(MulAddDst, lane.Times(x, y) + d)
CUBEGROUP_MODEL(FusedMulAdd, lane.Times(x, d) + y)
CUBEGROUP_MODEL(MulAddRelu, std::max(0.0L, lane.Times(x, d) + y))
CUBEGROUP_MODEL(Adds, x + y)
CUBEGROUP_MODEL(Subs, x - y)
CUBEGROUP_MODEL(Muls, x* y)
CUBEGROUP_MODEL(Divs, Div(lane))
CUBEGROUP_MODEL(Maxs, std::max(x, y))
CUBEGROUP_MODEL(Mins, std::min(x, y))
CUBEGROUP_MODEL(LeakyRelu, std::signbit(x) ? x* y : x)
CUBEGROUP_MODEL(Axpy, lane.Times(x, y) + d)
CUBEGROUP_MODEL(ShiftLeft,
                (Lane::Whole(x * std::exp2(y)) & ((1LL << (width - 1)) - 1)) - (x < 0 ? 1LL << (width - 1) : 0))
CUBEGROUP_MODEL(ShiftRight, std::floor(x / std::exp2(y)))
CUBEGROUP_MODEL(Relu, std::max(0.0L, x))
CUBEGROUP_MODEL(Abs, std::abs(x))
CUBEGROUP_MODEL(Neg, -x)
CUBEGROUP_MODEL(Not, ~Lane::Whole(x))
CUBEGROUP_MODEL(Exp, std::exp(static_cast<double>(x)))
CUBEGROUP_MODEL(Ln, std::log(static_cast<double>(x)))
CUBEGROUP_MODEL(Sqrt, std::sqrt(x))
CUBEGROUP_MODEL(Rsqrt, 1 / std::sqrt(x))
CUBEGROUP_MODEL(Reciprocal, 1 / x)
CUBEGROUP_MODEL(Duplicate, y)

}  // namespace model

struct ModelledOp {
    VectorOp op;
    Domain domain;
    long double (*model)(const Lane&);
};

#define CUBEGROUP_MODELLED(Name, domain) {VectorOp::Name, Domain::domain, model::Name},
#define CUBEGROUP_MODELLED_Unary CUBEGROUP_MODELLED
#define CUBEGROUP_MODELLED_Binary CUBEGROUP_MODELLED
#define CUBEGROUP_MODELLED_Scalar CUBEGROUP_MODELLED
#define CUBEGROUP_MODELLED_MixedBinary CUBEGROUP_MODELLED
#define CUBEGROUP_MODELLED_MixedScalar CUBEGROUP_MODELLED
#define CUBEGROUP_MODELLED_Fill CUBEGROUP_MODELLED
#define CUBEGROUP_MODELLED_Custom(Name, domain)
#define CUBEGROUP_MODELLED_ROW(Name, form, cName, domain, ...) CUBEGROUP_MODELLED_##form(Name, domain)
constexpr ModelledOp kModelledOps[] = {CUBEGROUP_FOR_EACH_VECTOR_OP(CUBEGROUP_MODELLED_ROW)};

template <class T>
T Modelled(const ModelledOp& row, T x, T y, T d) {
    if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(Lane::Whole(row.model({1.0L * x, 1.0L * y, 1.0L * d, 8 * sizeof(T)})));
    } else {
        const long double exact = row.model({1.0L * x, 1.0L * y, 1.0L * d, 0});
        // A multiply-add is rounded to float on its way to 16 bits.
        return detail::InfoOf(row.op).form == OperandForm::Unary ? static_cast<T>(exact)
                                                                 : static_cast<T>(static_cast<float>(exact));
    }
}

/// A float's exp and ln may miss a near tie.
template <class T>
bool WithinAnUlpOfFloat(T one, T other) {
    if constexpr (std::is_same_v<T, float>) {
        return Same(one, other) || std::nextafter(one, other) == other;
    }
    return Same(one, other);
}

template <class T>
void RequireModelled(VectorOp op, const T* actual, const std::vector<T>& expected) {
    RequireElements<T>(actual, expected, op == VectorOp::Exp || op == VectorOp::Ln ? WithinAnUlpOfFloat<T> : Same<T>);
}

/// Makes one call on random operands, and compares all of UB with the model's.
template <class T>
void CheckOneCall(const UbImage& image, const ModelledOp& row, TableCall<T> call, const CallShape& given,
                  const CallShape& meant, std::mt19937& engine) {
    for (size_t part = 0; part < 3; ++part) {
        image.Randomise<T>(part, engine);
    }
    if constexpr (std::is_integral_v<T>) {
        // The model of a rectified sum does not wrap.
        if (row.op == VectorOp::AddRelu || row.op == VectorOp::SubRelu || row.op == VectorOp::MulAddRelu) {
            std::for_each(image.Part<T>(0), image.Part<T>(3), [](T& value) { value %= 100; });
        }
    }
    const OperandForm form = detail::InfoOf(row.op).form;
    const bool hasTensors = form == OperandForm::Binary || form == OperandForm::MixedBinary;
    const T scalar =
        row.domain == Domain::Integers ? static_cast<T>(engine() % (8 * sizeof(T) + 1)) : image.Part<T>(2)[0];
    std::vector<T> expected = image.Elements<T>();
    meant.ForEachLane(256 / sizeof(T), [&](auto place) {
        T& d = expected[place(0, sizeof(T))];
        d = Modelled(row, image.Part<T>(1)[place(1, sizeof(T))],
                     hasTensors ? image.Part<T>(2)[place(2, sizeof(T))] : scalar, d);
    });
    image.Run<T>(call, given, scalar);
    RequireModelled(row.op, image.Part<T>(0), expected);
}

template <class T, bool kAlsoInC = false>
void CheckAgainstTheModel(const UbImage& image) {
    std::mt19937 engine(sizeof(T));
    for (const ModelledOp& row : kModelledOps) {
        const detail::OperationInfo& info = detail::InfoOf(row.op);
        const bool countsHalfWords = sizeof(T) == 4 && (row.op == VectorOp::And || row.op == VectorOp::Or);
        for (int trial = 0; trial < Runs(6, 150) && Takes<T>(row.domain); ++trial) {
            INFO(info.name << " of " << ToString(detail::ElementTypeOf<T>()) << ", trial " << trial);
            CallShape meant = CallShape::Random(engine, 256 / sizeof(T));
            meant.form = static_cast<CallShape::Form>(trial % 3);
            CallShape given = meant;
            given.count *= countsHalfWords ? 2 : 1;
            CheckOneCall(image, row, TensorCallOf<T>(row.op), given, meant, engine);
            if constexpr (kAlsoInC) {
                meant.form = given.form == CallShape::Bits ? CallShape::Bits : CallShape::Count;
                if (*info.cName != '\0') {
                    INFO(info.cName);
                    CheckOneCall(image, row, PointerCallOf<T>(row.op), given, meant, engine);
                }
            }
        }
    }
}

TEST_CASE("each elementwise call matches its model under random counts, masks and strides, and touches nothing else",
          "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    CheckAgainstTheModel<half, true>(image);
    CheckAgainstTheModel<bfloat16_t>(image);
    CheckAgainstTheModel<float>(image);
    CheckAgainstTheModel<int16_t, true>(image);
    CheckAgainstTheModel<int32_t>(image);
}

/// Every 16-bit value, or 65,536 floats spread over all exponents.
template <class T>
void CheckFunctions(const UbImage& image) {
    constexpr uint32_t kCount = UbImage::kPartBytes / sizeof(T);
    for (const ModelledOp& row : kModelledOps) {
        for (uint32_t first = 0; first < 65536 && row.domain == Domain::Floats; first += kCount) {
            std::vector<T> expected(kCount);
            for (uint32_t index = 0; index < kCount; ++index) {
                const uint32_t bits = (first + index) * (sizeof(T) == 2 ? 1 : 65537);
                std::memcpy(static_cast<void*>(image.Part<T>(1) + index), &bits, sizeof(T));
                expected[index] = Modelled<T>(row, image.Part<T>(1)[index], 0.375F, 0);
            }
            image.Run<T>(TensorCallOf<T>(row.op), FirstOf(kCount), T(0.375F));
            INFO(detail::InfoOf(row.op).name << " of " << ToString(detail::ElementTypeOf<T>()) << ", from input "
                                             << first);
            RequireModelled(row.op, image.Part<T>(0), expected);
        }
    }
}

TEST_CASE("functions are rounded exactly, for every half and bfloat16_t", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    CheckFunctions<half>(image);
    CheckFunctions<bfloat16_t>(image);
    CheckFunctions<float>(image);
}

template <class T>
using VendorBinary = void(const LocalTensor<T>&, const LocalTensor<T>&, const LocalTensor<T>&, const int32_t&);
template <class T>
using VendorScalar = void(const LocalTensor<T>&, const LocalTensor<T>&, const T&, const int32_t&);

template <class T, VendorBinary<T>* kFirst, VendorScalar<T>* kSecond>
void Chain(const LocalTensor<T>& d, const LocalTensor<T>& a, const LocalTensor<T>& b) {
    kFirst(d, a, b, 8);
    kSecond(d, d, 100, 8);
}

TEST_CASE("the operators, calls as template arguments, and the calls' other spellings", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    image.Run<int32_t>([](LocalTensor<int32_t> d, LocalTensor<int32_t> a, LocalTensor<int32_t> b) {
        using namespace AscendC;
        CreateVecIndex(a, -4, 256);
        Duplicate(b, 6, 256);
        LocalTensor<int32_t> eight = d;
        eight.SetSize(8);
        eight = a * b;
        eight = eight & a;
        Chain<int32_t, Mul, Adds<int32_t>>(d[8], a, b);
        Adds<int32_t, int32_t, true>(d[16], a, 5, 8);
        ShiftRight(d[24], a, 2, 8, 1, {1, 1, 8, 8, false}, true);
        // Each repeat adds to the same result, which the chip allows for the second source.
        Add(d[32], a, d[32], 8, 4, {1, 1, 1, 0, 8, 0});
    });
    RequireElements<int32_t>(image.Part<int32_t>(0),
                             {-24, -20, -12, -6, 0, 0, 0, 2,  76, 82, 88, 94, 100, 106, 112, 118, 1,
                              2,   3,   4,   5,  6, 7, 8, -1, -1, 0,  0,  0,  0,   1,   1,   368, 372});
}

TEST_CASE("a multiply-add takes halves beside a float result, whose product does not overflow", "[vector]") {
    Device device = MakeDevice(1, 1);
    const UbImage image(device);
    image.Run<float, half>([](auto d, auto a, auto /*unused*/) {
        AscendC::Duplicate(a, half(512), 128);
        AscendC::MulAddDst(d, a, a, 3);
        AscendC::Axpy(d, a, half(256), 2);
        asc_axpy(reinterpret_cast<float*>(d.GetPhyAddr()), reinterpret_cast<half*>(a.GetPhyAddr()), 1, 1);
    });
    RequireElements<float>(image.Part<float>(0), {393728, 393216, 262144, 0});
}

void CountPastTheBuffer(GM_ADDR /*gm*/, bool faulty) {
    const LocalTensor<float> tensor(AscendC::TPosition::VECCALC, 0, 64);
    AscendC::Add(tensor, tensor, tensor, faulty ? 65 : 64);  // reported
}
void StridePastTheBuffer(GM_ADDR /*gm*/, bool faulty) {
    const LocalTensor<half> tensor(AscendC::TPosition::VECCALC, 0, 256);
    AscendC::Duplicate<half>(tensor, 1, 128, 2, 1, faulty ? 9 : 8);  // reported
}
void NegativeCount(GM_ADDR /*gm*/, bool faulty) {
    const LocalTensor<float> tensor(AscendC::TPosition::VECCALC, 0, 64);
    AscendC::Relu(tensor, tensor, faulty ? -8 : 0);  // reported
}
void VectorCallInL1(GM_ADDR /*gm*/, bool faulty) {
    const LocalTensor<float> tensor(faulty ? AscendC::TPosition::A1 : AscendC::TPosition::VECIN, 0, 8);
    AscendC::Duplicate(tensor, 0.0F, 8);  // reported
}

TEST_CASE("out-of-bounds and invalid-operand for vector calls", "[vector]") {
    CheckTwins(CountPastTheBuffer, {"out-of-bounds", {"bytes 0 to 259 of a local buffer of 256"}});
    CheckTwins(StridePastTheBuffer, {"out-of-bounds", {"bytes 0 to 543"}});
    CheckTwins(NegativeCount, {"invalid-operand", {"Relu with a count of -8"}});
    CheckTwins(VectorCallInL1, {"invalid-operand", {"a tensor in L1"}});
}

}  // namespace
}  // namespace cubegroup::test
