#include "base/names.h"

#include <cxxabi.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "base/literals.h"
#include "cubegroup/base/element_type.h"
#include "cubegroup/base/error.h"

namespace cubegroup {

std::string ToString(CoreId core) {
    return fmt::format("{} {}", core.kind == CoreKind::Aic ? "AIC" : "AIV", core.index);
}

CoreId ParseCoreId(std::string_view text) {
    const std::string name = detail::Lowered(text);
    const size_t digits = name.find_first_not_of(" :_", 3);
    if ((name.starts_with("aic") || name.starts_with("aiv")) && digits != std::string::npos) {
        CoreId core{name[2] == 'c' ? CoreKind::Aic : CoreKind::Aiv, 0};
        const char* end = name.data() + name.size();
        const auto [stop, error] = std::from_chars(name.data() + digits, end, core.index);
        if (error == std::errc{} && stop == end && core.index >= 0) {
            return core;
        }
    }
    throw UsageError(fmt::format("'{}' is not a core: write it like aic0 or aiv7", text));
}

const char* ToString(ElementType type) {
    static constexpr std::array kNames{"half",    "bfloat16_t", "float",    "double",  "int8_t",
                                       "uint8_t", "int16_t",    "uint16_t", "int32_t", "uint32_t",
                                       "int64_t", "uint64_t",   "int4b_t"};
    return kNames.at(static_cast<size_t>(type));
}

namespace detail {

std::string ProcessName(CoreId core) {
    return fmt::format("{}{}", core.kind == CoreKind::Aic ? "aic" : "aiv", core.index);
}

std::string ListRanges(std::vector<int> numbers) {
    std::sort(numbers.begin(), numbers.end());
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
    std::string text;
    for (size_t first = 0; first < numbers.size();) {
        size_t last = first;
        while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) {
            ++last;
        }
        text += fmt::format("{}{}", text.empty() ? "" : ", ", numbers[first]);
        if (last > first) {
            text += fmt::format("-{}", numbers[last]);
        }
        first = last + 1;
    }
    return text;
}

std::string ListCores(const std::vector<CoreId>& cores) {
    std::vector<int> aics;
    std::vector<int> aivs;
    for (const CoreId core : cores) {
        (core.kind == CoreKind::Aic ? aics : aivs).push_back(core.index);
    }
    std::string text = aics.empty() ? "" : "AIC " + ListRanges(aics);
    if (!aivs.empty()) {
        text += (text.empty() ? "AIV " : " and AIV ") + ListRanges(aivs);
    }
    return text;
}

std::string ToString(SourceLine at) {
    const std::string_view file = LiteralAt(at.file);
    return file.empty() ? "unknown line" : fmt::format("{}:{}", file, at.line);
}

std::string HumanBytes(double bytes) {
    static constexpr std::array kUnits{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) {
        bytes /= 1024;
    }
    return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, kUnits.at(unit));
}

std::string ErrnoText(int code) {
    return std::generic_category().message(code);
}

std::string Demangle(const char* symbol) {
    const std::unique_ptr<char, decltype(&std::free)> plain(abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr),
                                                            &std::free);
    return plain ? plain.get() : symbol;
}

std::string Lowered(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return lower;
}

}  // namespace detail
}  // namespace cubegroup
