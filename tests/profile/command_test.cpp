// The profile of whole programs, as a user asks for it.
#include <set>

#include "profile/profiled.h"

namespace cubegroup::test {
namespace {

TEST_CASE("the job has a summary, a file, and a timeline in the chip's time", "[profile]") {
    const TemporaryFolder folder;
    const Outcome outcome = Run({"cubegroup-launch", "--profile", folder / "profile.json", "--trace",
                                 folder / "trace.json", "--repeat", "3", "--json"});
    REQUIRE(outcome.status == 0);
    CHECK(ProfileJson::accept(outcome.out));
    CHECK_THAT(outcome.err, Says("Estimated time on Ascend910B1"));
    CHECK(outcome.err.find("Estimated time") == outcome.err.rfind("Estimated time"));

    const ProfileJson launches = ProfileJson::parse(ReadFile(folder / "profile.json")).at("launches");
    REQUIRE(launches.size() >= 3);
    CHECK(launches.front().at("cores") == launches.back().at("cores"));
    double onPath = launches[0].at("launch_us");
    for (const ProfileJson& line : launches[0].at("critical_path")) {
        onPath += line.at("us").get<double>();
    }
    CHECK(std::abs(onPath - EstimateOf(launches[0])) < 0.01);

    std::set<std::string> lanes;
    double end = 0;
    const ProfileJson trace = ProfileJson::parse(ReadFile(folder / "trace.json"));
    for (const ProfileJson& event : trace.at("traceEvents")) {
        if (event.at("name") == "thread_name") {
            lanes.insert(event.at("args").at("name").get<std::string>());
        } else if (event.value("cat", "") == "estimate") {
            end = std::max(end, event.at("ts").get<double>() + event.at("dur").get<double>());
        }
    }
    for (const char* lane : {"AIC 1 mte2", "AIC 1 mte1", "AIC 1 cube", "AIC 1 fixpipe", "AIC 0 scalar"}) {
        CAPTURE(lane);
        CHECK(lanes.contains(lane));
    }
    CHECK(std::abs(end - static_cast<double>(launches.size()) * EstimateOf(launches[0])) < 0.01);
}

TEST_CASE("the profile finds the best split of the mixture of experts", "[profile]") {
    const TemporaryFolder folder;
    const auto profile = [&](const char* routedAics) {
        REQUIRE(
            Run({"CUBEGROUP_PROFILE=" + folder / "profile.json", "example-mixture_of_experts", routedAics}).status ==
            0);
        return ProfileJson::parse(ReadFile(folder / "profile.json")).at("launches").at(0);
    };
    const ProfileJson one = profile("1");
    const ProfileJson two = profile("2");
    const ProfileJson three = profile("3");
    CHECK(one.at("kernel") == "MixtureOfExperts");
    CHECK_THAT(AdviceOf(one), Says("[split]"));
    CHECK(EstimateOf(two) < EstimateOf(one));
    CHECK(EstimateOf(three) < EstimateOf(two));
    CHECK_THAT(AdviceOf(three), !Says("[split]"));
}

TEST_CASE("a profile that cannot be written is refused before the launch", "[profile]") {
    const TemporaryFolder folder;
    const Outcome missing = Run({"cubegroup-launch", "--profile", folder / "absent/profile.json"});
    CHECK(missing.status == 2);
    CHECK_THAT(missing.err, Says("cannot write the profile"));
    CHECK_THAT(Run({"cubegroup-launch", "--profile", folder / "both", "--trace", folder / "both"}).err,
               Says("a file of its own"));
}

TEST_CASE("a launch that faults leaves the profile whole", "[profile]") {
    ProfiledDevice device(1, 2);
    FaultOf([&] {
        device->Launch([] {
            if (CoreOrdinal() == 2) {
                std::abort();
            }
        });
    });
    CHECK(device.File().at("launches").empty());
    CHECK(device.Profile([] {}).at("cores").size() == 3);
}

}  // namespace
}  // namespace cubegroup::test
