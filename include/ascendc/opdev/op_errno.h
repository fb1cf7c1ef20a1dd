#pragma once

#include "aclnn/aclnn_base.h"
