#include "core/figures/system_figures.h"

#include "core/figures/captions.h"
#include "core/text/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

using Kind = SystemSeries::Kind;

/// For series that have no colour of their own.
constexpr std::array spareMeanings{Meaning::Depthwise, Meaning::Elementwise, Meaning::OtherKind,
                                   Meaning::Pooling,   Meaning::Convolution, Meaning::Whole};

std::optional<Meaning> ownMeaning(const std::string& name)
{
    static const std::map<std::string, Meaning> meanings{{"Arm", Meaning::Cpu},
                                                         {"CPU", Meaning::Cpu},
                                                         {"NPU", Meaning::Npu},
                                                         {"read", Meaning::Axi1},
                                                         {"written", Meaning::Whole}};
    const auto found = meanings.find(name);
    return found == meanings.end() ? std::nullopt : std::optional(found->second);
}

/// For an NPU whose clock was read once, and so has no line in the chart.
std::string describeUnsampledClock(const BoardInfo& board)
{
    if (!board.npu || board.npuClockProgram.empty())
        return {};
    return fmt::format("{} {}, read from {}", board.npu->clockCaption, formatFrequency(board.npuClockHz.orZero()),
                       board.npuClockProgram);
}

std::string systemTitle(const std::vector<SystemTrack>& tracks, Kind kind, const SystemTrack& top)
{
    const auto& name = top.series.name;
    if (kind == Kind::Load)
        return fmt::format("{} is the busiest, at {} % on average", name, formatNumber(top.mean));
    if (kind == Kind::Bandwidth)
        return fmt::format("DDR moves {} MB/s, system-wide", formatNumber(tracks.front().mean + tracks.back().mean));
    if (kind == Kind::Temperature)
        return fmt::format("Hottest: {} °C",
                           formatNumber(std::ranges::max(tracks, {}, &SystemTrack::highest).highest, 1));
    return top.lowest == top.highest ? fmt::format("{} clock steady at {}", name, formatFrequency(top.highest * 1e6))
                                     : fmt::format("{} clock from {} to {}", name, formatFrequency(top.lowest * 1e6),
                                                   formatFrequency(top.highest * 1e6));
}

} // namespace

std::string systemKindName(Kind kind)
{
    return std::array{"Load", "DDR", "Temperature", "Clock"}.at(static_cast<std::size_t>(kind));
}

std::string systemUnit(Kind kind)
{
    return std::array{"%", "MB/s", "°C", "MHz"}.at(static_cast<std::size_t>(kind));
}

Figure systemFigure(const ResultPtr& result, Kind kind)
{
    if (!result || result->system.empty())
        return {.title = "System",
                .chart = NoChart{"Press Watch to follow the board's load, temperatures and clocks. They are also "
                                 "recorded while a model is measured."}};
    auto tracks = result->system;
    std::erase_if(tracks, [&](const SystemTrack& track) { return track.series.kind != kind; });
    if (tracks.empty())
        return {.title = systemKindName(kind), .chart = NoChart{"The board does not offer this."}};

    // Where there are more series than colours, the idle ones give way.
    const auto top = std::ranges::max(tracks, {}, &SystemTrack::mean);
    if (tracks.size() > spareMeanings.size())
        std::ranges::stable_sort(tracks, std::greater(), &SystemTrack::highest);
    SeriesChart chart{.xTitle = "s", .yTitle = systemUnit(kind), .highest = kind == Kind::Load ? 100.0 : 1};
    if (kind == Kind::Temperature) {
        chart.lowest = std::ranges::min(tracks, {}, &SystemTrack::lowest).lowest - 5;
        chart.highest = std::ranges::max(tracks, {}, &SystemTrack::highest).highest + 5;
    }
    std::vector<LegendEntry> legend;
    std::size_t spare = 0;
    bool hasNpuColour = false;
    for (const auto& track : tracks) {
        auto meaning = ownMeaning(track.series.name);
        // The first of an accelerator's cores takes the NPU's colour.
        if (!track.series.loadMetric.empty() && !std::exchange(hasNpuColour, true))
            meaning = Meaning::Npu;
        if (!meaning && spare == spareMeanings.size())
            continue;
        meaning = meaning ? meaning : spareMeanings[spare++];
        chart.series.push_back({track.series.points, *meaning});
        legend.push_back({track.series.name, *meaning});
    }
    return {.title = systemTitle(tracks, kind, top),
            .subtitle = kind == Kind::Clock ? describeUnsampledClock(result->board) : "",
            .legend = std::move(legend),
            .chart = std::move(chart),
            .footer = footerFor({result})};
}

Table systemTable(const Result& result)
{
    Table table{
        .columns = {
            {"System"}, {"Of"}, {"Mean", "", "", true}, {"Lowest", "", "", true}, {"Highest", "", "", true}, {"Unit"}}};
    auto tracks = result.system;
    std::ranges::stable_sort(tracks, {}, [](const SystemTrack& track) { return track.series.kind; });
    for (const auto& [series, mean, lowest, highest] : tracks)
        table.rows.push_back({.cells = {textCell(systemKindName(series.kind)),
                                        textCell(series.name),
                                        {formatNumber(mean, 1), mean},
                                        {formatNumber(lowest, 1), lowest},
                                        {formatNumber(highest, 1), highest},
                                        textCell(systemUnit(series.kind))}});
    return table;
}

} // namespace npuscope
