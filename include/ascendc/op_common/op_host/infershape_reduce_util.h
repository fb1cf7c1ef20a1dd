#pragma once

#include "op_host/infershape_reduce_util.h"
