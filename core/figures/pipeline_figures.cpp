#include "core/figures/pipeline_figures.h"

#include "core/analysis/model/headline.h"
#include "core/analysis/pipeline/pipeline.h"
#include "core/figures/bar_limits.h"
#include "core/figures/captions.h"
#include "core/text/numbers.h"
#include "core/text/prose.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

/// More rows would shrink the text of a chart that shares the window with a table.
constexpr std::size_t mostPipelineRows = 8;

Figure noPipelineFigure(const ResultPtr& result, const char* title)
{
    if (!result || !result->pipeline)
        return {.title = title,
                .chart = NoChart{"Choose Trace in the top bar to run a GStreamer pipeline on the board, or drop a "
                                 "tracer log here."}};
    if (result->status == RunStatus::Running)
        return {.title = title, .chart = NoChart{"Waiting for the first frames."}};
    if (const auto& profile = *result->pipeline;
        profile.threads.empty() && !profile.elements.empty() && result->status == RunStatus::Complete)
        return {.title = title,
                .chart = NoChart{"This file gives each element's time, which is in the table. The chart takes a trace "
                                 "with latency(flags=pipeline+element)."}};
    const auto error = std::ranges::find(result->findings, Severity::Error, &Finding::severity);
    return {.title = title,
            .chart = NoChart{error != result->findings.end()
                                 ? error->message
                                 : "Too few element records. Trace for longer, with latency(flags=pipeline+element)."}};
}

std::string pipelineSubtitle(const Result& result, const std::string& remark)
{
    const auto& fps = result.metrics[metric::fps];
    const auto& branchFps = result.metrics[metric::branchFps];
    const auto rate = fps ? describePipelineRate(*fps, result.frameSource) : "";
    if (!fps || !branchFps || formatNumber(*fps, 0) == formatNumber(*branchFps, 0))
        return joined({result.name, rate, remark}, " · ");
    return joined({result.name, "output " + rate, "branch " + formatNumber(*branchFps, 1) + " FPS", remark}, " · ");
}

std::string pipelineWarning(const Result& result)
{
    return result.finding(finding::armFallback) ? "SOC was not set: the application ran on the Arm cores alone." : "";
}

std::string pipelineFooter(const Result& result)
{
    const auto& frames = result.metrics[metric::frames];
    const bool hasThreads = result.pipeline && !result.pipeline->threads.empty();
    return joined({result.target, result.board.describeRelease(), hasThreads ? "GStreamer latency tracer" : "",
                   frames ? formatCounted(static_cast<std::size_t>(*frames), "frame") : "", "measured"},
                  " · ");
}

/// Keeps the rows with the highest scores, in their order, and says so.
std::string keepPipelineRows(std::vector<BarRow>& rows, const std::vector<double>& scores, const char* kept)
{
    if (keepHighestRows(rows, scores, mostPipelineRows).empty())
        return "";
    return fmt::format("the {} {} of {}", mostPipelineRows, kept, scores.size());
}

bool hasLeakyBranch(const PipelineProfile& profile)
{
    return std::ranges::any_of(profile.threads,
                               [](const PipelineThread& thread) { return thread.leakyQueue.has_value(); });
}

BarRow threadRow(const PipelineProfile& profile, const PipelineThread& thread)
{
    const auto& share = thread.metrics[metric::share];
    BarRow row;
    std::string costliest;
    double longest = -1;
    for (const auto index : thread.elements) {
        const auto& element = profile.elements[index];
        const auto& time = element.metrics[metric::time];
        if (!time)
            continue;
        if (*time > longest) {
            longest = *time;
            costliest = element.label;
        }
        row.segments.push_back({*time, index == profile.costliestElement ? Meaning::Cpu : Meaning::Stage, false,
                                element.label,
                                fmt::format("{}: {} a frame (measured)", element.label, briefTime(time))});
    }
    const auto others = row.segments.size() > 1 ? fmt::format(" + {} more", row.segments.size() - 1) : "";
    row.label = thread.name + "\n" + costliest + others;
    row.endLabel =
        joined({briefTime(thread.metrics[metric::threadTime]), share ? formatNumber(*share) + " % busy" : ""}, " · ");
    if (const auto fps = 1000 / thread.metrics[metric::frameTime]; fps && hasLeakyBranch(profile))
        row.endLabel += " at " + formatNumber(*fps, 1) + " FPS";
    return row;
}

std::string threadsTitle(const PipelineProfile& profile)
{
    const auto& element = profile.elements[*profile.costliestElement];
    const auto& period = profile.threads[*profile.busiestThread].metrics[metric::frameTime];
    const auto time = briefTime(element.metrics[metric::time]);
    if (profile.isSaturated && profile.threads[*profile.busiestThread].leakyQueue)
        return fmt::format("{} limits its branch: {} of {} frame", element.label, time, withArticle(briefTime(period)));
    if (profile.isSaturated)
        return fmt::format("{} is the bottleneck: {} of {} frame", element.label, time, withArticle(briefTime(period)));
    return fmt::format("{}{} costs most, at {}", period ? "No thread is full; " : "", element.label, time);
}

/// Neighbouring pads with one rate.
struct PacedStretch {
    const PipelineElement* first = nullptr;
    const PipelineElement* last = nullptr;
    std::size_t pads = 1;
    bool isFall = false;
};

/// One stretch for each pad, as long as that many fit the chart.
std::vector<PacedStretch> pacedStretches(const PipelineProfile& profile)
{
    constexpr double sameRate = 0.02;
    std::vector<PacedStretch> pads;
    for (std::size_t index = 0; index < profile.elements.size(); ++index) {
        const auto& element = profile.elements[index];
        if (element.metrics[metric::fps] && (element.role != ElementRole::Sink || profile.threads.empty()))
            pads.push_back({&element, &element, 1, index == profile.rateFallsAt});
    }
    if (pads.size() <= mostPipelineRows)
        return pads;
    std::vector<PacedStretch> stretches;
    for (const auto& pad : pads) {
        auto* open = stretches.empty() || stretches.back().isFall || pad.isFall ? nullptr : &stretches.back();
        if (open && std::abs(*pad.first->metrics[metric::fps] / *open->first->metrics[metric::fps] - 1) <= sameRate) {
            open->last = pad.first;
            ++open->pads;
        } else {
            stretches.push_back(pad);
        }
    }
    return stretches;
}

BarRow pacingRow(const PacedStretch& stretch, const std::string& frameSource)
{
    const double fps = *stretch.last->metrics[metric::fps];
    const auto& name = stretch.last->label;
    return {.label = stretch.pads == 1 ? name : stretch.first->label + " … " + name,
            .segments = {{fps, stretch.isFall ? Meaning::Cpu : Meaning::Stage, false, "",
                          name + ": " + describePipelineRate(fps, frameSource)}},
            .endLabel =
                joined({formatNumber(fps, 1), stretch.pads == 1 ? "" : formatCounted(stretch.pads, "pad")}, " · ")};
}

std::string pacingTitle(const Result& result)
{
    const auto& profile = *result.pipeline;
    const auto& nominal = result.metrics[metric::sourceFps];
    if (profile.rateFallsAt) {
        const auto& element = profile.elements[*profile.rateFallsAt];
        if (element.leakyQueue)
            return fmt::format("The branch behind the leaky {} runs at {} FPS", element.leakyQueue->name,
                               formatNumber(*element.metrics[metric::fps], 1));
        return "The rate first falls below nominal at " + element.label;
    }
    if (!nominal)
        return "Output rate of each pad; the nominal rate is unknown";
    return result.metrics[metric::fps].orZero() >= 0.95 * *nominal ? "The pipeline keeps up with its source"
                                                                   : "Output rate of each pad";
}

std::string frameSourceNote(const Result& result)
{
    if (result.frameSource.empty())
        return "source unknown";
    return result.frameSource == "camera" ? "live" : "file";
}

} // namespace

Figure threadsFigure(const ResultPtr& result)
{
    if (!result || !result->pipeline || !result->pipeline->costliestElement)
        return noPipelineFigure(result, "Pipeline");
    const auto& profile = *result->pipeline;
    BarChart chart{.axisTitle = "ms of work per frame; waiting, sources and sinks are not included"};
    std::vector<double> shares;
    for (const auto& thread : profile.threads) {
        if (auto row = threadRow(profile, thread); !row.segments.empty()) {
            chart.rows.push_back(std::move(row));
            shares.push_back(thread.metrics[metric::share].orZero());
        }
    }
    const auto remark = keepPipelineRows(chart.rows, shares, "busiest threads");
    const auto& busiest = profile.threads[*profile.busiestThread];
    const auto owner = hasLeakyBranch(profile) ? busiest.name + "'s" : "frame";
    if (const auto& period = busiest.metrics[metric::frameTime])
        chart.marker = Marker{*period, owner + " period " + briefTime(period)};
    auto legend =
        legendFor(chart.rows, {{Meaning::Cpu, "costliest in the busiest thread"}, {Meaning::Stage, "other work"}});
    return {.title = threadsTitle(profile),
            .subtitle = pipelineSubtitle(*result, remark),
            .legend = std::move(legend),
            .chart = std::move(chart),
            .warning = pipelineWarning(*result),
            .footer = pipelineFooter(*result)};
}

Figure pacingFigure(const ResultPtr& result)
{
    const auto stretches = result && result->pipeline ? pacedStretches(*result->pipeline) : std::vector<PacedStretch>();
    if (stretches.empty())
        return noPipelineFigure(result, "Pacing");
    BarChart chart{.axisTitle = "buffers leaving the pad per second", .isAboutShortest = true};
    std::vector<double> slowness;
    for (const auto& stretch : stretches) {
        chart.rows.push_back(pacingRow(stretch, result->frameSource));
        slowness.push_back(stretch.isFall ? 0 : -*stretch.last->metrics[metric::fps]);
    }
    const auto remark = keepPipelineRows(chart.rows, slowness, "slowest stretches");
    if (const auto& nominal = result->metrics[metric::sourceFps])
        chart.marker =
            Marker{*nominal,
                   "nominal " + formatNumber(*nominal, 1) + (nominal.origin() == Origin::Entered ? " (entered)" : "")};
    return {.title = pacingTitle(*result),
            .subtitle = pipelineSubtitle(*result, remark),
            .chart = std::move(chart),
            .warning = pipelineWarning(*result),
            .footer = pipelineFooter(*result)};
}

Table elementsTable(const Result& result, const Results& results)
{
    const auto names = {metric::latency, metric::latencyP95, metric::fps, metric::interval, metric::frames};
    Table table{.columns = {{"Element"},
                            {"Pad"},
                            {"Thread", "", "The streaming thread that pushes from the pad."},
                            {"Role", "",
                             "Time in a queue, in a tee or in an element with a thread of its own is waiting, and is "
                             "not summed as work."}}};
    for (const auto name : names) {
        auto& column = table.columns.emplace_back(metricColumn(name));
        if (name == metric::fps)
            column.unit = frameSourceNote(result);
    }
    if (!result.pipeline)
        return table;
    const auto& elements = result.pipeline->elements;
    const bool hasBranches = hasLeakyBranch(*result.pipeline);
    const bool hasModels = std::ranges::any_of(elements, [](const auto& element) { return !element.model.empty(); });
    if (hasBranches)
        table.columns.push_back({"Behind", "", "The leaky queue that gives the element's branch a rate of its own."});
    if (hasModels)
        table.columns.insert(table.columns.end(), {Column{"Model"}, metricColumn(metric::benchTime)});
    for (const auto& element : elements) {
        Row row{.key = joined({element.name, element.pad}, "."),
                .cells = {textCell(element.name), textCell(element.pad), textCell(element.thread),
                          textCell(std::string(roleName(element.role)))}};
        for (const auto name : names)
            row.cells.push_back(metricCell(element.metrics, name));
        if (hasBranches)
            row.cells.push_back(textCell(element.leakyQueue ? element.leakyQueue->name : ""));
        if (hasModels) {
            auto metrics = metricsWithBenchTime(element, results, result.target);
            metrics.set(metric::benchTime, timeAlone(metrics));
            row.cells.push_back(textCell(element.model));
            row.cells.push_back(element.model.empty() ? Cell{} : metricCell(metrics, metric::benchTime));
        }
        table.rows.push_back(std::move(row));
    }
    return table;
}

} // namespace npuscope
