// The compiler's raw intrinsics.
#pragma once
