// What the chips have of each call that works on rows and shapes.
#pragma once

#include "high_level/table.h"

namespace cubegroup::detail::row_calls {

using namespace types;

inline constexpr TypeSet kAllFloats = kFloats + kBf16;
inline constexpr TypeSet kMovable = kFloats + kWordIntegers;

inline constexpr HighLevelInfo kSoftMax{"SoftMax", kFloats, kFloats};
inline constexpr HighLevelInfo kSimpleSoftMax{"SimpleSoftMax", kFloats, kFloats};
inline constexpr HighLevelInfo kLogSoftMax{"LogSoftMax", kFloats, kFloats};
inline constexpr HighLevelInfo kSoftmaxFlash{"SoftmaxFlash", kFloats, kFloats};
inline constexpr HighLevelInfo kSoftmaxFlashV2{"SoftmaxFlashV2", kFloats, kFloats};
inline constexpr HighLevelInfo kSoftmaxFlashV3{"SoftmaxFlashV3", kF16, kF16};
inline constexpr HighLevelInfo kSoftmaxGrad{"SoftmaxGrad", kFloats, kFloats};
inline constexpr HighLevelInfo kSoftmaxGradFront{"SoftmaxGradFront", kFloats, kFloats};
inline constexpr HighLevelInfo kAdjustSoftMaxRes{"AdjustSoftMaxRes", kFloats, kFloats, "S, V"};

inline constexpr HighLevelInfo kLayerNorm{"LayerNorm", kFloats, kAllFloats};
inline constexpr HighLevelInfo kNormalize{"Normalize", kFloats, kAllFloats};
inline constexpr HighLevelInfo kRmsNorm{"RmsNorm", kFloats, kFloats};
inline constexpr HighLevelInfo kDeepNorm{"DeepNorm", kFloats, kFloats};
inline constexpr HighLevelInfo kBatchNorm{"BatchNorm", kFloats, kFloats};
inline constexpr HighLevelInfo kGroupNorm{"GroupNorm", kFloats, kFloats};
inline constexpr HighLevelInfo kLayerNormGrad{"LayerNormGrad", kFloats, kFloats};
inline constexpr HighLevelInfo kLayerNormGradBeta{"LayerNormGradBeta", kFloats, kFloats};
inline constexpr HighLevelInfo kWelfordUpdate{"WelfordUpdate", kFloats, kAllFloats};
inline constexpr HighLevelInfo kWelfordFinalize{"WelfordFinalize", kF32, kF32, "V",
                                                "The form of arch 3510 with a config is absent."};

inline constexpr const char* kNoIntegers = "The integer types of arch 3510 are absent.";

inline constexpr HighLevelInfo kSum{"Sum", kFloats, kFloats};
inline constexpr HighLevelInfo kMean{"Mean", kFloats, kFloats};
inline constexpr HighLevelInfo kReduceXorSum{"ReduceXorSum", kI16, kI16};
inline constexpr HighLevelInfo kReduceSum{"ReduceSum", kF32, kF32, "V", kNoIntegers};
inline constexpr HighLevelInfo kReduceMean{"ReduceMean", kF32, kF32};
inline constexpr HighLevelInfo kReduceMax{"ReduceMax", kFloats, kAllFloats + k8Bits + kI16 + kU16, "V",
                                          "The 32-bit and 64-bit integers of arch 3510 are absent."};
inline constexpr HighLevelInfo kReduceMin{"ReduceMin", kFloats, kReduceMax.on3510, "V", kReduceMax.differences};
inline constexpr HighLevelInfo kReduceProd{"ReduceProd", kF32, kF32};
inline constexpr HighLevelInfo kReduceAny{"ReduceAny", kU8 + kF32, kU8 + kF32};
inline constexpr HighLevelInfo kReduceAll{"ReduceAll", kU8 + kF32, kU8 + kF32};

// The documents give Broadcast fewer types than the vendor's own samples use.
inline constexpr HighLevelInfo kBroadcast{"Broadcast", k8Bits + kWords, kAllNumbers, "V",
                                          "The form of arch 3510 with a BroadcastTiling is absent."};
inline constexpr HighLevelInfo kPad{"Pad", kMovable, kMovable};
inline constexpr HighLevelInfo kUnPad{"UnPad", kMovable, kMovable};
inline constexpr HighLevelInfo kTranspose{"Transpose", kMovable, kMovable, "V",
                                          "The fields of its tiling have other meanings, but for a plain matrix. "
                                          "The four kinds that only arch 3510 has are absent."};
inline constexpr HighLevelInfo kTransData{"TransData", kF16 + kBf16 + kI16 + kU16, kF16 + kBf16 + kI16 + kU16};

inline constexpr HighLevelInfo kTopK{"TopK", kFloats, kFloats, "V", "The form of arch 3510 with a config is absent."};
inline constexpr HighLevelInfo kSelect{"Select", kFloats, kFloats};
inline constexpr HighLevelInfo kDropOut{"DropOut", kFloats, kAllFloats, "V",
                                        "It never changes the mask. The chip may, if the mask's rows are padded."};

}  // namespace cubegroup::detail::row_calls
