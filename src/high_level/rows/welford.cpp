// Welford's method, for the mean and the variance of a row that comes in pieces.
#include <functional>

#include "cubegroup/high_level/rows/normalization.h"
#include "high_level/rows/calls.h"
#include "high_level/rows/matrix.h"
#include "high_level/rows/row_maths.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

Row LoadRow(Elements elements, size_t count) {
    Row values(count);
    elements.Load(0, values);
    return values;
}

void CheckWelfordLength(const HighLevelCall& call, uint32_t abLength, ElementType type) {
    if (abLength % LanesInBlock(type) != 0) {
        Flag(CheckedRule::InvalidOperandWarning, "calls {} with an abLength of {}, and the chip needs a multiple of {}",
             call.Name(), abLength, LanesInBlock(type));
    }
}

}  // namespace

void RunWelfordUpdate(const Moments& output, const Moments& input, const TypedSpan& x,
                      const AscendC::WelfordUpdateParam& para, bool copiesRest, bool spoilsSource,
                      const TypedSpan& scratch, SourceLine at) {
    HighLevelCall call(row_calls::kWelfordUpdate, x.type, at);
    if (!call) {
        return;
    }
    if (para.rnLength != 1 || para.abComputeLength == 0 || para.abComputeLength > para.abLength) {
        Fault(rule::kInvalidOperand,
              "calls WelfordUpdate with an rnLength of {}, an abLength of {} and an abComputeLength of {}\nthe first "
              "must be "
              "1, and the last from 1 to the second",
              para.rnLength, para.abLength, para.abComputeLength);
    }
    CheckWelfordLength(call, para.abLength, x.type);
    const size_t stored = copiesRest ? para.abLength : para.abComputeLength;
    const OperandId source = call.Read(x, {para.abComputeLength});
    const std::array before{call.Read(input.mean, {stored}), call.Read(input.variance, {stored})};
    const std::array after{call.Write(output.mean, {stored}), call.Write(output.variance, {stored})};
    // The documents forbid an update in place, but that is how the vendor's own operators use it.
    for (size_t moment = 0; moment < after.size(); ++moment) {
        call.CheckSameOrApart(before[moment], after[moment]);
        call.CheckApart(source, after[moment]);
    }
    if (spoilsSource) {
        call.Spoil(source);
    }
    TakeScratch(call, scratch, std::min(kRepeatBytes, para.abComputeLength * sizeof(float)));
    call.Run(6, [&] {
        const Row values = LoadRow(call[source], para.abComputeLength);
        Row means = LoadRow(call[before[0]], stored);
        Row squares = LoadRow(call[before[1]], stored);
        for (size_t lane = 0; lane < values.size(); ++lane) {
            const float distance = values[lane] - means[lane];
            means[lane] += distance * para.nRec;
            squares[lane] += distance * (values[lane] - means[lane]);
        }
        call[after[0]].Store(0, means);
        call[after[1]].Store(0, squares);
    });
}

void RunWelfordFinalize(const Moments& output, const Moments& input, const TypedSpan& counts,
                        const AscendC::WelfordFinalizePara& para, const TypedSpan& scratch, SourceLine at) {
    HighLevelCall call(row_calls::kWelfordFinalize, input.mean.type, at);
    if (!call) {
        return;
    }
    const bool hasTail = !counts.given && para.tailCountLength != 0;
    if (para.abLength == 0 || (hasTail && size_t{para.headCountLength} + para.tailCountLength != para.abLength)) {
        Fault(rule::kInvalidOperand,
              "calls WelfordFinalize with an abLength of {}\nit must not be 0, and must be the sum of the "
              "headCountLength of "
              "{} and the tailCountLength of {}",
              para.abLength, para.headCountLength, para.tailCountLength);
    }
    CheckWelfordLength(call, para.abLength, input.mean.type);
    const OperandId laneMeans = call.Read(input.mean, {para.abLength}, Flow::Consumed);
    const OperandId laneSquares = call.Read(input.variance, {para.abLength}, Flow::Consumed);
    const OperandId laneCounts = call.Read(counts, {para.abLength}, Flow::Consumed);
    const OperandId mean = call.Write(output.mean, {1}, Flow::Opaque);
    const OperandId variance = call.Write(output.variance, {1}, Flow::Opaque);
    for (const OperandId result : {mean, variance}) {
        call.CheckApart(laneMeans, result);
        call.CheckApart(laneSquares, result);
    }
    TakeScratch(call, scratch, std::min(kRepeatBytes, para.abLength * sizeof(float)));
    call.Run(6, [&] {
        Row weights(para.abLength, static_cast<float>(hasTail ? para.tailCount : para.rnLength));
        if (counts.given) {
            call[laneCounts].Load(0, weights);
        } else if (hasTail) {
            std::fill_n(weights.begin(), para.headCountLength, static_cast<float>(para.headCount));
        }
        Row values = LoadRow(call[laneMeans], para.abLength);
        const float centre =
            counts.given || hasTail ? SumOfProducts(values, weights) * para.rRec : SumOf(values) * para.abRec;
        ChangeEach(values, weights,
                   [centre](float value, float weight) { return weight * (value - centre) * (value - centre); });
        ChangeEach(values, LoadRow(call[laneSquares], para.abLength), std::plus());
        call[mean].Store(0, centre);
        call[variance].Store(0, SumOf(values) * para.rRec);
    });
}

}  // namespace cubegroup::detail
