#include "cubegroup/tiling/tiling_data.h"

#include <fmt/core.h>

#include <map>

#include "cubegroup/base/error.h"

namespace cubegroup::detail {
namespace {

void CopyFields(std::span<const TilingField> fields, const std::byte* from, std::byte* to) {
    for (const TilingField& field : fields) {
        if (field.members.empty()) {
            std::memcpy(to + field.offset, from + field.offset, field.bytes);
        } else {
            CopyFields(field.members, from + field.offset, to + field.offset);
        }
    }
}

}  // namespace

thread_local bool gTilingAwaitsSave = false;

void SaveTilingData(const char* name, const TilingField* fields, size_t fieldCount, const void* object, size_t bytes,
                    void* buffer, size_t capacity) {
    if (buffer == nullptr || capacity < bytes) {
        throw UsageError(fmt::format("SaveToBuffer: {} needs {} bytes, and the buffer has {}", name, bytes,
                                     buffer == nullptr ? 0 : capacity));
    }
    gTilingAwaitsSave = false;
    std::memset(buffer, 0, bytes);
    CopyFields({fields, fieldCount}, static_cast<const std::byte*>(object), static_cast<std::byte*>(buffer));
}

}  // namespace cubegroup::detail

optiling::TilingDef& optiling::TilingDef::ViewAt(const void* object) {
    thread_local std::map<const void*, TilingDef> views;
    return views[object];
}
