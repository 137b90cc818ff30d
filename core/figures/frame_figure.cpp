#include "core/figures/frame_figure.h"

#include "core/analysis/application/functions.h"
#include "core/analysis/model/headline.h"
#include "core/figures/captions.h"
#include "core/figures/function_figures.h"
#include "core/text/numbers.h"
#include "core/text/prose.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

std::string timeAndShare(const Value& time, const Value& share)
{
    return time ? briefTime(time) + (share ? " · " + formatNumber(*share, 1) + " %" : "") : time.reason();
}

BarRow stageRow(const StageTime& stage, const FrameStage& description)
{
    BarRow row{
        .label = stage.name
            + (description.calls == 1 || description.calls == 0 ? "" : fmt::format(" ×{:.3g}", description.calls)),
        .endLabel = timeAndShare(stage.metrics[metric::time], stage.metrics[metric::share])};
    if (description.every > 1)
        row.label += fmt::format("\n1 frame in {}", description.every);
    row.key = stage.result ? stage.result->id : "";
    if (stage.kind) {
        row.segments = {segmentOf(stage.metrics, metric::time, meaningOf(*stage.kind), "")};
    } else if (stage.result) {
        row.segments = timeSegments(stage.metrics, metric::time, stage.result->placement);
        if (stage.result->isPredicted())
            row.endLabel = (isHeadlineFloor(*stage.result) ? "≥ " : "") + row.endLabel + " · predicted";
    } else if (!stage.isModel) {
        row.segments = {segmentOf(stage.metrics, metric::time, Meaning::Stage, "")};
    }
    for (auto& segment : row.segments)
        segment.tooltip = joined({stage.name, describeCallSites(stage), segment.tooltip}, "\n");
    return row;
}

BarRow rowOfFunction(const FunctionTime& function)
{
    const auto place = describePlace(function.file, function.lines.front().line);
    auto segment = segmentOf(function.metrics, metric::time, Meaning::Function, "");
    segment.tooltip = joined({function.label, place, segment.tooltip}, "\n");
    return {.label = function.label,
            .segments = {std::move(segment)},
            .endLabel = timeAndShare(function.metrics[metric::time], function.metrics[metric::share]) + " · " + place};
}

BarRow remainderRow(const FrameTime& frame)
{
    Metrics metrics;
    metrics.set(metric::unattributedTime, otherCodeTime(frame));
    const auto& rest = metrics[metric::unattributedTime];
    BarRow row{.label = stageLabels(frame).at(Meaning::Remainder),
               .endLabel = timeAndShare(rest, rest / frame.metrics[metric::frameTime] * 100)};
    if (*rest > 0)
        row.segments = {segmentOf(metrics, metric::unattributedTime, Meaning::Remainder, "")};
    return row;
}

/// The whole bar first, and then each part at its place in it.
std::vector<BarRow> frameRows(const FrameTime& frame)
{
    const auto& metrics = frame.metrics;
    std::vector<BarRow> rows;
    for (std::size_t i = 0; i < frame.stages.size(); ++i)
        rows.push_back(stageRow(frame.stages[i], frame.description.stages[i]));
    for (const auto& function : heavyFunctions(frame))
        rows.push_back(rowOfFunction(function));
    if (metrics[metric::unattributedTime] && (frame.functions.empty() || otherCodeTime(frame).orZero() > 1e-6))
        rows.push_back(remainderRow(frame));

    BarRow whole{.label = metrics[metric::frameTime] ? "Frame" : "All stages",
                 .endLabel = frame.wholeTime() ? briefTime(frame.wholeTime()) : "",
                 .isTotal = true};
    double position = 0;
    for (auto& row : rows) {
        row.offset = position;
        for (auto segment : row.segments) {
            position += segment.value;
            segment.label = row.segments.size() == 1 ? row.label.substr(0, row.label.find('\n')) : "";
            whole.segments.push_back(std::move(segment));
        }
    }
    rows.insert(rows.begin(), std::move(whole));
    return rows;
}

/// Keeps the whole bar and the longest parts, so that their labels stay legible. Returns a remark if any were left out.
std::string keepLongestRows(std::vector<BarRow>& rows, std::size_t mostRows)
{
    const auto count = rows.size();
    const auto lengthOf = [](const BarRow& row) {
        double length = row.segments.empty() ? HUGE_VAL : 0;
        for (const auto& segment : row.segments)
            length += segment.value;
        return length;
    };
    while (rows.size() > mostRows)
        rows.erase(std::ranges::min_element(rows, {}, lengthOf));
    if (count <= mostRows)
        return {};
    if (count == mostRows + 1)
        return " The shortest part is in the top bar only.";
    return fmt::format(" The {} shortest parts are in the top bar only.", count - mostRows);
}

NoChart explainEmptyFrame(const FrameTime& frame)
{
    if (!frame.trace)
        return {"Measure the models that your application calls, and they appear here as parts of its frame. Or "
                "choose Trace to measure the whole of it."};
    if (frame.trace->status == RunStatus::Running)
        return {"Waiting for the first frame…"};
    return {"The trace has no whole frame."};
}

std::string sentenceOnRate(const FrameTime& frame)
{
    if (frame.trace)
        return frame.heading + ": " + frame.describeRate() + ".";
    if (frame.description.fps)
        return "Observed at " + frame.describeRate() + ".";
    return "No observed frame rate was given.";
}

/// Adds the legend, the frame's findings and the footer.
Figure withFrameCaptions(Figure figure, const FrameTime& frame, double longestBar)
{
    std::vector<std::string> warnings;
    std::vector<std::string> remarks{figure.subtitle};
    for (const auto& finding : frame.findings)
        (finding.severity == Severity::Info ? remarks : warnings).push_back(finding.message);
    // A budget far beyond the bar would leave no room to read it.
    if (auto& marker = std::get<BarChart>(figure.chart).marker; frame.trace && marker->value > 3 * longestBar)
        remarks.push_back("Well within the " + std::exchange(marker, std::nullopt)->label + ".");
    figure.subtitle = joined(remarks, " ");
    figure.warning = joined(warnings, " ");
    figure.legend = legendFor(std::get<BarChart>(figure.chart).rows, stageLabels(frame));

    Results results;
    for (const auto& stage : frame.stages) {
        if (stage.result)
            results.push_back(stage.result);
    }
    const bool hasEntries = frame.description.fps || std::ranges::count(frame.stages, false, &StageTime::isModel) > 0;
    figure.footer = frame.trace
        ? footerFor({frame.trace}) + (frame.functions.empty() ? "" : ", functions sampled")
        : joined({footerFor(results), hasEntries ? "frame rate and other stages entered" : ""}, "   |   ");
    return figure;
}

} // namespace

Meaning meaningOf(CallKind kind)
{
    constexpr std::array meanings{Meaning::Capture, Meaning::Preprocessing, Meaning::Npu,      Meaning::Drawing,
                                  Meaning::Display, Meaning::Stage,         Meaning::Remainder};
    return meanings.at(static_cast<std::size_t>(kind));
}

std::map<Meaning, std::string> stageLabels(const FrameTime& frame)
{
    return {{Meaning::Npu, frame.trace ? "Models" : "NPU"},
            {Meaning::Cpu, "Host CPU"},
            {Meaning::Gpu, "GPU and host"},
            {Meaning::Delegate, "Delegate and host"},
            {Meaning::Whole, "NPU and host"},
            {Meaning::Stage, frame.trace ? "Marked stage" : "Other stage"},
            {Meaning::Capture, "Capture wait"},
            {Meaning::Preprocessing, "Preprocessing"},
            {Meaning::Drawing, "Drawing"},
            {Meaning::Display, "Display"},
            {Meaning::Function, "Function"},
            {Meaning::Remainder, heavyFunctions(frame).empty() ? frame.remainderName : "Other Python"}};
}

Marker budgetMarker(const FrameTime& frame)
{
    return {
        *frame.metrics[metric::frameBudget],
        fmt::format("{:g} FPS budget: {}", frame.description.targetFps, briefTime(frame.metrics[metric::frameBudget]))};
}

std::string frameHeadline(const FrameTime& frame)
{
    const auto& metrics = frame.metrics;
    if (!frame.functions.empty()) {
        const auto& heaviest = frame.functions.front();
        if (heaviest.metrics[metric::time].orZero() > metrics[metric::modelTime].orZero())
            return fmt::format("{} takes {} of {} frame ({} %)", heaviest.label,
                               briefTime(heaviest.metrics[metric::time]),
                               withArticle(briefTime(metrics[metric::frameTime])),
                               formatNumber(heaviest.metrics[metric::share].orZero(), 1));
    }
    if (!metrics[metric::modelTime])
        return "Frame time, with a model missing";
    if (metrics[metric::modelShare])
        return fmt::format("Models take {} of {} frame ({} %)", briefTime(metrics[metric::modelTime]),
                           withArticle(briefTime(metrics[metric::frameTime])),
                           formatNumber(*metrics[metric::modelShare], 1));
    return fmt::format("Models take {} of {} budget", briefTime(metrics[metric::modelTime]),
                       withArticle(briefTime(metrics[metric::frameBudget])));
}

Figure frameFigure(const FrameTime& frame, std::size_t mostRows)
{
    if (frame.stages.empty() && !(frame.trace && frame.metrics[metric::frameTime]))
        return {.title = "Frame time", .chart = explainEmptyFrame(frame)};
    auto rows = frameRows(frame);
    const auto remark = keepLongestRows(rows, mostRows);
    return withFrameCaptions(
        {.title = frameHeadline(frame),
         .subtitle = sentenceOnRate(frame) + remark,
         .chart = BarChart{.rows = std::move(rows), .axisTitle = "ms per frame", .marker = budgetMarker(frame)}},
        frame, frame.wholeTime().orZero());
}

BarRow frameBar(const FrameTime& frame)
{
    return frameRows(frame).front();
}

std::vector<std::string> assumptionsOf(const FrameTime& supposed)
{
    std::vector<std::string> assumptions;
    for (const auto& change : supposed.changes) {
        std::vector<std::string> parts;
        if (!change.model.empty())
            parts.push_back("gave way to " + change.model);
        else if (change.milliseconds)
            parts.push_back(*change.milliseconds > 0 ? "took " + briefTime(Value::measured(*change.milliseconds))
                                                     : "took no time");
        if (change.calls)
            parts.push_back(*change.calls == 1 ? "ran once a frame"
                                               : fmt::format("ran {:g} times a frame", *change.calls));
        if (change.every > 1)
            parts.push_back(fmt::format("ran on one frame in {}", change.every));
        const auto name = change.stage == supposed.remainderName ? "the rest of the frame" : change.stage;
        if (!parts.empty())
            assumptions.push_back(name + " " + inWords(parts));
    }
    return assumptions;
}

Figure whatIfFigure(const FrameTime& frame, const FrameTime& supposed)
{
    const auto before = 1000 / frame.wholeTime();
    const auto& after = supposed.metrics[metric::fps];
    if (!before || !after)
        return {.title = "What if",
                .chart = NoChart{"Every stage of the frame needs a time first, and something must be left of it."}};
    BarChart chart{
        .rows = {frameBar(frame), frameBar(supposed)}, .axisTitle = "ms per frame", .marker = budgetMarker(frame)};
    chart.rows[0].label = "Now";
    chart.rows[0].endLabel += " · " + formatNumber(*before, 1) + " FPS";
    chart.rows[1].label = "What if";
    chart.rows[1].endLabel += " · " + formatNumber(*after, 1) + " FPS";
    constexpr std::size_t mostAssumptions = 5;
    const auto assumptions = inWords(assumptionsOf(supposed), mostAssumptions);
    auto figure = withFrameCaptions(
        {.title = supposed.changes.empty()
             ? fmt::format("{} FPS now. Change a stage to see what it is worth", formatNumber(*before, 1))
             : fmt::format("From {} to {} FPS, estimated", formatNumber(*before, 1), formatNumber(*after, 1)),
         .subtitle = (assumptions.empty() ? "" : "Supposing that " + assumptions + ", with all else the same. ")
             + "Frames from " + describeFrameSource(frame.description.source)
             + (frame.metrics[metric::frameTime] ? "." : "; only the known stages are counted."),
         .chart = std::move(chart)},
        supposed, 1000 / std::min(*before, *after));
    figure.footer += "   |   what-if estimated";
    return figure;
}

} // namespace npuscope
