// The arguments of the generated aclnn functions. This header also compiles as C++11.
//
// An error is printed, is returned, and makes the program exit 1. A function that creates something returns null then.
#pragma once

#include <initializer_list>

#include "cubegroup/host/acl.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names

struct aclOpExecutor;
struct aclTensor;
struct aclScalar;
struct aclIntArray;
struct aclFloatArray;
struct aclBoolArray;
struct aclTensorList;
struct aclScalarList;

using aclnnStatus = int32_t;
constexpr aclnnStatus OK = 0;

#define ACLNN_SUCCESS 0
#define ACLNN_ERR_PARAM_NULLPTR 161001
#define ACLNN_ERR_PARAM_INVALID 161002
#define ACLNN_ERR_RUNTIME_ERROR 361001
#define ACLNN_ERR_INNER 561000
#define ACLNN_ERR_INNER_INFERSHAPE_ERROR 561001
#define ACLNN_ERR_INNER_TILING_ERROR 561002
#define ACLNN_ERR_INNER_FIND_KERNEL_ERROR 561003
#define ACLNN_ERR_INNER_CREATE_EXECUTOR 561101
#define ACLNN_ERR_INNER_NULLPTR 561103

extern "C" {

/// Set-up, which no other call insists on.
aclnnStatus aclnnInit(const char* configPath);
aclnnStatus aclnnFinalize();

/// A view of GM. The strides and the offset count elements. Without strides, the view is contiguous.
aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType, const int64_t* stride,
                           int64_t offset, aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                           void* tensorData);

/// These copy their values.
aclScalar* aclCreateScalar(void* value, aclDataType dataType);
aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size);
aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size);
aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size);

/// A list owns its members, and destroys them with itself.
aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size);
aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size);

aclnnStatus aclDestroyTensor(const aclTensor* object);
aclnnStatus aclDestroyScalar(const aclScalar* object);
aclnnStatus aclDestroyIntArray(const aclIntArray* object);
aclnnStatus aclDestroyFloatArray(const aclFloatArray* object);
aclnnStatus aclDestroyBoolArray(const aclBoolArray* object);
aclnnStatus aclDestroyTensorList(const aclTensorList* object);
aclnnStatus aclDestroyScalarList(const aclScalarList* object);

/// The caller frees these arrays with delete[].
aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum);
aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims, uint64_t* storageDimsNum);
aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue, uint64_t* stridesNum);

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset);
aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format);
aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType);
aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr);
aclnnStatus aclGetIntArraySize(const aclIntArray* object, uint64_t* size);
aclnnStatus aclGetFloatArraySize(const aclFloatArray* object, uint64_t* size);
aclnnStatus aclGetBoolArraySize(const aclBoolArray* object, uint64_t* size);
aclnnStatus aclGetTensorListSize(const aclTensorList* object, uint64_t* size);
aclnnStatus aclGetScalarListSize(const aclScalarList* object, uint64_t* size);

/// An executor serves one launch, unless it is made repeatable. Then its tensors may move, and the caller destroys it.
aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor);
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor);

/// These find the tensor by `tensor`, not by `index`.
aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr);
aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr);
aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr);
}

// NOLINTEND(readability-identifier-naming)

namespace cubegroup {  // NOLINT(modernize-concat-nested-namespaces): C++11
namespace detail {

/// An argument of a generated function, for the input, attribute or output at its place in the definition.
struct AclnnArgument {
    enum class Kind : uint8_t {
        Absent,
        Tensor,
        TensorList,
        Scalar,
        ScalarList,
        IntArray,
        FloatArray,
        BoolArray,
        Integer,
        Number,
        Bool,
        Text
    };

    AclnnArgument() = default;
    AclnnArgument(const aclTensor* given) : kind(Kind::Tensor), object(given) {}
    AclnnArgument(const aclTensorList* given) : kind(Kind::TensorList), object(given) {}
    AclnnArgument(const aclScalar* given) : kind(Kind::Scalar), object(given) {}
    AclnnArgument(const aclScalarList* given) : kind(Kind::ScalarList), object(given) {}
    AclnnArgument(const aclIntArray* given) : kind(Kind::IntArray), object(given) {}
    AclnnArgument(const aclFloatArray* given) : kind(Kind::FloatArray), object(given) {}
    AclnnArgument(const aclBoolArray* given) : kind(Kind::BoolArray), object(given) {}
    AclnnArgument(const char* given) : kind(Kind::Text), object(given) {}
    AclnnArgument(int64_t given) : kind(Kind::Integer), integer(given) {}
    AclnnArgument(bool given) : kind(Kind::Bool), integer(given ? 1 : 0) {}
    AclnnArgument(double given) : kind(Kind::Number), number(given) {}

    Kind kind = Kind::Absent;
    const void* object = nullptr;
    int64_t integer = 0;
    double number = 0;
};

/// The bodies of aclnnOpGetWorkspaceSize and aclnnOp. The tensors are the inputs, and then the outputs.
aclnnStatus PrepareAclnnCall(const char* type, std::initializer_list<AclnnArgument> tensors,
                             std::initializer_list<AclnnArgument> attributes, uint64_t* workspaceSize,
                             aclOpExecutor** executor);
aclnnStatus LaunchAclnnCall(const char* type, void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                            aclrtStream stream);

}  // namespace detail
}  // namespace cubegroup
