#include "worker/session.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <deque>
#include <map>

#include "cubegroup/host/launch.h"
#include "cubegroup/tiling/tiler.h"
#include "host/default_device.h"
#include "host/kernel_registry.h"
#include "host/launch_tap.h"
#include "worker/operators.h"

namespace cubegroup::worker {
namespace {

using detail::DefaultDevice;

void* LibraryAt(const std::string& hexPath) {
    static std::map<std::string, void*> loaded;
    void*& library = loaded[hexPath];
    if (library == nullptr) {
        library = dlopen(FromHex(hexPath).c_str(), RTLD_NOW);
    }
    if (library == nullptr) {
        throw Error(fmt::format("cannot load the kernels: {}", dlerror()));  // NOLINT(concurrency-mt-unsafe)
    }
    return library;
}

template <class T>
std::optional<T> Option(const Json& options, const char* name) {
    if (!options.contains(name) || options.at(name).is_null()) {
        return std::nullopt;
    }
    if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
        return static_cast<T>(ParseNumber(options.at(name)));
    } else {
        return options.at(name).get<T>();
    }
}

std::optional<std::string> FileOption(const Json& options, const char* name) {
    const std::optional<std::string> path = Option<std::string>(options, name);
    return path ? std::optional(FromHex(*path)) : std::nullopt;
}

DeviceOptions DeviceOptionsFrom(const Json& given) {
    DeviceOptions options;
    options.aic = Option<int>(given, "aic");
    options.aiv = Option<int>(given, "aiv");
    options.timeoutSeconds = Option<double>(given, "timeout");
    options.stallWarningSeconds = Option<double>(given, "stall_warning");
    options.scheduleSeed = Option<uint64_t>(given, "seed");
    if (const std::optional<std::string> core = Option<std::string>(given, "stop_core")) {
        options.stopCore = ParseCoreId(*core);
    }
    options.pin = Option<bool>(given, "pin");
    options.isa = Option<std::string>(given, "isa");
    options.gmBytes = Option<size_t>(given, "gm_bytes").value_or(0);
    options.fatalWarnings = Option<bool>(given, "fatal_warnings");
    options.disabledRules = Option<std::string>(given, "disabled_rules");
    options.statistics = Option<bool>(given, "statistics");
    options.printProfile = Option<bool>(given, "print_profile");
    options.profileFile = FileOption(given, "profile");
    options.traceFile = FileOption(given, "trace");
    options.sarifFile = FileOption(given, "sarif");
    return options;
}

/// The library comes before the Device, since it tells the architecture and whether the build is checked.
Json Open(const Json& request) {
    detail::LeaveReportsToCaller();
    detail::SetDefaultDeviceOptions(DeviceOptionsFrom(request.at("options")));
    LibraryAt(request.at("library"));
    DefaultDevice();
    return Json::object();
}

Json ShareGm(const Json& /*request*/) {
    const detail::GlobalMemory& gm = *DefaultDevice().Memory();
    return {{"descriptor", gm.Descriptor()},
            {"base", reinterpret_cast<uintptr_t>(gm.Map().base)},
            {"bytes", gm.Map().bytes}};
}

/// Frees some blocks, and then allocates all of the others or none.
Json Allocate(const Json& request) {
    detail::GlobalMemory& gm = *DefaultDevice().Memory();
    for (const Json& offset : request.at("free")) {
        gm.Free(gm.Map().base + offset.get<size_t>());
    }
    std::vector<size_t> offsets;
    try {
        for (const Json& size : request.at("sizes")) {
            offsets.push_back(gm.Map().OffsetOf(detail::AllocateDefaultGm(size.get<size_t>())));
        }
    } catch (const ResourceError&) {
        for (const size_t offset : offsets) {
            gm.Free(gm.Map().base + offset);
        }
        throw;
    }
    return {{"offsets", offsets}};
}

/// A kernel's arguments. Each comes as a letter and a value: p for a pointer, n for a number and o for an object.
class KernelArguments {
public:
    explicit KernelArguments(const Json& encoded) {
        for (const Json& each : encoded) {
            const auto& text = each.get_ref<const std::string&>();
            arguments_.push_back(Decode(text.at(0), text.substr(1)));
        }
    }

    const std::vector<detail::StubArgument>& All() const { return arguments_; }

private:
    struct alignas(64) AlignedBlock {
        std::array<char, 64> bytes;
    };

    detail::StubArgument Decode(char kind, const std::string& value) {
        using Kind = detail::StubArgument::Kind;
        if (kind == 'p') {
            return {Kind::Pointer, reinterpret_cast<const void*>(std::stoull(value))};
        }
        if (kind == 'n') {
            return {Kind::Number, nullptr, 0, ParseNumber(value)};
        }
        const std::string bytes = FromHex(value);
        std::vector<AlignedBlock>& object = objects_.emplace_back(bytes.size() / sizeof(AlignedBlock) + 1);
        bytes.copy(reinterpret_cast<char*>(object.data()), bytes.size());
        return {Kind::Object, object.data(), bytes.size()};
    }

    std::vector<detail::StubArgument> arguments_;
    std::deque<std::vector<AlignedBlock>> objects_;
};

Json Launch(const Json& request) {
    const std::string kernel = request.at("kernel");
    const std::string stubName = request.at("stub");
    const auto stub = reinterpret_cast<detail::KernelStub>(dlsym(LibraryAt(request.at("library")), stubName.c_str()));
    if (stub == nullptr) {
        throw UsageError(fmt::format("the library does not export {}, which launches {}", stubName, kernel));
    }
    detail::LaunchTap tap;
    if (request.contains("aic")) {
        tap.cores = {request.at("aic"), request.at("aiv")};
    }
    detail::LaunchConfig config(request.value("blocks", int64_t{0}), request.value("dynamic_ub", 0U), nullptr,
                                detail::CallSite({}, nullptr, 0));
    config.throws = true;
    const KernelArguments arguments(request.at("arguments"));
    stub({kernel.c_str(), config, arguments.All().data(), arguments.All().size()});
    const LaunchSummary& summary = tap.summary;
    return {{"valid_messages", summary.validMessages}, {"fake_messages", summary.fakeMessages},
            {"quit_messages", summary.quitMessages},   {"matmul_tiles", summary.matmulTiles},
            {"aot_tiles", summary.aotTiles},           {"warnings", ToJson(summary.warnings)}};
}

Json HasKernel(const Json& request) {
    return {{"found", detail::IsWrappedKernel(request.at("name").get<std::string>())}};
}

ElementType MatrixTypeNamed(const std::string& name) {
    static const std::map<std::string, ElementType> kTypes{{"float16", ElementType::Half},
                                                           {"bfloat16", ElementType::Bfloat16},
                                                           {"float32", ElementType::Float},
                                                           {"int8", ElementType::Int8},
                                                           {"int32", ElementType::Int32}};
    if (!kTypes.contains(name)) {
        throw UsageError(fmt::format("a matmul takes no {}", name));
    }
    return kTypes.at(name);
}

Json MatmulTiling(const Json& request) {
    const auto extents = [&](const char* name) {
        const Json& given = request.at(name);
        return Extents{given.at(0), given.at(1), given.at(2)};
    };
    TilingRequest wanted{.shape = extents("shape"),
                         .target = {.input = MatrixTypeNamed(request.at("input")),
                                    .transA = request.at("trans_a"),
                                    .transB = request.at("trans_b"),
                                    .cores = request.at("cores"),
                                    .buffers = CapacitiesOf(DefaultDevice().GetSettings().arch)},
                         .base = extents("base"),
                         .singleCore = extents("single_core"),
                         .splitK = request.at("split_k"),
                         .ungrouped = true};
    if (!request.at("bias").is_null()) {
        wanted.target.bias = MatrixTypeNamed(request.at("bias"));
    }
    const TCubeTiling tiling = PlanTiling(wanted);
    Json fields;
#define CUBEGROUP_TILING_FIELD(name) fields[#name] = tiling.name;
    CUBEGROUP_FOR_EACH_TILING_FIELD(CUBEGROUP_TILING_FIELD)
#undef CUBEGROUP_TILING_FIELD
    return fields;
}

Json ReadStatistics(const Json& /*request*/) {
    if (!DefaultDevice().GetSettings().statistics) {
        throw UsageError("the Device keeps no statistics; make it with statistics=True");
    }
    const Statistics statistics = DefaultDevice().GetStatistics();
    const auto orNull = [](const std::optional<double>& value) { return value ? Json(*value) : Json(); };
    Json json{{"launches", statistics.launches},
              {"aics", Json::array()},
              {"queues", Json::array()},
              {"merge_ratio", orNull(statistics.mergeRatio)},
              {"aot_hit_rate", orNull(statistics.aotHitRate)},
              {"text", ToString(statistics)}};
    for (const AicStatistics& aic : statistics.aics) {
        json["aics"].push_back({{"aic", aic.aic}, {"busy_share", aic.busyShare}});
    }
    for (const QueueStatistics& queue : statistics.queues) {
        json["queues"].push_back({{"group", queue.id.group},
                                  {"queue", queue.id.queue},
                                  {"aic", queue.aic},
                                  {"messages", queue.messages},
                                  {"p50_seconds", queue.p50Seconds},
                                  {"p99_seconds", queue.p99Seconds}});
    }
    return json;
}

}  // namespace

Json Answer(const Json& request) {
    static const std::map<std::string, Json (*)(const Json&)> kRequests{
        {"open", Open},
        {"share_gm", ShareGm},
        {"allocate", Allocate},
        {"launch", Launch},
        {"has_kernel", HasKernel},
        {"matmul_tiling", MatmulTiling},
        {"statistics", ReadStatistics},
        {"list_operators", ListOperators},
        {"describe_operator", DescribeOperator},
        {"run_operator", RunRequestedOperator},
    };
    return kRequests.at(request.at("request"))(request);
}

}  // namespace cubegroup::worker
