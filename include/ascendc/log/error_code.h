#pragma once

#include <cstdint>

namespace Ops::Base {

/// The codes that operators give the vendor's error reports.
enum class ViewErrorCode : int32_t {
    CUBE_INNER_ERROR_PLUGIN = 59999,
    CUBE_INNER_ERROR = 69999,
    VECTOR_INNER_ERROR = 89999
};

}  // namespace Ops::Base
