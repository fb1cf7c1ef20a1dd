#include <boost/math/special_functions/digamma.hpp>
#include <limits>

#include "high_level/maths/element_functions.h"

namespace cubegroup::detail {

double DigammaOf(float x) {
    namespace policies = boost::math::policies;
    using Quiet = policies::policy<policies::pole_error<policies::ignore_error>,
                                   policies::overflow_error<policies::ignore_error>, policies::promote_double<false>>;
    if (x == 0) {
        return std::copysign(std::numeric_limits<double>::infinity(), -x);
    }
    if (!std::isfinite(x)) {
        return x > 0 ? x : std::numeric_limits<double>::quiet_NaN();
    }
    return boost::math::digamma(double{x}, Quiet());
}

}  // namespace cubegroup::detail
