// Fills of L1, L0A and L0B.
#include "copy/transfer.h"
#include "cube/operands.h"
#include "cubegroup/cube/load_data.h"
#include "report/findings.h"

namespace cubegroup::detail {

void FillCubeStore(const char* name, const TensorRef& target, const CubeFill& fill, SourceLine at) {
    constexpr uint64_t kLargestField = 32767;
    if (!RunsOn(CoreKind::Aic, name, at)) {
        return;
    }
    const bool isL1 = RequireStore(name, "its destination", target, {Store::L1, Store::L0a, Store::L0b}) == Store::L1;
    CheckCubeField(name, "repeatTimes", fill.rows, kLargestField);
    CheckCubeField(name, "blockNum", fill.units, kLargestField);
    CheckCubeField(name, "dstGap", fill.rows > 1 ? fill.gap : 0, kLargestField);
    if (fill.elementBytes != 2 && fill.elementBytes != 4) {
        Flag(CheckedRule::NotOnChip,
             "calls {} for elements of {} bits\nthe chip fills only with 16 or 32; use ReinterpretCast", name,
             8 * fill.elementBytes);
    }
    const uint64_t unit = isL1 ? kBlockBytes : kFractalBytes;
    const uint64_t pitch = (fill.units + fill.gap) * unit;
    const Footprint filled = CubeTarget("a fill", target, fill.units * unit, {{{fill.rows, pitch}}});
    const Issued issued({name, Family::Cube, isL1 ? Pipe::Mte2 : Pipe::Mte1, at, {&filled, 1}});
    for (uint64_t row = 0; row < fill.rows; ++row) {
        FillWithElement(issued.Operand(0) + row * pitch, filled.runBytes, fill.value, fill.elementBytes);
    }
}

}  // namespace cubegroup::detail
