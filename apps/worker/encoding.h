// How values that JSON lacks travel between Python and the worker.
#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cubegroup/report/report.h"

namespace cubegroup::worker {

using Json = nlohmann::json;

/// Bytes and paths are in hexadecimal.
std::string FromHex(std::string_view digits);
std::string ToHex(std::span<const std::byte> bytes);

/// A number is text if it may be infinite or have 64 bits. A long double holds each exactly.
long double ParseNumber(const std::string& text);

Json ToJson(const Report& report);
Json ToJson(const std::vector<Report>& reports);

}  // namespace cubegroup::worker
