// With IBSHARE on both A and B, the AIVs of a block share each product. All of them make the call, only the first one's
// reaches the AIC, and all see the result.
#pragma once

#include "cubegroup/base/call_site.h"

namespace cubegroup::detail {

/// Counts one more shared product. The block's first AIV then waits until the others have made the call too, and gets
/// true: it must compute the product, and call PublishSharedProduct.
bool JoinSharedProduct(const char* call, SourceLine at);
void PublishSharedProduct(const char* call, SourceLine at);

/// Waits until the first AIV has published each product that this AIV has joined.
void AwaitSharedProducts(SourceLine at);

/// This AIV will make no more calls in the kernel, so the others must not wait for it.
void LeaveSharedProducts();

}  // namespace cubegroup::detail
