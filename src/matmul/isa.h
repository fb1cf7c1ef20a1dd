// Which build of the tile kernels this host runs.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "cubegroup/base/element_type.h"
#include "cubegroup/matmul/detail/product.h"

namespace cubegroup::detail {

/// The sets that this CPU can run, the fastest last.
std::vector<KernelSet> AvailableKernelSets();

/// The set called `name`; the fastest if it is empty or "auto". Throws UsageError if the CPU cannot run it.
KernelSet ChooseKernelSet(std::string_view name);

/// "avx512".
const char* ToString(KernelSet set);

/// The kernel of `choices` to use under `set`. For int8_t, an AVX-512 CPU without VNNI uses AVX2, and an Arm one
/// without SDOT the portable kernel.
TileKernel PickKernel(const KernelChoices& choices, KernelSet set, ElementType input);

/// The kernels that take any shape.
const KernelChoices& RuntimeKernels(ElementType input);

/// The calling process's Product::scratch.
uint32_t* KernelScratch();

/// In a core's process, its Device's choice.
extern KernelSet gKernelSet;

}  // namespace cubegroup::detail
