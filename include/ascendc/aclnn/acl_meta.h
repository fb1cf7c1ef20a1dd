#pragma once

#include "acl/acl.h"
#include "cubegroup/operator/aclnn.h"
