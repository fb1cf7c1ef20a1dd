#include "high_level/rows/host_sizes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "cubegroup/base/error.h"

namespace cubegroup::detail {

void HostArguments::Refuse(const std::string& reason) const {
    throw UsageError(fmt::format("{}: {}", name_, reason));
}

std::vector<uint32_t> HostArguments::Extents(const AscendC::TensorShape& shape, size_t rank) const {
    const std::vector<int64_t> given = shape.GetDims();
    if (rank != 0 && given.size() != rank) {
        Refuse(fmt::format("the shape [{}] must have {} extents", fmt::join(given, ", "), rank));
    }
    std::vector<uint32_t> extents;
    uint64_t product = 1;
    for (const int64_t extent : given) {
        if (extent < 0 || extent > UINT32_MAX || product * static_cast<uint64_t>(extent) > UINT32_MAX) {
            Refuse(
                fmt::format("the shape [{}] has a negative extent, or 2^32 elements or more", fmt::join(given, ", ")));
        }
        extents.push_back(static_cast<uint32_t>(extent));
        product *= std::max(extents.back(), 1U);
    }
    return extents;
}

HostMatrix HostArguments::Matrix(const AscendC::TensorShape& shape) const {
    HostMatrix matrix{1, 1};
    for (const uint32_t extent : Extents(shape)) {
        matrix = {matrix.Elements(), extent};
    }
    return matrix;
}

uint32_t HostArguments::BytesOf(ge::DataType type) const {
    const int bytes = ge::GetSizeByDataType(type);
    if (bytes <= 0 || bytes >= ge::kDataTypeSizeBitOffset) {
        Refuse(fmt::format("an element of data type {} is not whole bytes", static_cast<int>(type)));
    }
    return static_cast<uint32_t>(bytes);
}

uint32_t HostArguments::Lanes(uint32_t typeSize) const {
    if (!std::has_single_bit(typeSize) || typeSize > sizeof(uint64_t)) {
        Refuse(fmt::format("the size of an element is {}, and must be 1, 2, 4 or 8 bytes", typeSize));
    }
    return static_cast<uint32_t>(kBlockBytes) / typeSize;
}

uint32_t ScratchBytes(uint64_t bytes) {
    return static_cast<uint32_t>(
        std::min<uint64_t>(RoundUp<uint64_t>(bytes, kBlockBytes), UINT32_MAX - kBlockBytes + 1));
}

void ScratchRange::Give(uint32_t& maxValue, uint32_t& minValue) const {
    minValue = ScratchBytes(least);
    maxValue = ScratchBytes(std::max(least, most));
}

}  // namespace cubegroup::detail
