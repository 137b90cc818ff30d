#include "core/figures/application_figures.h"

#include "core/analysis/model/latency.h"
#include "core/figures/captions.h"
#include "core/figures/frame_figure.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

Figure withoutFrames(const FrameTime& frame, const char* title)
{
    if (!frame.trace)
        return {.title = title, .chart = NoChart{"Choose Trace to see the frames of your own application."}};
    const auto* finding = frame.trace->findings.empty() ? nullptr : frame.trace->findings.data();
    return {.title = title,
            .chart = NoChart{finding && frame.trace->status != RunStatus::Running ? finding->message
                                                                                  : "Waiting for the first frame…"}};
}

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

BarRow timelineRow(const FrameTime& frame, const Call& call, const TracedFrame& shown)
{
    const auto& profile = *frame.trace->application;
    const auto& callee = profile.log.callees[call.callee];
    const auto& stage = profile.stages[profile.stageOfCallee[call.callee]];
    const double start = static_cast<double>(call.start - shown.start) / nanosecondsPerMillisecond;
    const double time = static_cast<double>(call.busy) / nanosecondsPerMillisecond;
    BarRow row{.label = (callee.kind == CallKind::Model ? stage.name : callee.name)
                   + (call.count > 1 ? fmt::format(" ×{}", call.count) : "")
                   + (call.thread == profile.frameThread ? "" : "\n" + profile.threadName(call.thread)),
               .key = stage.modelPath,
               .endLabel = briefTime(Value::measured(time)),
               .offset = std::max(start, 0.0)};
    if (const auto timed = std::ranges::find(frame.stages, stage.name, &StageTime::name);
        timed != frame.stages.end() && timed->metrics[metric::benchTime])
        row.endLabel += " · " + briefTime(timed->metrics[metric::benchTime]) + " alone";
    row.segments = {{.value = std::max(0.0, std::min(start + time, shown.time) - row.offset),
                     .meaning = meaningOf(callee.kind),
                     .tooltip = joined({callee.name, row.endLabel,
                                        call.count > 1 ? "Summed, and drawn from the first call's start" : "",
                                        row.key.empty() ? "" : "Click for its layers"},
                                       "\n")}};
    return row;
}

} // namespace

Figure frameStripFigure(const FrameTime& frame, const FrameChoice& choice, FrameRange range)
{
    if (!frame.trace || frame.trace->application->frames.empty())
        return withoutFrames(frame, "Frames");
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

Figure timelineFigure(const FrameTime& frame, const FrameChoice& choice)
{
    if (!frame.trace || frame.trace->application->frames.empty())
        return withoutFrames(frame, "Timeline");
    const auto& profile = *frame.trace->application;
    const auto index = chosenFrame(profile, choice);
    const auto& shown = profile.frames[index];
    const auto end = shown.start + std::llround(shown.time * nanosecondsPerMillisecond);
    std::vector<Call> calls;
    std::ranges::copy_if(profile.log.calls, std::back_inserter(calls), [&](const Call& call) {
        return call.end > shown.start && call.start < end && profile.log.callees[call.callee].kind != CallKind::Frame;
    });

    constexpr std::size_t mostRows = 14;
    const auto count = calls.size();
    std::ranges::stable_sort(calls, std::greater(), [&](const Call& call) {
        return std::pair(profile.log.callees[call.callee].kind == CallKind::Model, call.busy);
    });
    calls.resize(std::min(count, mostRows));
    std::ranges::stable_sort(
        calls, {}, [&](const Call& call) { return std::pair(call.thread != profile.frameThread, call.start); });
    BarChart chart{.axisTitle = "ms into the frame", .marker = Marker{shown.time, "next frame"}};
    for (const auto& call : calls)
        chart.rows.push_back(timelineRow(frame, call, shown));
    if (chart.rows.empty())
        return {.title = "Timeline",
                .chart = NoChart{"Nothing was traced in this frame. Add marks to name its stages."}};
    return {.title = fmt::format("Frame {} takes {}", formatNumber(static_cast<double>(index + 1)),
                                 briefTime(Value::measured(shown.time))),
            .subtitle = count > mostRows ? fmt::format("The {} longest of {} calls", mostRows, count) : "",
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
