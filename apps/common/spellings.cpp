#include "common/spellings.h"

#include <fmt/core.h>

#include <array>
#include <charconv>

#include "base/names.h"
#include "cubegroup/base/error.h"

namespace cubegroup::apps {

Extents ParseShape(std::string_view text) {
    const std::string lower = detail::Lowered(text);
    std::string_view rest = lower;
    const auto skip = [&rest](std::initializer_list<std::string_view> marks) {
        bool found = false;
        rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
        for (const std::string_view mark : marks) {
            if (!found && rest.starts_with(mark)) {
                rest.remove_prefix(mark.size());
                found = true;
            }
        }
        rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
        return found;
    };
    std::array<int32_t, 3> extents{};
    bool wellFormed = true;
    skip({"(", "["});
    for (size_t axis = 0; axis < extents.size() && wellFormed; ++axis) {
        const auto [stop, error] = std::from_chars(rest.data(), rest.data() + rest.size(), extents[axis]);
        if (error == std::errc::result_out_of_range || (error == std::errc{} && extents[axis] <= 0)) {
            throw UsageError(fmt::format("each extent of the shape '{}' must be from 1 to {}", text, INT32_MAX));
        }
        rest.remove_prefix(static_cast<size_t>(stop - rest.data()));
        wellFormed = error == std::errc{} && (axis == 2 || skip({"x", "*", ",", "\u00d7"}));
    }
    skip({")", "]"});
    if (!wellFormed || !rest.empty()) {
        throw UsageError(fmt::format("'{}' is not a shape: write MxNxK, such as 512x512x128", text));
    }
    return {extents[0], extents[1], extents[2]};
}

ElementType ParseInputType(std::string_view text) {
    std::string name = detail::Lowered(text);
    for (const std::string_view prefix : {"np.", "numpy.", "torch.", "dt_"}) {
        name.erase(0, name.starts_with(prefix) ? prefix.size() : 0);
    }
    name.erase(name.size() - (name.ends_with("_t") ? 2 : 0));
    if (name == "half" || name == "fp16" || name == "float16" || name == "f16") {
        return ElementType::Half;
    }
    if (name == "bf16" || name == "bfloat16") {
        return ElementType::Bfloat16;
    }
    if (name == "float" || name == "fp32" || name == "float32" || name == "f32" || name == "single") {
        return ElementType::Float;
    }
    if (name == "int8" || name == "i8" || name == "s8") {
        return ElementType::Int8;
    }
    throw UsageError(fmt::format("the cube cannot multiply '{}': --dtype is half, bf16, float or int8", text));
}

Arch ParseArch(std::string_view text) {
    const std::string_view number = text.substr(text.starts_with("dav-") ? 4 : 0);
    if (number != "2201" && number != "3510") {
        throw UsageError(fmt::format("--npu-arch is dav-2201 or dav-3510, not '{}'", text));
    }
    return number == "2201" ? Arch::Ascend910B : Arch::Ascend950;
}

const char* ShortName(ElementType type) {
    switch (type) {
        case ElementType::Bfloat16: return "bf16";
        case ElementType::Int8: return "int8";
        case ElementType::Int32: return "int32";
        default: return ToString(type);
    }
}

}  // namespace cubegroup::apps
