// The subcommands of cubegroup-tiling. Each prints its answer, and throws UsageError.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cubegroup/tiling/tiler.h"

namespace cubegroup::apps {

/// The content of a file, or of the standard input for "-". It stops reading at the limit of 16 MiB.
std::string ReadInput(const std::string& path);

/// Why `name` cannot name a namespace; empty if it can. It may be nested, as in `ops::aot`.
std::string CheckNamespaceName(const std::string& name);

struct PlanOptions {
    std::vector<Extents> shapes;
    TilingRequest request;  ///< All but the shape.
    bool hasBias = false;
    std::optional<std::string> emitAot;
    std::string nameSpace = "matmul_aot";
    bool json = false;
    bool quiet = false;
};

/// Shows the tilings for the shapes, and emits their holders.
void Plan(const PlanOptions& options);

/// The same for the tilings in a dump.
void Decode(const std::string& dump, const PlanOptions& options);

/// The tilings in text such as "0x02, 0x00, ...", with any C around it; or in their own bytes.
std::vector<TCubeTiling> ParseDump(const std::string& dump);

/// A header with a holder for each tiling, and a registry of them all.
std::string AotHeader(const std::vector<TCubeTiling>& tilings, const std::string& nameSpace);

struct LayoutOptions {
    std::string header;
    std::vector<std::string> compilerOptions;
    std::vector<std::string> samples;  ///< Each is "field=value,field=value".
    std::vector<int64_t> blocks;       ///< For each sample, or one for all.
    bool json = false;
};

/// Shows the layout of each tiling struct in a header.
void Layout(const LayoutOptions& options);

}  // namespace cubegroup::apps
