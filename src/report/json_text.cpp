#include "report/json_text.h"

#include <nlohmann/json.hpp>

namespace cubegroup::detail {

std::string AsJsonString(std::string_view text) {
    return nlohmann::json(std::string(text)).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace cubegroup::detail
