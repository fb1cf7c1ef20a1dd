#include "job/job_kernel.h"

#include <algorithm>
#include <bit>

#include "cubegroup/cubegroup.h"

namespace cubegroup::apps {
namespace {

/// What PlanTiling gives for 512x512x128 of a 16-bit type on two cores. The tests check that they agree.
constexpr auto kTiling512x512x128 =
    std::bit_cast<std::array<uint8_t, sizeof(TCubeTiling)>>(TCubeTiling{.usedCoreNum = 2,
                                                                        .M = 512,
                                                                        .N = 512,
                                                                        .Ka = 128,
                                                                        .Kb = 128,
                                                                        .singleCoreM = 256,
                                                                        .singleCoreN = 512,
                                                                        .singleCoreK = 128,
                                                                        .baseM = 128,
                                                                        .baseN = 256,
                                                                        .baseK = 64,
                                                                        .depthA1 = 4,
                                                                        .depthB1 = 4,
                                                                        .stepM = 2,
                                                                        .stepN = 2,
                                                                        .shareL1Size = 196608,
                                                                        .shareL0CSize = 131072,
                                                                        .batchM = 1,
                                                                        .batchN = 1,
                                                                        .singleBatchM = 1,
                                                                        .singleBatchN = 1,
                                                                        .stepKa = 2,
                                                                        .stepKb = 2,
                                                                        .dbL0A = 2,
                                                                        .dbL0B = 2,
                                                                        .dbL0C = 1});

/// Each holder costs a kernel for each type that uses the registry, and wider types never get these tilings.
template <class In>
using JobRegistry =
    std::conditional_t<sizeof(In) == 2, aot::AOTRegistry<aot::AOTHolder<TCubeTiling, kTiling512x512x128>>,
                       aot::AOTRegistry<>>;

constexpr MatmulConfig kForRowsOfAnyLength = GetNormalConfig(/*intrinsicsLimit=*/true);

using Runtime = aot::RuntimeHolder<TCubeTiling>;

template <class T>
AscendC::GlobalTensor<T> TensorAt(std::byte* matrix, int64_t offset) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<T*>(matrix) + offset);
    return tensor;
}

template <class Holder>
struct TileServer {
    /// A message asks for `skipCnt + 1` tiles from tile `value` on, and stands for as many entries.
    template <class Matmul, class Message>
    struct Callback {
        static void Init(Callback& self, Matmul& mm, GM_ADDR planGm) {
            self.plan = reinterpret_cast<JobPlan*>(planGm);
            mm.Init(&aot::GetHolderDataRef<TCubeTiling, Holder>(self.plan->tiling));
        }

        void Call(Matmul& mm, Message* message, AscendC::CubeResGroupHandle<Message>& handle) {
            const uint8_t merged = message->skipCnt;
            for (uint32_t tile = message->value; tile <= message->value + merged; ++tile) {
                Multiply(mm, tile);
                __atomic_fetch_add(&plan->tilesDone, 1, __ATOMIC_RELAXED);
            }
            // IterateAll returns before FIX has written C, and FreeMessage waits for no pipe.
            AscendC::SetFlag<AscendC::HardEvent::FIX_S>(EVENT_ID0);
            AscendC::WaitFlag<AscendC::HardEvent::FIX_S>(EVENT_ID0);
            handle.FreeMessage(message);
            for (int next = 1; next <= merged; ++next) {
                handle.FreeMessage(message + next, AscendC::CubeMsgState::FAKE);
            }
            handle.SetSkipMsg(merged);
        }

        void Multiply(Matmul& mm, uint32_t tile) const {
            using In = typename Matmul::AType::T;
            using Sum = typename Matmul::CType::T;
            const Problem& problem = plan->problem;
            const auto [m, n, k] = problem.shape;
            const int64_t row = int64_t{tile % plan->tilesDown} * plan->tileRows;
            const int64_t column = int64_t{tile / plan->tilesDown} * plan->tileColumns;
            mm.SetTensorA(TensorAt<In>(plan->matrices.a, problem.transA ? row : row * k), problem.transA);
            mm.SetTensorB(TensorAt<In>(plan->matrices.b, problem.transB ? column * k : column), problem.transB);
            if (problem.hasBias) {
                mm.SetBias(TensorAt<Sum>(plan->matrices.bias, column));
            }
            mm.SetTail(std::min(plan->tileRows, static_cast<int32_t>(m - row)),
                       std::min(plan->tileColumns, static_cast<int32_t>(n - column)));
            mm.IterateAll(TensorAt<Sum>(plan->matrices.c, row * n + column));
        }

        JobPlan* plan;
    };
};

void PostTiles(AscendC::CubeResGroupHandle<CubeMsgBody>& handle, const JobPlan& plan) {
    const auto queue = static_cast<uint32_t>(AscendC::GetBlockIdx());
    const auto queues = static_cast<uint32_t>(LaunchedAivs());
    const uint32_t width = detail::CeilDiv(queues, static_cast<uint32_t>(LaunchedAics()));
    const uint32_t aic = queue / width;
    const uint32_t column = queue % width;
    const uint32_t columns = std::min(width, queues - aic * width);
    const auto merge = static_cast<uint32_t>(plan.merge);
    const uint32_t end = plan.firstTile[aic + 1];

    handle.AssignQueue(static_cast<uint8_t>(queue));
    for (uint32_t tile = plan.firstTile[aic] + column; tile < end; tile += columns) {
        CubeMsgBody* entry = handle.AllocMessage();
        if (column % merge != 0) {
            handle.PostFakeMsg(entry);
            continue;
        }
        CubeMsgBody message{};
        message.head = {AscendC::CubeMsgState::VALID, static_cast<uint8_t>(queue)};
        message.value = tile;
        message.skipCnt = static_cast<uint8_t>(std::min({merge, columns - column, end - tile}) - 1);
        handle.PostMessage(entry, message);
    }
    handle.SetQuit(handle.AllocMessage());
}

template <class In, class Holder>
void JobKernel(GM_ADDR plan, GM_ADDR workspace) {
    using Sum = std::conditional_t<std::is_same_v<In, int8_t>, int32_t, float>;
    using Input = AscendC::MatmulType<AscendC::TPosition::GM, CubeFormat::ND, In, true>;
    using Output = AscendC::MatmulType<AscendC::TPosition::GM, CubeFormat::ND, Sum>;
    AscendC::KfcWorkspace messages(workspace);
    auto handle = AscendC::CreateCubeResGroup<0, AscendC::MatmulImpl<Input, Input, Output, Output, kForRowsOfAnyLength>,
                                              TileServer<Holder>::template Callback, CubeMsgBody>(
        messages, 0, static_cast<uint8_t>(2 * LaunchedAics()), static_cast<uint8_t>(LaunchedAivs()), plan);
    if ASCEND_IS_AIV {
        PostTiles(handle, *reinterpret_cast<const JobPlan*>(plan));
    }
}

template <class In>
JobKernelChoice KernelOfType(const TCubeTiling& tiling, bool allowAot) {
    JobKernelChoice kernel{&JobKernel<In, Runtime>, false};
    if (allowAot) {
        aot::AOTDispatcher<TCubeTiling, JobRegistry<In>>::dispatch(tiling, [&]<class Holder>(Holder) {
            kernel = {&JobKernel<In, Holder>, !std::is_same_v<Holder, Runtime>};
        });
    }
    return kernel;
}

}  // namespace

JobKernelChoice ChooseJobKernel(const TCubeTiling& tiling, ElementType input, bool allowAot) {
    switch (input) {
        case ElementType::Half: return KernelOfType<half>(tiling, allowAot);
        case ElementType::Bfloat16: return KernelOfType<bfloat16_t>(tiling, allowAot);
        case ElementType::Int8: return KernelOfType<int8_t>(tiling, allowAot);
        default: return KernelOfType<float>(tiling, allowAot);
    }
}

}  // namespace cubegroup::apps
