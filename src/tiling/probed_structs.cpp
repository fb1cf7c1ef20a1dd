#include "tiling/probed_structs.h"

#include <utility>

#include "base/names.h"

namespace cubegroup::detail {
namespace {

std::vector<ProbedStruct> gProbedStructs;

}  // namespace

bool NoteProbedStruct(const char* mangledName, const char* file, TilingLayout layout,
                      std::span<const TilingField> fields) {
    gProbedStructs.push_back({Demangle(mangledName), file, layout, fields});
    return true;
}

std::vector<ProbedStruct> TakeProbedStructs() {
    return std::exchange(gProbedStructs, {});
}

}  // namespace cubegroup::detail
