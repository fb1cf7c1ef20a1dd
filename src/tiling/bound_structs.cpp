#include "tiling/bound_structs.h"

#include <fmt/core.h>

#include <cstring>
#include <string_view>
#include <vector>

#include "cubegroup/base/error.h"
#include "cubegroup/tiling/tiling_data.h"

namespace cubegroup::detail {
namespace {

struct BoundStruct {
    std::string_view name;
    const void* object;
    std::span<std::byte> buffer;
};

thread_local std::span<std::byte> gBindableBuffer;
thread_local std::vector<BoundStruct> gBoundStructs;

/// It wraps round to a vast number if `address` is before `start`.
size_t BytesBetween(const void* start, const void* address) {
    return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(start);
}

}  // namespace

TilingBindingScope::TilingBindingScope(std::span<std::byte> buffer) {
    gBindableBuffer = buffer;
    gTilingAwaitsSave = false;
}

TilingBindingScope::~TilingBindingScope() {
    gBindableBuffer = {};
    gBoundStructs.clear();
}

void BindTilingStruct(const char* name, const void* object, size_t bytes, void* buffer) {
    const size_t offset = BytesBetween(gBindableBuffer.data(), buffer);
    if (offset > gBindableBuffer.size() || bytes > gBindableBuffer.size() - offset) {
        throw UsageError(
            fmt::format("SetDataPtr: the {} bytes of {} must be in GetRawTilingData()->GetData() of a running "
                        "tiling function; use SaveToBuffer for any other buffer",
                        bytes, name));
    }
    // A project that tries several tilings binds the struct of each in turn, and destroys the one before.
    std::erase_if(gBoundStructs,
                  [&](const BoundStruct& bound) { return bound.object == object || bound.buffer.data() == buffer; });
    gBoundStructs.push_back({name, object, gBindableBuffer.subspan(offset, bytes)});
    gTilingAwaitsSave = true;
}

void UnbindOtherTilingStructs(const void* object, const void* buffer) {
    std::erase_if(gBoundStructs,
                  [&](const BoundStruct& bound) { return bound.object != object && bound.buffer.data() == buffer; });
}

void CopyBoundTilingField(const void* field, size_t bytes) {
    for (const BoundStruct& bound : gBoundStructs) {
        const size_t offset = BytesBetween(bound.object, field);
        if (offset < bound.buffer.size() && bytes <= bound.buffer.size() - offset) {
            std::memcpy(&bound.buffer[offset], field, bytes);
        }
    }
}

void CopyBoundTilingStruct(const char* name) {
    for (const BoundStruct& bound : gBoundStructs) {
        if (bound.name == name) {
            std::memcpy(bound.buffer.data(), bound.object, bound.buffer.size());
            gTilingAwaitsSave = false;
        }
    }
}

}  // namespace cubegroup::detail
