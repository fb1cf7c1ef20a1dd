// Misuse that must not compile. CMake compiles this once for each `MISTAKE_` macro and looks for the text after it, and
// once with none, which must succeed.
#include "cubegroup/cubegroup.h"
#include "cubegroup/high_level/absent.h"

struct Message {
#if defined(MISTAKE_HEAD_NOT_FIRST)  // must be the first member
    uint8_t tag[2];
    AscendC::CubeGroupMsgHead head;
#elif defined(MISTAKE_NO_HEAD)  // needs a member `CubeGroupMsgHead head`
    uint32_t head;
#else
    AscendC::CubeGroupMsgHead head;
    uint8_t tag[2];
#endif
#if defined(MISTAKE_MESSAGE_SIZE)  // must be a multiple of 64 bytes
    uint32_t extra;
#endif
#if defined(MISTAKE_MESSAGE_DESTRUCTOR)  // must be trivially copyable
    ~Message() {
        tag[0] = 0;
    }
#endif
    uint32_t body[15];
};

void MakeHandle(GM_ADDR workspace) {
    const AscendC::CubeResGroupHandle<Message> handle(workspace, 0, 2, 1, 0);
}

void Launch(cubegroup::Device& device, int value) {
#if defined(MISTAKE_CAPTURE)  // must not capture
    device.Launch([&value] { ++value; });
#elif defined(MISTAKE_HEAP_ARGUMENT)  // arguments must be trivially copyable
    device.Launch([](std::string) {}, std::to_string(value));
#else
    device.Launch([](int /*copy*/) {}, value);
#endif
}

#if defined(MISTAKE_HOLDER_SIZE)  // exactly sizeof(T) bytes
constexpr uint8_t kBytes[204] = {2};
#else
constexpr uint8_t kBytes[200] = {2};
#endif
static_assert(cubegroup::aot::AOTHolder<TCubeTiling, kBytes>::value.usedCoreNum == 2);

template <class T>
using Matrix = AscendC::MatmulType<AscendC::TPosition::GM, CubeFormat::ND, T>;

#if defined(MISTAKE_INT32_TO_BF16)  // arch 2201 cannot turn int32_t sums into bfloat16_t
using Product = Matrix<bfloat16_t>;
#else
using Product = Matrix<half>;
#endif
static_assert(std::is_default_constructible_v<AscendC::MatmulImpl<Matrix<int8_t>, Matrix<int8_t>, Product>>);

template <AscendC::HcclServerType kServer>
void JoinCards() {
    [[maybe_unused]] const AscendC::Hccl<kServer> cards;
}
#if defined(MISTAKE_HCCL)  // cubegroup lacks Hccl
template void JoinCards<AscendC::HCCL_SERVER_TYPE_AICPU>();
#endif
