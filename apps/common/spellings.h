// The ways in which people write shapes and types on a command line.
#pragma once

#include <string>
#include <string_view>

#include "cubegroup/base/element_type.h"
#include "cubegroup/tiling/tiler.h"

namespace cubegroup::apps {

/// Reads "512x512x128", also with X, *, a multiplication sign or commas. Throws UsageError.
Extents ParseShape(std::string_view text);

/// Reads a matmul input type: "half", "fp16", "float16", "bf16" and so on. Throws UsageError.
ElementType ParseInputType(std::string_view text);

/// Reads "dav-2201" or "3510". Throws UsageError.
Arch ParseArch(std::string_view text);

/// The spelling that --dtype documents: "half", "bf16", "float", "int8" or "int32".
const char* ShortName(ElementType type);

/// The type of a product's sums and of its bias.
constexpr ElementType SumTypeOf(ElementType input) {
    return input == ElementType::Int8 ? ElementType::Int32 : ElementType::Float;
}

}  // namespace cubegroup::apps
