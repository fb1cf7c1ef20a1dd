#include "cubegroup/operator/host_math.h"

#include <boost/container_hash/hash.hpp>

namespace Ops::Base {
namespace {

bool SplitInto(int64_t length, int64_t factor, SplitResult& result) {
    if (length <= 0 || factor <= 0 || CeilDiv(length, factor) > INT32_MAX) {
        return false;
    }
    const int64_t count = CeilDiv(length, factor);
    result = {static_cast<int32_t>(count), factor, length - (count - 1) * factor};
    return true;
}

}  // namespace

uint32_t MurmurHash(const void* bytes, uint32_t count, uint32_t seed) {
    const auto* first = static_cast<const unsigned char*>(bytes);
    size_t hash = seed;
    boost::hash_range(hash, first, first + count);
    return static_cast<uint32_t>(hash);
}

bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult& result) {
    return parts > 0 && SplitInto(length, CeilDiv<int64_t>(length, parts), result);
}

bool SplitIntoEqualByFactor(int64_t length, int32_t factor, SplitResult& result) {
    return SplitInto(length, factor, result);
}

}  // namespace Ops::Base
