#include "common/toolchain.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <iterator>
#include <sstream>

#include "base/names.h"
#include "common/exit_status.h"

namespace cubegroup::apps {
namespace {

namespace fs = std::filesystem;

volatile sig_atomic_t gInterruption = 0;

/// In an installation, or else in the build tree.
fs::path FolderWith(const char* file, const char* installed, const char* built) {
    const fs::path commands = fs::read_symlink("/proc/self/exe").parent_path();
    for (const char* relative : {installed, built}) {
        if (fs::exists(commands / relative / file)) {
            return fs::canonical(commands / relative);
        }
    }
    throw UsageError(
        fmt::format("{} is missing: the installation is not whole", (commands / installed / file).string()));
}

bool IsWrapper(const std::string& program) {
    const fs::path name = fs::path(program).filename();
    return name == "cubegroup-c++" || name == "bisheng" || name == "ccec";
}

void CatchInterruptions() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action {};
        if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) {
            action.sa_handler = [](int caught) { gInterruption = caught; };
            sigaction(signal, &action, nullptr);
        }
    }
}

std::string ReadToEnd(int fd) {
    std::string text;
    std::array<char, 4096> chunk{};
    for (ssize_t count = 0; (count = read(fd, chunk.data(), chunk.size())) > 0;) {
        text.append(chunk.data(), static_cast<size_t>(count));
    }
    return text;
}

/// A definition may name a tiling or an inference function that another file has. A probe needs only its address.
void LoadPlaceholderFor(const std::string& symbol, ScratchFolder& scratch) {
    const std::string source = scratch.NewPath("placeholder.cpp");
    const std::string library = scratch.NewPath("placeholder.so");
    WriteWholeFile(source, fmt::format("extern \"C\" void {}() {{ __builtin_trap(); }}\n", symbol));
    RunStep(HostCompiler() + Command{"-shared", "-fPIC", "-nostdlib", source, "-o", library});
    dlopen(library.c_str(), RTLD_LAZY | RTLD_GLOBAL);
}

}  // namespace

Command HostCompiler() {
    for (const char* variable : {"CUBEGROUP_CXX", "CXX"}) {
        const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): there is one thread
        std::istringstream words(value != nullptr ? value : "");
        Command command{std::istream_iterator<std::string>(words), {}};
        if (!command.empty() && std::none_of(command.begin(), command.end(), IsWrapper)) {
            return command;
        }
    }
    return {"c++"};
}

Command IncludeOptions() {
    const fs::path headers = FolderWith("cubegroup/kernel.h", CUBEGROUP_BIN_TO_INCLUDE, "../include");
    return {"-isystem", headers, "-isystem", headers / "ascendc"};
}

Command LinkOptions() {
    const fs::path libraries = FolderWith("libcubegroup.so", CUBEGROUP_BIN_TO_LIB, "../lib");
    return {"-L" + libraries.string(), "-Xlinker", "-rpath", "-Xlinker", libraries, "-lcubegroup", "-pthread"};
}

fs::path ToolkitFolder() {
    return FolderWith("set_env.sh", CUBEGROUP_BIN_TO_LIB "/cubegroup/toolkit", "../toolkit");
}

int RunProgram(const Command& command, std::string* output) {
    std::vector<char*> arguments;
    for (const std::string& word : command) {
        arguments.push_back(const_cast<char*>(word.c_str()));
    }
    arguments.push_back(nullptr);
    std::array<int, 2> ends{-1, -1};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    if (output != nullptr && pipe2(ends.data(), O_CLOEXEC) == 0) {
        posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&files, ends[1], STDERR_FILENO);
    }
    CatchInterruptions();
    pid_t child = 0;
    const int error = posix_spawnp(&child, arguments[0], &files, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    if (output != nullptr) {
        close(ends[1]);
        *output = ReadToEnd(ends[0]);
        close(ends[0]);
    }
    if (error != 0) {
        throw UsageError(fmt::format("cannot run {}: {}", command[0], detail::ErrnoText(error)));
    }
    int status = 0;
    do {
        if (gInterruption != 0) {
            kill(child, gInterruption);
        }
    } while (waitpid(child, &status, 0) < 0 && errno == EINTR);
    if (gInterruption != 0) {
        throw Interrupted{gInterruption};
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void RunStep(const Command& command) {
    if (const int status = RunProgram(command); status != 0) {
        throw StepFailed{status};
    }
}

void LoadProbe(const Command& compilerAndInputs, ScratchFolder& scratch) {
    const std::string library = scratch.NewPath("probe.so");
    // Hidden, so that a header which two probes share registers its structs with each.
    RunStep(compilerAndInputs + IncludeOptions() +
            Command{"-DCUBEGROUP_PROBE", "-std=gnu++20", "-w", "-Wno-narrowing", "-shared", "-fPIC",
                    "-fvisibility=hidden", "-Wl,-z,lazy", "-o", library} +
            LinkOptions());
    std::string lastSymbol;
    while (dlopen(library.c_str(), RTLD_LAZY) == nullptr) {
        const std::string error = dlerror();  // NOLINT(concurrency-mt-unsafe): there is one thread
        const std::string symbol = error.substr(error.find_last_of(' ') + 1);
        if (symbol == lastSymbol || !detail::Demangle(symbol.c_str()).ends_with("Context*)")) {
            throw UsageError("cannot load the compiled code: " + error);
        }
        LoadPlaceholderFor(symbol, scratch);
        lastSymbol = symbol;
    }
}

ScratchFolder::ScratchFolder() {
    std::string name = fs::temp_directory_path() / "cubegroup-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw ResourceError(fmt::format("cannot make {}: {}", name, detail::ErrnoText(errno)));
    }
    path_ = name;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string ScratchFolder::NewPath(const fs::path& name) {
    const fs::path folder = path_ / std::to_string(++folders_);
    fs::create_directory(folder);
    return folder / name;
}

std::string ReadWholeFile(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file || fs::is_directory(path)) {
        throw UsageError(fmt::format("cannot read {}: {}", path, detail::ErrnoText(file ? EISDIR : errno)));
    }
    std::ostringstream content;
    content << file.rdbuf();
    return content.str();
}

void WriteWholeFile(const std::string& path, std::string_view content) {
    std::ofstream file(path, std::ios::binary);
    if (!(file << content << std::flush)) {
        throw UsageError(fmt::format("cannot write {}: {}", path, detail::ErrnoText(errno)));
    }
}

}  // namespace cubegroup::apps
