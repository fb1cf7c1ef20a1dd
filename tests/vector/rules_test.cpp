// The warnings and the advice on vector calls. Each kernel is faulty or correct by its argument.
#ifdef CUBEGROUP_CHECKED

#include <algorithm>

#include "c_api/asc_simd.h"
#include "support/catch.h"
#include "support/devices.h"

namespace cubegroup::test {
namespace {

/// The n-th 8 KB of UB.
template <class T = float>
AscendC::LocalTensor<T> Slot(uint32_t number) {
    return {AscendC::TPosition::VECCALC, number * 8192, 8192 / sizeof(T)};
}

struct WarningCase {
    const char* rule;
    const char* phrase;
    void (*kernel)(bool faulty);
    Arch arch = Arch::Ascend910B;
};

template <class Faulty, class Correct, class Call>
void WithType(bool faulty, Call call) {
    if (faulty) {
        call(Slot<Faulty>(0), Slot<Faulty>(1));
    } else {
        call(Slot<Correct>(0), Slot<Correct>(1));
    }
}

std::vector<WarningCase> NotOnChipCases() {
    using namespace AscendC;
    constexpr const char* kRule = "not-on-chip";
    return {
        {kRule, "Add on bfloat16_t, which arch 2201 lacks",
         [](bool faulty) { WithType<bfloat16_t, half>(faulty, [](auto d, auto a) { Add(d, a, a, 64); }); }},
        {kRule, "Relu on bfloat16_t, which arch 3510 lacks",
         [](bool faulty) { WithType<bfloat16_t, int32_t>(faulty, [](auto d, auto a) { Relu(d, a, 64); }); },
         Arch::Ascend950},
        {kRule, "has only the count form",
         [](bool faulty) { WithType<int64_t, int32_t>(faulty, [](auto d, auto a) { Abs(d, a, 8, 1, {}); }); },
         Arch::Ascend950},
        {kRule, "Subs, which arch 2201 lacks",
         [](bool faulty) {
             asc_sub_scalar_sync(reinterpret_cast<float*>(Slot(0).GetPhyAddr()),
                                 reinterpret_cast<float*>(Slot(1).GetPhyAddr()), 1, 64);
             if (faulty) {
                 Subs(Slot(0), Slot(1), 1.0F, 64);
             }
         }},
        {kRule, "a scalar of another type",
         [](bool faulty) {
             Adds<half>(Slot<half>(0), Slot<half>(1), 1.0F, 64);
             if (faulty) {
                 Adds(Slot<half>(0), Slot<half>(1), 1.0F, 64);
             }
         }},
        {kRule, "write Duplicate<float>",
         [](bool faulty) { WithType<float, int32_t>(faulty, [](auto d, auto) { Duplicate(d, 0, 64); }); }},
        {kRule, "casts float to int8_t",
         [](bool faulty) {
             WithType<int8_t, int16_t>(faulty, [](auto d, auto) { Cast(d, Slot(1), RoundMode::CAST_RINT, 64); });
         }},
        {kRule, "with CAST_NONE",
         [](bool faulty) {
             Cast(Slot<bfloat16_t>(0), Slot(1), faulty ? RoundMode::CAST_NONE : RoundMode::CAST_RINT, 64);
         }},
        {kRule, "tests equality",
         [](bool faulty) { Compares(Slot<uint8_t>(0), Slot<int32_t>(1), 0, faulty ? CMPMODE::LT : CMPMODE::EQ, 64); }},
        {kRule, "only whole repeats",
         [](bool faulty) { Compares(Slot<uint8_t>(0), Slot(1), 0.0F, CMPMODE::LT, faulty ? 40 : 64); }},
        {kRule, "Copy with a count",
         [](bool faulty) {
             if (faulty) {
                 Copy(Slot(0), Slot(1), 64);
             }
         }},
        {kRule, "`isSetMask` to the count form of Add",
         [](bool faulty) {
             Adds<float, false>(Slot(0), Slot(1), 1, 1);
             if (faulty) {
                 Add<float, false>(Slot(0), Slot(1), Slot(1), 1);
             }
         }},
        {kRule, "outside 0 to 32",
         [](bool faulty) { ShiftLeft(Slot<int32_t>(0), Slot<int32_t>(1), faulty ? 33 : 32, 64); }},
        {kRule, "with no TPipe",
         [](bool faulty) {
             if (faulty) {
                 GetTPipePtr()->Destroy();
             }
             ReduceSum(Slot(0), Slot(1), Slot(2), 64);
         }},
    };
}

std::vector<WarningCase> OtherWarningCases() {
    using namespace AscendC;
    constexpr SELMODE kTensors = SELMODE::VSEL_TENSOR_TENSOR_MODE;
    return {
        {"scratch-size", "with 224 bytes of scratch, and it needs 256",
         [](bool faulty) { ReduceMax(Slot(0), Slot(1), Slot(2)[faulty ? 1992 : 1984], 2048); }},
        {"scratch-size", "needs 288", [](bool faulty) { ReduceMin(Slot(0), Slot(1), Slot(2)[1984], 2048, faulty); }},
        {"scratch-size", "the last 8 KB of UB",
         [](bool faulty) {
             TBuf<TPosition::VECCALC> buffer;
             GetTPipePtr()->InitBuffer(buffer, (184 << 10) + (faulty ? 32 : 0));
             Select(Slot(0), Slot<uint8_t>(2), Slot(1), Slot(1), kTensors, 64);
         }},
        {"truncated-argument", "gives 256", [](bool faulty) { Abs(Slot(0), Slot(1), 64, faulty ? 256 : 2, {}); }},
        {"truncated-argument", "which keeps 44",
         [](bool faulty) {
             Add(Slot(0), Slot(1), Slot(1), 64, 1, {1, 1, 1, faulty ? 300 : 255, 8, 8});
         }},
        {"truncated-argument", "gives -1",
         [](bool faulty) {
             UnaryRepeatParams params;
             params.dstRepStride = faulty ? -1 : 255;
             uint8_t& same = params.dstRepStride;
             same = std::min(params.srcRepStride, same);
             Abs(Slot(0), Slot(1), 64, faulty ? params.dstRepStride : 1, params);
         }},
        {"truncated-argument", "gives 300",
         [](bool faulty) { WholeReduceSum(Slot(0), Slot(1), 64, faulty ? 300 : 255, 1, 1, 0); }},
        {"truncated-argument", "12 bits",
         [](bool faulty) {
             Copy(Slot(0), Slot(1), 64, 1, {1, 1, 8, faulty ? uint16_t{4096} : uint16_t{4095}});
         }},
        {"invalid-operand", "a mask of 128 elements",
         [](bool faulty) { Abs(Slot(0), Slot(1), faulty ? 128 : 64, 1, {}); }},
        {"invalid-operand", "writes nothing",
         [](bool faulty) {
             Select(Slot(0), Slot<uint8_t>(2), Slot(1), Slot(1), faulty ? SELMODE::VSEL_TENSOR_SCALAR_MODE : kTensors,
                    64);
         }},
        {"misaligned", "8 bytes past a multiple of 32",
         [](bool faulty) { Compare(Slot<uint8_t>(0)[faulty ? 8 : 32], Slot(1), Slot(2), CMPMODE::LT, 64); }},
        {"misaligned", "8 bytes past a multiple of 32",
         [](bool faulty) { Select(Slot(0), Slot<uint8_t>(2)[faulty ? 8 : 32], Slot(1), Slot(1), kTensors, 64); }},
        {"misaligned", "4 bytes past a multiple of 32",
         [](bool faulty) { Brcb(Slot(0), Slot(1)[faulty ? 1 : 8], 1, {}); }},
        {"misaligned", "8 bytes past a multiple of 16",
         [](bool faulty) { BlockReduceSum(Slot<half>(0)[faulty ? 4 : 8], Slot<half>(1), 1, 128, 1, 1, 8); }},
        {"misaligned", "4 bytes past a multiple of 8",
         [](bool faulty) { WholeReduceMax(Slot(0)[faulty ? 1 : 2], Slot(1), 64, 1, 1, 1, 8); }},
        {"uninitialized-read", "",
         [](bool faulty) {
             ReduceMax(Slot(0), Slot(1), Slot(2), 128);
             ReduceSum(Slot(0), Slot(faulty ? 2 : 1), Slot(3), 64);
         }},
        {"non-finite", "Exp, which makes an infinity in element 8",
         [](bool faulty) {
             Duplicate(Slot(1), INFINITY, 8);
             Duplicate(Slot(1)[8], faulty ? 100.0F : 80.0F, 8);
             Exp(Slot(0), Slot(1), 64);
             Sub(Slot(0), Slot(0), Slot(0), 64);
         }},
        {"non-finite", "ReduceSum, which makes an infinity",
         [](bool faulty) {
             Duplicate(Slot(1), faulty ? 3e38F : INFINITY, 8);
             ReduceSum(Slot(0), Slot(1), Slot(2), 64);
         }},
    };
}

void OnWrittenUb(void (*kernel)(bool), bool faulty) {
    if ASCEND_IS_AIV {
        const AscendC::TPipe pipe;
        for (uint32_t slot = 0; slot < 3; ++slot) {
            AscendC::Duplicate(Slot(slot), 1.0F, 2048);
        }
        AscendC::PipeBarrier<PIPE_ALL>();
        kernel(faulty);
    }
}

/// Loads the result's first element, which is the source's. Only one block of the source has been written.
template <class Move>
void MoveThenLoad(bool faulty, Move move) {
    const AscendC::LocalTensor<half> source(AscendC::TPosition::VECCALC, 3 * 8192, 4096);
    AscendC::Duplicate(Slot<uint32_t>(2), 0U, 128);
    AscendC::Duplicate(source[faulty ? 16 : 0], half(1), 16);
    AscendC::PipeBarrier<PIPE_ALL>();
    move(Slot<half>(0), source);
    AscendC::PipeBarrier<PIPE_ALL>();
    const volatile uint16_t loaded = Slot<uint16_t>(0).GetValue(0);
    static_cast<void>(loaded);
}

std::vector<WarningCase> UnwrittenCases() {
    using namespace AscendC;
    constexpr const char* kRule = "uninitialized-read";
    constexpr const char* kPhrase = "values that no one has written";
    return {
        {kRule, kPhrase, [](bool faulty) { MoveThenLoad(faulty, [](auto d, auto a) { Transpose(d, a); }); }},
        {kRule, kPhrase,
         [](bool faulty) { MoveThenLoad(faulty, [](auto d, auto a) { Gather(d, a, Slot<uint32_t>(2), 0, 128); }); }},
        {kRule, kPhrase,
         [](bool faulty) {
             MoveThenLoad(faulty, [](auto d, auto a) {
                 uint64_t kept = 0;
                 GatherMask(d, a, uint8_t{1}, false, 0, {1, 1, 8, 0}, kept);
             });
         }},
        {kRule, kPhrase,
         [](bool faulty) { MoveThenLoad(faulty, [](auto d, auto a) { Extract(d, Slot<uint32_t>(1), a, 1); }); }},
    };
}

/// All that a launch reports, but for advice on speed.
std::vector<Report> FindingsOf(Device& device, const WarningCase& row, bool faulty) {
    std::vector<Report> reports = device.Launch(OnWrittenUb, row.kernel, faulty).warnings;
    std::erase_if(reports, [](const Report& report) {
        return report.severity == Severity::Advice && report.rule != "non-finite";
    });
    return reports;
}

void CheckWarnings(const std::vector<WarningCase>& rows, Arch arch) {
    Device device = MakeDevice(1, 1, {.arch = arch, .advise = true});
    for (const WarningCase& row : rows) {
        if (row.arch != arch) {
            continue;
        }
        INFO(row.rule << ": " << row.phrase);
        for (const Report& report : FindingsOf(device, row, false)) {
            FAIL_CHECK("the twin gets " << ToString(report));
        }
        const std::vector<Report> reports = FindingsOf(device, row, true);
        REQUIRE(reports.size() == 1);
        CHECK(reports[0].rule == row.rule);
        CHECK_THAT(reports[0].location.file, Says("rules_test.cpp"));
        CHECK_THAT(ToString(reports[0]), Says(row.phrase));
    }
}

TEST_CASE("a vector call that the chip lacks is one warning", "[vector]") {
    CheckWarnings(NotOnChipCases(), Arch::Ascend910B);
    CheckWarnings(NotOnChipCases(), Arch::Ascend950);
}

TEST_CASE("scratch, cut arguments, alignment and new infinities each give one report", "[vector]") {
    CheckWarnings(OtherWarningCases(), Arch::Ascend910B);
}

TEST_CASE("unwritten data is followed through calls that rearrange it", "[vector]") {
    CheckWarnings(UnwrittenCases(), Arch::Ascend910B);
}

TEST_CASE("half a byte of int4b_t, and a number as a long count, each give one warning", "[vector]") {
    using namespace AscendC;
    const auto castsOddCount = [](bool faulty) {
        Cast(Slot<int4b_t>(0), Slot<half>(1), RoundMode::CAST_RINT, faulty ? 63 : 64);
    };
    const auto countsByNumber = [](bool faulty) {
        const uint64_t count[2] = {200, 0};
        SetMaskCount();
        Abs(Slot(0), Slot(1), faulty ? detail::MaskArgument(200) : count, 1, {});
        SetMaskNorm();
    };
    CheckWarnings({{"invalid-operand", "one half of a byte of int4b_t", castsOddCount},
                   {"invalid-operand", "in counter mode with the mask 200", countsByNumber}},
                  Arch::Ascend910B);
}

}  // namespace
}  // namespace cubegroup::test

#endif
