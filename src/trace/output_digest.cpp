#include "trace/output_digest.h"

#include <fstream>
#include <functional>

#include "base/environment.h"

namespace cubegroup::detail {

bool DigestsOutputs() {
    static const bool digests = !Variable(kDigestVariable).empty();
    return digests;
}

void DigestOutput(std::string_view what, const void* data, size_t bytes) {
    const size_t hash = std::hash<std::string_view>{}({static_cast<const char*>(data), bytes});
    std::ofstream(std::string(Variable(kDigestVariable)), std::ios::app)
        << fmt::format("{}: {} bytes with the hash {:016x}\n", what, bytes, hash);
}

}  // namespace cubegroup::detail
