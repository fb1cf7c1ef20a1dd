#include "worker/operators.h"

#include <fmt/core.h>

#include <cstring>

#include "cubegroup/operator/run.h"
#include "host/default_device.h"
#include "host/launch_tap.h"
#include "operator/chip_operator.h"
#include "operator/data_type_names.h"
#include "operator/registry.h"

namespace cubegroup::worker {
namespace {

/// In the order of the alternatives of gert::RuntimeAttrs::Value.
constexpr std::array kAttributeKinds{"int",      "float",      "bool",      "string",
                                     "list int", "list float", "list bool", "list list int"};

std::string_view KindOf(const ops::OpAttrDef& attribute) {
    return kAttributeKinds.at(attribute.value.index());
}

ge::DataType DataTypeNamed(const std::string& enumerator) {
    for (const detail::DataTypeNames& names : detail::kDataTypeNames) {
        if (names.enumerator == enumerator) {
            return names.type;
        }
    }
    throw UsageError(fmt::format("there is no data type {}", enumerator));
}

ge::Format FormatNamed(const std::string& name) {
#define CUBEGROUP_FORMAT(enumerator, number) {#enumerator, ge::enumerator},
    static const std::map<std::string, ge::Format> kFormats{CUBEGROUP_FOR_EACH_FORMAT(CUBEGROUP_FORMAT)};
#undef CUBEGROUP_FORMAT
    const auto found = kFormats.find("FORMAT_" + name);
    if (found == kFormats.end()) {
        throw UsageError(fmt::format("there is no format {}; the names are such as ND and FRACTAL_NZ", name));
    }
    return found->second;
}

OperatorOptions::Attribute AttributeFrom(const Json& value, std::string_view kind) {
    if (kind == "int") {
        return value.get<int64_t>();
    }
    if (kind == "float") {
        return static_cast<double>(ParseNumber(value));
    }
    if (kind == "bool") {
        return value.get<bool>();
    }
    if (kind == "string") {
        return value.get<std::string>();
    }
    if (kind == "list int") {
        return value.get<std::vector<int64_t>>();
    }
    if (kind == "list bool") {
        return value.get<std::vector<bool>>();
    }
    if (kind == "list list int") {
        return value.get<std::vector<std::vector<int64_t>>>();
    }
    std::vector<float> numbers;
    for (const Json& number : value) {
        numbers.push_back(static_cast<float>(ParseNumber(number)));
    }
    return numbers;
}

OperatorOptions OperatorOptionsFrom(const Json& request, const detail::ChipOperator& op) {
    OperatorOptions options;
    const Json& attributes = request.at("attributes");
    for (const ops::OpAttrDef& attribute : op.attributes) {
        if (attributes.contains(attribute.name)) {
            options.attributes[attribute.name] = AttributeFrom(attributes.at(attribute.name), KindOf(attribute));
        }
    }
    for (const Json& shape : request.at("output_shapes")) {
        options.outputShapes.emplace_back(shape.get<std::vector<int64_t>>());
    }
    for (const Json& type : request.at("output_types")) {
        options.outputTypes.push_back(DataTypeNamed(type));
    }
    for (const auto& count : request.at("output_counts").items()) {
        options.outputCounts[count.key()] = count.value();
    }
    return options;
}

HostTensor InputFrom(const Json& members, const Json& format, bool isList) {
    std::vector<HostTensor> tensors;
    for (const Json& member : members) {
        HostTensor& tensor = tensors.emplace_back();
        tensor.type = DataTypeNamed(member.at("type"));
        tensor.shape = gert::Shape(member.at("shape").get<std::vector<int64_t>>());
        const auto* first = reinterpret_cast<const std::byte*>(member.at("address").get<uintptr_t>());
        tensor.bytes.assign(first, first + member.at("bytes").get<size_t>());
        if (!format.is_null()) {
            tensor.format = FormatNamed(format);
        }
    }
    return isList || tensors.empty() ? HostTensor::List(std::move(tensors)) : std::move(tensors[0]);
}

Json OutputInGm(const HostTensor& tensor) {
    auto* gm = static_cast<std::byte*>(detail::AllocateDefaultGm(tensor.bytes.size()));
    std::copy(tensor.bytes.begin(), tensor.bytes.end(), gm);
    return {{"type", detail::NamesOf(tensor.type).enumerator},
            {"shape", tensor.shape.Extents()},
            {"offset", detail::DefaultDevice().Memory()->Map().OffsetOf(gm)},
            {"bytes", tensor.bytes.size()}};
}

}  // namespace

Json ListOperators(const Json& /*request*/) {
    Json names = Json::array();
    for (const auto& [name, definition] : detail::RegisteredOperators()) {
        names.push_back(name);
    }
    return {{"names", names}};
}

Json DescribeOperator(const Json& request) {
    const detail::ChipOperator op = detail::FindOperator(request.at("name"));
    Json json{{"inputs", Json::array()},
              {"outputs", Json::array()},
              {"attributes", Json::array()},
              {"combinations", Json::array()}};
    for (size_t index = 0; index < op.tensors.size(); ++index) {
        const ops::OpParamDef& tensor = op.tensors[index];
        json[op.IsOutput(index) ? "outputs" : "inputs"].push_back({{"name", tensor.name},
                                                                   {"required", tensor.option == ops::REQUIRED},
                                                                   {"is_list", tensor.option == ops::DYNAMIC}});
    }
    for (const ops::OpAttrDef& attribute : op.attributes) {
        json["attributes"].push_back({{"name", attribute.name},
                                      {"required", attribute.required && !attribute.hasDefault},
                                      {"kind", KindOf(attribute)}});
    }
    for (const detail::Combination& combination : op.combinations) {
        Json& types = json["combinations"].emplace_back(Json::array());
        for (const detail::TensorType& tensor : combination) {
            types.push_back(detail::NamesOf(tensor.type).enumerator);
        }
    }
    return json;
}

Json RunRequestedOperator(const Json& request) {
    const detail::ChipOperator op = detail::FindOperator(request.at("name"));
    std::vector<HostTensor> inputs;
    inputs.reserve(op.inputCount);
    for (size_t index = 0; index < op.inputCount; ++index) {
        inputs.push_back(InputFrom(request.at("inputs").at(index), request.at("formats").at(index),
                                   op.tensors[index].option == ops::DYNAMIC));
    }
    detail::LaunchTap tap;  // NOLINT(misc-const-correctness): the launch writes to it
    const OperatorResult result = RunOperator(op.type, inputs, OperatorOptionsFrom(request, op));
    Json outputs = Json::array();
    for (const HostTensor& output : result.outputs) {
        Json& members = outputs.emplace_back(Json::array());
        for (const HostTensor& member : output.members) {
            members.push_back(OutputInGm(member));
        }
        if (output.type != ge::DT_UNDEFINED) {
            members.push_back(OutputInGm(output));
        }
    }
    return {{"outputs", outputs},
            {"blocks", result.blocks},
            {"tiling_key", result.tilingKey},
            {"tiling", ToHex(result.tiling)},
            {"workspace_bytes", result.workspaceBytes},
            {"warnings", ToJson(tap.summary.warnings)}};
}

}  // namespace cubegroup::worker
