// Why a tiling matched no holder.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cubegroup/tiling/tiling_data.h"

namespace cubegroup::aot {

/// How a tiling compares with the holder that is nearest to it.
struct Explanation {
    struct Difference {
        std::string field;  ///< Or "bytes 8-11", in a type whose fields are not known.
        std::string given;
        std::string held;
    };

    std::optional<size_t> nearest;        ///< Its place in the registry; nothing if that is empty.
    std::vector<Difference> differences;  ///< Empty if it matches.
};

/// The explanation as lines of text.
std::string ToString(const Explanation& explanation);

}  // namespace cubegroup::aot

namespace cubegroup::detail {

template <class T>
constexpr std::span<const TilingField> KnownFieldsOf() {
    if constexpr (std::is_same_v<T, TCubeTiling>) {
        return kTilingFields<optiling::TCubeTiling>;
    } else if constexpr (requires { T::kCubegroupFields; }) {
        return kTilingFields<T>;
    } else {
        return {};
    }
}

/// The nearest holder has the fewest fields that differ, and among those the least relative difference.
aot::Explanation ExplainTiling(std::span<const uint8_t> tiling, std::span<const uint8_t* const> holders,
                               std::span<const TilingField> fields);

/// Whether CUBEGROUP_EXPLAIN_AOT asks for each miss to be explained on stderr.
bool ExplainsAotMisses();
void PrintAotMiss(const aot::Explanation& explanation);

}  // namespace cubegroup::detail
