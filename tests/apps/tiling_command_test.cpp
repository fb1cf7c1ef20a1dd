#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

nlohmann::json TilingJson(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "cubegroup-tiling");
    arguments.emplace_back("--json");
    const Outcome outcome = Run(arguments);
    REQUIRE(outcome.err.empty());
    return nlohmann::json::parse(outcome.out);
}

TEST_CASE("a plan shows fields and stores, and its header decodes to the same tilings", "[apps]") {
    const TemporaryFolder folder;
    const auto plan = TilingJson({"plan", "--shape", "512x512x128", "100X200X300", "--emit-aot", folder / "aot.h"});
    const auto& first = plan["tilings"][0];
    CHECK(first["fields"]["baseN"] == 256);
    CHECK(first["stores"]["L0C"]["used"] == 128 * 256 * 4);
    CHECK(first["stores"]["L0B"]["used"] == 2 * 256 * 64 * 2);
    CHECK(plan["tilings"][1]["fields"]["Ka"] == 300);
    CHECK(TilingJson({"decode", folder / "aot.h"}) == plan);
    CHECK_THAT(Run({"cubegroup-tiling", "plan", "--shape", "512x512x128"}).out,
               Says("singleCoreM = 256") && Says("L0A"));
}

TEST_CASE("input past the limit is refused by name, even if it has no end", "[apps]") {
    for (const char* command : {"decode", "layout"}) {
        const Outcome outcome = Run({"cubegroup-tiling", command, "/dev/zero"});
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.err, Says("/dev/zero is too large") && Says("16 MiB"));
    }
    CHECK_THAT(Run({"cubegroup-tiling", "decode", "/"}).err, Says("cannot read /: Is a directory"));
    CHECK_THAT(Run({"cubegroup-tiling", "decode", "/no/such"}).err, Says("cannot read /no/such: No such file"));
}

TEST_CASE("a namespace must be one that C++ allows", "[apps]") {
    const auto statusWith = [](const char* name) {
        return Run({"cubegroup-tiling", "plan", "--shape", "64x64x64", "--namespace", name}).status;
    };
    for (const char* name : {"class", "ops::new", "a:b", "::a", "a::", "a::1b", "a b"}) {
        INFO(name);
        CHECK(statusWith(name) == 2);
    }
    for (const char* name : {"classes", "ops::aot_1"}) {
        INFO(name);
        CHECK(statusWith(name) == 0);
    }
}

TEST_CASE("a pasted dump decodes however it was saved, and a short one is refused", "[apps]") {
    std::string dump = "0x02, 0x00, 0x00, 0x00, 0x00, 0x02,";
    for (int index = 6; index < 200; ++index) {
        dump += index % 16 == 0 ? "\r\n0X0," : " 0x00,";
    }
    std::string wide = "\xff\xfe";
    for (const char letter : dump) {
        wide += {letter, '\0'};
    }
    const TemporaryFolder folder;
    for (const std::string& given : {dump, folder.Write("wide.txt", wide), folder.Write("c.h", "a[200] = {" + dump)}) {
        const auto tiling = TilingJson({"decode", given})["tilings"][0];
        CHECK((tiling["fields"]["usedCoreNum"] == 2 && tiling["fields"]["M"] == 512));
        CHECK(tiling["violation"].is_string());
    }
    const Outcome outcome = Run({"cubegroup-tiling", "decode", "0x02,", "0x00"});
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Says("2 bytes"));
}

constexpr const char* kLayoutHeader = R"(#include "register/tilingdata_base.h"
#define FIELD TILING_DATA_FIELD_DEF
using Length = uint32_t;
namespace optiling {
BEGIN_TILING_DATA_DEF(Loose)
  FIELD(uint8_t, heads); FIELD(Length, headLength); FIELD(uint8_t, tails); FIELD(Length, tailLength); FIELD(Length, unit);
END_TILING_DATA_DEF;
BEGIN_TILING_DATA_DEF(Tight)
  FIELD(uint8_t, a); FIELD(uint8_t, b); FIELD(Length, c); FIELD(Length, d); FIELD(Length, e);
END_TILING_DATA_DEF;
})";

TEST_CASE("layout takes its figures from the compiler, and advises from samples", "[wrapper]") {
    const TemporaryFolder folder;
    const std::string header = folder.Write("my tiling.h", kLayoutHeader);
    const auto structs = TilingJson(
        {"layout", header, "--sample", "heads=8,headLength=70000,tailLength=256,unit=16", "--blocks", "8"})["structs"];
    const auto& loose = structs[0];
    CHECK((loose["size"] == 24 && loose["padding"] == 10 && loose["smallest_size"] == 16));
    CHECK(loose["smallest_order"] == nlohmann::json{"headLength", "tailLength", "unit", "heads", "tails"});
    CHECK(loose["fields"][3]["offset"] == 12);
    CHECK(loose["fields"][0]["repeats_block_count"] == true);
    CHECK_FALSE(loose["fields"][1].contains("fits"));
    CHECK((loose["fields"][3]["fits"] == "uint16_t" && loose["fields"][4]["fits"] == "uint8_t"));
    CHECK(loose["advised_size"] == 8);
    CHECK((structs[1]["size"] == 16 && structs[1]["padding"] == 2));

    const Outcome broken = Run({"cubegroup-tiling", "layout", folder.Write("bad.h", "\nint x = y;")});
    CHECK(broken.status == 2);
    CHECK_THAT(broken.err, Says("bad.h:2") && Says("does not compile"));
}

}  // namespace
}  // namespace cubegroup::test
