// Tilings as bytes in text: reading a pasted dump, and writing an AOT header.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <bit>
#include <charconv>
#include <cstring>
#include <map>

#include "cubegroup/base/error.h"
#include "rewrite/scanner.h"
#include "tiling/commands.h"

namespace cubegroup::apps {
namespace {

using TilingBytes = std::array<uint8_t, sizeof(TCubeTiling)>;

/// The numbers that are written in hexadecimal. A header's other numbers, and its comments, are no part of the dump.
std::vector<uint8_t> HexadecimalBytes(const std::string& text) {
    const Tokens tokens(text);
    std::vector<uint8_t> bytes;
    for (size_t index = 0; index < tokens.Size(); ++index) {
        const std::string_view word = tokens[index].text;
        if (word.starts_with("0x") || word.starts_with("0X")) {
            const auto [stop, error] =
                std::from_chars(word.data() + 2, word.data() + word.size(), bytes.emplace_back(), 16);
            if (error != std::errc{} || stop != word.data() + word.size()) {
                throw UsageError(
                    fmt::format("'{}' on line {} of the dump is not a byte", word.substr(0, 24), tokens[index].line));
            }
        } else if (word == "." && tokens[index + 1] == "." && !bytes.empty() &&
                   bytes.size() % sizeof(TCubeTiling) != 0) {
            throw UsageError(
                fmt::format("the dump breaks off with ... after {} bytes, and a TCubeTiling has 200", bytes.size()));
        }
    }
    return bytes;
}

/// Text without its byte order mark. Windows saves a console's output as UTF-16.
std::string PlainText(std::string text) {
    if (text.starts_with("\xef\xbb\xbf")) {
        text.erase(0, 3);
    } else if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
        text.erase(0, 2);
        std::erase(text, '\0');
    }
    if (text.find('\n') == std::string::npos) {
        std::replace(text.begin(), text.end(), '\r', '\n');
    }
    // Other spaces and commas than ASCII's, and an apostrophe in prose, must not run into the numbers.
    std::replace_if(
        text.begin(), text.end(), [](char letter) { return (letter & 0x80) != 0 || letter == '\'' || letter == '"'; },
        ' ');
    return text;
}

}  // namespace

std::vector<TCubeTiling> ParseDump(const std::string& dump) {
    const bool isBinary = dump.find(std::string(3, '\0')) != std::string::npos;
    const std::vector<uint8_t> bytes =
        isBinary ? std::vector<uint8_t>(dump.begin(), dump.end()) : HexadecimalBytes(PlainText(dump));
    if (bytes.empty() || bytes.size() % sizeof(TCubeTiling) != 0) {
        throw UsageError(fmt::format("the dump has {} bytes{}, and a TCubeTiling has 200", bytes.size(),
                                     isBinary ? "" : " written like 0x02"));
    }
    std::vector<TCubeTiling> tilings(bytes.size() / sizeof(TCubeTiling));
    std::memcpy(tilings.data(), bytes.data(), bytes.size());
    return tilings;
}

std::string AotHeader(const std::vector<TCubeTiling>& tilings, const std::string& nameSpace) {
    constexpr size_t kBytesInALine = 16;
    std::string text = fmt::format(
        "// Written by cubegroup-tiling, in format 1. `cubegroup-tiling decode` shows its tilings.\n"
        "// clang-format off\n#pragma once\n\n#include \"cubegroup/tiling/aot.h\"\n\nnamespace {} {{\n",
        nameSpace);
    std::map<std::string, std::vector<TilingBytes>> byShape;
    std::vector<std::string> holders;
    for (const TCubeTiling& tiling : tilings) {
        const auto bytes = std::bit_cast<TilingBytes>(tiling);
        std::string name = fmt::format("{}x{}x{}", static_cast<uint32_t>(tiling.M), static_cast<uint32_t>(tiling.N),
                                       static_cast<uint32_t>(tiling.Ka));
        std::vector<TilingBytes>& known = byShape[name];
        if (std::find(known.begin(), known.end(), bytes) != known.end()) {
            continue;
        }
        known.push_back(bytes);
        name += known.size() > 1 ? fmt::format("v{}", known.size()) : "";
        text += fmt::format("\ninline constexpr uint8_t kBytes{}[] = {{\n", name);
        for (size_t first = 0; first < bytes.size(); first += kBytesInALine) {
            text += fmt::format(
                "    {:#04x},\n",
                fmt::join(&bytes[first], bytes.data() + std::min(first + kBytesInALine, bytes.size()), ", "));
        }
        text += fmt::format(
            "}};\nusing Holder{0} = cubegroup::aot::AOTHolder<AscendC::tiling::TCubeTiling, kBytes{0}>;\n", name);
        holders.push_back("Holder" + name);
    }
    return text + fmt::format(
                      "\nusing Registry = cubegroup::aot::AOTRegistry<\n    {}>;\n"
                      "using Dispatcher = cubegroup::aot::AOTDispatcher<AscendC::tiling::TCubeTiling, Registry>;\n\n"
                      "}}  // namespace {}\n// clang-format on\n",
                      fmt::join(holders, ",\n    "), nameSpace);
}

}  // namespace cubegroup::apps
