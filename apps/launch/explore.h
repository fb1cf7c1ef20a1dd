#pragma once

#include <string>
#include <vector>

namespace cubegroup::apps {

/// Runs this command once for each seed from 1 to `seeds`, until one fails or gives other outputs than the first.
/// `arguments` are the command's own. Returns the exit status.
int Explore(int seeds, const std::vector<std::string>& arguments);

}  // namespace cubegroup::apps
