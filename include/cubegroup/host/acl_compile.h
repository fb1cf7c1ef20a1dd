// The vendor's aclrtc calls, which compile a kernel's source at run time. They run the toolkit folder's `bisheng`.
#pragma once

#include "cubegroup/host/acl.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names

using aclrtcProg = void*;

constexpr aclError ACL_ERROR_RTC_INVALID_PROG = 176000;
constexpr aclError ACL_ERROR_RTC_INVALID_INPUT = 176001;
constexpr aclError ACL_ERROR_RTC_INVALID_OPTION = 176002;
constexpr aclError ACL_ERROR_RTC_COMPILATION = 176003;
constexpr aclError ACL_ERROR_RTC_LINKING = 176004;
constexpr aclError ACL_ERROR_RTC_NO_NAME_EXPR_AFTER_COMPILATION = 176005;
constexpr aclError ACL_ERROR_RTC_NO_LOWERED_NAMES_BEFORE_COMPILATION = 176006;
constexpr aclError ACL_ERROR_RTC_NAME_EXPR_NOT_VALID = 176007;
constexpr aclError ACL_ERROR_RTC_PROG_CREATION_FAILURE = 276000;
constexpr aclError ACL_ERROR_RTC_OUT_OF_MEMORY = 276001;
constexpr aclError ACL_ERROR_RTC_FAILURE = 576000;

extern "C" {

/// `name` stands for the source in messages, and may be null. The source can include `headers[i]` as `includeNames[i]`.
aclError aclrtcCreateProg(aclrtcProg* prog, const char* src, const char* name, int numHeaders, const char** headers,
                          const char** includeNames);
aclError aclrtcDestroyProg(aclrtcProg* prog);

/// Before the compilation, asks for a kernel such as "Add<float>". After it, gives its name for aclrtBinaryGetFunction.
aclError aclrtcAddNameExpr(aclrtcProg prog, const char* nameExpression);
aclError aclrtcGetLoweredName(aclrtcProg prog, const char* nameExpression, const char** loweredName);

aclError aclrtcCompileProg(aclrtcProg prog, int numOptions, const char** options);

/// What the compiler printed. The size counts the final zero.
aclError aclrtcGetCompileLogSize(aclrtcProg prog, size_t* logSizeRet);
aclError aclrtcGetCompileLog(aclrtcProg prog, char* log);

/// The binary, for aclrtBinaryLoadFromData.
aclError aclrtcGetBinDataSize(aclrtcProg prog, size_t* binDataSizeRet);
aclError aclrtcGetBinData(aclrtcProg prog, char* binData);
}

// NOLINTEND(readability-identifier-naming)
