// Sorting, from the highest score down. Equal scores keep their order.
//
// A sorted list has an *entry* of 8 bytes for each element: its half or float score first, and its index in the last
// four.
#pragma once

#include "cubegroup/vector/call.h"

namespace AscendC {

inline constexpr int32_t MRG_SORT_ELEMENT_LEN = 4;

/// `validBit` has a bit for each list that takes part. With `ifExhaustedSuspension` the merge stops when a list runs
/// out.
struct MrgSort4Info {
    MrgSort4Info() = default;
    MrgSort4Info(const uint16_t* lengths, bool stopsEarly, uint16_t lists, cubegroup::detail::Narrow8 repeats)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
          ifExhaustedSuspension(stopsEarly),
          validBit(lists),
          repeatTimes(repeats) {}

    uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    cubegroup::detail::Field<uint8_t> repeatTimes{1};
};

template <class T>
struct MrgSortSrcList {
    MrgSortSrcList() = default;
    MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                   const LocalTensor<T>& fourth)
        : src1(first), src2(second), src3(third), src4(fourth) {}

    LocalTensor<T> src1;
    LocalTensor<T> src2;
    LocalTensor<T> src3;
    LocalTensor<T> src4;
};

}  // namespace AscendC

namespace cubegroup::detail {

inline constexpr uint32_t kSortEntryBytes = 8;

/// Sorts the scores `call.a` with the indices `call.b`: each repeat of 32 alone, or with `scratch` all together.
void RunSort(const VectorCall& call, const LocalSpan* scratch, SourceLine at);
void RunMerge(const VectorCall& call, const LocalSpan (&lists)[4], const AscendC::MrgSort4Info& info, SourceLine at);
/// How many entries the last merge took from a list.
uint16_t MergedCount(size_t list, SourceLine at);
/// Parts the entries `call.a` into the scores `call.dst` and the indices `call.b`.
void RunExtract(const VectorCall& call, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

/// Each repeat makes a sorted list of 32 scores and their indices.
template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<uint32_t>& src1,
            int32_t repeatTime, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    static_assert(CheckDomain<Domain::Floats, T>());
    RunSort({VectorOp::Sort32, "Sort32", Repeats(0, repeatTime), dst, src0, src1}, nullptr, at);
}

/// The same, or with `isFullSort` one list of them all. That needs as much scratch as `dst` has bytes.
template <class T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat, const LocalTensor<uint32_t>& index,
          const LocalTensor<T>& tmp, int32_t repeatTime, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    static_assert(CheckDomain<Domain::Floats, T>());
    RunSort({VectorOp::Sort32, "Sort", Repeats(0, repeatTime), dst, concat, index}, isFullSort ? &tmp.Span() : nullptr,
            at);
}

/// Merges up to four sorted lists. Each further repeat starts past all four.
template <class T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params,
             cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    static_assert(CheckDomain<Domain::Floats, T>());
    RunMerge({VectorOp::MrgSort, "MrgSort", Repeats(0, params.repeatTimes), dst, src.src1},
             {src.src1.Span(), src.src2.Span(), src.src3.Span(), src.src4.Span()}, params, at);
}

/// With `isExhaustedSuspension`, it also gives how many entries it took from each list.
template <class T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& sortList, const uint16_t* elementCountList,
             uint32_t* sortedNum, uint16_t validBit, cubegroup::detail::Narrow8 repeatTime,
             cubegroup::detail::CallSite at = {}) {
    MrgSort(dst, sortList, MrgSort4Info(elementCountList, isExhaustedSuspension, validBit, repeatTime), at);
    for (size_t list = 0; isExhaustedSuspension && list < MRG_SORT_ELEMENT_LEN; ++list) {
        sortedNum[list] = cubegroup::detail::MergedCount(list, at);
    }
}

/// How many entries the last MrgSort took from each list.
inline void GetMrgSortResult(uint16_t& list1, uint16_t& list2, uint16_t& list3, uint16_t& list4,
                             cubegroup::detail::CallSite at = {}) {
    list1 = cubegroup::detail::MergedCount(0, at);
    list2 = cubegroup::detail::MergedCount(1, at);
    list3 = cubegroup::detail::MergedCount(2, at);
    list4 = cubegroup::detail::MergedCount(3, at);
}

/// Prepares scores for Sort. These chips sort them as they are, so `concat` becomes a view of `src`.
template <class T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& /*tmp*/, int32_t /*repeatTime*/) {
    concat = src;
}

/// Each repeat parts 32 entries into their scores and their indices.
template <class T>
void Extract(const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex, const LocalTensor<T>& sorted,
             int32_t repeatTime, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    static_assert(CheckDomain<Domain::Floats, T>());
    RunExtract({VectorOp::GatherMask, "Extract", Repeats(0, repeatTime), dstValue, sorted, dstIndex}, at);
}

/// The elements of T that so many entries take.
template <class T>
constexpr uint32_t GetSortLen(uint32_t elemCount) {
    return elemCount * static_cast<uint32_t>(cubegroup::detail::kSortEntryBytes / sizeof(T));
}
template <class T>
constexpr uint32_t GetSortOffset(uint32_t elemOffset) {
    return GetSortLen<T>(elemOffset);
}

}  // namespace AscendC
