#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "cubegroup/host/acl.h"
#include "cubegroup/host/acl_binary.h"
#include "cubegroup/host/acl_graph.h"
