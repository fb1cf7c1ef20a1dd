// Tiling templates: the kernel is a template, and its arguments are packed into the tiling key.
//
// The first parameter takes the key's lowest bits. An unsigned one is stored as its place in the declared list, and
// any other as its value. In an operator's kernel the lists are left for cubegroup-c++, which instantiates the kernel.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "cubegroup/operator/data_types.h"

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

/// How the values of an unsigned parameter are given: a count and that many ranges; a list; or both.
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

/// In place of values: the data type or the format of one of the operator's tensors.
#define ASCENDC_TPL_INPUT_BIAS 100000000
#define ASCENDC_TPL_OUTPUT_BIAS 900000000
#define ASCENDC_TPL_INPUT(index) (ASCENDC_TPL_INPUT_BIAS + (index))
#define ASCENDC_TPL_OUTPUT(index) (ASCENDC_TPL_OUTPUT_BIAS + (index))

#if defined(CUBEGROUP_KERNEL_SURVEY)

#define ASCENDC_TPL_ARGS_DECL(op, ...) CubegroupTemplateParameters(__VA_ARGS__)
#define ASCENDC_TPL_SEL(...) CubegroupTemplateSelections(__VA_ARGS__)

#elif defined(CUBEGROUP_OPERATOR_KERNEL)

#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)

#else

#include <vector>

namespace cubegroup::detail {

/// Any integer or enumerator, as the lists mix them freely.
struct TemplateValue {
    template <class T>
    constexpr TemplateValue(T given) : value(static_cast<uint64_t>(given)) {}

    uint64_t value;
};

struct TemplateParameter {
    /// The values of an unsigned parameter begin with the way in which they are given.
    TemplateParameter(const char* givenName, int givenBits, bool givenIsUnsigned,
                      std::initializer_list<TemplateValue> given);
    TemplateParameter() = default;

    const char* name = "";
    int bits = 0;
    bool isUnsigned = false;
    std::vector<uint64_t> values;
};

/// Ranges become their values. Throws UsageError for a list that is not well formed.
std::vector<uint64_t> ExpandUnsignedValues(const char* name, const std::vector<uint64_t>& given);

/// Throws UsageError if the arguments are not among the declared values, or do not fit the key.
uint64_t EncodeTilingKey(const std::vector<TemplateParameter>& parameters, const std::vector<TemplateValue>& arguments);

/// The same, but it logs the error and gives a key that no kernel has.
uint64_t TilingKeyOrInvalid(const std::vector<TemplateParameter>& parameters,
                            const std::vector<TemplateValue>& arguments);

}  // namespace cubegroup::detail

#define ASCENDC_TPL_DTYPE_DECL(name, ...) \
    {                                     \
#name, 8, false, {                \
            __VA_ARGS__                   \
        }                                 \
    }
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) \
    {                                        \
#name, 8, false, {                   \
            __VA_ARGS__                      \
        }                                    \
    }
#define ASCENDC_TPL_FORMAT_DECL(name, ...) \
    {                                      \
#name, 8, false, {                 \
            __VA_ARGS__                    \
        }                                  \
    }
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) \
    {                                           \
#name, 8, false, {                      \
            __VA_ARGS__                         \
        }                                       \
    }
#define ASCENDC_TPL_BOOL_DECL(name, ...) \
    {                                    \
#name, 1, false, {               \
            __VA_ARGS__                  \
        }                                \
    }
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) \
    {                                          \
#name, bits, true, {                   \
            __VA_ARGS__                        \
        }                                      \
    }
#define ASCENDC_TPL_ARGS_DECL(op, ...)                                                                                 \
    [[maybe_unused]] static const ::std::vector<::cubegroup::detail::TemplateParameter> kCubegroupTemplateParameters { \
        __VA_ARGS__                                                                                                    \
    }

/// Only the kernel's build needs the selections. A run refuses a key that none of them has.
#define ASCENDC_TPL_SEL(...) static_assert(true)

#define GET_TPL_TILING_KEY(...) ::cubegroup::detail::TilingKeyOrInvalid(kCubegroupTemplateParameters, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#endif
