#include "cubegroup/operator/tensor_list.h"

#include <cstring>

#include "core/core.h"
#include "memory/gm_access.h"
#include "operator/tensor_list.h"
#include "report/core_record.h"

namespace cubegroup::detail {
namespace {

/// In place of a scalar's extents.
constexpr uint64_t kNoExtent = 0xffffffff;

uint64_t ListWord(const void* list, uint64_t index) {
    uint64_t word = 0;
    std::memcpy(&word,
                CheckGm({static_cast<const uint64_t*>(list) + index, sizeof(word)}, Access::Read, "a list of tensors"),
                sizeof(word));
    return word;
}

uint64_t FirstAddressWord(const void* list) {
    return ListWord(list, 0) / sizeof(uint64_t);
}

/// The word after the description that begins at `word`.
uint64_t NextDescription(const void* list, uint64_t word) {
    return word + 1 + std::max<uint64_t>(static_cast<uint32_t>(ListWord(list, word)), 1);
}

}  // namespace

std::vector<uint64_t> EncodeTensorList(const std::vector<gert::Tensor>& tensors) {
    std::vector<uint64_t> words(1);
    for (uint64_t index = 0; index < tensors.size(); ++index) {
        const std::vector<int64_t>& extents = tensors[index].GetStorageShape().Extents();
        words.push_back(extents.size() | index << 32);
        words.insert(words.end(), extents.begin(), extents.end());
        if (extents.empty()) {
            words.push_back(kNoExtent);
        }
    }
    words[0] = words.size() * sizeof(uint64_t);
    for (const gert::Tensor& tensor : tensors) {
        words.push_back(reinterpret_cast<uintptr_t>(tensor.GetAddr()));
    }
    return words;
}

uint32_t CountListMembers(const void* list, uint32_t statedBytes, uint32_t statedCount, CallSite at) {
    Enter(at);
    const uint64_t addresses = FirstAddressWord(list);
    uint32_t count = 0;
    uint64_t word = 1;
    for (; word < addresses; word = NextDescription(list, word)) {
        ++count;
    }
    if (word != addresses) {
        Fault(rule::kInvalidOperand, "reads a list of tensors from memory that does not hold one");
    }
    const uint64_t bytes = (addresses + count) * sizeof(uint64_t);
    if (bytes > statedBytes || (statedCount != UINT32_MAX && statedCount != count)) {
        Fault(rule::kInvalidOperand, "states another size for a list of {} tensors in {} bytes", count, bytes);
    }
    return count;
}

ListMember ReadListMember(const void* list, uint32_t index, uint64_t* extents, CallSite at) {
    Enter(at);
    const uint64_t addresses = FirstAddressWord(list);
    uint32_t passed = 0;
    uint64_t word = 1;
    for (; passed < index && word < addresses; word = NextDescription(list, word)) {
        ++passed;
    }
    if (word >= addresses) {
        Fault(rule::kOutOfBounds, "asks for tensor {} of a list of {}", index, passed);
    }
    const uint64_t head = ListWord(list, word);
    ListMember member{static_cast<uint32_t>(head), static_cast<uint32_t>(head >> 32), 1,
                      reinterpret_cast<void*>(ListWord(list, addresses + index))};
    for (uint32_t axis = 0; axis < member.rank; ++axis) {
        const uint64_t extent = ListWord(list, word + 1 + axis);
        member.elements *= extent;
        if (extents != nullptr) {
            extents[axis] = extent;
        }
    }
    return member;
}

}  // namespace cubegroup::detail
