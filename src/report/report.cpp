#include "cubegroup/report/report.h"

#include <fmt/core.h>

#include <array>

namespace cubegroup {

std::string ToString(const Report& report) {
    static constexpr std::array kSeverities{"error", "warning", "advice"};
    const Location& at = report.location;
    std::string text =
        fmt::format("{}: {}: {} [{}]", at.file.empty() ? "cubegroup" : fmt::format("{}:{}", at.file, at.line),
                    kSeverities.at(static_cast<size_t>(report.severity)), report.message, report.rule);
    int depth = 0;
    for (const Frame& frame : report.backtrace) {
        text += fmt::format("\n  #{} {}", depth++, frame.function);
        if (!frame.location.file.empty()) {
            text += fmt::format(" at {}:{}", frame.location.file, frame.location.line);
        }
    }
    for (const std::string& detail : report.details) {
        text += "\n  " + detail;
    }
    for (const std::string& note : report.notes) {
        text += "\n  note: " + note;
    }
    return text;
}

KernelFault::KernelFault(Report report)
    : Error(ToString(report)), report_(std::make_shared<const Report>(std::move(report))) {}

}  // namespace cubegroup
