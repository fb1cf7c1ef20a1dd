// The acl calls that load compiled kernels and launch them by name. A binary is a shared library from cubegroup-c++.
#pragma once

#include "cubegroup/host/acl.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names

using aclrtBinHandle = void*;
using aclrtFuncHandle = void*;

constexpr uint32_t ACL_RT_BINARY_MAGIC_ELF_AICORE = 0x43554245;
constexpr uint32_t ACL_RT_BINARY_MAGIC_ELF_VECTOR_CORE = 0x41415246;
constexpr uint32_t ACL_RT_BINARY_MAGIC_ELF_CUBE_CORE = 0x41494343;

enum aclrtBinaryLoadOptionType : int {
    ACL_RT_BINARY_LOAD_OPT_LAZY_LOAD = 1,
    ACL_RT_BINARY_LOAD_OPT_LAZY_MAGIC = 2,
    ACL_RT_BINARY_LOAD_OPT_MAGIC = 2,
};

union aclrtBinaryLoadOptionValue {
    uint32_t isLazyLoad;
    uint32_t magic;
    uint32_t rsv[4];
};

/// No option has an effect, since each kernel tells its own type.
struct aclrtBinaryLoadOption {  // NOLINT(bugprone-tagged-union-member-count): the vendor's layout
    aclrtBinaryLoadOptionType type;
    aclrtBinaryLoadOptionValue value;
};

struct aclrtBinaryLoadOptions {
    aclrtBinaryLoadOption* options;
    size_t numOpt;
};

/// A launch takes no attributes here, so the pointer to them is null.
struct aclrtLaunchKernelCfg;

extern "C" {

aclError aclrtBinaryLoadFromData(const void* data, size_t length, const aclrtBinaryLoadOptions* options,
                                 aclrtBinHandle* binHandle);
aclError aclrtBinaryLoadFromFile(const char* binPath, const aclrtBinaryLoadOptions* options, aclrtBinHandle* binHandle);

/// Ends the handle and those of its functions. The code stays in the process.
aclError aclrtBinaryUnLoad(aclrtBinHandle binHandle);

/// `kernelName` is that of a kernel that is not a template, or one from aclrtcGetLoweredName.
aclError aclrtBinaryGetFunction(aclrtBinHandle binHandle, const char* kernelName, aclrtFuncHandle* funcHandle);

/// `args` has the address of a value for each of the kernel's parameters.
aclError aclrtLaunchKernelWithArgsArray(aclrtFuncHandle funcHandle, uint32_t numBlocks, aclrtStream stream,
                                        aclrtLaunchKernelCfg* cfg, void** args);
}

// NOLINTEND(readability-identifier-naming)
