#include "core/session/opened_results.h"

#include "core/analysis/application/application.h"
#include "core/analysis/compare/trace_pairs.h"
#include "core/session/analyse.h"
#include "core/store/event_scanner.h"
#include "core/store/input_file.h"

#include <algorithm>

namespace npuscope {
namespace {

/// Whether the run may be of a model file with one of these names. A run that has been renamed still is.
bool mayBeOfModelFile(const OpenedRun& opened, const std::vector<std::string>& models)
{
    const auto source = opened.run.source;
    if (source == RunSource::Application || source == RunSource::Pipeline || source == RunSource::System)
        return false;
    // A log is given its model after its end. Any other run has it before its first pass.
    if (source == RunSource::Log)
        return true;
    try {
        InputFile file(opened.file);
        std::size_t offset = 0;
        EventScanner scanner([&] {
            std::string block;
            offset += file.read(offset, limits::mebibyte / 16, block);
            return block;
        });
        for (auto event = scanner.next(); event && event->type != "pass"; event = scanner.next()) {
            const auto name = (*event)["file"].text();
            const auto isOf = [&](const std::string& model) { return name == model || name == model + ".tflite"; };
            if (event->type == "model" && std::ranges::any_of(models, isOf))
                return true;
        }
        return false;
    } catch (const BadInput&) {
        // Reading it reports the fault.
        return true;
    }
}

} // namespace

OpenedResults::OpenedResults(std::vector<OpenedRun> runs, SuppliedFacts supplied)
    : m_supplied(std::move(supplied))
{
    m_entries.reserve(runs.size());
    for (auto& opened : runs) {
        if (opened.isPassedOver)
            m_entries.push_back({.opened = std::move(opened)});
        else
            m_entries.push_back({.result = analyse(opened.run)});
    }
}

void OpenedResults::read(Entry& entry)
{
    entry.opened.isPassedOver = false;
    const auto opened = openPaths({entry.opened.file}, m_supplied);
    if (!opened.runs.empty())
        entry.result = analyse(opened.runs.front().run);
    m_problems.insert(m_problems.end(), opened.problems.begin(), opened.problems.end());
}

void OpenedResults::need(const std::function<bool(const Run&)>& isNeeded)
{
    for (auto& entry : m_entries) {
        if (entry.opened.isPassedOver && isNeeded(entry.opened.run))
            read(entry);
    }
}

void OpenedResults::needLatestTrace()
{
    Entry* latest = nullptr;
    for (auto& entry : m_entries) {
        const auto& run = entry.opened.run;
        if (entry.opened.isPassedOver && run.source == RunSource::Application
            && (!latest || run.started >= latest->opened.run.started))
            latest = &entry;
    }
    if (!latest)
        return;
    read(*latest);
    if (latest->result && isFailedTrace(*latest->result))
        need([](const Run& run) { return run.source == RunSource::Application; });
}

void OpenedResults::needModels(std::vector<std::string> models)
{
    std::erase(models, "");
    if (models.empty())
        return;
    for (auto& entry : m_entries) {
        const auto& opened = entry.opened;
        if (opened.isPassedOver
            && (std::ranges::count(models, opened.run.name) > 0 || mayBeOfModelFile(opened, models)))
            read(entry);
    }
}

ResultPtr OpenedResults::needTraceOf(ReportRequest& request)
{
    if (request.prefersDescription)
        return nullptr;
    need([&](const Run& run) { return run.id == request.tracedRun; });
    request.results = results();
    if (auto trace = traceOf(request); trace && trace->id == request.tracedRun && !isFailedTrace(*trace))
        return trace;
    needLatestTrace();
    request.results = results();
    return traceOf(request);
}

void OpenedResults::needRunsOf(ReportRequest request)
{
    const auto everything = [](const Run&) { return true; };
    if (!request.baseline)
        need([&](const Run& run) { return run.id == request.baselineRun; });

    // A required model that has no result is an error; an optional one is not.
    std::vector<std::string> requiredModels;
    std::vector<std::string> optionalModels;
    const auto trace = needTraceOf(request);
    if (trace) {
        for (const auto& stage : trace->application->stages) {
            if (stage.kind == CallKind::Model)
                optionalModels.push_back(Path(stage.modelPath).stem());
        }
    } else if (request.description) {
        std::ranges::transform(request.description->stages, std::back_inserter(requiredModels), &FrameStage::model);
    } else if (request.targetFps || !request.changes.empty()) {
        need(everything);
    }
    std::ranges::transform(request.changes, std::back_inserter(requiredModels), &StageChange::model);
    std::ranges::transform(savedChangesOf(request, trace), std::back_inserter(optionalModels), &StageChange::model);
    needModels(optionalModels);
    needModels(requiredModels);

    // The complaint about a missing model lists all that there are.
    const auto known = results();
    const auto isMissing = [&](const std::string& model) { return !model.empty() && !findResult(model, known); };
    if (std::ranges::any_of(requiredModels, isMissing))
        need(everything);
}

Results OpenedResults::results() const
{
    Results all;
    for (const auto& entry : m_entries) {
        if (entry.result)
            all.push_back(entry.result);
    }
    return all;
}

} // namespace npuscope
