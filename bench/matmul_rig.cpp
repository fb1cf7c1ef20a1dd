#include "matmul_rig.h"

#include <fmt/core.h>

#include <cstring>
#include <ctime>
#include <thread>

#include "job/inputs.h"
#include "job/verify.h"
#include "matmul_peers.h"
#include "vector/float_conversion.h"

namespace cubegroup::bench {
namespace {

/// A peer's threads spin for a while after its call, and would take a CPU from the next contender.
void AwaitIdleThreads() {
    constexpr int kMostPauses = 100;
    for (int pause = 0; pause < kMostPauses; ++pause) {
        const std::clock_t before = std::clock();
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        if (std::clock() - before < CLOCKS_PER_SEC / 1000) {
            return;
        }
    }
}

}  // namespace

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

HostMatrices::HostMatrices(const Problem& given) : problem(given) {
    matrices = {Allocate(problem.ElementsOfA()), Allocate(problem.ElementsOfB()), nullptr,
                Allocate(problem.ElementsOfC())};
    wideA = reinterpret_cast<float*>(Allocate(problem.ElementsOfA()));
    wideB = reinterpret_cast<float*>(Allocate(problem.ElementsOfB()));
    FillAtRandom(problem, matrices);
}

std::byte* HostMatrices::Allocate(size_t floats) {
    return reinterpret_cast<std::byte*>(owned_.emplace_back(floats / 16 + 1).data());
}

Contender Timed(const Session& session, const std::string& name, const Problem& problem, const apps::Matrices& matrices,
                const std::function<void()>& work) {
    std::memset(matrices.c, 0, problem.ElementsOfC() * sizeof(float));
    work();
    if (const auto wrong = apps::FindWrongResult(problem, matrices)) {
        throw Error(name + ": " + *wrong);
    }
    return {name, [&session, problem, work] { return Sample{problem.Operations() / session.TimeCalls(work) * 1e-9}; }};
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
        const std::string name = threads > 1 ? fmt::format("{}, {} threads", peer.name, threads) : peer.name;
        const auto measure = [threads, timed = Timed(session, name, problem, host->matrices, work)] {
            const Sample sample = timed.measure();
            if (threads > 1) {
                AwaitIdleThreads();
            }
            return sample;
        };
        contenders.push_back({name, measure, true});
    }
}

}  // namespace cubegroup::bench
