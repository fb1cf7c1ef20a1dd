#include "job/job.h"

#include <cmath>
#include <random>

#include "apps/npy_files.h"
#include "job/inputs.h"
#include "job/verify.h"
#include "support/catch.h"
#include "support/devices.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

TEST_CASE("a mutated .npy file is read or refused, and nothing else", "[apps]") {
    const TemporaryFolder folder;
    const std::string original = Npy("<f4", "4, 3", BytesOf(std::vector<float>(12, 1)));
    const std::string alphabet = std::string("0123456789(),:'{}<>|-fiuTL \n\xff") + '\0';
    apps::InputOptions options;
    options.type = ElementType::Half;
    options.b = folder.Write("b.npy", Npy("<f4", "3, 1", BytesOf(std::vector<float>(3, 1))));
    std::mt19937 engine(2);
    int read = 0;
    int refused = 0;
    for (int trial = 0; trial < Runs(3000, 100'000); ++trial) {
        std::string bytes = original;
        for (auto edits = 1 + engine() % 3; edits > 0 && !bytes.empty(); --edits) {
            const size_t at = engine() % std::min<size_t>(bytes.size(), engine() % 4 == 0 ? 200 : 72);
            const char letter = alphabet[engine() % alphabet.size()];
            switch (engine() % 8) {
                case 0: bytes.resize(at); break;
                case 1: bytes.erase(at, 1); break;
                case 2: bytes.insert(at, engine() % 20, letter); break;
                default: bytes[at] = letter;
            }
        }
        options.a = folder.Write("a.npy", bytes);
        try {
            apps::JobInputs inputs(options);
            REQUIRE(inputs.GetProblem().ElementsOfA() <= bytes.size());
            std::vector<std::byte> a(2 * inputs.GetProblem().ElementsOfA());
            std::vector<std::byte> b(2 * inputs.GetProblem().ElementsOfB());
            inputs.Load({a.data(), b.data()});
            ++read;
        } catch (const UsageError& error) {
            REQUIRE_THAT(error.what(), Says("a.npy") || Says("K does not agree"));
            ++refused;
        }
    }
    CHECK(read > 0);
    CHECK(refused > 0);
}

TEST_CASE("verification passes a right product, and finds one wrong element", "[apps]") {
    Device device = MakeDevice(2, 4);
    std::mt19937 engine(9);
    apps::InputOptions options;
    options.shape = {150, 130, 90};
    options.type = GENERATE(ElementType::Half, ElementType::Float, ElementType::Int8);
    options.randomFill = true;
    apps::JobInputs inputs(options);
    const apps::Problem& problem = inputs.GetProblem();
    apps::MatmulJob job(device, problem, 1, true);
    inputs.Load(job.GetMatrices());
    for (const float error : {0.02F, -1.0F, NAN}) {
        job.Launch();
        CHECK_FALSE(apps::FindWrongResult(problem, job.GetMatrices()));
        std::byte* element = job.GetMatrices().c + 4 * (engine() % problem.ElementsOfC());
        if (problem.input == ElementType::Int8) {
            ++*reinterpret_cast<int32_t*>(element);
        } else {
            *reinterpret_cast<float*>(element) += error;
        }
        CHECK(apps::FindWrongResult(problem, job.GetMatrices()));
    }
}

}  // namespace
}  // namespace cubegroup::test
