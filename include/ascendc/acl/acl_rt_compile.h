#pragma once

#include "acl/acl.h"
#include "cubegroup/host/acl_compile.h"
