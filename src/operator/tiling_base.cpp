#include "cubegroup/operator/tiling_base.h"

#include <fmt/format.h>

#include <span>

#include "cubegroup/operator/tiling_util.h"

namespace Ops::Base {

ge::graphStatus TilingBaseClass::DoTiling() {
    const auto runInTurn = [this](std::initializer_list<ge::graphStatus (TilingBaseClass::*)()> steps) {
        for (const auto step : steps) {
            if (const ge::graphStatus status = (this->*step)(); status != ge::GRAPH_SUCCESS) {
                return status;
            }
        }
        return ge::GRAPH_SUCCESS;
    };
    ge::graphStatus status = runInTurn({&TilingBaseClass::GetShapeAttrsInfo, &TilingBaseClass::GetPlatformInfo});
    if (status != ge::GRAPH_SUCCESS) {
        return status;
    }
    if (!IsCapable()) {
        return ge::GRAPH_PARAM_INVALID;
    }
    status = runInTurn({&TilingBaseClass::DoOpTiling, &TilingBaseClass::DoLibApiTiling,
                        &TilingBaseClass::GetWorkspaceSize, &TilingBaseClass::PostTiling});
    if (status == ge::GRAPH_SUCCESS) {
        context_->SetTilingKey(GetTilingKey());
        DumpTilingInfo();
    }
    return status;
}

uint32_t TilingBaseClass::CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) {
    const bool arePaired = aicCoreNum > 0 && aivCoreNum >= aicCoreNum;
    return arePaired ? cubegroup::detail::CeilDiv(sliceNum, aivCoreNum / aicCoreNum) : sliceNum;
}

std::string TilingBaseClass::GetTensorDebugStr(const gert::StorageShape* shape,
                                               const gert::CompileTimeTensorDesc* tensor) const {
    if (shape == nullptr || tensor == nullptr) {
        return "nil";
    }
    return fmt::format("{} {} {}", ToString(tensor->GetDataType()), ToString(tensor->GetStorageFormat()),
                       ToString(shape->GetStorageShape()));
}

std::string TilingBaseClass::GetTilingContextDebugStr() const {
    std::string text;
    for (size_t index = 0; index < context_->GetInputsNum(); ++index) {
        text += fmt::format("input {}: {}; ", index,
                            GetTensorDebugStr(context_->GetInputShape(index), context_->GetInputDesc(index)));
    }
    for (size_t index = 0; index < context_->GetOutputsNum(); ++index) {
        text += fmt::format("output {}: {}; ", index,
                            GetTensorDebugStr(context_->GetOutputShape(index), context_->GetOutputDesc(index)));
    }
    return text;
}

std::string TilingBaseClass::GetTilingDataDebugStr() const {
    const gert::TilingData& data = *context_->GetRawTilingData();
    const std::span words(static_cast<const int32_t*>(data.GetData()),
                          std::min(data.GetDataSize(), data.GetCapacity()) / sizeof(int32_t));
    return fmt::format("{}", fmt::join(words, ", "));
}

bool IsRegbaseSocVersion(const gert::TilingParseContext* context) {
    return context->GetPlatformInfo()->arch == cubegroup::Arch::Ascend950;
}

bool IsRegbaseSocVersion(const gert::TilingContext* context) {
    return context->GetPlatformInfo()->arch == cubegroup::Arch::Ascend950;
}

const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
    static const gert::Shape kOneElement{1};
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the vendor's signature
    return shape.IsScalar() ? kOneElement : shape;
}

}  // namespace Ops::Base
