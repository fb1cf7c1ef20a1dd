// The log of an operator's host code. It goes to stderr.
//
// Only errors are printed, unless ASCEND_GLOBAL_LOG_LEVEL is 0 (debug), 1 (info) or 2 (warnings). 4 prints nothing.
#pragma once

#include <cinttypes>
#include <sstream>
#include <string>

#include "cubegroup/operator/contexts.h"
#include "cubegroup/operator/system_log.h"

namespace cubegroup::detail {

/// One line about an operator. It is called as printf is, or with nothing.
struct OperatorLogLine {
    void operator()(const char* format = "", ...) const;

    int32_t level;
    const char* file;
    int line;
    const char* op;
};

template <class... Parts>
std::string Concatenated(const Parts&... parts) {
    std::ostringstream text;
    (text << ... << parts);
    return text.str();
}

}  // namespace cubegroup::detail

inline constexpr int32_t OP_MODULE_ID = OP;

#ifndef OP_SUBMOD_NAME
#define OP_SUBMOD_NAME "OPS_BASE"
#endif

namespace Ops::Base {

/// The name in a line of the log, which is given as text or by a context.
inline std::string GetOpInfo(const std::string& name) {
    return name;
}
inline std::string GetOpInfo(const char* name) {
    return name != nullptr ? name : "nil";
}
inline std::string GetOpInfo(std::nullptr_t) {
    return "nil";
}
inline std::string GetOpInfo(const gert::ComputeNodeInfo* context) {
    return context != nullptr ? context->GetNodeName() : "nil";
}

inline const char* GetSafeStr(const char* text) {
    return text != nullptr ? text : "nil";
}
inline const char* GetSafeStr(const std::string& text) {
    return text.c_str();
}

/// The calling thread's number.
uint64_t GetTid();

/// "DT_FLOAT", "ND" and "[2, 3]".
std::string ToString(ge::DataType type);
std::string ToString(ge::Format format);
std::string ToString(const gert::Shape& shape);
std::string ToString(const std::vector<const gert::Shape*>& shapes);

}  // namespace Ops::Base

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

#define CUBEGROUP_LOG(level, op, ...)                                                              \
    do {                                                                                           \
        if (::CheckLogLevel(::OP_MODULE_ID, level) == 1) {                                         \
            ::cubegroup::detail::OperatorLogLine{level, __FILE__, __LINE__,                        \
                                                 ::Ops::Base::GetOpInfo(op).c_str()}(__VA_ARGS__); \
        }                                                                                          \
    } while (false)

/// Projects build macros of their own on these.
#define OpLogSub(moduleId, level, op, ...) CUBEGROUP_LOG(level, op, __VA_ARGS__)
#define OpLogErrSub(moduleId, level, op, ...) CUBEGROUP_LOG(level, op, __VA_ARGS__)

/// Each takes the operator's name or a context, and then what printf takes.
#define OP_LOGD(op, ...) CUBEGROUP_LOG(DLOG_DEBUG, op, __VA_ARGS__)
#define OP_LOGI(op, ...) CUBEGROUP_LOG(DLOG_INFO, op, __VA_ARGS__)
#define OP_LOGW(op, ...) CUBEGROUP_LOG(DLOG_WARN, op, __VA_ARGS__)
#define OP_LOGE(op, ...) CUBEGROUP_LOG(DLOG_ERROR, op, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(op, ...) CUBEGROUP_LOG(DLOG_ERROR, op, __VA_ARGS__)
#define OP_LOGE_LIBOPAPI_REPORT(op, ...) CUBEGROUP_LOG(DLOG_ERROR, op, __VA_ARGS__)
#define D_OP_LOGD(op, ...) CUBEGROUP_LOG(DLOG_DEBUG, op, __VA_ARGS__)
#define D_OP_LOGI(op, ...) CUBEGROUP_LOG(DLOG_INFO, op, __VA_ARGS__)
#define D_OP_LOGW(op, ...) CUBEGROUP_LOG(DLOG_WARN, op, __VA_ARGS__)
#define D_OP_LOGE(op, ...) CUBEGROUP_LOG(DLOG_ERROR, op, __VA_ARGS__)

/// If `failed`, runs the two statements.
#define OP_CHECK_IF(failed, log, leave) \
    do {                                \
        if (failed) {                   \
            log;                        \
            leave;                      \
        }                               \
    } while (false)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                    \
    do {                                                                \
        if ((pointer) == nullptr) {                                     \
            CUBEGROUP_LOG(DLOG_ERROR, context, "%s is null", #pointer); \
            return ::ge::GRAPH_FAILED;                                  \
        }                                                               \
    } while (false)

#define CUBEGROUP_LOG_PARTS(op, ...) \
    CUBEGROUP_LOG(DLOG_ERROR, op, "%s", ::cubegroup::detail::Concatenated(__VA_ARGS__).c_str())
#define CUBEGROUP_LOG_UNEXPECTED(op, what, name, found, expected) \
    CUBEGROUP_LOG_PARTS(op, name, " has the " what " ", found, ", and should have ", expected)
#define CUBEGROUP_LOG_REFUSED(op, what, name, found, reason) \
    CUBEGROUP_LOG_PARTS(op, name, " has the " what " ", found, ": ", reason)

#define OP_LOGE_WITH_INVALID_INPUT(op, name) CUBEGROUP_LOG_PARTS(op, name, " is missing")
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(op, name, reason) CUBEGROUP_LOG_PARTS(op, name, ": ", reason)
#define OP_LOGE_FOR_INVALID_GRAPH_NODE(node, reason) CUBEGROUP_LOG_PARTS(node, reason)
#define OP_LOGE_FOR_FILE_PATH(op, file, reason) CUBEGROUP_LOG_PARTS(op, "bad path ", file, ": ", reason)
#define OP_LOGE_FOR_FILE_OPEN(op, file, reason) CUBEGROUP_LOG_PARTS(op, "cannot open ", file, ": ", reason)
#define OP_LOGE_FOR_FILE_PARSE(op, file, reason) CUBEGROUP_LOG_PARTS(op, "cannot parse ", file, ": ", reason)
#define OP_LOGE_FOR_INVALID_CONFIG(op, file, item, found, expected) \
    CUBEGROUP_LOG_PARTS(op, file, ": ", item, " is ", found, ", and should be ", expected)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(op, file, item, found, reason) \
    CUBEGROUP_LOG_PARTS(op, file, ": ", item, " is ", found, ": ", reason)
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON(...) OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(__VA_ARGS__)

/// Each takes the operator, a parameter's name, what was found, and then what was expected or a reason.
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(op, ...) CUBEGROUP_LOG_UNEXPECTED(op, "shape", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(op, ...) CUBEGROUP_LOG_UNEXPECTED(op, "value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(op, ...) CUBEGROUP_LOG_UNEXPECTED(op, "size", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(op, ...) CUBEGROUP_LOG_UNEXPECTED(op, "size", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(op, ...) CUBEGROUP_LOG_UNEXPECTED(op, "format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(op, ...) CUBEGROUP_LOG_UNEXPECTED(op, "data type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(op, ...) CUBEGROUP_LOG_UNEXPECTED(op, "shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(op, ...) CUBEGROUP_LOG_REFUSED(op, "shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(op, ...) CUBEGROUP_LOG_REFUSED(op, "shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(op, ...) CUBEGROUP_LOG_UNEXPECTED(op, "rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(op, ...) CUBEGROUP_LOG_REFUSED(op, "rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(op, ...) CUBEGROUP_LOG_REFUSED(op, "rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(op, ...) CUBEGROUP_LOG_UNEXPECTED(op, "size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(op, ...) CUBEGROUP_LOG_REFUSED(op, "size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(op, ...) CUBEGROUP_LOG_REFUSED(op, "size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(op, ...) CUBEGROUP_LOG_UNEXPECTED(op, "format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(op, ...) CUBEGROUP_LOG_REFUSED(op, "format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(op, ...) CUBEGROUP_LOG_REFUSED(op, "format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(op, ...) CUBEGROUP_LOG_UNEXPECTED(op, "data type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(op, ...) CUBEGROUP_LOG_REFUSED(op, "data type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(op, ...) CUBEGROUP_LOG_REFUSED(op, "data type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(op, ...) CUBEGROUP_LOG_UNEXPECTED(op, "number of tensors", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(op, ...) CUBEGROUP_LOG_REFUSED(op, "number of tensors", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(op, ...) CUBEGROUP_LOG_UNEXPECTED(op, "value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(op, ...) CUBEGROUP_LOG_REFUSED(op, "value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(op, ...) CUBEGROUP_LOG_REFUSED(op, "value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(op, ...) CUBEGROUP_LOG_UNEXPECTED(op, "length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(op, ...) CUBEGROUP_LOG_REFUSED(op, "length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(op, ...) CUBEGROUP_LOG_UNEXPECTED(op, "strides", __VA_ARGS__)
