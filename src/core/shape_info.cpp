#include "cubegroup/core/shape_info.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <numeric>
#include <vector>

#include "report/core_record.h"

namespace cubegroup::detail {
namespace {

/// Each shape that this process's tensors have had, once. Number 0 is the empty shape.
class ShapeTable {
public:
    uint32_t NumberOf(const AscendC::ShapeInfo& info) {
        const Key key{info.shapeDim, info.originalShapeDim, info.dataFormat, std::to_array(info.shape),
                      std::to_array(info.originalShape)};
        const auto [entry, isNew] = numbers_.try_emplace(key, shapes_.size());
        if (isNew) {
            shapes_.push_back(info);
        }
        return entry->second;
    }

    const AscendC::ShapeInfo& operator[](uint32_t number) const { return shapes_.at(number); }

private:
    using Dimensions = std::array<uint32_t, kMaxShapeDims>;
    using Key = std::tuple<uint8_t, uint8_t, AscendC::DataFormat, Dimensions, Dimensions>;

    std::vector<AscendC::ShapeInfo> shapes_{1};
    std::map<Key, uint32_t> numbers_;
};

ShapeTable& KnownShapes() {
    static ShapeTable table;
    return table;
}

void RequireDimensions(int dimensions, SourceLine at) {
    if (dimensions > kMaxShapeDims) {
        Enter(at);
        Fault(rule::kInvalidOperand, "gives a ShapeInfo {} dimensions, and it holds {}", dimensions, kMaxShapeDims);
    }
}

}  // namespace

void ShapeHandle::Set(const AscendC::ShapeInfo& shape, SourceLine at) {
    Enter(at);
    RequireDimensions(std::max(shape.shapeDim, shape.originalShapeDim), at);
    number_ = KnownShapes().NumberOf(shape);
}

AscendC::ShapeInfo ShapeHandle::Get() const {
    return KnownShapes()[number_];
}

}  // namespace cubegroup::detail

namespace AscendC {

ShapeInfo::ShapeInfo(uint8_t inputShapeDim, const uint32_t* inputShape, uint8_t inputOriginalShapeDim,
                     const uint32_t* inputOriginalShape, DataFormat inputFormat, cubegroup::detail::CallSite at)
    : shapeDim(inputShapeDim), originalShapeDim(inputOriginalShapeDim), dataFormat(inputFormat) {
    cubegroup::detail::RequireDimensions(std::max(shapeDim, originalShapeDim), at);
    std::copy_n(inputShape, shapeDim, shape);
    std::copy_n(inputOriginalShape, originalShapeDim, originalShape);
}

uint64_t GetShapeSize(const ShapeInfo& shapeInfo) {
    const int dimensions = std::min<int>(shapeInfo.shapeDim, cubegroup::detail::kMaxShapeDims);
    return std::accumulate(shapeInfo.shape, shapeInfo.shape + dimensions, uint64_t{1}, std::multiplies());
}

}  // namespace AscendC
