#include "cubegroup/tiling/aot_miss.h"

#include <fmt/core.h>

#include <cmath>
#include <cstdio>

#include "base/environment.h"

namespace cubegroup {
namespace {

/// A number within a tiling.
struct Leaf {
    std::string name;
    size_t offset;
    ElementType type;

    template <class Use>
    auto Read(const uint8_t* bytes, Use use) const {
        return detail::WithElementType(type, [&]<class T>(T value) {
            std::memcpy(static_cast<void*>(&value), bytes + offset, sizeof(T));
            return use(+value);
        });
    }
};

void AddLeaves(std::span<const TilingField> fields, const std::string& prefix, size_t base, std::vector<Leaf>& leaves) {
    for (const TilingField& field : fields) {
        if (!field.members.empty()) {
            AddLeaves(field.members, prefix + field.name + ".", base + field.offset, leaves);
            continue;
        }
        for (size_t index = 0; index < field.count; ++index) {
            leaves.push_back({prefix + field.name + (field.count > 1 ? fmt::format("[{}]", index) : ""),
                              base + field.offset + index * SizeOf(field.element), field.element});
        }
    }
}

/// The fields' numbers, and then whatever bytes they leave, since those must match too.
std::vector<Leaf> LeavesOf(std::span<const TilingField> fields, size_t bytes) {
    std::vector<Leaf> leaves;
    AddLeaves(fields, "", 0, leaves);
    std::vector<bool> covered(bytes);
    for (const Leaf& leaf : leaves) {
        std::fill_n(covered.begin() + static_cast<ptrdiff_t>(leaf.offset), SizeOf(leaf.type), true);
    }
    for (size_t offset = 0; offset < bytes; ++offset) {
        if (fields.empty() && offset + 4 <= bytes) {
            leaves.push_back({fmt::format("bytes {}-{}", offset, offset + 3), offset, ElementType::Int32});
            offset += 3;
        } else if (!covered[offset]) {
            leaves.push_back({fmt::format("{} {}", fields.empty() ? "byte" : "the padding at byte", offset), offset,
                              ElementType::Uint8});
        }
    }
    return leaves;
}

}  // namespace

aot::Explanation detail::ExplainTiling(std::span<const uint8_t> tiling, std::span<const uint8_t* const> holders,
                                       std::span<const TilingField> fields) {
    const std::vector<Leaf> leaves = LeavesOf(fields, tiling.size());
    const auto asNumber = [](auto value) { return static_cast<double>(value); };
    const auto asText = [](auto value) { return fmt::format("{}", value); };
    aot::Explanation best;
    double bestDistance = 0;
    for (size_t place = 0; place < holders.size(); ++place) {
        aot::Explanation candidate{place, {}};
        double distance = 0;
        for (const Leaf& leaf : leaves) {
            if (std::memcmp(tiling.data() + leaf.offset, holders[place] + leaf.offset, SizeOf(leaf.type)) != 0) {
                const double given = leaf.Read(tiling.data(), asNumber);
                const double held = leaf.Read(holders[place], asNumber);
                distance += std::abs(given - held) / (std::abs(given) + std::abs(held));
                candidate.differences.push_back(
                    {leaf.name, leaf.Read(tiling.data(), asText), leaf.Read(holders[place], asText)});
            }
        }
        if (!best.nearest ||
            std::pair(candidate.differences.size(), distance) < std::pair(best.differences.size(), bestDistance)) {
            best = std::move(candidate);
            bestDistance = distance;
        }
    }
    return best;
}

bool detail::ExplainsAotMisses() {
    static const bool wanted = SwitchSetting(std::nullopt, "CUBEGROUP_EXPLAIN_AOT", false);
    return wanted;
}

void detail::PrintAotMiss(const aot::Explanation& explanation) {
    std::fputs(fmt::format("cubegroup: note: {}\n", ToString(explanation)).c_str(), stderr);
}

std::string aot::ToString(const Explanation& explanation) {
    if (!explanation.nearest) {
        return "the AOT registry has no holder";
    }
    if (explanation.differences.empty()) {
        return fmt::format("the tiling matches holder {} of the AOT registry", *explanation.nearest);
    }
    std::string text =
        fmt::format("no AOT holder matches; the nearest is holder {} of the registry", *explanation.nearest);
    for (const Explanation::Difference& difference : explanation.differences) {
        text += fmt::format("\n  {} is {}, and the holder has {}", difference.field, difference.given, difference.held);
    }
    return text;
}

}  // namespace cubegroup
