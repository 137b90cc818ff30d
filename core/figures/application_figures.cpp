#include "core/figures/application_figures.h"

#include "core/figures/captions.h"
#include "core/figures/frame_figure.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

StripChart::Column stripColumn(const ApplicationProfile& profile, std::size_t index,
                               const std::vector<Meaning>& meanings)
{
    const auto& frame = profile.frames[index];
    StripChart::Column column{.values = std::vector<double>(meanings.size()),
                              .key = std::to_string(index),
                              .tooltip =
                                  fmt::format("Frame {}: {}\n{}", index + 1, briefTime(Value::measured(frame.time)),
                                              profile.groups[frame.group].label)};
    for (std::size_t stage = 0; stage < profile.stages.size(); ++stage)
        column.values[std::ranges::find(meanings, meaningOf(profile.stages[stage].kind)) - meanings.begin()] +=
            frame.stageTimes[stage];
    column.values.back() = std::max(0.0, frame.remainder());
    return column;
}

} // namespace

Figure figureWithoutFrames(const FrameTime& frame, const char* title)
{
    if (!frame.trace)
        return {.title = title, .chart = NoChart{"Choose Trace to see the frames of your own application."}};
    const auto* finding = frame.trace->findings.empty() ? nullptr : frame.trace->findings.data();
    return {.title = title,
            .chart = NoChart{finding && frame.trace->status != RunStatus::Running ? finding->message
                                                                                  : "Waiting for the first frame…"}};
}

Figure frameStripFigure(const FrameTime& frame, const FrameChoice& choice, FrameRange range)
{
    if (!frame.trace || frame.trace->application->frames.empty())
        return figureWithoutFrames(frame, "Frames");
    const auto& profile = *frame.trace->application;
    const auto& frames = profile.frames;
    StripChart chart{.end = std::min(range.end, frames.size()), .budget = budgetMarker(frame)};
    const auto remainder = profile.samples.empty() ? frame.remainderName : "Python code";
    std::vector<LegendEntry> legend;
    for (const auto& [meaning, label] : stageLabels(frame)) {
        if (meaning == Meaning::Remainder
            || std::ranges::count(profile.stages, meaning,
                                  [](const TracedStage& stage) { return meaningOf(stage.kind); })
                > 0)
            legend.push_back({meaning == Meaning::Remainder ? remainder : label, meaning});
    }
    std::ranges::stable_sort(legend, {}, [](const LegendEntry& entry) {
        return std::pair(entry.meaning == Meaning::Remainder, entry.meaning != Meaning::Capture);
    });
    for (const auto& entry : legend)
        chart.meanings.push_back(entry.meaning);

    constexpr std::size_t mostColumns = 240;
    const auto begin = std::min(range.first, chart.end - 1);
    const auto stretch = (chart.end - begin + mostColumns - 1) / mostColumns;
    const auto selected = choice.statistic == FrameChoice::Statistic::Mean ? SIZE_MAX : chosenFrame(profile, choice);
    for (auto first = begin; first < chart.end; first += stretch) {
        const auto end = std::min(first + stretch, chart.end);
        const auto worst =
            std::ranges::max_element(&frames[first], frames.data() + end, {}, &TracedFrame::time) - frames.data();
        auto& column = chart.columns.emplace_back(stripColumn(profile, worst, chart.meanings));
        column.frame = first;
        column.isSelected = selected >= first && selected < end;
        column.isDimmed = !choice.group.empty() && profile.groups[frames[worst].group].label != choice.group;
    }
    const auto late =
        std::ranges::count_if(frames, [&](const TracedFrame& one) { return one.time > chart.budget.value; });
    return {.title = fmt::format(
                "{} FPS from {}: {} of {} over budget", formatNumber(frame.trace->metrics[metric::fps].orZero(), 1),
                describeFrameSource(frame.trace->frameSource),
                late == 0 ? "none" : formatNumber(static_cast<double>(late)), formatCounted(frames.size(), "frame")),
            .subtitle = stretch > 1 ? fmt::format("The worst of every {} frames", stretch) : "",
            .legend = std::move(legend),
            .chart = std::move(chart),
            .footer = footerFor({frame.trace})};
}

Table callsTable(const Result& trace)
{
    const auto& profile = *trace.application;
    const bool hasFrames = !profile.frames.empty();
    const double frames = hasFrames ? static_cast<double>(profile.frames.size()) : 1;
    Table table{.columns = {{"Call"},
                            {"Kind"},
                            {"Thread"},
                            {hasFrames ? "Calls a frame" : "Calls", "", "", true},
                            metricColumn(metric::callTime),
                            {hasFrames ? "Time a frame" : "Time", "ms", "With the calls inside it.", true}}};
    for (const auto& total : profile.totals) {
        const auto& callee = profile.log.callees[total.callee];
        Metrics metrics;
        metrics.set(metric::calls, Value::measured(total.calls / frames));
        metrics.set(metric::callTime, Value::measured(total.time) / total.calls);
        metrics.set(metric::time, Value::measured(total.time / frames));
        const auto name =
            callee.kind == CallKind::Model ? profile.stages[profile.stageOfCallee[total.callee]].name : callee.name;
        table.rows.push_back({.cells = {{.text = name, .tooltip = callee.name},
                                        textCell(std::string(callKindName(callee.kind))),
                                        textCell(profile.threadName(total.thread)),
                                        metricCell(metrics, metric::calls),
                                        metricCell(metrics, metric::callTime),
                                        metricCell(metrics, metric::time)}});
    }
    return table;
}

Table groupsTable(const Result& trace)
{
    Table table{.columns = {{"Frames that ran"}, metricColumn(metric::frames), metricColumn(metric::frameTime)}};
    for (const auto& group : trace.application->groups) {
        Metrics metrics;
        metrics.set(metric::frames, Value::measured(static_cast<double>(group.frames)));
        metrics.set(metric::frameTime, Value::measured(group.meanTime));
        table.rows.push_back(
            {group.label,
             {textCell(group.label), metricCell(metrics, metric::frames), metricCell(metrics, metric::frameTime)}});
    }
    return table;
}

} // namespace npuscope
