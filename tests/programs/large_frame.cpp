// A kernel with a frame of as many MiB as the argument says, of which it uses only the far end.
#include <alloca.h>

#include <string>

#include "cubegroup/device/device.h"

namespace {

[[gnu::noinline]] void UseFrame(size_t bytes) {
    *static_cast<volatile char*>(alloca(bytes)) = 1;  // too large
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): an uncaught fault ends the program with status 1
int main(int /*argc*/, char** argv) {
    cubegroup::Device({.aic = 1, .aiv = 1}).Launch([](size_t bytes) { UseFrame(bytes); }, std::stoul(argv[1]) << 20);
}
