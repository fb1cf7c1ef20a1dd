#include <sys/resource.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "apps/npy_files.h"
#include "cubegroup/base/half.h"
#include "support/catch.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

Outcome Launcher(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "cubegroup-launch");
    return Run(arguments);
}

nlohmann::json JobAsJson(std::vector<std::string> arguments) {
    arguments.emplace_back("--json");
    const Outcome outcome = Launcher(arguments);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return nlohmann::json::parse(outcome.out);
}

void CheckRefused(const std::vector<std::string>& arguments, const std::string& cause) {
    const Outcome outcome = Launcher(arguments);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, Says(cause));
}

TEST_CASE("the default job matches its AOT holder, and another shape takes the run-time kernel", "[apps]") {
    std::string sixteen;
    for (int output = 0; output < 16; ++output) {
        sixteen += " 128.00";
    }
    CHECK_THAT(Launcher({}).out, Says("##### AOT matched! M=512, N=512, Ka=128, Kb=128\n") && Says(sixteen + "\n") &&
                                     Says("10 quit") && Says("GFLOP/s") && Says("verified: yes"));
    CHECK_THAT(Launcher({"--shape", "100X70X50"}).out, Says("##### Using runtime Tiling\n") && Says(" 50.00"));
    CHECK(JobAsJson({"--no-aot"})["aot"] == false);
}

TEST_CASE("--json has the promised keys", "[apps]") {
    const nlohmann::json job = JobAsJson({"--repeat", "3"});
    CHECK(job["aot"] == true);
    CHECK(job["verified"] == true);
    CHECK(job["messages"] == nlohmann::json{{"valid", 8}, {"fake", 0}, {"quit", 10}});
    CHECK(job["seconds_per_launch"] > 0);
    CHECK(job["gflops"] > 0);
    CHECK(nlohmann::json::parse(Run({"CUBEGROUP_ISA=portable", "cubegroup-launch", "--json"}).out)["isa"] ==
          "portable");
}

TEST_CASE("merging, core counts and AOT leave every bit of the result alone", "[apps]") {
    const TemporaryFolder folder;
    const auto result = [&](const char* shape, std::vector<std::string> options, int leastFakes = 0) {
        options.insert(options.end(), {"--shape", shape, "--fill", "random", "--out", folder / "c.bin"});
        CHECK(JobAsJson(options)["messages"]["fake"] >= leastFakes);
        return ReadFile(folder / "c.bin");
    };
    const std::string plain = result("1500x1100x24", {});
    CHECK(plain.size() == size_t{1500} * 1100 * 4);
    CHECK((result("1500x1100x24", {"--merge", "3"}, 1) == plain));
    CHECK((result("1500x1100x24", {"--merge", "99", "--aic", "3", "--aiv", "8"}, 1) == plain));
    CHECK((result("1500x1100x24", {"--aic", "1", "--aiv", "1"}) == plain));
    CHECK((result("512x512x128", {"--merge", "2"}, 1) == result("512x512x128", {"--no-aot"})));
}

TEST_CASE("types have their usual spellings", "[apps]") {
    for (const auto& [spelling, type] : {std::pair{"FP16", "half"},
                                         {"float16", "half"},
                                         {"bfloat16", "bf16"},
                                         {"float32", "float"},
                                         {"int8_t", "int8"}}) {
        CHECK(JobAsJson({"--dtype", spelling, "--shape", "33x17x9", "--fill", "random", "--trans-a"})["dtype"] == type);
    }
}

// A is [[1, 2, 3], [4, 5, 6]] and B is [[1, 0], [2, -1], [0, 3]].
template <class T>
std::string ABytes(bool transposed = false, bool bigEndian = false) {
    return BytesOf(transposed ? std::vector<T>{1, 4, 2, 5, 3, 6} : std::vector<T>{1, 2, 3, 4, 5, 6}, bigEndian);
}
template <class T>
std::string BBytes(bool transposed = false) {
    return BytesOf(transposed ? std::vector<T>{1, 2, 0, 0, -1, 3} : std::vector<T>{1, 0, 2, -1, 0, 3});
}

TEST_CASE("a matrix gives the same product however it was saved", "[apps]") {
    const TemporaryFolder folder;
    const auto product = [&](const std::string& a, const std::string& b, std::vector<std::string> options = {},
                             const std::string& suffix = ".npy") {
        options.insert(options.end(), {"--a", folder.Write("a" + suffix, a), "--b", folder.Write("b" + suffix, b),
                                       "--out", folder / ("c" + suffix)});
        JobAsJson(options);
        return ReadFile(folder / ("c" + suffix));
    };
    const std::string raw = BytesOf<float>({5, 7, 14, 13});
    const std::string expected = Npy("<f4", "2, 2", raw);
    const std::string a = Npy("<f2", "2, 3", ABytes<half>());
    const std::string b = Npy("<f2", "3, 2", BBytes<half>());
    CHECK(product(a, b) == expected);
    CHECK(product(a, b, {}, ".NPY") == expected);
    CHECK(product(Npy(">f2", "2, 3", ABytes<half>(true, true), true, 2),
                  Npy("<f2", "3, 2", BBytes<half>(), false, 3)) == expected);
    CHECK(product(Npy("<f2", "3, 2", ABytes<half>(), true), Npy("<f2", "2, 3", BBytes<half>(true)),
                  {"--trans-a", "--trans-b"}) == expected);
    CHECK(product(Npy(">f8", "2, 3", ABytes<double>(false, true)), Npy("<i8", "3, 2", BBytes<int64_t>()),
                  {"--dtype", "bf16"}) == expected);
    CHECK(product(Npy("|i1", "2, 3", ABytes<int8_t>()), Npy("|i1", "3, 2", BBytes<int8_t>())) ==
          Npy("<i4", "2, 2", BytesOf<int32_t>({5, 7, 14, 13})));
    CHECK(product(ABytes<half>(), BBytes<half>(), {"--shape", "2x2x3"}, ".bin") == raw);
    CHECK(product(a, b, {"--bias", folder.Write("bias.npy", Npy("<f4", "2,", BytesOf<float>({10, 20})))}) ==
          Npy("<f4", "2, 2", BytesOf<float>({15, 27, 24, 33})));
}

TEST_CASE("bad input exits 2, names the cause and leaves --out as it was", "[apps]") {
    const TemporaryFolder folder;
    const std::string whole = Npy("<f2", "2, 3", ABytes<half>());
    const std::string a = folder.Write("a.npy", whole);
    const std::string out = folder.Write("c.npy", "precious");
    const auto refusedAsB = [&](const char* name, const std::string& content, const std::string& cause,
                                std::vector<std::string> options = {}) {
        options.insert(options.end(), {"--a", a, "--b", folder.Write(name, content), "--out", out});
        CheckRefused(options, cause);
    };
    refusedAsB("b.npy", Npy("<f2", "3, 2", "123"), "truncated");
    refusedAsB("b.npy", whole.substr(0, 40), "truncated");
    refusedAsB("b.npy", "", "empty");
    refusedAsB("b.npy", whole, "K does not agree");
    refusedAsB("b.npy", Npy("<f8", "3, 2", BBytes<double>()), "--dtype");
    refusedAsB("b.npy", Npy("<c8", "3, 2", BBytes<double>()), "complex");
    refusedAsB("b.npy", Npy("<f4", "3, 1", BytesOf<float>({1, 1e9, 1})), "[1, 0]", {"--dtype", "half"});
    refusedAsB("b.bin", BBytes<half>(), "needs --shape");
    refusedAsB("b.bin", BBytes<float>(), "wrong size", {"--shape", "2x2x3"});
    CheckRefused({"--a", a, "--b", folder / "none.npy"}, "No such file");
    CheckRefused({"--aic", "4", "--aiv", "9", "--out", out}, "--aiv 8 or --aiv 10");
    CheckRefused({"--shape", "2000000x2000000x64", "--out", out}, "too big for memory");
    CheckRefused({"--shape", "512x512"}, "MxNxK");
    CheckRefused({"--aic", "65"}, "1 to 64");
    CheckRefused({"--out", folder / "missing/c.npy"}, "cannot be written");
    CHECK(ReadFile(out) == "precious");
}

TEST_CASE("a result that cannot be written whole replaces nothing", "[apps][unsanitized]") {
    const TemporaryFolder folder;
    const std::string out = folder.Write("c.npy", "precious");
    // The limit comes once GM is mapped, while a core is held.
    Process job({"cubegroup-launch", "--stop-core", "aic0", "--out", out});
    REQUIRE(Eventually([&] {
        const std::vector<ProcessInfo> cores = ChildrenOf(job.Pid());
        return std::any_of(cores.begin(), cores.end(), [](const ProcessInfo& core) { return core.state == 'T'; });
    }));
    const rlimit small{4096, 4096};
    REQUIRE(prlimit(job.Pid(), RLIMIT_FSIZE, &small, nullptr) == 0);
    kill(-job.Pid(), SIGCONT);
    const Outcome outcome = job.Finish();
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Says("File too large"));
    CHECK(ReadFile(out) == "precious");
    CHECK(folder.FileCount() == 1);
}

TEST_CASE("an int8 sum that overflows int32 gets a warning with its place", "[apps]") {
    const TemporaryFolder folder;
    const auto multiply = [&](size_t k) {
        const std::string a = folder.Write("a.bin", std::string(k, '\0') + std::string(k, '\x80'));
        const std::string b = folder.Write("b.bin", std::string(k, '\x80'));
        return Launcher({"--dtype", "int8", "--shape", "2x1x" + std::to_string(k), "--a", a, "--b", b});
    };
    CHECK(multiply(131071).err.empty());
    const Outcome wrapped = multiply(131072);
    CHECK(wrapped.status == 0);
    CHECK_THAT(wrapped.err, Says("warning: C[1, 0] is -2147483648") && Says("sum of 2147483648 overflows int32"));
}

TEST_CASE("a trace that cannot be written gets one warning, with the cause", "[apps]") {
    const Outcome outcome = Launcher({"--trace", "/dev/full"});
    CHECK(outcome.err == "cubegroup: warning: the trace /dev/full ends here: No space left on device\n");
}

TEST_CASE("a program gets the run options, and its status is the launcher's", "[apps]") {
    CHECK(Launcher({"--aic", "3", "--aiv", "5", "--", ProgramPath("cubegroup-test-host"), "counts"}).out == "3 + 5\n");
    CHECK(Launcher({"--", "sh", "-c", "exit 7"}).status == 7);
    CheckRefused({"./my_op"}, "write `-- ./my_op`");
    CheckRefused({"--aics", "2"}, "no option --aics");
    CheckRefused({"--", "./no-such-program"}, "cannot run");
    CheckRefused({"--merge", "2", "--", "true"}, "built-in job");
}

}  // namespace
}  // namespace cubegroup::test
