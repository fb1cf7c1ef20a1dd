#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "common/toolchain.h"
#include "tiling/commands.h"
#include "tiling/probed_structs.h"

namespace cubegroup::apps {
namespace {

using LayoutJson = nlohmann::ordered_json;

/// A field's value in one sample, with that sample's block count if it is known.
struct Sampled {
    long double value;
    std::optional<int64_t> blocks;
};

using Samples = std::map<std::string, std::vector<Sampled>>;

Samples ParseSamples(const LayoutOptions& options) {
    if (options.blocks.size() > 1 && options.blocks.size() != options.samples.size()) {
        throw UsageError("give --blocks once, or once for each --sample");
    }
    Samples samples;
    for (size_t index = 0; index < options.samples.size(); ++index) {
        std::string text = options.samples[index];
        std::replace_if(
            text.begin(), text.end(),
            [](char letter) { return letter == ',' || letter == '=' || letter == ';' || letter == ':'; }, ' ');
        std::istringstream words(text);
        for (std::string name, number; words >> name;) {
            char* stop = nullptr;
            const long double value = words >> number ? std::strtold(number.c_str(), &stop) : 0;
            if (stop == nullptr || *stop != '\0') {
                throw UsageError(
                    fmt::format("--sample '{}' is not like 'formerNum=3,tailLength=2048'", options.samples[index]));
            }
            samples[name].push_back(
                {value, options.blocks.empty()
                            ? std::nullopt
                            : std::optional(options.blocks[std::min(index, options.blocks.size() - 1)])});
        }
    }
    return samples;
}

struct IntegerType {
    ElementType type;
    bool isSigned;
};

/// Narrowest first.
constexpr std::array<IntegerType, 8> kIntegerTypes{{{ElementType::Int8, true},
                                                    {ElementType::Uint8, false},
                                                    {ElementType::Int16, true},
                                                    {ElementType::Uint16, false},
                                                    {ElementType::Int32, true},
                                                    {ElementType::Uint32, false},
                                                    {ElementType::Int64, true},
                                                    {ElementType::Uint64, false}}};

std::optional<IntegerType> AsInteger(ElementType type) {
    const auto* found = std::find_if(kIntegerTypes.begin(), kIntegerTypes.end(),
                                     [=](IntegerType integer) { return integer.type == type; });
    return found == kIntegerTypes.end() ? std::nullopt : std::optional(*found);
}

bool Holds(IntegerType integer, const std::vector<Sampled>& values) {
    const long double count = std::ldexp(1.0L, static_cast<int>(8 * SizeOf(integer.type)));
    const long double least = integer.isSigned ? -count / 2 : 0;
    return std::all_of(values.begin(), values.end(),
                       [=](const Sampled& one) { return one.value >= least && one.value < least + count; });
}

/// The narrowest integer type of the field's own signedness that holds the values; nothing if none does, or for a
/// float.
std::optional<ElementType> NarrowestType(ElementType type, const std::vector<Sampled>& values) {
    const std::optional<IntegerType> own = AsInteger(type);
    for (const IntegerType candidate : kIntegerTypes) {
        if (own && candidate.isSigned == own->isSigned && Holds(candidate, values)) {
            return candidate.type;
        }
    }
    return std::nullopt;
}

/// Adds what the samples say to the field's entry, and returns the bytes that it then needs.
size_t Advise(const TilingField& field, const std::vector<Sampled>& values, LayoutJson& entry) {
    const std::optional<ElementType> narrowest =
        field.members.empty() ? NarrowestType(field.element, values) : std::nullopt;
    if (AsInteger(field.element) && (!narrowest || SizeOf(*narrowest) > SizeOf(field.element))) {
        throw UsageError(fmt::format("a sample of {} does not fit its type, {}", field.name, field.typeName));
    }
    if (narrowest && SizeOf(*narrowest) < SizeOf(field.element)) {
        entry["fits"] = ToString(*narrowest);
    }
    if (field.count == 1 &&
        std::all_of(values.begin(), values.end(), [](const Sampled& one) { return one.blocks == one.value; })) {
        entry["repeats_block_count"] = true;
        return 0;
    }
    return narrowest ? field.count * SizeOf(*narrowest) : field.bytes;
}

LayoutJson Describe(const detail::ProbedStruct& probed, const Samples& samples, std::set<std::string>& unused) {
    LayoutJson fields = LayoutJson::array();
    size_t advisedBytes = 0;
    bool advised = false;
    for (size_t index = 0; index < probed.fields.size(); ++index) {
        const TilingField& field = probed.fields[index];
        const size_t next = index + 1 < probed.fields.size() ? probed.fields[index + 1].offset : probed.layout.size;
        LayoutJson& entry = fields.emplace_back(
            LayoutJson{{"name", field.name},
                       {"type", field.typeName + (field.count > 1 ? fmt::format("[{}]", field.count) : "")},
                       {"offset", field.offset},
                       {"size", field.bytes},
                       {"padding", next - field.offset - field.bytes}});
        const auto values = samples.find(field.name);
        advisedBytes += values != samples.end() ? Advise(field, values->second, entry) : field.bytes;
        advised = advised || values != samples.end();
        unused.erase(field.name);
    }
    std::vector<TilingField> sorted(probed.fields.begin(), probed.fields.end());
    if (probed.layout.smallestSize < probed.layout.size) {
        std::stable_sort(sorted.begin(), sorted.end(),
                         [](auto& one, auto& other) { return one.alignment > other.alignment; });
    }
    std::vector<std::string> order;
    std::transform(sorted.begin(), sorted.end(), std::back_inserter(order), [](auto& field) { return field.name; });
    LayoutJson object{
        {"name", probed.name}, {"size", probed.layout.size}, {"padding", probed.layout.padding},
        {"fields", fields},    {"smallest_order", order},    {"smallest_size", probed.layout.smallestSize}};
    if (advised) {
        object["advised_size"] = detail::RoundUp<size_t>(advisedBytes, 8);
    }
    return object;
}

void PrintStruct(const LayoutJson& object) {
    const auto text = [](const LayoutJson& value) {
        return value.is_string() ? value.get<std::string>() : value.dump();
    };
    fmt::print("{}: {} bytes, {} of padding\n  offset  size  padding  field\n", text(object["name"]),
               text(object["size"]), text(object["padding"]));
    for (const LayoutJson& field : object["fields"]) {
        fmt::print("  {:>6}{:>6}{:>9}  {} {}{}{}\n", text(field["offset"]), text(field["size"]), text(field["padding"]),
                   text(field["type"]), text(field["name"]),
                   field.contains("fits") ? "  (would fit " + text(field["fits"]) + ")" : "",
                   field.contains("repeats_block_count") ? "  (repeats the block count: use GetBlockNum)" : "");
    }
    fmt::print("  smallest: {} bytes, {}\n", text(object["smallest_size"]),
               object["smallest_size"] == object["size"]
                   ? "as it is"
                   : fmt::format("in the order {}",
                                 fmt::join(object["smallest_order"].get<std::vector<std::string>>(), ", ")));
    if (object.contains("advised_size")) {
        fmt::print("  for these samples: {} bytes, with the changes above and the widest fields first\n",
                   text(object["advised_size"]));
    }
}

}  // namespace

void Layout(const LayoutOptions& options) {
    const Samples samples = ParseSamples(options);
    if (ReadInput(options.header).find('\0') != std::string::npos) {
        throw UsageError(options.header + " is UTF-16 or binary, which compilers do not read; save it as UTF-8");
    }
    ScratchFolder scratch;
    LoadProbe(HostCompiler() + options.compilerOptions +
                  Command{"-include", "tiling/tiling_api.h", "-x", "c++", options.header, "-x", "none"},
              scratch);

    std::set<std::string> unused;
    std::transform(samples.begin(), samples.end(), std::inserter(unused, unused.end()),
                   [](auto& sample) { return sample.first; });
    LayoutJson structs = LayoutJson::array();
    for (const detail::ProbedStruct& probed : detail::TakeProbedStructs()) {
        structs.push_back(Describe(probed, samples, unused));
    }
    if (structs.empty()) {
        throw UsageError(options.header + " defines nothing with BEGIN_TILING_DATA_DEF");
    }
    if (!unused.empty()) {
        throw UsageError(fmt::format("no struct in {} has a field '{}'", options.header, *unused.begin()));
    }
    if (options.json) {
        fmt::print("{}\n", LayoutJson{{"structs", structs}}.dump(2));
        return;
    }
    for (const LayoutJson& object : structs) {
        fmt::print("{}", &object == &structs.front() ? "" : "\n");
        PrintStruct(object);
    }
}

}  // namespace cubegroup::apps
