// Compiles kernels from text, loads them and launches them by name. Then it prints the codes of some mistakes.
#include <string>

#include "acl/acl_rt_compile.h"
#include "on_device.h"

namespace {

const char* const kSource = R"(
#include "steps/last.h"
#include "utils/debug/asc_dump.h"
extern "C" __global__ __cube__ void dump() { __cbuf__ half inL1[16]; asc_dump_l1buf(inL1, 7, 1); }
extern "C" __global__ __vector__ void add(__gm__ float* values, float step) { values[kLast] += step; }
namespace ops {
template <int kFactor>
__global__ __vector__ void Scale(__gm__ float* values) { values[kLast] *= kFactor; }
})";

void Show(const char* what, aclError code) {
    std::printf("%s %d, ", what, code);
}

void ShowFailedCompilation() {
    aclrtcProg program = nullptr;
    aclrtcCreateProg(&program, "\n#error on purpose", "bad.asc", 0, nullptr, nullptr);
    Show("compile", aclrtcCompileProg(program, 0, nullptr));
    size_t size = 0;
    aclrtcGetCompileLogSize(program, &size);
    std::string log(size, ' ');
    aclrtcGetCompileLog(program, log.data());
    Show("line", log.find("bad.asc:2") != std::string::npos ? 2 : 0);
    Show("binary", aclrtcGetBinDataSize(program, &size));
}

}  // namespace

int main() {
    const char* header = "constexpr int kLast = 63;";
    const char* headerName = "steps/last.h";
    const char* option = "-O0";
    aclrtcProg program = nullptr;
    aclrtcCreateProg(&program, kSource, nullptr, 1, &header, &headerName);
    aclrtcAddNameExpr(program, "ops::Scale<3>");
    aclrtcAddNameExpr(program, "ops::Scale<5>");
    aclrtcCompileProg(program, 1, &option);
    size_t size = 0;
    aclrtcGetBinDataSize(program, &size);
    std::string bytes(size, ' ');
    aclrtcGetBinData(program, bytes.data());
    const char* lowered = nullptr;
    aclrtcGetLoweredName(program, "ops::Scale<5>", &lowered);

    aclrtBinHandle binary = nullptr;
    aclrtFuncHandle add = nullptr;
    aclrtFuncHandle scale = nullptr;
    aclrtFuncHandle dump = nullptr;
    aclrtBinaryLoadFromData(bytes.data(), size, nullptr, &binary);
    aclrtBinaryGetFunction(binary, "add", &add);
    aclrtBinaryGetFunction(binary, lowered, &scale);
    aclrtBinaryGetFunction(binary, "dump", &dump);
    aclrtLaunchKernelWithArgsArray(dump, 1, nullptr, nullptr, nullptr);
    return RunOnTwos([&](uint8_t* values) {
        float step = 1.5F;
        void* arguments[] = {&values, &step};
        aclrtLaunchKernelWithArgsArray(add, 1, nullptr, nullptr, arguments);
        aclrtLaunchKernelWithArgsArray(scale, 1, nullptr, nullptr, arguments);

        Show("name", aclrtBinaryGetFunction(binary, "Scale", &scale));
        aclrtBinaryUnLoad(binary);
        Show("unloaded", aclrtLaunchKernelWithArgsArray(add, 1, nullptr, nullptr, arguments));
        Show("text", aclrtBinaryLoadFromData(kSource, 100, nullptr, &binary));
        ShowFailedCompilation();
    });
}
