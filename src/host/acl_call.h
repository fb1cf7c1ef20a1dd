// The frame of an acl call: a body that throws becomes a message and a code.
#pragma once

#include <fmt/core.h>

#include "cubegroup/base/error.h"
#include "host/default_device.h"
#include "host/host_errors.h"

namespace cubegroup::detail {

class AclFailure : public Error {
public:
    AclFailure(aclError code, const std::string& message) : Error(message), code_(code) {}
    aclError Code() const { return code_; }

private:
    aclError code_;
};

inline thread_local aclError gLastAclError = ACL_SUCCESS;

/// `body` returns a code or nothing.
template <class Body>
aclError AclCall(const char* name, Body body, SourceLine at = {}) {
    const auto fail = [&](const Error& error, aclError code) {
        FailProgram(fmt::format("{}: {}", name, error.what()), at);
        gLastAclError = code;
        return code;
    };
    try {
        if constexpr (std::is_void_v<decltype(body())>) {
            body();
            return ACL_SUCCESS;
        } else {
            return body();
        }
    } catch (const AclFailure& error) {
        return fail(error, error.Code());
    } catch (const ResourceError& error) {
        return fail(error, ACL_ERROR_RT_MEMORY_ALLOCATION);
    } catch (const Error& error) {
        return fail(error, ACL_ERROR_INVALID_PARAM);
    }
}

/// The place for a call's result.
template <class T>
T& ResultAt(T* pointer) {
    if (pointer == nullptr) {
        throw UsageError("the pointer for its result is null");
    }
    return *pointer;
}

inline void RequireStream(aclrtStream stream) {
    if (!Streams::Get().Exists(stream)) {
        throw AclFailure(ACL_ERROR_RT_STREAM_CONTEXT, "the stream was destroyed, or never created");
    }
}

}  // namespace cubegroup::detail
