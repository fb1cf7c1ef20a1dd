#pragma once

#include "cubegroup/operator/contexts.h"
