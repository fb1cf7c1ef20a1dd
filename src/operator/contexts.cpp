#include "cubegroup/operator/contexts.h"

#include <map>

#include "base/chip_description.h"
#include "cubegroup/operator/current_platform.h"
#include "host/acl_options.h"

namespace cubegroup::detail {

void NodeTensors::AddEntry(const std::vector<gert::Tensor>& members) {
    entries.emplace_back(tensors.size(), members.size());
    tensors.insert(tensors.end(), members.begin(), members.end());
    if (members.empty()) {
        tensors.emplace_back();
    }
}

}  // namespace cubegroup::detail

namespace gert {

const ContinuousVector* RuntimeAttrs::AnyList(size_t index) const {
    const auto asList = []<class T>(const T& value) -> const ContinuousVector* {
        if constexpr (std::is_base_of_v<ContinuousVector, T>) {
            return &value;
        } else {
            return nullptr;
        }
    };
    return index < values_.size() ? std::visit(asList, values_[index]) : nullptr;
}

size_t TilingData::BytesSavedOntoObject() const {
    const auto* firstIntact = std::find(decoy_.begin(), decoy_.end(), kUntouched);
    return static_cast<size_t>(firstIntact - decoy_.begin()) * sizeof(uint64_t);
}

int32_t TilingContext::GetDeterministic() const {
    return cubegroup::detail::gWantsDeterministicResults ? 1 : 0;
}

InferShapeRangeContext::InferShapeRangeContext(cubegroup::detail::OperatorNode& node)
    : ExtendedKernelContext(node), shapes_(GetInputsNum() + 2 * GetOutputsNum()) {
    Shape* next = shapes_.data();
    for (const std::optional<Tensor>& input : node.inputs.tensors) {
        *next = input ? input->GetOriginShape() : Shape();
        inputs_.emplace_back(next, next);
        ++next;
    }
    for (; outputs_.size() < GetOutputsNum(); next += 2) {
        outputs_.emplace_back(next, next + 1);
    }
}

}  // namespace gert

namespace fe {

void PlatFormInfos::GetLocalMemSize(LocalMemType type, uint64_t& size) const {
    PlatFormInfos chip = *this;
    platform_ascendc::PlatformAscendC(&chip).GetCoreMemSize(static_cast<platform_ascendc::CoreMemType>(type), size);
}

const char* PlatFormInfos::Resource(const char* label, const char* key) const {
    const auto bytesOf = [this](LocalMemType type) {
        uint64_t size = 0;
        GetLocalMemSize(type, size);
        return std::to_string(size);
    };
    const bool is950 = arch == cubegroup::Arch::Ascend950;
    thread_local std::map<std::string, std::string> lines;
    lines = {
        {"version.SoC_version", cubegroup::detail::DescriptionOf(arch).socName},
        {"version.Short_SoC_version", is950 ? "Ascend950" : "Ascend910B"},
        {"version.NpuArch", std::to_string(static_cast<int>(arch))},
        {"SoCInfo.ai_core_cnt", std::to_string(aics)},
        {"SoCInfo.cube_core_cnt", std::to_string(aics)},
        {"SoCInfo.vector_core_cnt", std::to_string(aivs)},
        {"AICoreSpec.ub_size", bytesOf(LocalMemType::UB)},
        {"AICoreSpec.l1_size", bytesOf(LocalMemType::L1)},
        {"AICoreSpec.l0_a_size", bytesOf(LocalMemType::L0_A)},
        {"AICoreSpec.l0_b_size", bytesOf(LocalMemType::L0_B)},
        {"AICoreSpec.l0_c_size", bytesOf(LocalMemType::L0_C)},
        {"AICoreSpec.ubblock_size", "32"},
        {"SoCInfo.l2_size", bytesOf(LocalMemType::L2)},
    };
    const auto found = lines.find(std::string(label) + "." + key);
    return found != lines.end() ? found->second.c_str() : nullptr;
}

PlatformInfoManager& PlatformInfoManager::Instance() {
    static PlatformInfoManager manager;
    return manager;
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional) const {
    const PlatFormInfos chip = platform_ascendc::PlatformAscendC(nullptr).Chip();
    optional.soc_version = chip.Resource("version", "SoC_version");
    info.str_info.short_soc_version = chip.Resource("version", "Short_SoC_version");
    info.soc_info.ai_core_cnt = chip.aics;
    info.soc_info.vector_core_cnt = chip.aivs;
    chip.GetLocalMemSize(LocalMemType::UB, info.ai_core_spec.ub_size);
    chip.GetLocalMemSize(LocalMemType::L1, info.ai_core_spec.l1_size);
    chip.GetLocalMemSize(LocalMemType::L0_A, info.ai_core_spec.l0_a_size);
    chip.GetLocalMemSize(LocalMemType::L0_B, info.ai_core_spec.l0_b_size);
    chip.GetLocalMemSize(LocalMemType::L0_C, info.ai_core_spec.l0_c_size);
    chip.GetLocalMemSize(LocalMemType::L2, info.soc_info.l2_size);
    return 0;
}

}  // namespace fe

ge::AscendString op::ToString(SocVersion version) {
    static constexpr std::array kNames{"Ascend910", "Ascend910B", "Ascend910_93", "Ascend950",  "Ascend910E",
                                       "Ascend310", "Ascend310P", "Ascend310B",   "Ascend310C", "Ascend610Lite",
                                       "KirinX90",  "Kirin9030",  "Ascend350"};
    const auto index = static_cast<size_t>(version);
    return index < kNames.size() ? kNames.at(index) : "UnknownSocVersion";
}
