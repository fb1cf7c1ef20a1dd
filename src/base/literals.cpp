#include "base/literals.h"

#include <link.h>

#include <cstdint>
#include <span>

namespace cubegroup::detail {
namespace {

bool gTrustsLiterals = false;

/// Empty if no terminator comes within `most` bytes. A wrong pointer may lead into ASan's padding, which is readable.
__attribute__((no_sanitize("address"))) std::string_view StringWithin(const char* start, size_t most) {
    const volatile char* letters = start;  // Keeps the loop from becoming a call that ASan intercepts.
    for (size_t length = 0; length < most; ++length) {
        if (letters[length] == '\0') {
            return {start, length};
        }
    }
    return {};
}

struct LiteralSearch {
    const char* pointer;
    std::string_view text;
};

int SearchModule(dl_phdr_info* module, size_t /*size*/, void* data) {
    auto& search = *static_cast<LiteralSearch*>(data);
    for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
        const uintptr_t offset = reinterpret_cast<uintptr_t>(search.pointer) - (module->dlpi_addr + segment.p_vaddr);
        if (segment.p_type == PT_LOAD && (segment.p_flags & (PF_R | PF_W)) == PF_R && offset < segment.p_filesz) {
            search.text = StringWithin(search.pointer, segment.p_filesz - offset);
            return 1;
        }
    }
    return 0;
}

}  // namespace

std::string_view LiteralAt(const char* pointer) {
    if (pointer == nullptr) {
        return {};
    }
    if (gTrustsLiterals) {
        return pointer;
    }
    LiteralSearch search{pointer, {}};
    dl_iterate_phdr(SearchModule, &search);
    return search.text;
}

void TrustLiterals() {
    gTrustsLiterals = true;
}

}  // namespace cubegroup::detail
