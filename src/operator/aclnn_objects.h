// The objects behind the handles of aclnn. Each handle is checked before it is used.
#pragma once

#include <fmt/core.h>

#include <map>
#include <memory>
#include <mutex>

#include "cubegroup/operator/aclnn.h"
#include "host/acl_call.h"
#include "operator/tensor_view.h"

namespace cubegroup::detail {

/// Numbers on the host: a scalar or an array.
struct HostNumbers {
    ge::DataType type;
    std::vector<long double> values;
};

/// The live objects of one kind. No handle is given twice, so a stale one is always noticed.
template <class Handle, class Object>
class HandleTable {
public:
    explicit HandleTable(const char* kind) : kind_(kind) {}

    Handle* Add(Object object) {
        const std::lock_guard lock(mutex_);
        auto* handle = static_cast<Handle*>(NewHandle());
        live_.emplace(handle, std::make_shared<Object>(std::move(object)));
        return handle;
    }

    std::shared_ptr<Object> Get(const void* handle) {
        const std::lock_guard lock(mutex_);
        const auto found = live_.find(handle);
        if (handle == nullptr) {
            throw AclFailure(ACLNN_ERR_PARAM_NULLPTR, fmt::format("the {} is null", kind_));
        }
        if (found == live_.end()) {
            throw UsageError(fmt::format("the {} was destroyed, or never created", kind_));
        }
        return found->second;
    }

    /// Returns null if the handle is not live.
    std::shared_ptr<Object> Remove(const void* handle) {
        const std::lock_guard lock(mutex_);
        auto removed = live_.extract(handle);
        return removed ? removed.mapped() : nullptr;
    }

private:
    const char* kind_;
    std::mutex mutex_;
    std::map<const void*, std::shared_ptr<Object>> live_;
};

struct AclnnObjects {
    static AclnnObjects& Get();

    HandleTable<aclTensor, TensorView> tensors{"aclTensor"};
    HandleTable<aclTensorList, std::vector<const aclTensor*>> tensorLists{"aclTensorList"};
    HandleTable<aclScalarList, std::vector<const aclScalar*>> scalarLists{"aclScalarList"};
    HandleTable<void, HostNumbers> numbers{"scalar or array"};
};

/// AclCall, with aclnn's code for a wrong argument.
template <class Body>
aclnnStatus AclnnCall(const char* name, Body body) {
    const aclError code = AclCall(name, body);
    return code == ACL_ERROR_INVALID_PARAM ? ACLNN_ERR_PARAM_INVALID : code;
}

}  // namespace cubegroup::detail
