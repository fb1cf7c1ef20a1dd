#include "job/npy.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "cubegroup/base/chip.h"
#include "cubegroup/base/error.h"

namespace cubegroup::apps {
namespace {

constexpr size_t kLongestHeader = size_t{1} << 20;

/// Reads the Python dictionary literal that a header holds.
class DictionaryReader {
public:
    explicit DictionaryReader(std::string_view text) : rest_(text) {}

    bool Take(std::string_view token) {
        SkipSpace();
        const bool found = rest_.starts_with(token);
        rest_.remove_prefix(found ? token.size() : 0);
        return found;
    }

    void Expect(std::string_view token) {
        if (!Take(token)) {
            Fail(fmt::format("'{}'", token));
        }
    }

    std::string_view String() {
        Take("u");  // Python 2 wrote this prefix.
        const std::string_view quote = Take("'") ? "'" : "\"";
        const bool opened = quote == "'" || Take("\"");
        const size_t end = rest_.find(quote);
        if (!opened || end == std::string_view::npos) {
            Fail("a string");
        }
        const std::string_view text = rest_.substr(0, end);
        rest_.remove_prefix(end + 1);
        return text;
    }

    bool Boolean() {
        if (Take("True")) {
            return true;
        }
        Expect("False");
        return false;
    }

    std::vector<int64_t> Tuple() {
        std::vector<int64_t> numbers;
        Expect("(");
        while (!Take(")")) {
            int64_t number = -1;
            const char* stop = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number).ptr;
            if (number < 0) {
                Fail("an extent");
            }
            rest_.remove_prefix(static_cast<size_t>(stop - rest_.data()));
            numbers.push_back(number);
            Take("L");  // And this suffix.
            if (!Take(",")) {
                Expect(")");
                break;
            }
        }
        return numbers;
    }

private:
    void SkipSpace() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

    [[noreturn]] static void Fail(const std::string& wanted) {
        throw UsageError(fmt::format("has a damaged .npy header: {} is missing", wanted));
    }

    std::string_view rest_;
};

std::string Printable(std::string_view text) {
    std::string shown(text.substr(0, 24));
    std::replace_if(
        shown.begin(), shown.end(), [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    return shown;
}

void ReadType(std::string_view descriptor, NpyHeader& header) {
    struct Known {
        std::string_view code;
        const char* name;
        ElementType type;
    };
    using enum ElementType;
    static constexpr std::array<Known, 14> kKnown{{{"f2", "float16", Half},
                                                   {"f4", "float32", Float},
                                                   {"f8", "float64", Double},
                                                   {"i1", "int8", Int8},
                                                   {"i2", "int16", Int16},
                                                   {"i4", "int32", Int32},
                                                   {"i8", "int64", Int64},
                                                   {"u1", "uint8", Uint8},
                                                   {"u2", "uint16", Uint16},
                                                   {"u4", "uint32", Uint32},
                                                   {"u8", "uint64", Uint64},
                                                   {"b1", "bool", Uint8},
                                                   {"V2", "void16", Bfloat16},
                                                   {"bfloat16", "bfloat16", Bfloat16}}};
    header.bigEndian = descriptor.starts_with('>');
    const std::string_view code = descriptor.substr(descriptor.find_first_of("<>|=") == 0 ? 1 : 0);
    const auto* known =
        std::find_if(kKnown.begin(), kKnown.end(), [&](const Known& entry) { return entry.code == code; });
    if (known == kKnown.end()) {
        const char* kind = "elements";
        if (code.starts_with('c')) {
            kind = "complex numbers";
        } else if (code.starts_with('O')) {
            kind = "Python objects";
        }
        throw UsageError(
            fmt::format("holds {} of type '{}'; only floats of up to 64 bits, integers and booleans can be read", kind,
                        Printable(descriptor)));
    }
    header.type = known->type;
    header.typeName = known->name;
    header.opaque = code == "V2";
}

NpyHeader ParseDictionary(std::string_view text) {
    NpyHeader header;
    DictionaryReader reader(text);
    std::array<bool, 3> seen{};
    reader.Expect("{");
    while (!reader.Take("}")) {
        const std::string_view key = reader.String();
        reader.Expect(":");
        if (key == "descr") {
            if (reader.Take("[")) {
                throw UsageError("holds a structured array, not a matrix of numbers");
            }
            ReadType(reader.String(), header);
            seen[0] = true;
        } else if (key == "fortran_order") {
            header.fortranOrder = reader.Boolean();
            seen[1] = true;
        } else if (key == "shape") {
            header.shape = reader.Tuple();
            seen[2] = true;
        } else {
            throw UsageError(fmt::format("has a damaged .npy header: the key '{}' is unknown", Printable(key)));
        }
        if (!reader.Take(",")) {
            reader.Expect("}");
            break;
        }
    }
    if (seen != std::array{true, true, true}) {
        throw UsageError("has a damaged .npy header: it needs descr, fortran_order and shape");
    }
    return header;
}

}  // namespace

NpyHeader ReadNpyHeader(const std::function<std::string(size_t)>& read) {
    const auto readAll = [&](size_t count) {
        std::string bytes = read(count);
        if (bytes.size() < count) {
            throw UsageError("is truncated: it ends inside its .npy header");
        }
        return bytes;
    };
    const int version = static_cast<unsigned char>(readAll(2)[0]);
    if (version < 1 || version > 3) {
        throw UsageError(fmt::format("is in version {} of the .npy format; versions 1 to 3 can be read", version));
    }
    size_t length = 0;
    size_t shift = 0;
    for (const char byte : readAll(version == 1 ? 2 : 4)) {
        length |= size_t{static_cast<unsigned char>(byte)} << shift;
        shift += 8;
    }
    if (length > kLongestHeader) {
        throw UsageError(fmt::format("has a .npy header of {} bytes, over the limit of {}", length, kLongestHeader));
    }
    return ParseDictionary(readAll(length));
}

std::string FormatNpyHeader(ElementType type, int64_t rows, int64_t columns) {
    constexpr size_t kPreambleBytes = 10;
    std::string text = fmt::format("{{'descr': '<{}4', 'fortran_order': False, 'shape': ({}, {}), }}",
                                   type == ElementType::Int32 ? 'i' : 'f', rows, columns);
    text.resize(detail::RoundUp<size_t>(kPreambleBytes + text.size() + 1, 64) - kPreambleBytes - 1, ' ');
    text += '\n';
    return std::string(kNpyMagic) + '\1' + '\0' + static_cast<char>(text.size()) + '\0' + text;
}

}  // namespace cubegroup::apps
