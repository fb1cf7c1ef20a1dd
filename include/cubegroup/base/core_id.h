#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cubegroup {

/// A cube core (server) or a vector core (client).
enum class CoreKind : uint8_t { Aic, Aiv };

/// One core of a Device.
struct CoreId {
    CoreKind kind = CoreKind::Aic;
    int index = 0;  ///< Among the cores of its kind.

    friend constexpr bool operator==(const CoreId&, const CoreId&) = default;
};

/// The core as reports name it: "AIV 7".
std::string ToString(CoreId core);

/// Reads "aiv7", "AIV 7" and the like. Throws UsageError.
CoreId ParseCoreId(std::string_view text);

}  // namespace cubegroup
