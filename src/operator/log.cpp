#include "cubegroup/operator/log.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>

#include "base/environment.h"

namespace cubegroup::detail {
namespace {

[[gnu::format(printf, 3, 0)]] void PrintLogLine(int32_t level, const std::string& origin, const char* format,
                                                va_list arguments) {
    static constexpr std::array kLevels{"debug", "info", "warning", "error"};
    if (CheckLogLevel(OP, level) != 1) {
        return;
    }
    std::array<char, 2048> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    const std::string_view line = text.data();
    fmt::print(stderr, "{}{}: {}\n", origin, kLevels.at(static_cast<size_t>(level)),
               line.substr(0, line.find_last_not_of('\n') + 1));
}

}  // namespace

[[gnu::format(printf, 2, 3)]] void OperatorLogLine::operator()(const char* format, ...) const {
    va_list arguments;
    va_start(arguments, format);
    PrintLogLine(level, fmt::format("{}:{}: {}: ", file, line, op), format, arguments);
    va_end(arguments);
}

}  // namespace cubegroup::detail

int32_t CheckLogLevel(int32_t /*moduleId*/, int32_t level) {
    const std::string_view setting = cubegroup::detail::Variable("ASCEND_GLOBAL_LOG_LEVEL");
    const int least = setting.size() == 1 && setting >= "0" && setting <= "4" ? setting[0] - '0' : DLOG_ERROR;
    return level >= least && level <= DLOG_ERROR ? 1 : 0;
}

int32_t AlogCheckDebugLevel(uint32_t /*moduleId*/, int32_t level) {
    return CheckLogLevel(OP, level);
}

[[gnu::format(printf, 3, 4)]] void DlogRecord(int32_t /*moduleId*/, int32_t level, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    cubegroup::detail::PrintLogLine(level, "", format, arguments);
    va_end(arguments);
}

[[gnu::format(printf, 4, 5)]] int32_t AlogRecord(uint32_t /*moduleId*/, uint32_t /*logType*/, int32_t level,
                                                 const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    cubegroup::detail::PrintLogLine(level, "", format, arguments);
    va_end(arguments);
    return 0;
}

namespace Ops::Base {

uint64_t GetTid() {
    return static_cast<uint64_t>(gettid());
}

std::string ToString(ge::DataType type) {
    return ge::TypeUtils::DataTypeToSerialString(type);
}

std::string ToString(ge::Format format) {
    return ge::GetFormatName(format);
}

std::string ToString(const gert::Shape& shape) {
    return fmt::format("[{}]", fmt::join(shape.Extents(), ", "));
}

std::string ToString(const std::vector<const gert::Shape*>& shapes) {
    std::vector<std::string> texts;
    texts.reserve(shapes.size());
    for (const gert::Shape* shape : shapes) {
        texts.push_back(shape != nullptr ? ToString(*shape) : "nil");
    }
    return fmt::format("[{}]", fmt::join(texts, ", "));
}

}  // namespace Ops::Base
