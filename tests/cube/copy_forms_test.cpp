#include <numeric>

#include "cubegroup/cube/cube.h"
#include "support/catch.h"
#include "support/devices.h"

namespace cubegroup::test {
namespace {

/// From a tensor of 3 x 5 x 50 it takes planes 0 and 2, rows 1 and 4, and columns 3 to 18 and 24 to 39.
void CopySliceAndBack(GM_ADDR in, GM_ADDR out, uint32_t lastColumn) {
    if ASCEND_IS_AIV {
        const AscendC::SliceInfo sparse[] = {{3, lastColumn, 5, 2, 50}, {1, 4, 2, 1, 5}, {0, 2, 1, 1, 3}};
        const AscendC::SliceInfo dense[] = {{0, 31, 0, 2}, {0, 1, 0, 1}, {0, 1, 0, 1}};
        const uint32_t shape[] = {32, 2, 2};
        AscendC::LocalTensor<int32_t> ub(AscendC::TPosition::VECIN, 0, 128);
        ub.SetShapeInfo({3, shape});
        AscendC::DataCopy(ub, TensorAt<int32_t>(in), dense, sparse, 3);
        AscendC::PipeBarrier<PIPE_ALL>();
        AscendC::DataCopy(TensorAt<int32_t>(out), ub, sparse, dense, 3);
        AscendC::DataCopy(TensorAt<int32_t>(out)[750], ub, AscendC::DataCopyParams(1, 16, 0, 0),
                          AscendC::DataCopyEnhancedParams());
    }
}

TEST_CASE("DataCopy takes a slice of each dimension, and puts it back", "[cube]") {
    Device device = MakeDevice(1, 1);
    auto in = device.Allocate<int32_t>(750);
    auto out = device.Allocate<int32_t>(750 + 128);
    std::iota(in.begin(), in.end(), 1);
    std::vector<int32_t> expected(750);
    for (size_t index = 0; index < 750; ++index) {
        const size_t column = index % 50;
        if (index / 250 != 1 && index / 50 % 5 % 3 == 1 &&
            ((column >= 3 && column <= 18) || (column >= 24 && column <= 39))) {
            expected[index] = in[index];
            expected.push_back(in[index]);
        }
    }
    CHECK(device.Launch(CopySliceAndBack, in.gm(), out.gm(), 39U).warnings.empty());
    CHECK(std::vector(out.begin(), out.end()) == expected);

    const Report ragged = FaultOf([&] { device.Launch(CopySliceAndBack, in.gm(), out.gm(), 38U); });
    CHECK_THAT(ToString(ragged), Says("invalid-operand") && Says("from 3 to 38") && Says("pieces of 16 elements"));
}

}  // namespace
}  // namespace cubegroup::test
