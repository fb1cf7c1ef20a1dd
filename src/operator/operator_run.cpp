#include "operator/operator_run.h"

#include <fmt/format.h>

#include <cstring>
#include <numeric>

#include "check/shadow.h"
#include "cubegroup/tiling/tiling_data.h"
#include "host/default_device.h"
#include "host/host_errors.h"
#include "host/kernel_registry.h"
#include "operator/data_type_names.h"
#include "operator/element_values.h"
#include "operator/tensor_list.h"
#include "tiling/bound_structs.h"

namespace cubegroup::detail {
namespace {

/// The vendor's gert::TilingData begins with its capacity and its size. The address of the data follows.
constexpr size_t kHarmlessBytesOfTilingObject = 16;

/// A shape that the kernel gives is its rank, and then room for eight extents.
constexpr size_t kWordsOfOutputShape = 9;
constexpr uint64_t kRankBits = 0x7fffffff;

template <class T>
bool ListHolds(const std::vector<T>& list, T value) {
    return std::find(list.begin(), list.end(), value) != list.end();
}

/// The user's part follows the system's 16 MiB, if the tiling function asked for more than that.
OperatorWorkspace DivideWorkspace(std::byte* workspace, size_t bytes) {
    auto* start = reinterpret_cast<uint8_t*>(workspace);
    if (bytes > kSystemWorkspaceBytes) {
        return {start, start + kSystemWorkspaceBytes};
    }
    return {nullptr, start};
}

}  // namespace

std::byte* TemporaryGm::Keep(void* gm) {
    allocations_.emplace_back(gm, [](void* start) { DefaultDevice().Memory()->Free(start); });
    return static_cast<std::byte*>(gm);
}

std::byte* TemporaryGm::Allocate(size_t bytes, const void* content) {
    std::byte* gm = Keep(AllocateDefaultGm(bytes));
    if (content != nullptr) {
        std::memcpy(gm, content, bytes);
    }
    return gm;
}

std::byte* TemporaryGm::AllocateWorkspace(size_t bytes) {
    return Keep(AllocateDefaultGm(bytes, true));
}

gert::Tensor MovedTo(const gert::Tensor& tensor, const void* data) {
    gert::Tensor moved({}, tensor.GetDataType(), tensor.GetStorageFormat(), data, tensor.GetPlacement());
    moved.GetShape() = tensor.GetShape();
    moved.MutableStride() = tensor.GetStride();
    return moved;
}

std::string DescribeTypes(const OperatorTensors& tensors, size_t count) {
    std::vector<std::string> names;
    for (size_t index = 0; index < count; ++index) {
        std::string& name =
            names.emplace_back(tensors[index].empty() ? "none" : NameOf(tensors[index][0].GetDataType()));
        if (!tensors[index].empty() && tensors[index][0].GetStorageFormat() != ge::FORMAT_ND) {
            name += fmt::format(" in {}", ge::GetFormatName(tensors[index][0].GetStorageFormat()));
        }
    }
    return fmt::format("{}", fmt::join(names, ", "));
}

OperatorRun::OperatorRun(ChipOperator op, gert::RuntimeAttrs attributes)
    : op_(std::move(op)), node_(std::make_unique<OperatorNode>()) {
    node_->type = op_.type;
    node_->platform = platform_ascendc::PlatformAscendC(nullptr).Chip();
    node_->attributes = std::move(attributes);
}

void OperatorRun::SetTensors(const OperatorTensors& tensors) {
    node_->inputs = {};
    node_->outputs = {};
    for (size_t index = 0; index < tensors.size(); ++index) {
        (op_.IsOutput(index) ? node_->outputs : node_->inputs).AddEntry(tensors[index]);
    }
}

void OperatorRun::Tile(size_t combination) {
    combination_ = combination;
    const TilingBindingScope bindings({static_cast<std::byte*>(node_->tiling.GetData()), node_->tiling.GetCapacity()});
    const OperatorFunctions& functions = op_.functions;
    if (functions.tiling == nullptr) {
        throw UsageError(
            fmt::format("the tiling function of {0} is missing: call AICore().SetTiling, or add the file with "
                        "IMPL_OP_OPTILING({0}) to the program",
                        op_.type));
    }
    if (functions.makeCompileInfo != nullptr) {
        node_->compileInfo = functions.makeCompileInfo();
    }
    if (gert::TilingParseContext context(*node_);
        functions.parse != nullptr && functions.parse(&context) != ge::GRAPH_SUCCESS) {
        throw UsageError(fmt::format("the TilingParse function of {} failed", op_.type));
    }
    if (gert::TilingContext context(*node_); functions.tiling(&context) != ge::GRAPH_SUCCESS) {
        throw UsageError(fmt::format("the tiling function of {} failed", op_.type));
    }
    CheckTiling();
    FindKernel();
}

void OperatorRun::CheckTiling() const {
    const auto describe = [this](const char* problem) {
        return fmt::format("the tiling function of {} {}", op_.type, problem);
    };
    const gert::TilingData& tiling = node_->tiling;
    if (const size_t misplaced = tiling.BytesSavedOntoObject(); misplaced > 0) {
        const std::string message = describe(
            "saved its data onto the gert::TilingData object, so the kernel does not get it; save it to "
            "GetRawTilingData()->GetData()");
        if (misplaced > kHarmlessBytesOfTilingObject) {
            throw UsageError(message);
        }
        WarnOfHostCall(message);
    }
    if (gTilingAwaitsSave) {
        throw UsageError(describe("called SetDataPtr, and then neither GetDataSize nor SaveToBuffer on that struct"));
    }
    if (node_->blocks == 0) {
        throw UsageError(describe("did not call SetBlockDim with a positive number"));
    }
    if (const auto* saved = static_cast<const char*>(tiling.GetData());
        tiling.GetDataSize() == 0 &&
        std::any_of(saved, saved + tiling.GetCapacity(), [](char byte) { return byte != 0; })) {
        throw UsageError(describe("saved tiling data, and did not call SetDataSize"));
    }
    if (tiling.GetDataSize() > tiling.GetCapacity()) {
        throw UsageError(describe("set a data size beyond the buffer's capacity"));
    }
}

void OperatorRun::FindKernel() {
    const auto built = RegisteredKernels().find(op_.kernel);
    if (built == RegisteredKernels().end()) {
        // A kernel in the file of its own definition is an ordinary one.
        kernel_ = {FindKernelStub(op_.kernel, combination_)};
        if (kernel_.stub == nullptr) {
            throw UsageError(
                fmt::format("{} has no kernel: the program needs its op_kernel file, with `__global__ void {}(...)`, "
                            "compiled by cubegroup-c++",
                            op_.type, op_.kernel));
        }
        return;
    }
    const uint64_t key = node_->tilingKey;
    std::vector<uint64_t> otherKeys;
    for (const RegisteredKernel& kernel : built->second) {
        if (!ListHolds(kernel.combinations, combination_)) {
            continue;
        }
        const bool hasKey = ListHolds(kernel.keys, key);
        if (kernel.takesAnyKey && !hasKey && !kernel.keys.empty()) {
            WarnOfHostCall(
                fmt::format("{} has the tiling key {}, and its kernel tests only {}; a card would refuse to launch it",
                            op_.type, key, fmt::join(kernel.keys, ", ")));
        }
        if (hasKey || kernel.takesAnyKey) {
            kernel_ = kernel;
            return;
        }
        otherKeys.insert(otherKeys.end(), kernel.keys.begin(), kernel.keys.end());
    }
    if (otherKeys.empty()) {
        throw UsageError(
            fmt::format("the kernel of {} was not built for these data types; see the build's --op-types, --tiling_key "
                        "and --kernel-template-input",
                        op_.type));
    }
    throw UsageError(fmt::format("{} has the tiling key {}, and its kernel was built for {}", op_.type, key,
                                 fmt::join(otherKeys, ", ")));
}

size_t OperatorRun::WorkspaceBytes() const {
    return std::accumulate(std::begin(node_->workspaceBytes), std::end(node_->workspaceBytes), size_t{0});
}

void OperatorRun::SetInitialValues(const OperatorTensors& tensors) const {
    for (size_t index = op_.inputCount; index < tensors.size(); ++index) {
        const std::vector<ops::ScalarVar>& values = op_.tensors[index].initialValues;
        if (values.empty()) {
            continue;
        }
        const long double value = values[std::min(combination_, values.size() - 1)].number;
        for (const gert::Tensor& output : tensors[index]) {
            const std::vector<std::byte> element = StoreElements(output.GetDataType(), {value});
            auto* data = const_cast<std::byte*>(output.GetData<std::byte>());
            const size_t bytes = output.GetSize();
            for (size_t offset = 0; offset < bytes; offset += element.size()) {
                std::memcpy(data + offset, element.data(), element.size());
            }
            NoteInitialised(DefaultDevice().Memory()->Map(), data, bytes);
        }
    }
}

void OperatorRun::ReadOutputShapes(const uint64_t* words, OperatorTensors& tensors) const {
    for (size_t index = op_.inputCount; index < tensors.size(); ++index) {
        if (!op_.tensors[index].kernelGivesShape) {
            continue;
        }
        const uint64_t rank = words[0] & kRankBits;
        for (gert::Tensor& output : tensors[index]) {
            const gert::Shape shape(std::vector<int64_t>(words + 1, words + std::min(1 + rank, kWordsOfOutputShape)));
            if (rank >= kWordsOfOutputShape || shape.GetShapeSize() < 0 ||
                shape.GetShapeSize() > output.GetShapeSize()) {
                throw UsageError(
                    fmt::format("the kernel of {} gave '{}' a shape of rank {} that does not fit its {} elements",
                                op_.type, op_.tensors[index].name, rank, output.GetShapeSize()));
            }
            output.GetShape() = gert::StorageShape(shape);
        }
        words += kWordsOfOutputShape;
    }
}

int OperatorRun::Launch(OperatorTensors& tensors, std::byte* workspace, LaunchConfig config) {
    TemporaryGm gm;
    std::vector<StubArgument> arguments;
    const auto pass = [&arguments](const void* address) {
        arguments.push_back({StubArgument::Kind::Pointer, address});
    };
    size_t shapeWords = 0;
    for (size_t index = 0; index < tensors.size(); ++index) {
        if (op_.tensors[index].option == ops::DYNAMIC) {
            const std::vector<uint64_t> list = EncodeTensorList(tensors[index]);
            pass(gm.Allocate(list.size() * sizeof(uint64_t), list.data()));
        } else {
            pass(tensors[index].empty() ? nullptr : tensors[index][0].GetAddr());
        }
        if (op_.IsOutput(index) && op_.tensors[index].kernelGivesShape) {
            shapeWords += kWordsOfOutputShape;
        }
    }
    const std::byte* shapes = nullptr;
    if (shapeWords > 0) {
        shapes = gm.Allocate(shapeWords * sizeof(uint64_t));
        pass(shapes);
    }
    config.workspace = DivideWorkspace(workspace != nullptr ? workspace : gm.Allocate(0), WorkspaceBytes());
    pass(config.workspace.user);
    pass(gm.Allocate(node_->tiling.GetDataSize(), node_->tiling.GetData()));

    if (node_->needsInitialValues) {
        SetInitialValues(tensors);
    }
    config.blocks = node_->blocks;
    config.tilingKey = node_->tilingKey;
    config.type = kernel_.type ? &*kernel_.type : nullptr;
    const int status = kernel_.stub({op_.kernel.c_str(), config, arguments.data(), arguments.size()});
    if (status == 0 && shapes != nullptr) {
        ReadOutputShapes(reinterpret_cast<const uint64_t*>(shapes), tensors);
    }
    return status;
}

}  // namespace cubegroup::detail
