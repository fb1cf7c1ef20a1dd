// The tile kernel on one CPU, and the whole job on a warm Device. Peers take floats, so their time includes converting
// A and B from half, as ours does. Every contender's result is verified.
#include <fmt/core.h>

#include <cstring>
#include <memory>
#include <thread>

#include "common/toolchain.h"
#include "cubegroup/matmul/detail/kernels.h"
#include "job/inputs.h"
#include "job/job.h"
#include "job/verify.h"
#include "matmul/isa.h"
#include "matmul_peers.h"
#include "suites.h"
#include "vector/float_conversion.h"

namespace cubegroup::bench {
namespace {

using apps::Problem;

std::string ShapeName(const Extents& shape) {
    return fmt::format("{}x{}x{}", shape.m, shape.n, shape.k);
}

void FillAtRandom(const Problem& problem, const apps::Matrices& matrices) {
    apps::InputOptions options;
    options.shape = problem.shape;
    options.type = problem.input;
    options.randomFill = true;
    apps::JobInputs(options).Load(matrices);
}

/// A problem's matrices in the host's own memory, and room for A and B as floats.
struct HostMatrices {
    explicit HostMatrices(const Problem& given) : problem(given) {
        matrices = {Allocate(problem.ElementsOfA()), Allocate(problem.ElementsOfB()), nullptr,
                    Allocate(problem.ElementsOfC())};
        wideA = reinterpret_cast<float*>(Allocate(problem.ElementsOfA()));
        wideB = reinterpret_cast<float*>(Allocate(problem.ElementsOfB()));
        FillAtRandom(problem, matrices);
    }

    std::byte* Allocate(size_t floats) {
        struct alignas(64) Line {
            std::array<float, 16> values;
        };
        auto lines = std::make_shared<std::vector<Line>>(floats / 16 + 1);
        owned.push_back(lines);
        return reinterpret_cast<std::byte*>(lines->data());
    }

    Problem problem;
    apps::Matrices matrices;
    float* wideA;
    float* wideB;
    std::vector<std::shared_ptr<void>> owned;
};

/// Runs `work` once and checks its result; then it is timed. `pause` lets a peer's threads stop spinning afterwards.
Contender Timed(const Session& session, const std::string& name, const Problem& problem, const apps::Matrices& matrices,
                const std::function<void()>& work, bool pause = false) {
    std::memset(matrices.c, 0, problem.ElementsOfC() * sizeof(float));
    work();
    if (const auto wrong = apps::FindWrongResult(problem, matrices)) {
        throw Error(name + ": " + *wrong);
    }
    return {name, [&session, problem, work, pause] {
                const Sample sample{problem.Operations() / session.TimeCalls(work) * 1e-9};
                std::this_thread::sleep_for(std::chrono::milliseconds(pause ? 200 : 0));
                return sample;
            }};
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

void AddPeers(Session& session, const std::shared_ptr<HostMatrices>& host, int threads,
              std::vector<Contender>& contenders) {
    const Problem& problem = host->problem;
    for (const GemmPeer& peer : GemmPeers(session, problem.shape, threads)) {
        const auto work = [host, multiply = peer.multiply] {
            detail::ToFloats(reinterpret_cast<const half*>(host->matrices.a), host->wideA, host->problem.ElementsOfA());
            detail::ToFloats(reinterpret_cast<const half*>(host->matrices.b), host->wideB, host->problem.ElementsOfB());
            multiply(host->wideA, host->wideB, reinterpret_cast<float*>(host->matrices.c));
        };
        contenders.push_back(Timed(session, threads > 1 ? fmt::format("{}, {} threads", peer.name, threads) : peer.name,
                                   problem, host->matrices, work, threads > 1));
    }
}

void CompareTile(Session& session, const Extents& shape) {
    const std::string title = fmt::format("tile kernel {}, half", ShapeName(shape));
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

Contender WholeJob(const Session& session, const Problem& problem, int aics, int aivs) {
    const auto device = std::make_shared<Device>(DeviceOptions{.aic = aics, .aiv = aivs});
    const auto job = std::make_shared<apps::MatmulJob>(*device, problem, 1, true);
    FillAtRandom(problem, job->GetMatrices());
    return Timed(session, fmt::format("cubegroup, {} + {}", aics, aivs), problem, job->GetMatrices(),
                 [device, job] { job->Launch(); });
}

void CompareJob(Session& session, const Extents& shape) {
    const std::string title = fmt::format("whole job {}, half", ShapeName(shape));
    if (session.Wants(title)) {
        std::vector<Contender> contenders{WholeJob(session, {shape}, 2, 10), WholeJob(session, {shape}, 24, 48)};
        AddPeers(session, std::make_shared<HostMatrices>(Problem{shape}), 2, contenders);
        session.Compare(title, "GFLOP/s", contenders);
    }
}

/// Launches are timed in runs, since the thread that writes the trace slows only some of them.
void CompareTracing(Session& session) {
    constexpr int kLaunches = 50;
    const std::string title = "tracing the job 512x512x128";
    if (!session.Wants(title)) {
        return;
    }
    apps::ScratchFolder scratch;
    const Problem problem{{512, 512, 128}};
    const auto contender = [&](const char* name, DeviceOptions options) {
        options.aic = 2;
        options.aiv = 10;
        const auto device = std::make_shared<Device>(options);
        const auto job = std::make_shared<apps::MatmulJob>(*device, problem, 1, true);
        FillAtRandom(problem, job->GetMatrices());
        const auto launchMany = [device, job] {
            for (int launch = 0; launch < kLaunches; ++launch) {
                job->Launch();
            }
        };
        return Contender{name, [&, launchMany] {
                             return Sample{1e-9 * kLaunches * problem.Operations() / session.TimeCalls(launchMany)};
                         }};
    };
    session.Compare(title, "GFLOP/s",
                    {contender("with --trace", {.traceFile = scratch.NewPath("trace.json")}),
                     contender("with neither", {}), contender("with --stats", {.statistics = true})});
}

}  // namespace

void RunMatmulSuite(Session& session) {
    for (const Extents shape :
         {Extents{16, 16, 16}, {64, 64, 64}, {512, 512, 128}, {1024, 1024, 1024}, {2048, 2048, 2048}}) {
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
    CompareJob(session, {512, 512, 128});
    CompareJob(session, {2048, 2048, 2048});
    CompareTracing(session);
}

}  // namespace cubegroup::bench
