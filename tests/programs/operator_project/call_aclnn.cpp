// Calls the package's aclnn functions, rightly and wrongly, and prints each result. It is C++11, as many such programs
// are.
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "aclnn_affine.h"
#include "aclnn_keep_above.h"
#include "aclnn_sum_each.h"

namespace {

using Extents = std::vector<int64_t>;
using Launch = aclnnStatus (*)(void*, uint64_t, aclOpExecutor*, aclrtStream);

constexpr int kElements = 8;

/// GM that holds first, first + 1 and so on.
int32_t* Counting(int32_t first) {
    std::vector<int32_t> values;
    for (int32_t index = 0; index < kElements; ++index) {
        values.push_back(first + index);
    }
    void* gm = nullptr;
    aclrtMalloc(&gm, sizeof(int32_t) * kElements, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(gm, sizeof(int32_t) * kElements, values.data(), sizeof(int32_t) * kElements, ACL_MEMCPY_HOST_TO_DEVICE);
    return static_cast<int32_t*>(gm);
}

aclTensor* View(int32_t* gm, const Extents& shape, const Extents& strides = {}, int64_t offset = 0,
                aclDataType type = ACL_INT32) {
    const int64_t storage = kElements;
    return aclCreateTensor(shape.data(), shape.size(), type, strides.empty() ? nullptr : strides.data(), offset,
                           ACL_FORMAT_ND, &storage, 1, gm);
}

struct Call {
    void Finish(const char* label, aclnnStatus status, Launch launch, const int32_t* gm) const {
        void* workspace = nullptr;
        if (status == OK && bytes > 0) {
            aclrtMalloc(&workspace, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
        }
        if (status == OK) {
            status = launch(workspace, bytes, executor, nullptr);
        }
        if (status == OK) {
            status = aclrtSynchronizeStream(nullptr);
        }
        std::printf("%s:", label);
        if (status != OK) {
            std::printf(" error %d\n", status);
            return;
        }
        std::vector<int32_t> values(kElements);
        aclrtMemcpy(values.data(), sizeof(int32_t) * kElements, gm, sizeof(int32_t) * kElements,
                    ACL_MEMCPY_DEVICE_TO_HOST);
        for (const int32_t value : values) {
            std::printf(" %d", value);
        }
        std::puts("");
    }

    uint64_t bytes = 0;
    aclOpExecutor* executor = nullptr;
};

void TryAffine(const char* label, const aclTensor* x, int64_t steps, bool negates, const Extents& outputStrides = {}) {
    float ten = 10;
    int32_t* y = Counting(-kElements);
    Call call;
    const aclnnStatus status = aclnnAffineGetWorkspaceSize(x, aclCreateScalar(&ten, ACL_FLOAT), steps, negates,
                                                           View(y, {2, 2}, outputStrides), &call.bytes, &call.executor);
    call.Finish(label, status, aclnnAffine, y);
}

void TrySumEach(const char* label, const Extents& weights, const Extents& strides = {}) {
    const aclTensor* parts[] = {View(Counting(1), {2, 2}, strides), View(Counting(7), {}),
                                View(Counting(1), {3}, {}, 5)};
    int32_t* sums = Counting(0);
    Call call;
    const aclnnStatus status =
        aclnnSumEachGetWorkspaceSize(aclCreateTensorList(parts, 3), aclCreateIntArray(weights.data(), weights.size()),
                                     View(sums, {3}), &call.bytes, &call.executor);
    call.Finish(label, status, aclnnSumEach, sums);
}

void TryKeepAbove() {
    const int64_t limit = 25;
    int32_t* kept = Counting(0);
    aclTensor* output = View(kept, {kElements});
    Call call;
    const aclnnStatus status = aclnnKeepAboveGetWorkspaceSize(
        View(Counting(20), {kElements}), aclCreateIntArray(&limit, 1), output, &call.bytes, &call.executor);
    call.Finish("kept", status, aclnnKeepAbove, kept);
    int64_t* extents = nullptr;
    uint64_t rank = 0;
    aclGetViewShape(output, &extents, &rank);
    std::printf("rank %d, extent %d\n", static_cast<int>(rank), static_cast<int>(extents[0]));
    delete[] extents;
    call.Finish("executor again", OK, aclnnKeepAbove, kept);
}

}  // namespace

int main() {
    int32_t* x = Counting(0);
    TryAffine("dense", View(x, {2, 2}), 3, false);
    TryAffine("strided input", View(x, {2, 2}, {1, 4}, 1), 1, true);
    TryAffine("strided output", View(x, {2, 2}), 1, false, {4, 2});
    TrySumEach("sums", {});
    TrySumEach("weighted sums", {2, 3, -1});
    TryKeepAbove();

    TryAffine("null", nullptr, 1, false);
    TryAffine("other type", View(x, {2, 2}, {}, 0, ACL_UINT8), 1, false);
    TryAffine("past the memory", View(x, {2, 2}, {4096, 1}), 1, false);
    TryAffine("tiling fails", View(x, {2, 2}), -1, false);
    TryAffine("undeclared argument", View(x, {2, 2}), 5, false);
    TryAffine("key not built", View(x, {2, 2}), 2, false);
    TrySumEach("not contiguous", {}, {1, 2});
}
