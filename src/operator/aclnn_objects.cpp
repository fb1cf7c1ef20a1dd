#include "operator/aclnn_objects.h"

#include "operator/element_values.h"

namespace cubegroup::detail {
namespace {

template <class T>
std::vector<T> CopyOfArray(const T* values, uint64_t count) {
    if (values == nullptr && count > 0) {
        throw UsageError(fmt::format("an array of {} values is null", count));
    }
    std::vector<T> copy(values, values + count);
    return copy;
}

/// Returns null if `create` throws.
template <class Create>
auto CreateObject(const char* name, Create create) {
    decltype(create()) handle = nullptr;
    AclnnCall(name, [&] { handle = create(); });
    return handle;
}

template <class Handle, class T>
Handle* CreateArray(const char* name, ge::DataType type, const T* values, uint64_t count) {
    return CreateObject(name, [&] {
        const std::vector<T> copy = CopyOfArray(values, count);
        return static_cast<Handle*>(AclnnObjects::Get().numbers.Add({type, {copy.begin(), copy.end()}}));
    });
}

/// Programs often destroy a list and then its members, so a second destruction is only a warning.
template <class Table>
auto DestroyObject(const char* name, Table& table, const void* handle) {
    auto object = table.Remove(handle);
    if (handle != nullptr && object == nullptr) {
        WarnOfHostCall(fmt::format("{} was given an object that was destroyed, or never created", name));
    }
    return object;
}

template <class Read>
aclnnStatus ReadTensor(const char* name, const aclTensor* tensor, Read read) {
    return AclnnCall(name, [&] { read(*AclnnObjects::Get().tensors.Get(tensor)); });
}

void GiveArray(const std::vector<int64_t>& values, int64_t** array, uint64_t* count) {
    ResultAt(count) = values.size();
    int64_t*& given = ResultAt(array);
    given = new int64_t[values.size()];
    std::copy(values.begin(), values.end(), given);
}

}  // namespace

AclnnObjects& AclnnObjects::Get() {
    static auto* const objects = new AclnnObjects;
    return *objects;
}

}  // namespace cubegroup::detail

using namespace cubegroup::detail;

aclnnStatus aclnnInit(const char* /*configPath*/) {
    return OK;
}

aclnnStatus aclnnFinalize() {
    return OK;
}

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType, const int64_t* stride,
                           int64_t offset, aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                           void* tensorData) {
    return CreateObject("aclCreateTensor", [&] {
        TensorView view;
        view.type = static_cast<ge::DataType>(dataType);
        view.format = format == ACL_FORMAT_UNDEFINED ? ge::FORMAT_ND : static_cast<ge::Format>(format);
        view.shape = gert::Shape(CopyOfArray(viewDims, viewDimsNum));
        view.storageShape = storageDims != nullptr ? gert::Shape(CopyOfArray(storageDims, storageDimsNum)) : view.shape;
        view.strides = stride != nullptr ? CopyOfArray(stride, viewDimsNum) : ContiguousStrides(view.shape);
        view.offset = offset;
        view.storage = static_cast<std::byte*>(tensorData);
        if (std::any_of(viewDims, viewDims + viewDimsNum, [](int64_t extent) { return extent < 0; }) ||
            ge::GetSizeInBytes(view.shape.GetShapeSize(), view.type) < 0 || ge::GetSizeInBytes(offset, view.type) < 0) {
            throw cubegroup::UsageError("an extent or the offset is negative or vast, or the data type has no size");
        }
        return AclnnObjects::Get().tensors.Add(std::move(view));
    });
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
    return CreateObject("aclCreateScalar", [&] {
        if (value == nullptr) {
            throw cubegroup::UsageError("the value is null");
        }
        const auto type = static_cast<ge::DataType>(dataType);
        return static_cast<aclScalar*>(AclnnObjects::Get().numbers.Add({type, {LoadElement(type, value)}}));
    });
}

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
    return CreateArray<aclIntArray>("aclCreateIntArray", ge::DT_INT64, value, size);
}

aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) {
    return CreateArray<aclFloatArray>("aclCreateFloatArray", ge::DT_FLOAT, value, size);
}

aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) {
    return CreateArray<aclBoolArray>("aclCreateBoolArray", ge::DT_BOOL, value, size);
}

aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
    return CreateObject("aclCreateTensorList",
                        [&] { return AclnnObjects::Get().tensorLists.Add(CopyOfArray(value, size)); });
}

aclnnStatus aclDestroyTensorList(const aclTensorList* object) {
    if (const auto members = DestroyObject("aclDestroyTensorList", AclnnObjects::Get().tensorLists, object)) {
        for (const aclTensor* member : *members) {
            aclDestroyTensor(member);
        }
    }
    return OK;
}

aclnnStatus aclGetTensorListSize(const aclTensorList* object, uint64_t* size) {
    return AclnnCall("aclGetTensorListSize",
                     [&] { ResultAt(size) = AclnnObjects::Get().tensorLists.Get(object)->size(); });
}

aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
    return CreateObject("aclCreateScalarList",
                        [&] { return AclnnObjects::Get().scalarLists.Add(CopyOfArray(value, size)); });
}

aclnnStatus aclDestroyScalarList(const aclScalarList* object) {
    if (const auto members = DestroyObject("aclDestroyScalarList", AclnnObjects::Get().scalarLists, object)) {
        for (const aclScalar* member : *members) {
            aclDestroyScalar(member);
        }
    }
    return OK;
}

aclnnStatus aclGetScalarListSize(const aclScalarList* object, uint64_t* size) {
    return AclnnCall("aclGetScalarListSize",
                     [&] { ResultAt(size) = AclnnObjects::Get().scalarLists.Get(object)->size(); });
}

aclnnStatus aclDestroyTensor(const aclTensor* object) {
    DestroyObject("aclDestroyTensor", AclnnObjects::Get().tensors, object);
    return OK;
}

aclnnStatus aclDestroyScalar(const aclScalar* object) {
    DestroyObject("aclDestroyScalar", AclnnObjects::Get().numbers, object);
    return OK;
}

aclnnStatus aclDestroyIntArray(const aclIntArray* object) {
    DestroyObject("aclDestroyIntArray", AclnnObjects::Get().numbers, object);
    return OK;
}

aclnnStatus aclDestroyFloatArray(const aclFloatArray* object) {
    DestroyObject("aclDestroyFloatArray", AclnnObjects::Get().numbers, object);
    return OK;
}

aclnnStatus aclDestroyBoolArray(const aclBoolArray* object) {
    DestroyObject("aclDestroyBoolArray", AclnnObjects::Get().numbers, object);
    return OK;
}

aclnnStatus aclGetIntArraySize(const aclIntArray* object, uint64_t* size) {
    return AclnnCall("aclGetIntArraySize",
                     [&] { ResultAt(size) = AclnnObjects::Get().numbers.Get(object)->values.size(); });
}

aclnnStatus aclGetFloatArraySize(const aclFloatArray* object, uint64_t* size) {
    return AclnnCall("aclGetFloatArraySize",
                     [&] { ResultAt(size) = AclnnObjects::Get().numbers.Get(object)->values.size(); });
}

aclnnStatus aclGetBoolArraySize(const aclBoolArray* object, uint64_t* size) {
    return AclnnCall("aclGetBoolArraySize",
                     [&] { ResultAt(size) = AclnnObjects::Get().numbers.Get(object)->values.size(); });
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
    return ReadTensor("aclGetViewShape", tensor,
                      [&](const TensorView& view) { GiveArray(view.shape.Extents(), viewDims, viewDimsNum); });
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims, uint64_t* storageDimsNum) {
    return ReadTensor("aclGetStorageShape", tensor, [&](const TensorView& view) {
        GiveArray(view.storageShape.Extents(), storageDims, storageDimsNum);
    });
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue, uint64_t* stridesNum) {
    return ReadTensor("aclGetViewStrides", tensor,
                      [&](const TensorView& view) { GiveArray(view.strides, stridesValue, stridesNum); });
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
    return ReadTensor("aclGetViewOffset", tensor, [&](const TensorView& view) { ResultAt(offset) = view.offset; });
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
    return ReadTensor("aclGetFormat", tensor,
                      [&](const TensorView& view) { ResultAt(format) = static_cast<aclFormat>(view.format); });
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
    return ReadTensor("aclGetDataType", tensor,
                      [&](const TensorView& view) { ResultAt(dataType) = static_cast<aclDataType>(view.type); });
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr) {
    return ReadTensor("aclGetRawTensorAddr", tensor, [&](const TensorView& view) { ResultAt(addr) = view.storage; });
}
