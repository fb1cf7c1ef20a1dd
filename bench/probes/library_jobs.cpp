// Kernels over the high-level calls and over the cube. A job's size is the side of its square matrices.
#include <cmath>

#include "examples/product_by_hand.h"
#include "probe.h"
#include "tiling/tiling_api.h"

namespace {

using namespace cubegroup::bench;
using AscendC::LocalTensor;

enum class RowCall : uint8_t { SoftMax, RmsNorm, Gelu };

constexpr float kEpsilon = 1e-6F;

struct RowTilings {
    SoftMaxTiling softmax;
    RmsNormTiling rmsNorm;
};

/// Each AIV takes one row at a time, with double buffering.
void ApplyToRows(RowCall call, float* x, float* y, uint32_t side, RowTilings tilings) {
    if ASCEND_IS_AIC {
        return;
    }
    const uint32_t rowBytes = side * sizeof(float);
    AscendC::TPipe pipe;
    AscendC::TQue<AscendC::TPosition::VECIN, 2> inputs;
    AscendC::TQue<AscendC::TPosition::VECOUT, 2> outputs;
    AscendC::TBuf<> gamma;
    pipe.InitBuffer(inputs, 2, rowBytes);
    pipe.InitBuffer(outputs, 2, rowBytes);
    pipe.InitBuffer(gamma, rowBytes);
    AscendC::Duplicate(gamma.Get<float>(), 1.0F, static_cast<int32_t>(side));
    for (int64_t row = AscendC::GetBlockIdx(); row < side; row += kChipAivs) {
        LocalTensor<float> in = inputs.AllocTensor<float>();
        AscendC::DataCopy(in, TensorAt(x + row * side), side);
        inputs.EnQue(in);
        in = inputs.DeQue<float>();
        LocalTensor<float> out = outputs.AllocTensor<float>();
        switch (call) {
            case RowCall::SoftMax: AscendC::SoftMax(out, in, tilings.softmax, {1, side, 1, side}); break;
            case RowCall::RmsNorm: AscendC::RmsNorm(out, in, gamma.Get<float>(), kEpsilon, tilings.rmsNorm); break;
            case RowCall::Gelu: AscendC::Gelu(out, in, side); break;
        }
        inputs.FreeTensor(in);
        outputs.EnQue(out);
        out = outputs.DeQue<float>();
        AscendC::DataCopy(TensorAt(y + row * side), out, side);
        outputs.FreeTensor(out);
    }
}

double ExpectedLastOfRow(RowCall call, std::span<const float> row) {
    const double last = row.back();
    double powers = 0;
    double squares = 0;
    for (const double value : row) {
        powers += std::exp(value);
        squares += value * value;
    }
    switch (call) {
        case RowCall::SoftMax: return std::exp(last) / powers;
        case RowCall::RmsNorm: return last / std::sqrt(squares / static_cast<double>(row.size()) + kEpsilon);
        case RowCall::Gelu: break;
    }
    return last * (1 + std::erf(last / std::sqrt(2.0))) / 2;
}

template <RowCall kCall>
bool MeasureRows(double seconds, int64_t side) {
    constexpr uint32_t kScratchBytes = 96 << 10;
    const auto columns = static_cast<size_t>(side);
    cubegroup::Device device({.aic = 1, .aiv = kChipAivs});
    const auto x = Ones<float>(device, side * side);
    const auto y = Ones<float>(device, side * side);
    for (size_t index = 0; index < x.size(); ++index) {
        x[index] = 8 * static_cast<float>(index % columns) / static_cast<float>(side) - 4;
    }
    RowTilings tilings;
    const AscendC::TensorShape rows({1, side});
    const AscendC::TensorShape batch({1, 1, side});
    AscendC::SoftMaxTilingFunc(rows, sizeof(float), kScratchBytes, tilings.softmax);
    AscendC::GetRmsNormTilingInfo(batch, batch, kScratchBytes, sizeof(float), tilings.rmsNorm);
    Measure(seconds, [&] {
        return device.Launch(ApplyToRows, kCall, x.data(), y.data(), static_cast<uint32_t>(side), tilings);
    });
    return std::abs(y[y.size() - 1] / ExpectedLastOfRow(kCall, {x.data(), columns}) - 1) < 1e-3;
}

void MultiplyOnAic(bool byHand, half* a, half* b, float* c, TCubeTiling tiling) {
    if ASCEND_IS_AIV {
        return;
    }
    if (byHand) {
        const auto side = static_cast<uint32_t>(tiling.M);
        example::ProductByHand(TensorAt(a), TensorAt(b), TensorAt(c), {side, side, side}).Run();
        return;
    }
    AscendC::MatmulImpl<Matrix<half>, Matrix<half>, Matrix<float>> mm;
    mm.Init(&tiling);
    mm.SetTensorA(TensorAt(a));
    mm.SetTensorB(TensorAt(b));
    mm.IterateAll(TensorAt(c));
}

template <bool kByHand>
bool MeasureProduct(double seconds, int64_t side) {
    cubegroup::Device device({.aic = 1, .aiv = 1});
    const auto a = Ones<half>(device, side * side);
    const auto b = Ones<half>(device, side * side);
    const auto c = Ones<float>(device, side * side);
    const auto extent = static_cast<int32_t>(side);
    const TCubeTiling tiling = cubegroup::PlanTiling({.shape = {extent, extent, extent}});
    Measure(seconds, [&] { return device.Launch(MultiplyOnAic, kByHand, a.data(), b.data(), c.data(), tiling); });
    return std::all_of(c.begin(), c.end(), [=](float sum) { return sum == static_cast<float>(side); });
}

}  // namespace

int main(int argc, char** argv) {
    return RunProbeJob(argc, argv,
                       {{"SoftMax", MeasureRows<RowCall::SoftMax>},
                        {"RmsNorm", MeasureRows<RowCall::RmsNorm>},
                        {"Gelu", MeasureRows<RowCall::Gelu>},
                        {"by-hand", MeasureProduct<true>},
                        {"object", MeasureProduct<false>}});
}
