// The library's side of the report: what it asks core/session for, and the frames and charts that follow from that.

#include "ui/state/library.h"

#include "core/analysis/compare/trace_pairs.h"
#include "core/analysis/compare/tuning.h"
#include "core/writers/selection_chart.h"

#include <algorithm>

namespace npuscope {

ReportRequest Library::frameRequest() const
{
    auto request = requestFor(m_workspace);
    request.results = m_results;
    request.pickedRun = m_pickedRun;
    return request;
}

ReportRequest Library::reportRequest() const
{
    auto request = frameRequest();
    auto listed = latestResults();
    if (const auto trace = traceOf(request)) {
        std::ranges::replace_if(
            listed,
            [&](const ResultPtr& result) {
                return result->application && result->name == trace->name && result->target == trace->target;
            },
            trace);
        if (std::ranges::count(listed, trace) == 0)
            listed.push_back(trace);
    }
    for (const auto& tuning : tuningsOf(m_results)) {
        for (const auto& priced : tuning.variants) {
            if (std::ranges::count(listed, priced.run) == 0)
                listed.push_back(priced.run);
        }
    }
    request.listed = std::move(listed);
    request.compared = m_results;
    for (const auto& name : selectedModels()) {
        if (auto result = resultFor(name))
            request.selection.push_back(std::move(result));
    }
    return request;
}

void Library::withCurrentReport(const std::function<void(const Report&)>& use)
{
    m_reports.update(reportRequest());
    m_reports.whenDone(use);
}

Results Library::frameResults() const
{
    const auto candidates = frameCandidates(frameRequest());
    Results results;
    for (const auto& entry : models()) {
        if (auto result = findResult(entry.name, candidates); result && result->name == entry.name && !result->variant)
            results.push_back(std::move(result));
    }
    return results;
}

FrameDescription Library::frameDescription() const
{
    return descriptionOf(frameRequest());
}

FrameTime Library::frame(const FrameChoice& choice) const
{
    auto request = frameRequest();
    request.frameChoice = choice;
    return frameOf(request);
}

FrameTime Library::whatIf(const FrameTime& frame) const
{
    return whatIfOf(frameRequest(), frame);
}

std::vector<StageChange> Library::whatIfChanges(const ResultPtr& trace) const
{
    return savedChangesOf(frameRequest(), trace);
}

void Library::setWhatIfChanges(const ResultPtr& trace, const std::vector<StageChange>& changes)
{
    edit([&](Workspace& workspace) { (trace ? workspace.whatIfByTrace[trace->id] : workspace.whatIf) = changes; });
}

void Library::settleWhatIf()
{
    if (!m_workspace.whatIfByTrace.contains(latestTraceKey))
        return;
    auto finished = m_results;
    std::erase_if(finished, std::not_fn(isFinishedTrace));
    const auto latest = traceOf({.results = finished});
    edit([&](Workspace& workspace) {
        auto entry = workspace.whatIfByTrace.extract(latestTraceKey);
        if (latest)
            workspace.whatIfByTrace.emplace(latest->id, std::move(entry.mapped()));
    });
}

ResultPtr Library::frameTrace() const
{
    return traceOf(frameRequest());
}

ResultPtr Library::failedTrace() const
{
    if (auto selected = selectedResult(); selected && isFailedTrace(*selected))
        return selected;
    const auto all = traces();
    return frameTrace() && isFailedTrace(*all.front()) ? all.front() : nullptr;
}

ChartInput Library::chartInput(ChartKind kind) const
{
    const auto& definition = chartDefinition(kind);
    ChartInput input{.selected = selectedResult()};
    if (!definition.isOfOneRun)
        input.results = shownResults();
    switch (definition.view) {
    case ViewKind::Frame:
        input.frame = frame();
        break;
    case ViewKind::Pipeline:
        input.selected = shownPipeline();
        break;
    case ViewKind::Compare:
        input.results = m_results;
        input.baseline = resultWithId(m_workspace.baselineRun);
        if (kind == ChartKind::BeforeAfter)
            input.selected = frameTrace();
        break;
    case ViewKind::Variants:
        input.results = m_results;
        input.frame = frame();
        break;
    case ViewKind::Efficiency:
    case ViewKind::Compiler:
        input.results = shownResultsWith(metric::npuTotalCycles);
        input.selected = resultWith(metric::npuTotalCycles);
        break;
    default:
        break;
    }
    if (definition.view != ViewKind::Compare && !input.results.empty()) {
        auto setAside = samplesSetAside();
        for (const auto& name : selectedModels())
            setAside.erase(name);
        input.results = withoutModels(input.results, setAside);
    }
    return input;
}

Figure Library::chart(ChartKind kind) const
{
    return drawChart(kind, chartInput(kind));
}

Figure Library::chartOfSelection(ChartKind kind) const
{
    return drawAboutSelection(kind, chartInput(kind), selectedModels());
}

} // namespace npuscope
