#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "cubegroup/host/acl.h"
