#include "cubegroup/operator/tiling_template.h"

#include <fmt/format.h>

#include <algorithm>

#include "cubegroup/base/error.h"
#include "cubegroup/operator/system_log.h"

namespace cubegroup::detail {
namespace {

constexpr uint64_t kLongestRange = 65536;

/// What the key holds for an argument.
uint64_t CodeOf(const TemplateParameter& parameter, uint64_t argument) {
    const std::vector<uint64_t> values =
        parameter.isUnsigned ? ExpandUnsignedValues(parameter.name, parameter.values) : parameter.values;
    const auto found = std::find(values.begin(), values.end(), argument);
    const bool followsTensor = !parameter.isUnsigned && std::any_of(values.begin(), values.end(), [](uint64_t value) {
        return value >= ASCENDC_TPL_INPUT_BIAS;
    });
    if (found == values.end() && !followsTensor) {
        throw UsageError(fmt::format("the template parameter {} is {}, and is declared with {}", parameter.name,
                                     argument, fmt::join(values, ", ")));
    }
    return parameter.isUnsigned ? static_cast<uint64_t>(found - values.begin()) : argument;
}

}  // namespace

TemplateParameter::TemplateParameter(const char* givenName, int givenBits, bool givenIsUnsigned,
                                     std::initializer_list<TemplateValue> given)
    : name(givenName), bits(givenBits), isUnsigned(givenIsUnsigned) {
    for (const TemplateValue& each : given) {
        values.push_back(each.value);
    }
}

std::vector<uint64_t> ExpandUnsignedValues(const char* name, const std::vector<uint64_t>& given) {
    if (given.size() < 2 || given[0] > ASCENDC_TPL_UI_MIX) {
        throw UsageError(
            fmt::format("the template parameter {} needs ASCENDC_TPL_UI_LIST, _RANGE or _MIX, and values", name));
    }
    if (given[0] == ASCENDC_TPL_UI_LIST) {
        return {given.begin() + 1, given.end()};
    }
    const uint64_t ranges = given[1];
    if (ranges > (given.size() - 2) / 2) {
        throw UsageError(fmt::format("the template parameter {} states {} ranges, and has fewer", name, ranges));
    }
    std::vector<uint64_t> values;
    auto next = given.begin() + 2;
    for (uint64_t range = 0; range < ranges; ++range, next += 2) {
        if (next[1] < next[0] || next[1] - next[0] >= kLongestRange) {
            throw UsageError(fmt::format("the template parameter {} has the range {} to {}; a range has 1 to {} values",
                                         name, next[0], next[1], kLongestRange));
        }
        for (uint64_t step = 0; step <= next[1] - next[0]; ++step) {
            values.push_back(next[0] + step);
        }
    }
    values.insert(values.end(), next, given.end());
    return values;
}

uint64_t EncodeTilingKey(const std::vector<TemplateParameter>& parameters,
                         const std::vector<TemplateValue>& arguments) {
    if (arguments.size() != parameters.size()) {
        throw UsageError(
            fmt::format("the tiling template has {} parameters, and is given {}", parameters.size(), arguments.size()));
    }
    uint64_t key = 0;
    int used = 0;
    for (size_t index = 0; index < parameters.size(); ++index) {
        const TemplateParameter& parameter = parameters[index];
        const uint64_t code = CodeOf(parameter, arguments[index].value);
        if (parameter.bits < 1 || parameter.bits > 64 - used || (parameter.bits < 64 && code >> parameter.bits != 0)) {
            throw UsageError(fmt::format("the template parameter {} does not fit in its {} bits of the key's 64",
                                         parameter.name, parameter.bits));
        }
        key |= code << used;
        used += parameter.bits;
    }
    return key;
}

uint64_t TilingKeyOrInvalid(const std::vector<TemplateParameter>& parameters,
                            const std::vector<TemplateValue>& arguments) {
    try {
        return EncodeTilingKey(parameters, arguments);
    } catch (const UsageError& error) {
        DlogRecord(OP, DLOG_ERROR, "GET_TPL_TILING_KEY: %s", error.what());
        return UINT64_MAX;
    }
}

}  // namespace cubegroup::detail
