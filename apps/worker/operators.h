// The requests for operator projects.
#pragma once

#include "worker/encoding.h"

namespace cubegroup::worker {

Json ListOperators(const Json& request);

/// Its tensors, its attributes and its combinations of data types.
Json DescribeOperator(const Json& request);

/// The inputs are in GM. So are the outputs, which Python must free.
Json RunRequestedOperator(const Json& request);

}  // namespace cubegroup::worker
