#include "core/figures/frame_figure.h"

#include "core/figures/captions.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

std::string timeAndShare(const Value& time, const Value& share)
{
    return time ? briefTime(time) + (share ? " · " + formatNumber(*share, 1) + " %" : "") : time.reason();
}

BarRow stageRow(const StageTime& stage, const FrameStage& description)
{
    BarRow row{.label = stage.name + (description.calls == 1 ? "" : fmt::format(" ×{:g}", description.calls)),
               .endLabel = timeAndShare(stage.metrics["time"], stage.metrics["share"])};
    if (description.every > 1)
        row.label += fmt::format("\n1 frame in {}", description.every);
    if (stage.result) {
        row.key = stage.result->id;
        row.segments = timeSegments(stage.metrics, "time", stage.result->placement);
    } else if (!stage.isModel) {
        row.segments = {segmentOf(stage.metrics, "time", Meaning::Stage, "")};
    }
    for (auto& segment : row.segments)
        segment.tooltip = stage.name + "\n" + segment.tooltip;
    return row;
}

std::string titleFor(const Metrics& metrics)
{
    if (!metrics["model_time"])
        return "Frame time, with a model missing";
    if (metrics["model_share"])
        return fmt::format("Models take {} of a {} frame ({} %)", briefTime(metrics["model_time"]),
                           briefTime(metrics["frame_time"]), formatNumber(*metrics["model_share"], 1));
    return fmt::format("Models take {} of a {} budget", briefTime(metrics["model_time"]),
                       briefTime(metrics["frame_budget"]));
}

} // namespace

Figure frameFigure(const FrameTime& frame)
{
    if (frame.stages.empty())
        return {.title = "Frame time",
                .chart = NoChart{
                    "Measure the models that your application calls, and they appear here as parts of its frame."}};

    const auto& metrics = frame.metrics;
    BarChart chart{.axisTitle = "ms per frame",
                   .marker = Marker{*metrics["frame_budget"],
                                    fmt::format("{:g} FPS budget: {}", frame.description.targetFps,
                                                briefTime(metrics["frame_budget"]))}};
    Results results;
    for (std::size_t i = 0; i < frame.stages.size(); ++i) {
        chart.rows.push_back(stageRow(frame.stages[i], frame.description.stages[i]));
        if (frame.stages[i].result)
            results.push_back(frame.stages[i].result);
    }
    if (const auto& rest = metrics["unattributed_time"]) {
        chart.rows.push_back(
            {.label = "Not attributed", .endLabel = timeAndShare(rest, metrics["unattributed_share"])});
        if (*rest > 0)
            chart.rows.back().segments = {segmentOf(metrics, "unattributed_time", Meaning::Remainder, "")};
    }

    const auto& total = metrics["frame_time"] ? metrics["frame_time"] : metrics["model_time"] + metrics["stage_time"];
    BarRow whole{.label = metrics["frame_time"] ? "Frame" : "All stages",
                 .endLabel = total ? briefTime(total) : "",
                 .isTotal = true};
    double position = 0;
    for (auto& row : chart.rows) {
        row.offset = position;
        for (auto segment : row.segments) {
            position += segment.value;
            segment.label = row.segments.size() == 1 ? row.label.substr(0, row.label.find('\n')) : "";
            whole.segments.push_back(std::move(segment));
        }
    }
    chart.rows.insert(chart.rows.begin(), std::move(whole));

    std::vector<std::string> warnings;
    std::vector<std::string> remarks{frame.description.fps ? "Observed at " + frame.describeRate() + "."
                                                           : "No observed frame rate was given."};
    for (const auto& finding : frame.findings)
        (finding.severity == Severity::Info ? remarks : warnings).push_back(finding.message);
    auto legend = legendFor(chart.rows,
                            {{Meaning::Npu, "NPU"},
                             {Meaning::Cpu, "Host CPU"},
                             {Meaning::Whole, "NPU and host"},
                             {Meaning::Stage, "Other stage"},
                             {Meaning::Remainder, "Not attributed"}});
    const bool hasEntries = frame.description.fps || std::ranges::count(frame.stages, false, &StageTime::isModel) > 0;
    return {.title = titleFor(metrics),
            .subtitle = joined(remarks, " "),
            .legend = std::move(legend),
            .chart = std::move(chart),
            .warning = joined(warnings, " "),
            .footer = joined({footerFor(results), hasEntries ? "frame rate and other stages entered" : ""}, "   |   ")};
}

} // namespace npuscope
