#pragma once

#include "c_api/utils/debug/asc_assert.h"
