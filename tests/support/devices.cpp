#include "support/devices.h"

#include <cstdlib>
#include <fstream>

#include "support/catch.h"

namespace cubegroup::test {

Device MakeDevice(int aic, int aiv, DeviceOptions options) {
    options.aic = aic;
    options.aiv = aiv;
    options.timeoutSeconds = options.timeoutSeconds.value_or(120);
    options.printReports = false;
    if (kEmulated) {
        options.gmBytes = size_t{64} << 20;  // qemu-user keeps a record for each page, and every fork copies them all.
    }
    return Device(options);
}

Report FaultOf(const std::function<void()>& launch) {
    try {
        launch();
    } catch (const KernelFault& fault) {
        return fault.GetReport();
    }
    FAIL("the launch reported no fault");
    return {};
}

std::string SourceAt(const Location& location) {
    std::ifstream file(location.file);
    std::string line;
    for (int number = 0; number < location.line; ++number) {
        std::getline(file, line);
    }
    return line;
}

int Runs(int usual, int thorough) {
    return std::getenv("CUBEGROUP_TEST_THOROUGH") != nullptr ? thorough : usual;  // NOLINT(concurrency-mt-unsafe)
}

}  // namespace cubegroup::test
