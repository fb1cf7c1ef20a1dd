#pragma once

#include "op_host/infershape_elewise_util.h"
