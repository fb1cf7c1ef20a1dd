#pragma once

#include "op_host/infershape_broadcast_util.h"
