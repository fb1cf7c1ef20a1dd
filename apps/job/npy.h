// The header of NumPy's .npy format, versions 1 to 3.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "cubegroup/base/element_type.h"

namespace cubegroup::apps {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

struct NpyHeader {
    ElementType type{};
    std::string typeName;  ///< As NumPy calls it: "float64".
    bool opaque = false;   ///< Two-byte void, which is how NumPy saves bfloat16.
    bool bigEndian = false;
    bool fortranOrder = false;
    std::vector<int64_t> shape;
};

/// Reads the header that follows the magic. `read(n)` returns the next n bytes, or fewer at the end of the file. Throws
/// UsageError with a text that reads on from the file's name.
NpyHeader ReadNpyHeader(const std::function<std::string(size_t)>& read);

/// The magic and header for a little-endian matrix of float or int32_t in C order.
std::string FormatNpyHeader(ElementType type, int64_t rows, int64_t columns);

}  // namespace cubegroup::apps
