// The tile kernel on one CPU.
#include <fmt/core.h>

#include "common/toolchain.h"
#include "cubegroup/matmul/detail/kernels.h"
#include "matmul/isa.h"
#include "matmul_peers.h"
#include "matmul_rig.h"
#include "results.h"
#include "suites.h"

namespace cubegroup::bench {
namespace {

constexpr std::array<Extents, 3> kLargeTiles{{{512, 512, 128}, {1024, 1024, 1024}, {2048, 2048, 2048}}};

std::string TileTitle(const Extents& shape) {
    return fmt::format("tile kernel {}, half", ShapeName(shape));
}

Contender TileKernel(const Session& session, const std::string& name, const Problem& problem,
                     const detail::KernelChoices& choices, std::shared_ptr<HostMatrices> host = nullptr) {
    host = host ? host : std::make_shared<HostMatrices>(problem);
    const auto [m, n, k] = problem.shape;
    const detail::Product product{host->matrices.a,
                                  host->matrices.b,
                                  host->matrices.c,
                                  nullptr,
                                  problem.transA ? m : k,
                                  problem.transB ? k : n,
                                  n,
                                  m,
                                  n,
                                  k,
                                  problem.transA,
                                  problem.transB,
                                  false,
                                  detail::KernelScratch()};
    const detail::TileKernel kernel = detail::PickKernel(choices, detail::gKernelSet, problem.input);
    return Timed(session, name, problem, host->matrices, [host, product, kernel] { kernel(product); });
}

Contender RuntimeKernel(const Session& session, const std::string& name, const Problem& problem,
                        std::shared_ptr<HostMatrices> host = nullptr) {
    return TileKernel(session, name, problem, detail::RuntimeKernels(problem.input), std::move(host));
}

void CompareTile(Session& session, const Extents& shape) {
    const std::string title = TileTitle(shape);
    if (session.Wants(title)) {
        const auto host = std::make_shared<HostMatrices>(Problem{shape});
        std::vector<Contender> contenders{RuntimeKernel(session, "cubegroup", host->problem, host),
                                          {"FMA peak", [&session] { return Sample{MeasureFmaPeak(session)}; }}};
        AddPeers(session, host, 1, contenders);
        session.Compare(title, "GFLOP/s", contenders);
    }
}

void CompareVariant(const Session& session, const std::string& name, const Problem& problem) {
    const std::string title = "tile variant " + name;
    if (session.Wants(title)) {
        session.Compare(title, "GFLOP/s",
                        {RuntimeKernel(session, "cubegroup", problem),
                         RuntimeKernel(session, "cubegroup, 1024x1024x1024 half", {{1024, 1024, 1024}})});
    }
}

template <int kM, int kN, int kK>
void CompareAot(const Session& session) {
    const std::string title = "AOT " + ShapeName({kM, kN, kK});
    if (session.Wants(title)) {
        const auto host = std::make_shared<HostMatrices>(Problem{{kM, kN, kK}});
        session.Compare(title, "GFLOP/s",
                        {TileKernel(session, "cubegroup, AOT", host->problem,
                                    detail::KernelsFor<half, detail::StaticShape<kM, kN, kK>>(), host),
                         RuntimeKernel(session, "cubegroup, run-time", host->problem, host)});
    }
}

}  // namespace

void RunTileSuite(Session& session) {
    for (const Extents shape : {Extents{16, 16, 16}, {64, 64, 64}, {128, 256, 64}}) {
        CompareTile(session, shape);
    }
    for (const Extents shape : kLargeTiles) {
        CompareTile(session, shape);
    }
    constexpr Extents kSquare{1024, 1024, 1024};
    CompareVariant(session, "1000x700x500", {{1000, 700, 500}});
    CompareVariant(session, "transposed A", {.shape = kSquare, .transA = true});
    CompareVariant(session, "transposed B", {.shape = kSquare, .transB = true});
    for (const ElementType type : {ElementType::Bfloat16, ElementType::Float, ElementType::Int8}) {
        CompareVariant(session, apps::ShortName(type), {kSquare, type});
    }
    CompareAot<16, 16, 16>(session);
    CompareAot<64, 64, 64>(session);
    CompareAot<512, 512, 128>(session);
}

// A peer chooses its kernel as it is loaded, so these comparisons are made by another process.
void RunAvx2Suite(Session& session) {
    if (detail::gKernelSet != detail::KernelSet::Avx512) {
        return;
    }
    const SessionOptions& options = session.Options();
    for (const Extents shape : kLargeTiles) {
        const std::string title = "AVX2 " + ShapeName(shape) + ", half";
        if (!session.Wants(title) || !options.contenderFilters.empty()) {
            continue;
        }
        std::string output;
        const int status = apps::RunProgram(
            {"env", "CUBEGROUP_ISA=avx2", "OPENBLAS_CORETYPE=Haswell", "ONEDNN_MAX_CPU_ISA=AVX2", "LIBXSMM_TARGET=hsw",
             ProgramBeside("cubegroup-bench"), "--json", "--only", TileTitle(shape), "--rounds",
             std::to_string(options.rounds), "--seconds", std::to_string(options.secondsPerSample)},
            &output);
        if (status != 0 || output.find('{') == std::string::npos) {
            throw Error("the AVX2 run failed: " + output);
        }
        Results results = ResultsFromJson(output.substr(output.find('{')), "what the AVX2 run printed");
        results.comparisons.at(0).title = title;
        session.Report(results.comparisons[0]);
        for (const std::string& note : results.notes) {
            session.Note("In the AVX2 rows, " + note);
        }
    }
}

}  // namespace cubegroup::bench
