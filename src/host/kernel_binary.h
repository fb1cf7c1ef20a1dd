// Compiled kernels that a program holds as bytes.
#pragma once

#include <filesystem>
#include <string>

namespace cubegroup::detail {

/// Loads the shared library, unless the same bytes have been loaded before, and returns its handle for dlsym. It is
/// never unloaded, since its kernels have registered themselves. Throws UsageError.
void* LoadKernelBinary(const std::string& bytes);

/// Throws UsageError.
std::string ContentsOfFile(const std::filesystem::path& path);

}  // namespace cubegroup::detail
