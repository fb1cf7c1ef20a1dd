#include "operator/tensor_view.h"

#include <fmt/core.h>

#include <cstring>

#include "check/shadow.h"
#include "host/default_device.h"

namespace cubegroup::detail {
namespace {

/// Calls `copy(address, offset, bytes)` for each run of adjacent elements. `offset` is its place among dense ones.
template <class Copy>
void ForEachRun(const TensorView& view, Copy copy) {
    const int64_t elementBytes = ge::GetSizeByDataType(view.type);
    if (elementBytes > ge::kDataTypeSizeBitOffset) {
        throw UsageError("a tensor whose elements are smaller than a byte must be contiguous");
    }
    const std::vector<int64_t>& extents = view.shape.Extents();
    size_t outerAxes = extents.size();
    int64_t runElements = 1;
    for (; outerAxes > 0 && view.strides[outerAxes - 1] == runElements; --outerAxes) {
        runElements *= extents[outerAxes - 1];
    }
    std::byte* const first = view.FirstElement();
    const int64_t count = view.shape.GetShapeSize();
    for (int64_t done = 0; done < count; done += runElements) {
        int64_t rest = done / runElements;
        int64_t element = 0;
        for (size_t axis = outerAxes; axis-- > 0; rest /= extents[axis]) {
            element += rest % extents[axis] * view.strides[axis];
        }
        copy(first + element * elementBytes, done * elementBytes, static_cast<size_t>(runElements * elementBytes));
    }
}

}  // namespace

std::vector<int64_t> ContiguousStrides(const gert::Shape& shape) {
    std::vector<int64_t> strides(shape.GetDimNum());
    uint64_t stride = 1;
    for (size_t axis = strides.size(); axis-- > 0; stride *= static_cast<uint64_t>(shape.GetDim(axis))) {
        strides[axis] = static_cast<int64_t>(stride);
    }
    return strides;
}

bool TensorView::IsContiguous() const {
    const std::vector<int64_t> dense = ContiguousStrides(shape);
    for (size_t axis = 0; axis < dense.size(); ++axis) {
        if (shape.GetDim(axis) != 1 && strides[axis] != dense[axis]) {
            return shape.GetShapeSize() == 0;
        }
    }
    return true;
}

std::byte* TensorView::FirstElement() const {
    return storage != nullptr ? storage + ge::GetSizeInBytes(offset, type) : nullptr;
}

void TensorView::RequireInGm(const std::string& name) const {
    if (shape.GetShapeSize() == 0) {
        return;
    }
    const std::optional<Allocation> allocation = DefaultDevice().Memory()->Map().Find(storage);
    if (!allocation) {
        throw UsageError(fmt::format("the data of '{}' is not in memory from aclrtMalloc", name));
    }
    int64_t lowest = offset;
    int64_t highest = offset;
    bool overflows = false;
    for (size_t axis = 0; axis < strides.size(); ++axis) {
        int64_t reach = 0;
        int64_t& end = strides[axis] < 0 ? lowest : highest;
        overflows = overflows || __builtin_mul_overflow(shape.GetDim(axis) - 1, strides[axis], &reach) ||
                    __builtin_add_overflow(end, reach, &end);
    }
    const int64_t room = allocation->start + allocation->bytes - storage;
    const int64_t needed = overflows || highest == INT64_MAX ? -1 : ge::GetSizeInBytes(highest + 1, type);
    if (lowest < 0 || needed < 0 || needed > room) {
        throw UsageError(fmt::format("the view of '{}' reaches elements {} to {}, and its memory has {} bytes", name,
                                     lowest, highest, room));
    }
}

void TensorView::Gather(std::byte* dense) const {
    ForEachRun(*this,
               [dense](const std::byte* run, int64_t place, size_t bytes) { std::memcpy(dense + place, run, bytes); });
}

void TensorView::Scatter(const std::byte* dense) const {
    const GmMap& map = DefaultDevice().Memory()->Map();
    ForEachRun(*this, [&](std::byte* run, int64_t place, size_t bytes) {
        std::memcpy(run, dense + place, bytes);
        NoteInitialised(map, run, bytes);
    });
}

}  // namespace cubegroup::detail
