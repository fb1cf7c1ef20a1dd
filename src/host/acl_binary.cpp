#include "cubegroup/host/acl_binary.h"

#include <dlfcn.h>

#include <algorithm>
#include <list>
#include <map>
#include <mutex>

#include "cubegroup/host/launch.h"
#include "host/acl_call.h"
#include "host/kernel_binary.h"

namespace cubegroup::detail {
namespace {

struct LoadedKernel {
    std::string name;
    KernelStub stub = nullptr;
};

/// The binaries that have a handle. A handle is the address of a Binary, or of one of its kernels.
class LoadedBinaries {
public:
    static LoadedBinaries& Get() {
        static auto* const binaries = new LoadedBinaries;
        return *binaries;
    }

    aclrtBinHandle Load(const std::string& bytes) {
        void* library = LoadKernelBinary(bytes);
        const std::lock_guard lock(mutex_);
        return &binaries_.emplace_back(Binary{library, {}});
    }

    void Unload(aclrtBinHandle handle) {
        const std::lock_guard lock(mutex_);
        binaries_.erase(Find(handle));
    }

    aclrtFuncHandle FunctionNamed(aclrtBinHandle handle, const std::string& name) {
        const std::lock_guard lock(mutex_);
        Binary& binary = *Find(handle);
        const auto stub = reinterpret_cast<KernelStub>(dlsym(binary.library, ("cubegroup_stub_" + name).c_str()));
        if (stub == nullptr) {
            throw UsageError(fmt::format("the binary has no kernel {}; a template needs aclrtcAddNameExpr", name));
        }
        return &binary.kernels.try_emplace(name, LoadedKernel{name, stub}).first->second;
    }

    LoadedKernel KernelOf(aclrtFuncHandle handle) {
        const std::lock_guard lock(mutex_);
        for (const Binary& binary : binaries_) {
            for (const auto& [name, kernel] : binary.kernels) {
                if (&kernel == handle) {
                    return kernel;
                }
            }
        }
        throw UsageError("the function's binary was unloaded, or the handle is not from aclrtBinaryGetFunction");
    }

private:
    struct Binary {
        void* library;
        std::map<std::string, LoadedKernel> kernels;
    };

    std::list<Binary>::iterator Find(aclrtBinHandle handle) {
        const auto found = std::find_if(binaries_.begin(), binaries_.end(),
                                        [handle](const Binary& binary) { return &binary == handle; });
        if (found == binaries_.end()) {
            throw UsageError("the binary was unloaded, or never loaded");
        }
        return found;
    }

    std::mutex mutex_;
    std::list<Binary> binaries_;
};

}  // namespace
}  // namespace cubegroup::detail

aclError aclrtBinaryLoadFromData(const void* data, size_t length, const aclrtBinaryLoadOptions* /*options*/,
                                 aclrtBinHandle* binHandle) {
    using namespace cubegroup::detail;
    return AclCall("aclrtBinaryLoadFromData", [&] {
        aclrtBinHandle& result = ResultAt(binHandle);
        if (data == nullptr) {
            throw cubegroup::UsageError("the data is null");
        }
        result = LoadedBinaries::Get().Load({static_cast<const char*>(data), length});
    });
}

aclError aclrtBinaryLoadFromFile(const char* binPath, const aclrtBinaryLoadOptions* /*options*/,
                                 aclrtBinHandle* binHandle) {
    using namespace cubegroup::detail;
    return AclCall("aclrtBinaryLoadFromFile", [&] {
        aclrtBinHandle& result = ResultAt(binHandle);
        if (binPath == nullptr) {
            throw cubegroup::UsageError("the path is null");
        }
        result = LoadedBinaries::Get().Load(ContentsOfFile(binPath));
    });
}

aclError aclrtBinaryUnLoad(aclrtBinHandle binHandle) {
    using namespace cubegroup::detail;
    return AclCall("aclrtBinaryUnLoad", [&] { LoadedBinaries::Get().Unload(binHandle); });
}

aclError aclrtBinaryGetFunction(aclrtBinHandle binHandle, const char* kernelName, aclrtFuncHandle* funcHandle) {
    using namespace cubegroup::detail;
    return AclCall("aclrtBinaryGetFunction", [&] {
        if (kernelName == nullptr) {
            throw cubegroup::UsageError("the kernel's name is null");
        }
        ResultAt(funcHandle) = LoadedBinaries::Get().FunctionNamed(binHandle, kernelName);
    });
}

aclError aclrtLaunchKernelWithArgsArray(aclrtFuncHandle funcHandle, uint32_t numBlocks, aclrtStream stream,
                                        aclrtLaunchKernelCfg* cfg, void** args) {
    using namespace cubegroup::detail;
    return AclCall("aclrtLaunchKernelWithArgsArray", [&] {
        if (cfg != nullptr) {
            throw cubegroup::UsageError("cubegroup has no launch attributes; give null for them");
        }
        const LoadedKernel kernel = LoadedBinaries::Get().KernelOf(funcHandle);
        CallSite noLine;
        noLine.file = nullptr;
        return kernel.stub({kernel.name.c_str(), {numBlocks, 0, stream, noLine}, nullptr, 0, args});
    });
}
