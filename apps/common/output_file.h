#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace cubegroup::apps {

/// Throws UsageError now if ReplaceFile is bound to fail later. `option` names the path in messages: "--out".
void CheckWritable(const std::string& option, const std::string& path);

/// Writes `parts` to `path`. An existing file is replaced only once the new one is complete, and keeps its permissions;
/// a symbolic link is followed, and a pipe or a device is written in place. Throws UsageError.
void ReplaceFile(const std::string& option, const std::string& path, std::initializer_list<std::string_view> parts);

}  // namespace cubegroup::apps
