#pragma once

#include "log/error_code.h"
