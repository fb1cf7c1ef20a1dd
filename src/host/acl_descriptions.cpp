// aclTensorDesc and aclDataBuffer. A getter gives an empty value for null.
#include "cubegroup/operator/graph_types.h"
#include "host/acl_call.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
struct aclTensorDesc {
    aclDataType type;
    aclFormat format;
    gert::Shape shape;
};

struct aclDataBuffer {
    void* data;
    size_t bytes;
};
// NOLINTEND(readability-identifier-naming)

size_t aclDataTypeSize(aclDataType dataType) {
    return static_cast<size_t>(std::max<int64_t>(ge::GetSizeInBytes(1, static_cast<ge::DataType>(dataType)), 0));
}

aclTensorDesc* aclCreateTensorDesc(aclDataType dataType, int numDims, const int64_t* dims, aclFormat format) {
    if (numDims < 0 || (numDims > 0 && dims == nullptr)) {
        cubegroup::detail::FailProgram("aclCreateTensorDesc: the rank is negative, or the extents are null");
        return nullptr;
    }
    return new aclTensorDesc{dataType, format, gert::Shape(std::vector<int64_t>(dims, dims + numDims))};
}

void aclDestroyTensorDesc(const aclTensorDesc* desc) {
    delete desc;
}

aclDataType aclGetTensorDescType(const aclTensorDesc* desc) {
    return desc != nullptr ? desc->type : ACL_DT_UNDEFINED;
}

aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc) {
    return desc != nullptr ? desc->format : ACL_FORMAT_UNDEFINED;
}

size_t aclGetTensorDescSize(const aclTensorDesc* desc) {
    const auto count = static_cast<int64_t>(aclGetTensorDescElementCount(desc));
    return static_cast<size_t>(
        std::max<int64_t>(ge::GetSizeInBytes(count, static_cast<ge::DataType>(aclGetTensorDescType(desc))), 0));
}

size_t aclGetTensorDescElementCount(const aclTensorDesc* desc) {
    return desc != nullptr ? static_cast<size_t>(std::max<int64_t>(desc->shape.GetShapeSize(), 0)) : 0;
}

size_t aclGetTensorDescNumDims(const aclTensorDesc* desc) {
    return desc != nullptr ? desc->shape.GetDimNum() : 0;
}

aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t index, int64_t* dimSize) {
    return cubegroup::detail::AclCall("aclGetTensorDescDimV2", [&] {
        if (index >= aclGetTensorDescNumDims(desc)) {
            throw cubegroup::UsageError(fmt::format("the tensor has no axis {}", index));
        }
        cubegroup::detail::ResultAt(dimSize) = desc->shape.GetDim(index);
    });
}

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size) {
    return new aclDataBuffer{data, size};
}

aclError aclDestroyDataBuffer(const aclDataBuffer* dataBuffer) {
    delete dataBuffer;
    return ACL_SUCCESS;
}

void* aclGetDataBufferAddr(const aclDataBuffer* dataBuffer) {
    return dataBuffer != nullptr ? dataBuffer->data : nullptr;
}

size_t aclGetDataBufferSizeV2(const aclDataBuffer* dataBuffer) {
    return dataBuffer != nullptr ? dataBuffer->bytes : 0;
}
