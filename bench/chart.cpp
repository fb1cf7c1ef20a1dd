// A row for each comparison that has peers, and in it a mark for each peer, on a logarithmic axis.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cubegroup/base/error.h"
#include "results.h"

namespace cubegroup::bench {
namespace {

constexpr int kWidth = 900;
constexpr int kPlotLeft = 250;
constexpr int kPlotRight = kWidth - 30;
constexpr int kRowHeight = 20;
constexpr int kLegendColumns = 3;

/// The axis, in powers of two. A ratio beyond it is drawn at its end.
constexpr int kLeastPower = -2;
constexpr int kMostPower = 5;

/// Okabe and Ito's colours, which the colour-blind can tell apart.
constexpr std::array kColours{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#000000"};

double PlaceOf(double ratio) {
    const double power = std::clamp<double>(std::log2(ratio), kLeastPower, kMostPower);
    return kPlotLeft + (power - kLeastPower) / (kMostPower - kLeastPower) * (kPlotRight - kPlotLeft);
}

std::string Label(double x, int y, const char* anchor, const std::string& text) {
    std::string escaped;
    for (const char letter : text) {
        switch (letter) {
            case '&': escaped += "&amp;"; break;
            case '<': escaped += "&lt;"; break;
            default: escaped += letter;
        }
    }
    return fmt::format("<text x='{:.0f}' y='{}' text-anchor='{}'>{}</text>\n", x, y, anchor, escaped);
}

std::string Mark(double x, int y, size_t peer) {
    return fmt::format("<circle cx='{:.1f}' cy='{}' r='5.5' fill='{}' fill-opacity='0.85'/>\n", x, y,
                       kColours.at(peer % kColours.size()));
}

/// The axis's ends also stand for all that lies beyond them.
const char* BoundSign(int power) {
    if (power == kMostPower) {
        return "\u2265";
    }
    return power == kLeastPower ? "\u2264" : "";
}

std::string Axis(int top, int bottom) {
    std::string svg;
    for (int power = kLeastPower; power <= kMostPower; ++power) {
        const double ratio = std::exp2(power);
        svg += fmt::format("<path d='M{:.0f} {}V{}' stroke='{}'/>\n", PlaceOf(ratio), top, bottom,
                           power == 0 ? "#000" : "#ccc");
        svg += Label(PlaceOf(ratio), top - 6, "middle", fmt::format("{}{}x", BoundSign(power), ratio));
    }
    return svg;
}

}  // namespace

std::string DrawChart(const Results& results) {
    constexpr int kTop = 70;
    std::vector<std::string> peers;
    std::string rows;
    std::string marks;
    int y = kTop;
    for (const Comparison& comparison : results.comparisons) {
        const std::vector<Standing>& standings = comparison.standings;
        if (std::none_of(standings.begin(), standings.end(), [](const Standing& one) { return one.isPeer; }) ||
            standings.front().isPeer) {
            continue;
        }
        if ((y - kTop) / kRowHeight % 2 == 0) {
            rows += fmt::format("<rect y='{}' width='{}' height='{}' fill='#f3f3f3'/>\n", y, kWidth, kRowHeight);
        }
        rows += Label(kPlotLeft - 12, y + 14, "end", comparison.title);
        for (const Standing& standing : standings) {
            if (standing.isPeer) {
                const std::string peer = standing.name.substr(0, standing.name.find(','));
                const auto known = static_cast<size_t>(std::find(peers.begin(), peers.end(), peer) - peers.begin());
                peers.resize(std::max(peers.size(), known + 1), peer);
                marks += Mark(PlaceOf(standing.ratio), y + kRowHeight / 2, known);
            }
        }
        y += kRowHeight;
    }
    if (peers.empty()) {
        throw UsageError("the results compare cubegroup with no peer, so there is nothing to draw");
    }
    std::string legend;
    int legendY = 0;
    for (int peer = 0; peer < static_cast<int>(peers.size()); ++peer) {
        const int x = 30 + peer % kLegendColumns * (kWidth / kLegendColumns);
        legendY = y + (1 + peer / kLegendColumns) * kRowHeight;
        legend += Mark(x, legendY, static_cast<size_t>(peer)) +
                  Label(x + 11, legendY + 4, "start", peers[static_cast<size_t>(peer)]);
    }
    return fmt::format(
               "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' font-family='sans-serif' "
               "font-size='12'>\n"
               "<rect width='{0}' height='{1}' fill='#fff'/>\n",
               kWidth, legendY + kRowHeight) +
           Label(kWidth / 2.0, 20, "middle",
                 "cubegroup's speed over each peer's: to the right of 1x, cubegroup is the faster") +
           Label(kWidth / 2.0, 38, "middle",
                 fmt::format("Medians of {} interleaved rounds on {}", results.rounds, results.hardware)) +
           rows + Axis(kTop, y) + marks + legend + "</svg>\n";
}

}  // namespace cubegroup::bench
