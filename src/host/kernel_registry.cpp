#include "host/kernel_registry.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace cubegroup::detail {
namespace {

struct WrappedKernel {
    KernelStub stub;
    std::vector<size_t> combinations;
};

std::multimap<std::string, WrappedKernel, std::less<>>& WrappedKernels() {
    static auto* const kernels = new std::multimap<std::string, WrappedKernel, std::less<>>;
    return *kernels;
}

}  // namespace

bool NoteWrappedKernel(const char* name, KernelStub stub, std::initializer_list<size_t> combinations) {
    WrappedKernels().emplace(name, WrappedKernel{stub, combinations});
    return true;
}

bool IsWrappedKernel(std::string_view name) {
    return WrappedKernels().contains(name);
}

KernelStub FindKernelStub(std::string_view name, size_t combination) {
    for (auto [found, end] = WrappedKernels().equal_range(name); found != end; ++found) {
        const auto& [stub, combinations] = found->second;
        if (stub != nullptr &&
            (combinations.empty() || std::count(combinations.begin(), combinations.end(), combination) > 0)) {
            return stub;
        }
    }
    return nullptr;
}

}  // namespace cubegroup::detail
