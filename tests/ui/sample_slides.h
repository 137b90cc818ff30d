#pragma once

#include "core/figures/slide.h"

#include <cmath>
#include <map>

namespace npuscope::test {

inline const std::vector<std::string> awkwardNames{"=1+1", "<b>&", "顔検出モデル", "C7x 1"};

/// A slide of every kind, for `count` models or layers whose names have at least `length` characters.
class Samples {
public:
    Samples(std::size_t count, std::size_t length)
    {
        for (std::size_t index = 0; index < count; ++index) {
            auto name = awkwardNames[index % awkwardNames.size()];
            while (name.size() < length)
                name += "/block_7/depthwise";
            m_names.push_back(name + "_" + std::to_string(index));
        }
    }

    std::map<std::string, Slide> slides() const
    {
        const std::vector<Marker> markers{{9.8, "p50"}, {9.9, "p90"}, {10, "p99"}};
        std::map<std::string, Slide> all{
            {"stacked", {captioned(bars(false))}},
            {"paired", {captioned(bars(true))}},
            {"line", {captioned(LineChart{{{1, 2}, {2, 10}, {3, 4}}, Meaning::Npu, "run", "ms", markers})}},
            {"histogram", {captioned(Histogram{0, 2, {1, 8, 3, 0, 2}, Meaning::Npu, "ms", "runs", markers})}},
            {"series", {captioned(SeriesChart{{{{{0, 40}, {5, 70}, {9, 55}}, Meaning::Cpu}}, "s", "%", 0, 100})}},
            {"strip", {captioned(StripChart{{Meaning::Npu}, {{0, {20}}, {1, {45}}, {2, {900}}}, 3, {33.3, "30 FPS"}})}},
            {"scatter", {captioned(scatter())}},
            {"roofline", {captioned(roofline())}},
            {"flame", {captioned(flame())}},
            {"table", {captioned(NoChart{}), table()}},
            {"statements", {captioned(NoChart{}), statements()}}};
        all["stacked"].figure.warning = "The clock of " + m_names[0] + " was assumed.";
        all["paired"].figure.legend = {{"DDR", Meaning::Axi1}, {"SRAM", Meaning::Axi0}, {"Estimated", {}, true}};
        for (const auto& name : m_names)
            all["series"].figure.legend.push_back({name, Meaning::Cpu});
        return all;
    }

private:
    static double valueAt(std::size_t index) { return 1 + std::fmod(7.3 * static_cast<double>(index + 1), 19); }

    Figure captioned(decltype(Figure::chart) chart) const
    {
        return {.title = m_names[0] + " takes 41 % of the time",
                .subtitle = "Median time of " + m_names.back(),
                .chart = std::move(chart),
                .footer = "i.MX 93 · 200 runs · measured · " + m_names[0]};
    }

    BarChart bars(bool sideBySide) const
    {
        BarChart chart{.axisTitle = "ms", .sideBySide = sideBySide, .marker = Marker{12, "33.3 ms for 30 FPS"}};
        for (const auto& name : m_names) {
            const double value = valueAt(chart.rows.size());
            chart.rows.push_back({.label = name + "\nEthos-U65",
                                  .segments = {{value, Meaning::Axi1, chart.rows.size() % 2 == 1, "12.5 MB"},
                                               {0.9 * value, Meaning::Axi0, false, "3.1 MB"}},
                                  .endLabel = sideBySide ? "" : "15.6 ms"});
        }
        return chart;
    }

    ScatterChart scatter() const
    {
        ScatterChart chart{.xTitle = "ms", .yTitle = "top-1 accuracy"};
        for (const auto& name : m_names)
            chart.points.push_back(
                {{valueAt(chart.points.size()), 60 + valueAt(5 * chart.points.size())}, name, "", Meaning::Npu});
        return chart;
    }

    Roofline roofline() const
    {
        Roofline chart{.peak = 256, .bytesPerCycle = 3.75};
        for (const auto& name : m_names)
            chart.points.push_back({{9 * valueAt(chart.points.size()), 2 * valueAt(5 * chart.points.size())}, name});
        return chart;
    }

    std::shared_ptr<const FlameChart> flame() const
    {
        FlameChart chart{.rows = {{}, {}}, .unit = "ms"};
        double end = 0;
        for (std::uint32_t index = 0; index < m_names.size(); ++index) {
            chart.items.push_back(
                {.label = m_names[index], .meaning = Meaning::Convolution, .hatched = index % 2 == 1});
            chart.rows[1].push_back({end, end + valueAt(index), index});
            end += valueAt(index);
        }
        chart.rows[0].push_back({0, end, static_cast<std::uint32_t>(chart.items.size())});
        chart.items.push_back({.label = m_names[0]});
        return std::make_shared<const FlameChart>(chart);
    }

    Table table() const
    {
        Table table{{{"Model"}, {"Median", "ms", "", true}, {"NPU active cycles", "", "", true}, {"Verdict"}}};
        for (std::size_t index = 0; index < std::min<std::size_t>(m_names.size(), 12); ++index)
            table.rows.push_back(
                {"",
                 {{m_names[index]}, {"12.5", 12.5}, {"1,324,925", 1324925, Origin::Estimated}, {"no clear change"}},
                 index == 11});
        return table;
    }

    Statements statements() const
    {
        Statements statements;
        for (std::size_t index = 0; index < std::min<std::size_t>(m_names.size(), 6); ++index) {
            const auto& name = m_names[index];
            if (index < 4)
                statements.figures.push_back({"16.7 FPS", "observed with " + name});
            statements.items.push_back({name + " waits for DDR",
                                        "Its weights do not fit in SRAM. Compile " + name + " again.", "up to 4.5 ms"});
        }
        return statements;
    }

    std::vector<std::string> m_names;
};

} // namespace npuscope::test
