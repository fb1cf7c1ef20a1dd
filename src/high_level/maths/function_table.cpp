#include "high_level/maths/function_table.h"

#include <array>
#include <vector>

namespace cubegroup::detail {
namespace {

constexpr const char* DifferencesOf(MathsFunction function) {
    switch (function) {
        using enum MathsFunction;
        case Atanh: return "The chip's result is valid only for magnitudes from 0.001 to 0.99.";
        case Fmod: return "The remainder is exact. The chip's loses precision as the quotient grows.";
        case Power: return "The chip computes exp(y * ln x), which is less precise. An integer result wraps.";
        case Sign: return "A NaN gives 0.";
        default: return "";
    }
}

std::span<const MathsFunctionInfo> MathsFunctions() {
    using namespace traits;
    using namespace types;
#define CUBEGROUP_FUNCTION_INFO(Name, form, host, on2201, on3510, scratch, passes, itsTraits, ...) \
    MathsFunctionInfo{{#Name, on2201, on3510, "V", DifferencesOf(MathsFunction::Name)}, scratch, passes, itsTraits},
    static constexpr std::array kFunctions{CUBEGROUP_FOR_EACH_MATHS_FUNCTION(CUBEGROUP_FUNCTION_INFO)};
#undef CUBEGROUP_FUNCTION_INFO
    return kFunctions;
}

}  // namespace

const MathsFunctionInfo& InfoOf(MathsFunction function) {
    return MathsFunctions()[static_cast<size_t>(function)];
}

std::span<const HighLevelInfo> MathsCalls() {
    static const std::vector<HighLevelInfo> kCalls = [] {
        std::vector<HighLevelInfo> calls{kAntiQuantInfo, kDequantInfo, kQuantInfo, kCumSumInfo};
        for (const MathsFunctionInfo& function : MathsFunctions()) {
            calls.push_back(function.call);
        }
        return calls;
    }();
    return kCalls;
}

}  // namespace cubegroup::detail
