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

extern "C" __global__ __aicore__ void CopyNumber(const int32_t* from, int32_t* to) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    *to = *from;
}

void PassLocalVariables() {
    auto* inGm = static_cast<int32_t*>(AscendC::GmAlloc(sizeof(int32_t)));
    int32_t local = 0;
    for (const int32_t number : {7, 8}) {
        local = number;
        ICPU_RUN_KF(CopyNumber, 1, &local, inGm);
        std::cout << *inGm << "\n";
    }
    local = 0;
    ICPU_RUN_KF(CopyNumber, 1, inGm, &local);
}

int main(int argc, char** /*argv*/) {
    if (argc > 1) {
        PassLocalVariables();
        return 0;
    }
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
