#include "worker/encoding.h"

#include <array>
#include <boost/algorithm/hex.hpp>
#include <cstdlib>

namespace cubegroup::worker {

std::string FromHex(std::string_view digits) {
    return boost::algorithm::unhex(std::string(digits));
}

std::string ToHex(std::span<const std::byte> bytes) {
    return boost::algorithm::hex(std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

long double ParseNumber(const std::string& text) {
    return std::strtold(text.c_str(), nullptr);
}

Json ToJson(const Report& report) {
    static constexpr std::array kSeverities{"error", "warning", "advice"};
    Json json{{"severity", kSeverities.at(static_cast<size_t>(report.severity))},
              {"rule", report.rule},
              {"message", report.message},
              {"file", report.location.file},
              {"line", report.location.line},
              {"cores", Json::array()},
              {"backtrace", Json::array()},
              {"details", report.details},
              {"notes", report.notes},
              {"related", Json::array()},
              {"text", ToString(report)}};
    for (const CoreId core : report.cores) {
        json["cores"].push_back(ToString(core));
    }
    for (const Frame& frame : report.backtrace) {
        json["backtrace"].push_back(
            {{"function", frame.function}, {"file", frame.location.file}, {"line", frame.location.line}});
    }
    for (const Location& place : report.related) {
        json["related"].push_back(Json::array({place.file, place.line}));
    }
    return json;
}

Json ToJson(const std::vector<Report>& reports) {
    Json list = Json::array();
    for (const Report& report : reports) {
        list.push_back(ToJson(report));
    }
    return list;
}

}  // namespace cubegroup::worker
