#include "cubegroup/host/acl_compile.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <map>
#include <memory>
#include <mutex>
#include <sstream>
#include <vector>

#include "base/build_mode.h"
#include "base/names.h"
#include "host/acl_call.h"
#include "host/kernel_binary.h"

namespace cubegroup::detail {
namespace {

struct RtcProgram {
    std::string source;
    std::string name;
    std::map<std::filesystem::path, std::string> headers;
    std::map<std::string, std::string> loweredNames;  ///< By their expressions.
    std::string log;
    std::string binary;  ///< Empty until a compilation succeeds.
};

/// The programs that have a handle, by that handle.
struct RtcPrograms {
    static RtcPrograms& Get() {
        static auto* const programs = new RtcPrograms;
        return *programs;
    }

    std::mutex mutex;
    std::map<aclrtcProg, std::unique_ptr<RtcProgram>> live;
};

RtcProgram& ProgramOf(aclrtcProg handle) {
    RtcPrograms& programs = RtcPrograms::Get();
    const std::lock_guard lock(programs.mutex);
    const auto found = programs.live.find(handle);
    if (found == programs.live.end()) {
        throw AclFailure(ACL_ERROR_RTC_INVALID_PROG, "the program was destroyed, or never created");
    }
    return *found->second;
}

const std::string& BinaryOf(aclrtcProg handle) {
    const RtcProgram& program = ProgramOf(handle);
    if (program.binary.empty()) {
        throw AclFailure(ACL_ERROR_RTC_INVALID_PROG, "the program has not been compiled");
    }
    return program.binary;
}

template <class T>
T* RtcInput(T* pointer, const char* role) {
    if (pointer == nullptr) {
        throw AclFailure(ACL_ERROR_RTC_INVALID_INPUT, fmt::format("{} is null", role));
    }
    return pointer;
}

size_t RtcCount(int count, const char* role) {
    if (count < 0) {
        throw AclFailure(ACL_ERROR_RTC_INVALID_INPUT, fmt::format("the number of {} is {}", role, count));
    }
    return static_cast<size_t>(count);
}

/// A header is written under the compilation's folder, and must not leave it.
std::filesystem::path HeaderPath(const char* includeName) {
    std::filesystem::path path = std::filesystem::path(includeName).lexically_normal();
    if (!path.has_filename() || path.is_absolute() || *path.begin() == "..") {
        throw AclFailure(ACL_ERROR_RTC_INVALID_INPUT,
                         fmt::format("the header's name \"{}\" is not a relative one without \"..\"", includeName));
    }
    return path;
}

class CompilationFolder {
public:
    CompilationFolder() {
        std::string pattern = std::filesystem::temp_directory_path() / "cubegroup-rtc.XXXXXX";
        if (mkdtemp(pattern.data()) == nullptr) {
            throw AclFailure(ACL_ERROR_RTC_FAILURE, fmt::format("cannot make {}: {}", pattern, ErrnoText(errno)));
        }
        path_ = pattern;
    }
    CompilationFolder(const CompilationFolder&) = delete;
    CompilationFolder& operator=(const CompilationFolder&) = delete;
    ~CompilationFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    std::string PathOf(const std::filesystem::path& file) const { return path_ / file; }

    void Write(const std::filesystem::path& file, const std::string& text) const {
        std::filesystem::create_directories((path_ / file).parent_path());
        if (!(std::ofstream(path_ / file) << text << std::flush)) {
            throw AclFailure(ACL_ERROR_RTC_FAILURE, fmt::format("cannot write {}: {}", PathOf(file), ErrnoText(errno)));
        }
    }

private:
    std::filesystem::path path_;
};

/// Gives `text` the name by which the user knows it, for the compiler's messages and for reports.
std::string UnderName(const std::string& name, const std::string& text) {
    std::ostringstream named;
    named << "#line 1 " << std::quoted(name) << '\n' << text << '\n';
    return named.str();
}

/// The source, and a stub for each name expression, like the one that cubegroup-c++ gives a plain kernel.
std::string SourceWithStubs(const RtcProgram& program) {
    std::string source = UnderName(program.name, program.source);
    for (const auto& [expression, lowered] : program.loweredNames) {
        source +=
            UnderName("aclrtcAddNameExpr",
                      fmt::format("extern \"C\" int cubegroup_stub_{0}(const ::cubegroup::detail::StubCall& call) "
                                  "{{ return ::cubegroup::detail::LaunchFromStub([](auto pick) {{ return "
                                  "pick({1}); }}, call); }}",
                                  lowered, expression));
    }
    return source;
}

/// The kernels are checked if the program's own are. If it has none, `bisheng` reads CUBEGROUP_CHECK.
std::vector<std::string> RtcCompiler() {
    const char* toolkit = std::getenv("ASCEND_HOME_PATH");  // NOLINT(concurrency-mt-unsafe): we never set a variable
    if (toolkit == nullptr) {
        throw AclFailure(ACL_ERROR_RTC_FAILURE, "ASCEND_HOME_PATH is not set; source the toolkit folder's set_env.sh");
    }
    std::vector<std::string> command{std::filesystem::path(toolkit) / "bin/bisheng"};
    if (gBuild.checked) {
        command.emplace_back("--check");
    }
    return command;
}

/// Runs the command with its output in the file `log`, and tells whether it succeeded.
bool RunRtcCompiler(std::vector<std::string> command, const std::string& log) {
    std::vector<char*> words(command.size() + 1);
    std::transform(command.begin(), command.end(), words.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    const int error = posix_spawn(&child, words[0], &files, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) {
        throw AclFailure(ACL_ERROR_RTC_FAILURE, fmt::format("cannot run {}: {}", command[0], ErrnoText(error)));
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0;
}

void CompileRtcProgram(RtcProgram& program, const std::vector<std::string>& options) {
    const CompilationFolder folder;
    folder.Write("program.asc", SourceWithStubs(program));
    for (const auto& [path, text] : program.headers) {
        folder.Write("include" / path, UnderName(path, text));
    }
    std::vector<std::string> command = RtcCompiler();
    command.insert(command.end(), options.begin(), options.end());
    command.insert(command.end(), {"-I" + folder.PathOf("include"), "-fPIC", "-shared", folder.PathOf("program.asc"),
                                   "-o", folder.PathOf("program.so")});
    const bool succeeded = RunRtcCompiler(command, folder.PathOf("log"));
    program.log = ContentsOfFile(folder.PathOf("log"));
    if (!succeeded) {
        throw AclFailure(ACL_ERROR_RTC_COMPILATION,
                         fmt::format("{} does not compile; aclrtcGetCompileLog says why", program.name));
    }
    std::string binary = ContentsOfFile(folder.PathOf("program.so"));
    // This finds missing symbols. It also lets a Device that starts later know whether the kernels are checked.
    try {
        LoadKernelBinary(binary);
    } catch (const UsageError& error) {
        throw AclFailure(ACL_ERROR_RTC_LINKING, error.what());
    }
    program.binary = std::move(binary);
}

}  // namespace
}  // namespace cubegroup::detail

aclError aclrtcCreateProg(aclrtcProg* prog, const char* src, const char* name, int numHeaders, const char** headers,
                          const char** includeNames) {
    using namespace cubegroup::detail;
    return AclCall("aclrtcCreateProg", [&] {
        auto program = std::make_unique<RtcProgram>();
        program->source = RtcInput(src, "the source");
        program->name = name != nullptr ? name : "default_program";
        for (size_t index = 0; index < RtcCount(numHeaders, "headers"); ++index) {
            const char* includeName = RtcInput(RtcInput(includeNames, "the list of names")[index], "a header's name");
            const char* text = RtcInput(RtcInput(headers, "the list of headers")[index], "a header");
            program->headers[HeaderPath(includeName)] = text;
        }
        *RtcInput(prog, "the pointer for its result") = program.get();
        RtcPrograms& programs = RtcPrograms::Get();
        const std::lock_guard lock(programs.mutex);
        programs.live.emplace(*prog, std::move(program));
    });
}

aclError aclrtcDestroyProg(aclrtcProg* prog) {
    using namespace cubegroup::detail;
    return AclCall("aclrtcDestroyProg", [&] {
        RtcProgram& program = ProgramOf(*RtcInput(prog, "the pointer to the program"));
        RtcPrograms& programs = RtcPrograms::Get();
        const std::lock_guard lock(programs.mutex);
        programs.live.erase(&program);
        *prog = nullptr;
    });
}

aclError aclrtcAddNameExpr(aclrtcProg prog, const char* nameExpression) {
    using namespace cubegroup::detail;
    return AclCall("aclrtcAddNameExpr", [&] {
        RtcProgram& program = ProgramOf(prog);
        if (!program.binary.empty()) {
            throw AclFailure(ACL_ERROR_RTC_NO_NAME_EXPR_AFTER_COMPILATION, "it must come before aclrtcCompileProg");
        }
        program.loweredNames.try_emplace(RtcInput(nameExpression, "the expression"),
                                         fmt::format("name_expression_{}", program.loweredNames.size()));
    });
}

aclError aclrtcGetLoweredName(aclrtcProg prog, const char* nameExpression, const char** loweredName) {
    using namespace cubegroup::detail;
    return AclCall("aclrtcGetLoweredName", [&] {
        const RtcProgram& program = ProgramOf(prog);
        if (program.binary.empty()) {
            throw AclFailure(ACL_ERROR_RTC_NO_LOWERED_NAMES_BEFORE_COMPILATION, "the program has not been compiled");
        }
        const auto found = program.loweredNames.find(RtcInput(nameExpression, "the expression"));
        if (found == program.loweredNames.end()) {
            throw AclFailure(ACL_ERROR_RTC_NAME_EXPR_NOT_VALID,
                             fmt::format("aclrtcAddNameExpr was not given \"{}\"", nameExpression));
        }
        *RtcInput(loweredName, "the pointer for its result") = found->second.c_str();
    });
}

aclError aclrtcCompileProg(aclrtcProg prog, int numOptions, const char** options) {
    using namespace cubegroup::detail;
    return AclCall("aclrtcCompileProg", [&] {
        RtcProgram& program = ProgramOf(prog);
        std::vector<std::string> words;
        for (size_t index = 0; index < RtcCount(numOptions, "options"); ++index) {
            words.emplace_back(RtcInput(RtcInput(options, "the list of options")[index], "an option"));
        }
        try {
            CompileRtcProgram(program, words);
        } catch (const std::filesystem::filesystem_error& error) {
            throw AclFailure(ACL_ERROR_RTC_FAILURE, error.what());
        }
    });
}

aclError aclrtcGetCompileLogSize(aclrtcProg prog, size_t* logSizeRet) {
    using namespace cubegroup::detail;
    return AclCall("aclrtcGetCompileLogSize",
                   [&] { *RtcInput(logSizeRet, "the pointer for its result") = ProgramOf(prog).log.size() + 1; });
}

aclError aclrtcGetCompileLog(aclrtcProg prog, char* log) {
    using namespace cubegroup::detail;
    return AclCall("aclrtcGetCompileLog", [&] {
        const std::string& text = ProgramOf(prog).log;
        std::memcpy(RtcInput(log, "the buffer"), text.c_str(), text.size() + 1);
    });
}

aclError aclrtcGetBinDataSize(aclrtcProg prog, size_t* binDataSizeRet) {
    using namespace cubegroup::detail;
    return AclCall("aclrtcGetBinDataSize",
                   [&] { *RtcInput(binDataSizeRet, "the pointer for its result") = BinaryOf(prog).size(); });
}

aclError aclrtcGetBinData(aclrtcProg prog, char* binData) {
    using namespace cubegroup::detail;
    return AclCall("aclrtcGetBinData", [&] {
        const std::string& binary = BinaryOf(prog);
        std::copy(binary.begin(), binary.end(), RtcInput(binData, "the buffer"));
    });
}
