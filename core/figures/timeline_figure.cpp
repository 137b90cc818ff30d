#include "core/analysis/application/functions.h"
#include "core/analysis/model/headline.h"
#include "core/analysis/model/latency.h"
#include "core/figures/application_figures.h"
#include "core/figures/captions.h"
#include "core/figures/frame_figure.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace npuscope {
namespace {

constexpr std::size_t mostTimelineThreads = 6;
constexpr std::size_t mostTimelineCores = 8;

using SpanRow = std::vector<FlameSpan>;

/// Lays a trace out on one axis, in ms since its first frame.
class Timeline {
public:
    explicit Timeline(const FrameTime& frame)
        : m_frame(frame)
        , m_profile(*frame.trace->application)
        , m_length(positionOf(static_cast<double>(m_profile.frames.back().end())))
    {
        addFrames();
        m_firstCallItem = itemCount();
        for (std::uint32_t callee = 0; callee < m_profile.log.callees.size(); ++callee)
            chart.items.push_back(itemOfCallee(callee));
        m_firstFunctionItem = itemCount();
        for (const auto& function : m_profile.stacks.functions)
            chart.items.push_back(itemOfFunction(function));
        addThreads();
        addUsage();
    }

    FlameChart chart{.unit = "ms", .hasEvenRows = true};
    std::size_t hiddenThreads = 0;

    double positionOf(double nanoseconds) const
    {
        return (nanoseconds - static_cast<double>(m_profile.frames.front().start)) / nanosecondsPerMillisecond;
    }

private:
    std::uint32_t itemCount() const { return static_cast<std::uint32_t>(chart.items.size()); }

    FlameSpan spanOf(std::int64_t start, std::int64_t end, std::uint32_t item) const
    {
        return {std::max(0.0, positionOf(static_cast<double>(start))),
                std::min(m_length, positionOf(static_cast<double>(end))), item};
    }

    void addRow(std::string label, SpanRow spans)
    {
        chart.rowLabels.push_back(std::move(label));
        chart.rows.push_back(std::move(spans));
    }

    void addFrames()
    {
        // Past this many, frames share their item and so lose their numbers, which keeps a night's trace small.
        constexpr std::size_t mostNumbered = 50'000;
        const auto& frames = m_profile.frames;
        chart.items.push_back({.label = "Frame", .tooltip = "A frame"});
        SpanRow spans;
        for (std::size_t index = 0; index < frames.size(); ++index) {
            const auto& one = frames[index];
            const bool isNumbered = frames.size() <= mostNumbered;
            spans.push_back(spanOf(one.start, one.end(), isNumbered ? itemCount() : 0));
            if (const auto label = "Frame " + formatNumber(static_cast<double>(index + 1)); isNumbered)
                chart.items.push_back({.label = label, .tooltip = label + "\n" + m_profile.groups[one.group].label});
        }
        addRow("Frames", std::move(spans));
    }

    FlameItem itemOfCallee(std::uint32_t index) const
    {
        const auto& [kind, name] = m_profile.log.callees[index];
        FlameItem item{.label = name, .tooltip = name, .meaning = meaningOf(kind)};
        if (kind == CallKind::Drawing || kind == CallKind::Preprocessing)
            item.tooltip += "\nSmall calls are summed, and drawn from the first one's start";
        if (kind != CallKind::Model)
            return item;
        const auto& stage = m_profile.stages[m_profile.stageOfCallee[index]];
        item.label = stage.name;
        item.key = stage.modelPath;
        const auto timed = std::ranges::find(m_frame.stages, stage.name, &StageTime::name);
        if (timed != m_frame.stages.end() && timeAlone(timed->metrics))
            item.tooltip += "\nAlone it takes " + briefTime(timeAlone(timed->metrics));
        return item;
    }

    static FlameItem itemOfFunction(const CodeFunction& function)
    {
        const auto label = function.isModule() ? std::string(split(function.file, '/').back()) : function.name;
        return {
            .label = label,
            .tooltip = joined(
                {label, describePlace(function.file, function.firstLine), "Sampled, so its ends are not exact"}, "\n"),
            .meaning = Meaning::Function};
    }

    /// For each thread. A call takes the first row that is free, which puts it below those that enclose it.
    std::vector<std::vector<SpanRow>> callRows() const
    {
        constexpr std::size_t deepest = 4;
        std::vector<std::vector<SpanRow>> threads(m_profile.log.threads.size());
        std::vector<std::int64_t> sumEnds(threads.size());
        for (const auto& call : m_profile.log.calls) {
            // Sums of different functions interleave in time, and are drawn one after the other.
            const auto kind = m_profile.log.callees[call.callee].kind;
            const bool isSum = kind == CallKind::Drawing || kind == CallKind::Preprocessing;
            const auto start = isSum ? std::max(call.start, sumEnds[call.thread]) : call.start;
            if (isSum)
                sumEnds[call.thread] = std::min(start, call.end) + call.busy;
            const auto span = spanOf(start, std::min(start, call.end) + call.busy, m_firstCallItem + call.callee);
            if (span.end <= span.start)
                continue;
            auto& rows = threads[call.thread];
            const auto free =
                std::ranges::find_if(rows, [&](const SpanRow& row) { return row.back().end <= span.start; });
            if (free != rows.end())
                free->push_back(span);
            else if (rows.size() < deepest)
                rows.push_back({span});
        }
        return threads;
    }

    /// By the thread's ids. A function lasts until half-way to the next sample that finds another.
    std::map<std::string, SpanRow> functionRows() const
    {
        const auto& stacks = m_profile.stacks;
        std::vector<SpanRow> rows(stacks.threads.size());
        std::vector<const StackRepeat*> previous(stacks.threads.size());
        for (const auto& repeat : stacks.repeats) {
            const auto* before = std::exchange(previous[repeat.thread], &repeat);
            auto& row = rows[repeat.thread];
            auto span = spanOf(before ? std::midpoint(before->last, repeat.first) : repeat.first, repeat.last,
                               m_firstFunctionItem + stacks.nodes[repeat.node].function);
            const bool followsFunction = before && before->node != StackLog::emptyStack && !row.empty();
            if (followsFunction)
                row.back().end = std::clamp(span.start, row.back().end, m_length);
            span.start = std::max(span.start, row.empty() ? 0 : row.back().end);
            if (repeat.node == StackLog::emptyStack || span.end <= span.start)
                continue;
            if (followsFunction && row.back().item == span.item)
                row.back().end = span.end;
            else
                row.push_back(span);
        }
        std::map<std::string, SpanRow> byIds;
        for (std::size_t thread = 0; thread < rows.size(); ++thread)
            byIds[stacks.threads[thread]] = std::move(rows[thread]);
        return byIds;
    }

    /// The frames' thread comes first, and then those with the most going on.
    void addThreads()
    {
        auto rows = callRows();
        auto functions = functionRows();
        std::vector<std::pair<std::size_t, std::uint32_t>> ranked;
        for (std::uint32_t thread = 0; thread < rows.size(); ++thread) {
            if (auto& sampled = functions[m_profile.log.threads[thread]]; !sampled.empty())
                rows[thread].insert(rows[thread].begin(), std::move(sampled));
            if (!rows[thread].empty())
                ranked.emplace_back(thread == m_profile.frameThread ? SIZE_MAX : rows[thread].front().size(), thread);
        }
        std::ranges::sort(ranked, std::greater());
        hiddenThreads = ranked.size() - std::min(ranked.size(), mostTimelineThreads);
        ranked.resize(ranked.size() - hiddenThreads);
        for (const auto& [rank, thread] : ranked) {
            auto label = m_profile.threadName(thread);
            for (auto& row : rows[thread])
                addRow(std::exchange(label, {}), std::move(row));
        }
    }

    /// The first point after the end is kept, since a point holds for the time before it.
    std::vector<Point> pointsWithin(const std::vector<Point>& all, double scale) const
    {
        std::vector<Point> points;
        for (const auto& [time, value] : all) {
            if (positionOf(time) > 0 && (points.empty() || points.back().x < m_length))
                points.push_back({positionOf(time), value * scale});
        }
        return points;
    }

    void addUsage()
    {
        for (const auto& [core, loads] : m_profile.usage.coreLoads) {
            if (auto points = pointsWithin(loads, 1); !points.empty() && chart.counters.size() < mostTimelineCores)
                chart.counters.push_back({fmt::format("Core {}", core), "%", 100, Meaning::Cpu, std::move(points)});
        }
        if (auto points = pointsWithin(m_profile.usage.memory, 1e-6); !points.empty()) {
            const double highest = std::ranges::max(points, {}, &Point::y).y;
            chart.counters.push_back({"Memory", "MB", highest, Meaning::Axi1, std::move(points)});
        }
    }

    const FrameTime& m_frame;
    const ApplicationProfile& m_profile;
    double m_length;
    std::uint32_t m_firstCallItem = 0;
    std::uint32_t m_firstFunctionItem = 0;
};

std::vector<LegendEntry> legendOfTimeline(const FlameChart& chart, const FrameTime& frame)
{
    std::set<Meaning> shown;
    for (const auto& row : chart.rows) {
        for (const auto& span : row)
            shown.insert(chart.items[span.item].meaning);
    }
    std::vector<LegendEntry> legend;
    for (const auto& [meaning, label] : stageLabels(frame)) {
        if (meaning != Meaning::Whole && shown.contains(meaning))
            legend.push_back({label, meaning});
    }
    return legend;
}

} // namespace

Figure timelineFigure(const FrameTime& frame, const FrameChoice& choice)
{
    if (!frame.trace || frame.trace->application->frames.empty())
        return figureWithoutFrames(frame, "Timeline");
    const auto& profile = *frame.trace->application;
    Timeline timeline(frame);
    auto& chart = timeline.chart;
    auto title = fmt::format("{} in {} s; the slowest takes {}", formatCounted(profile.frames.size(), "frame"),
                             formatBrief(chart.extent() / 1000), briefTime(frame.trace->metrics[metric::frameTimeMax]));
    if (choice.statistic != FrameChoice::Statistic::Mean) {
        const auto index = chosenFrame(profile, choice);
        const auto& span = chart.rows[0][index];
        const double margin = (span.end - span.start) / 4;
        chart.focus = {std::max(0.0, span.start - margin), std::min(chart.extent(), span.end + margin)};
        title = fmt::format("Frame {} takes {}", formatNumber(static_cast<double>(index + 1)),
                            briefTime(Value::measured(profile.frames[index].time)));
    }
    std::vector<std::string> omissions;
    if (timeline.hiddenThreads > 0)
        omissions.push_back(fmt::format("The {} busiest of {} threads", mostTimelineThreads,
                                        mostTimelineThreads + timeline.hiddenThreads));
    if (profile.usage.coreLoads.size() > mostTimelineCores)
        omissions.push_back(fmt::format("{} of {} cores", mostTimelineCores, profile.usage.coreLoads.size()));
    auto legend = legendOfTimeline(chart, frame);
    return {.title = title,
            .subtitle = joined(omissions, "; "),
            .legend = std::move(legend),
            .chart = std::make_shared<const FlameChart>(std::move(chart)),
            .footer = footerFor({frame.trace}) + (profile.samples.empty() ? "" : ", functions sampled")};
}

} // namespace npuscope
