#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

struct AffineTiling {
    int64_t count;
};

#define MOST_STEPS (1 << 2)

ASCENDC_TPL_ARGS_DECL(Affine, ASCENDC_TPL_DATATYPE_DECL(T, ASCENDC_TPL_INPUT(0)),
                      ASCENDC_TPL_UINT_DECL(kSteps, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_MIX, 1, 1, MOST_STEPS, 9),
                      ASCENDC_TPL_BOOL_DECL(kNegates, 0, 1));

ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIV_ONLY),
                                     ASCENDC_TPL_DATATYPE_SEL(T, ASCENDC_TPL_INPUT(0)),
                                     ASCENDC_TPL_UINT_SEL(kSteps, ASCENDC_TPL_UI_RANGE, 1, 1, 3),
                                     ASCENDC_TPL_BOOL_SEL(kNegates, false, true)));
