// Runs a kernel on one AIV, and gives what the checked rules say about it.
#pragma once

#include "check/kernel_tools.h"

namespace cubegroup::test {

/// `kernel(gm, args...)` gets kTwinBytes of zeroed GM.
template <class Kernel, class... Args>
std::vector<Report> FindingsOf(Device& device, Kernel kernel, Args... args) {
    const auto gm = device.Allocate<uint8_t>(kTwinBytes);
    const auto onAiv = [](Kernel body, GM_ADDR memory, Args... given) {
        if ASCEND_IS_AIV {
            body(memory, given...);
        }
    };
    return device.Launch(+onAiv, kernel, gm.gm(), args...).warnings;
}

inline std::string TextOf(const std::vector<Report>& reports) {
    std::string text;
    for (const Report& report : reports) {
        text += ToString(report) + "\n";
    }
    return text;
}

struct WarningCase {
    TwinKernel kernel;
    const char* rule;
    std::vector<std::string> phrases;
};

/// Checks that each faulty kernel runs to its end with one warning, at its line "reported", and its twin with none.
inline void CheckWarnings(const std::vector<WarningCase>& cases) {
    Device device = MakeDevice(1, 1);
    for (const auto& [kernel, rule, phrases] : cases) {
        INFO(rule << ": " << phrases.front());
        const std::vector<Report> found = FindingsOf(device, kernel, true);
        const std::string text = TextOf(found);
        INFO(text);
        CHECK(found.size() == 1);
        for (const Report& report : found) {
            CHECK(report.rule == rule);
            CHECK(report.severity == Severity::Warning);
            CHECK_THAT(SourceAt(report.location), Says("// reported"));
        }
        for (const std::string& phrase : phrases) {
            CHECK_THAT(text, Says(phrase));
        }
        CHECK(TextOf(FindingsOf(device, kernel, false)).empty());
    }
}

template <class T>
T* RawPointer(const AscendC::LocalTensor<T>& tensor) {
    return reinterpret_cast<T*>(tensor.GetPhyAddr());
}

template <AscendC::HardEvent kEvent>
void OrderUnless(bool faulty) {
    if (!faulty) {
        Order<kEvent>();
    }
}

}  // namespace cubegroup::test
