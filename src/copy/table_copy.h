// Copies from L1 into the cube's two small tables: the BiasTable and the Fixpipe buffer.
#pragma once

#include "cubegroup/core/copy.h"

namespace cubegroup::detail {

/// A length and the target's gap count that table's unit, and the source's gap counts blocks. With `widens`, each half
/// becomes a float, and the length is the source's.
void CopyIntoTable(const char* name, const TensorRef& target, const TensorRef& source,
                   const AscendC::DataCopyParams& params, bool widens, SourceLine at);

}  // namespace cubegroup::detail
