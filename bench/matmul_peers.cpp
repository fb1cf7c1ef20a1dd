#include "matmul_peers.h"

#include <fmt/core.h>

#ifdef CUBEGROUP_HAVE_OPENBLAS
#include <cblas.h>
#endif
#ifdef CUBEGROUP_HAVE_ONEDNN
#include <dnnl.h>
extern "C" void omp_set_num_threads(int threads);  // NOLINT(readability-identifier-naming): OpenMP's name
#endif
#ifdef CUBEGROUP_HAVE_LIBXSMM
#include <libxsmm.h>
#endif

#include "cubegroup/matmul/detail/kernels.h"
#include "matmul/isa.h"

namespace cubegroup::bench {
namespace {

constexpr int kChains = 12;
constexpr int kSteps = 4096;

/// Independent chains of multiply-adds, enough to hide their latency. Returns the operations done.
template <class Vector>
[[gnu::always_inline]] inline double RunChains() {
    Vector sums[kChains];
    Vector factor = Vector{} + 1e-3F;
#pragma GCC unroll 16
    for (int chain = 0; chain < kChains; ++chain) {
        sums[chain] = Vector{} + static_cast<float>(chain);
    }
    for (int step = 0; step < kSteps; ++step) {
#pragma GCC unroll 16
        for (Vector& sum : sums) {
            sum = sum * factor + factor;
        }
    }
    Vector total{};
#pragma GCC unroll 16
    for (const Vector& sum : sums) {
        total += sum;
    }
    [[maybe_unused]] volatile float kept = total[0] + total[sizeof(Vector) / sizeof(float) - 1];
    return 2.0 * kChains * kSteps * sizeof(Vector) / sizeof(float);
}

#if defined(__x86_64__)
[[gnu::target("avx512f")]] double RunAvx512Chains() {
    return RunChains<detail::avx512::Floats>();
}

[[gnu::target("avx2,fma")]] double RunAvx2Chains() {
    return RunChains<detail::avx2::Floats>();
}
#endif

double RunPortableChains() {
    return RunChains<detail::portable::Floats>();
}

}  // namespace

double MeasureFmaPeak(const Session& session) {
    double (*volatile run)() = RunPortableChains;
#if defined(__x86_64__)
    if (detail::gKernelSet == detail::KernelSet::Avx512) {
        run = RunAvx512Chains;
    } else if (detail::gKernelSet == detail::KernelSet::Avx2) {
        run = RunAvx2Chains;
    }
#endif
    return run() / session.TimeCalls([&] { run(); }) * 1e-9;
}

std::vector<GemmPeer> GemmPeers(Session& session, [[maybe_unused]] const Extents& shape, [[maybe_unused]] int threads) {
    std::vector<GemmPeer> peers;
#ifdef CUBEGROUP_HAVE_OPENBLAS
    session.Note(fmt::format("OpenBLAS chose its {} kernel", openblas_get_corename()));
    peers.push_back({"OpenBLAS", [shape, threads](const float* a, const float* b, float* c) {
                         if (openblas_get_num_threads() != threads) {
                             openblas_set_num_threads(threads);
                         }
                         cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, shape.m, shape.n, shape.k, 1, a,
                                     shape.k, b, shape.n, 0, c, shape.n);
                     }});
#else
    session.Note("OpenBLAS is missing (libopenblas-dev)");
#endif
#ifdef CUBEGROUP_HAVE_ONEDNN
    peers.push_back({"oneDNN", [shape, threads](const float* a, const float* b, float* c) {
                         omp_set_num_threads(threads);
                         dnnl_sgemm('N', 'N', shape.m, shape.n, shape.k, 1, a, shape.k, b, shape.n, 0, c, shape.n);
                     }});
#else
    session.Note("oneDNN is missing (libdnnl-dev)");
#endif
#ifdef CUBEGROUP_HAVE_LIBXSMM
    // It is column-major, so it computes the transpose, and it is for products that fit the cache.
    constexpr float kOne = 1;
    constexpr float kZero = 0;
    constexpr int kNoPrefetch = LIBXSMM_GEMM_PREFETCH_NONE;
    const bool suits = threads == 1 && int64_t{shape.m} * shape.n * shape.k <= int64_t{512} * 512 * 128;
    if (const libxsmm_smmfunction kernel = suits ? libxsmm_smmdispatch(shape.n, shape.m, shape.k, nullptr, nullptr,
                                                                       nullptr, &kOne, &kZero, nullptr, &kNoPrefetch)
                                                 : nullptr) {
        peers.push_back({"libxsmm", [kernel](const float* a, const float* b, float* c) { kernel(b, a, c); }});
    }
#else
    session.Note("libxsmm is missing (libxsmm-dev)");
#endif
    return peers;
}

}  // namespace cubegroup::bench
