#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <fstream>

#include "base/names.h"
#include "cubegroup/base/error.h"
#include "tiling/commands.h"

namespace cubegroup::apps {

std::string ReadInput(const std::string& path) {
    constexpr size_t kLargestInput = size_t{16} << 20;
    const std::string name = path == "-" ? "the standard input" : path;
    std::ifstream file(path == "-" ? "/dev/stdin" : path, std::ios::binary);
    std::string content;
    std::array<char, 65536> chunk{};
    while (file && content.size() <= kLargestInput) {
        file.read(chunk.data(), chunk.size());
        content.append(chunk.data(), static_cast<size_t>(file.gcount()));
    }
    if (content.size() > kLargestInput) {
        throw UsageError(fmt::format("{} is too large: a dump or a header may have {} MiB", name, kLargestInput >> 20));
    }
    if (!file.eof()) {
        throw UsageError(fmt::format("cannot read {}: {}", name, detail::ErrnoText(errno)));
    }
    return content;
}

}  // namespace cubegroup::apps
