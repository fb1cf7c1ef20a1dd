// A program with no <<<>>>, which a plain compiler builds.
#include "dialect_kernels.h"
#include "tikicpulib.h"

extern "C" __global__ __aicore__ void Unstated(GM_ADDR out) {
    NoteCore(out);
}

extern "C" __global__ __aicore__ void Stated(GM_ADDR out) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    NoteCore(out);
    AscendC::SyncAll();
}

int main() {
    constexpr size_t kNotes = 16;
    auto* out = static_cast<uint8_t*>(AscendC::GmAlloc(kNotes * sizeof(CoreNote)));
    const auto print = [out] {
        for (size_t index = 0; index < kNotes; ++index) {
            std::cout << std::exchange(reinterpret_cast<CoreNote*>(out)[index].ratio, 0);
        }
        std::cout << "\n";
    };
    ICPU_RUN_KF(Unstated, 3, out);
    print();
    ICPU_RUN_KF(Stated, 3, out);
    print();
    AscendC::SetKernelMode(KernelMode::AIC_MODE);
    const auto capturing = [&out] { Unstated(out); };
    ICPU_RUN_KF(capturing, 2);
    print();
    AscendC::GmFree(out);
    ICPU_RUN_KF(Unstated, 1, out);
    std::cout << "not reached\n";
}
