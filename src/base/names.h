// Words for messages.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cubegroup/base/call_site.h"
#include "cubegroup/base/core_id.h"

namespace cubegroup::detail {

/// "aiv7": the core's process name.
std::string ProcessName(CoreId core);

/// "0-3, 7" for the numbers 0, 1, 2, 3 and 7, in any order.
std::string ListRanges(std::vector<int> numbers);

/// "AIC 0 and AIV 2-5, 9".
std::string ListCores(const std::vector<CoreId>& cores);

/// "kernel.cpp:41". The line may come from shared memory: see literals.h.
std::string ToString(SourceLine at);

/// "1.5 GiB".
std::string HumanBytes(double bytes);

/// The text of an errno value.
std::string ErrnoText(int code);

/// A symbol or a type as source code spells it.
std::string Demangle(const char* symbol);

/// `text` in lower case.
std::string Lowered(std::string_view text);

}  // namespace cubegroup::detail
