#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "common/output_file.h"
#include "common/spellings.h"
#include "cubegroup/tiling/tiling_data.h"
#include "tiling/commands.h"

namespace cubegroup::apps {
namespace {

struct StoreUse {
    const char* name;
    int64_t used;
    uint32_t capacity;
};

std::array<StoreUse, 5> StoresOf(const TCubeTiling& tiling, const TilingTarget& target) {
    const BufferUse use = BufferUseOf(tiling, target);
    return {{{"L0A", use.l0a, target.buffers.l0a},
             {"L0B", use.l0b, target.buffers.l0b},
             {"L0C", use.l0c, target.buffers.l0c},
             {"L1", use.l1, target.buffers.l1},
             {"BiasTable", use.biasTable, target.buffers.biasTable}}};
}

nlohmann::ordered_json FieldsOf(const TCubeTiling& tiling) {
    nlohmann::ordered_json fields;
#define CUBEGROUP_TILING_FIELD(name) fields[#name] = tiling.name;
    CUBEGROUP_FOR_EACH_TILING_FIELD(CUBEGROUP_TILING_FIELD)
#undef CUBEGROUP_TILING_FIELD
    return fields;
}

nlohmann::ordered_json TilingAsJson(const TCubeTiling& tiling, const TilingTarget& target) {
    const std::optional<std::string> violation = FindTilingViolation(tiling, target);
    nlohmann::ordered_json object{{"fields", FieldsOf(tiling)}, {"violation", nullptr}};
    if (violation) {
        object["violation"] = *violation;
    }
    for (const StoreUse& store : StoresOf(tiling, target)) {
        object["stores"][store.name] = {{"used", store.used}, {"capacity", store.capacity}};
    }
    return object;
}

void PrintTiling(const TCubeTiling& tiling, const TilingTarget& target) {
    fmt::print("{}x{}x{} {}, on {} cores\n", tiling.M, tiling.N, tiling.Ka, ShortName(target.input),
               tiling.usedCoreNum);
    const nlohmann::ordered_json fields = FieldsOf(tiling);
    size_t shown = 0;
    for (const auto& [name, value] : fields.items()) {
        const std::string cell = fmt::format("  {} = {}", name, value.dump());
        ++shown;
        const bool endsLine = shown % 4 == 0 || shown == fields.size();
        fmt::print("{:<{}}{}", cell, endsLine ? 0 : 25, endsLine ? "\n" : "");
    }
    for (const StoreUse& store : StoresOf(tiling, target)) {
        fmt::print("  {:<10}{:>7} of {:>6} bytes {:>4.0f}%\n", store.name, store.used, store.capacity,
                   100.0 * static_cast<double>(store.used) / store.capacity);
    }
    if (const std::optional<std::string> violation = FindTilingViolation(tiling, target)) {
        fmt::print("  not legal: {}\n", *violation);
    }
}

void Show(const std::vector<TCubeTiling>& tilings, const TilingTarget& target, const PlanOptions& options) {
    if (options.emitAot) {
        CheckWritable("--emit-aot", *options.emitAot);
        ReplaceFile("--emit-aot", *options.emitAot, {AotHeader(tilings, options.nameSpace)});
    }
    nlohmann::ordered_json list = nlohmann::ordered_json::array();
    for (const TCubeTiling& tiling : tilings) {
        if (options.json) {
            list.push_back(TilingAsJson(tiling, target));
        } else if (!options.quiet) {
            fmt::print("{}", &tiling == tilings.data() ? "" : "\n");
            PrintTiling(tiling, target);
        }
    }
    if (options.json) {
        fmt::print("{}\n", nlohmann::ordered_json{{"tilings", list}}.dump(2));
    }
}

}  // namespace

void Plan(const PlanOptions& options) {
    TilingRequest request = options.request;
    if (options.hasBias) {
        request.target.bias = SumTypeOf(request.target.input);
    }
    std::vector<TCubeTiling> tilings;
    for (const Extents& shape : options.shapes) {
        request.shape = shape;
        tilings.push_back(PlanTiling(request));
    }
    Show(tilings, request.target, options);
}

void Decode(const std::string& dump, const PlanOptions& options) {
    TilingTarget target = options.request.target;
    target.cores = kMaxAiv;
    Show(ParseDump(dump), target, options);
}

}  // namespace cubegroup::apps
