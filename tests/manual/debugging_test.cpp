#include "manual/markdown.h"
#include "support/catch.h"

namespace cubegroup::test {
namespace {

constexpr const char* kDebuggedKernel = R"(#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
template <class Matmul, class Message> struct Free {
    static void Init(Free&, Matmul&, GM_ADDR) {}
    static void Call(Matmul&, Message* message, CubeResGroupHandle<Message>& group) { group.FreeMessage(message); }
};
__global__ __mix__(1, 2) void Kernel(GM_ADDR workspace) {
    KfcWorkspace messages(workspace);
    auto group = CreateCubeResGroup<0, int, Free, cubegroup::CubeMsgBody>(messages, 0, 2, 2, nullptr);
    if ASCEND_IS_AIC return;
    group.AssignQueue(GetBlockIdx());
    group.Wait(group.PostMessage(group.AllocMessage(), {{CubeMsgState::VALID, 0}, 0, 0, 1234}));
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 2, 32);
    LocalTensor<half> tile = queue.AllocTensor<half>();
    CreateVecIndex(tile, half(GetBlockIdx() + 0.5), 16);
    queue.EnQue(tile);
    const bfloat16_t scale = -0.75;
    group.SetQuit(group.AllocMessage());  // Line 21.
}
int main() {
    void* workspace = nullptr;
    aclrtMalloc(&workspace, 4096, ACL_MEM_MALLOC_HUGE_FIRST);
    Kernel<<<1, nullptr, nullptr>>>((uint8_t*)workspace);
    return aclrtSynchronizeDevice();
}
)";

TEST_CASE("--gdb stops one core at a breakpoint, and prints its tensors and queues", "[manual]") {
    const TemporaryFolder folder;
    const std::string program = folder / "op";
    REQUIRE(Run({"cubegroup-c++", "-g", "-O0", folder.Write("op.asc", kDebuggedKernel), "-o", program}).status == 0);
    const std::string commands = folder.Write("commands", "print tile\nprint scale\nprint queue\nprint group\nkill\n");
    const Outcome session = Run({"/bin/sh", "-c", R"(exec "$0" --gdb aiv1 --break op.asc:21 -- "$1" <"$2")",
                                 ProgramPath("cubegroup-launch"), program, commands});
    INFO(session.err);
    CHECK_THAT(session.out, Says("// Line 21."));
    CHECK_THAT(session.out, Says("LocalTensor of 16 in VECIN = {1.5, 2.5, 3.5,"));
    CHECK_THAT(session.out, Says("= -0.75"));
    CHECK_THAT(session.out, Says("queue of 2 buffers of 32 bytes in VECIN"));
    CHECK_THAT(session.out, Says("enqueued, number 1 to leave"));
    CHECK_THAT(session.out, Says("handle of queue 1"));
    CHECK_THAT(session.out, Says("value = 1234"));

    const Outcome unused = Run({"cubegroup-launch", "--gdb", "aiv2", "--", program});
    CHECK(unused.status == 1);
    CHECK_THAT(unused.err, Says("ended before it ran a kernel on AIV 2"));
}

}  // namespace
}  // namespace cubegroup::test
