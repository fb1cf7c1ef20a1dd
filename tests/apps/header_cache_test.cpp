// The precompiled headers that cubegroup-c++ keeps between builds.
#include "support/catch.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

/// A project that is built again and again, with a cache of its own.
class EditedProject {
public:
    Outcome Build(const std::string& name, const std::string& source, const std::string& setting = "UNUSED=") const {
        return Run({"CUBEGROUP_CACHE=" + cache_ / "", "CUBEGROUP_CXX=g++", setting, "cubegroup-c++", "-O0", "-Wall",
                    folder_.Write(name, source), "-o", folder_ / "op"});
    }

    Outcome BuildAndRun(const std::string& name, const std::string& source) const {
        const Outcome built = Build(name, source);
        INFO(built.err);
        REQUIRE((built.status == 0 && built.err.empty()));
        return Run({folder_ / "op"});
    }

    void Write(const std::string& name, const std::string& content) const { folder_.Write(name, content); }

    std::vector<std::filesystem::path> PrecompiledHeaders() const {
        std::vector<std::filesystem::path> headers;
        for (const auto& file : std::filesystem::recursive_directory_iterator(cache_ / "")) {
            if (file.path().extension() == ".gch") {
                headers.push_back(file);
            }
        }
        return headers;
    }

private:
    TemporaryFolder folder_;
    TemporaryFolder cache_;
};

TEST_CASE("a build that uses precompiled headers gives what any other would", "[wrapper]") {
    const EditedProject project;
    const std::string program =
        "#include \"status.h\"\n__global__ __vector__ void Idle() {} int main() { return kStatus; }\n";
    project.Write("status.h", "constexpr int kStatus = 3;\n#include <string>\n");
    CHECK(project.BuildAndRun("op.asc", program).status == 3);
    CHECK(project.Build("op.asc", program, "CUBEGROUP_PRECOMPILE=0").status == 0);
    CHECK(project.PrecompiledHeaders().empty());

    CHECK(project.BuildAndRun("other.asc", "// Another file shares them.\n" + program).status == 3);
    REQUIRE(project.PrecompiledHeaders().size() == 1);
    const std::filesystem::path header = project.PrecompiledHeaders().front();

    const auto longAgo = std::filesystem::last_write_time(header) - std::chrono::hours(24);
    std::filesystem::last_write_time(header, longAgo);
    const Outcome crash = project.BuildAndRun("op.asc", R"(#include "status.h"
__global__ __vector__ void Crash(int* wild) {
    *wild = kStatus;
}
int main() { Crash<<<1, nullptr, nullptr>>>(nullptr); })");
    CHECK_THAT(crash.err, Says("op.asc:3: error: AIV 0 crashed"));
    CHECK(std::filesystem::last_write_time(header) > longAgo);

    CHECK_THAT(project.Build("op.asc", program + "int Broken() { return missing; }").err, Says("op.asc:3:"));

    std::filesystem::resize_file(header, 100);
    CHECK(project.BuildAndRun("op.asc", program).status == 3);

    project.Write("status.h", "constexpr int kStatus = 4;\n#include <string>\n");
    CHECK(project.BuildAndRun("op.asc", program).status == 4);
}

TEST_CASE("a warning among the headers is given by every build", "[wrapper]") {
    const EditedProject project;
    for (int build = 0; build < 3; ++build) {
        CHECK_THAT(project.Build("op.asc", "void f() { int idle; }\n#include <string>\nint main() {}").err,
                   Says("op.asc:1:") && Says("idle"));
    }
}

}  // namespace
}  // namespace cubegroup::test
