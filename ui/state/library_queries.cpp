// What the library shows: nothing here changes it.

#include "core/analysis/application/what_if.h"
#include "ui/state/library.h"

#include <algorithm>

namespace npuscope {

std::vector<ModelEntry> Library::models() const
{
    std::vector<ModelEntry> entries;
    for (const auto& model : m_workspace.models) {
        auto& entry = entries.emplace_back(ModelEntry{model.name, model.source, model.ticked});
        if (const auto found = m_inspections.find(model.source.path);
            found != m_inspections.end() && !model.source.onBoard) {
            entry.info = found->second.info;
            entry.problem = found->second.problem;
        }
    }
    for (const auto& result : m_results) {
        auto entry = std::ranges::find(entries, result->name, &ModelEntry::name);
        if (entry == entries.end())
            entry = entries.insert(entry, {.name = result->name});
        if (!entry->info)
            entry->info = result->model;
    }
    return entries;
}

std::vector<Path> Library::inputFiles() const
{
    auto files = filesUnder(m_workspace.runsFolder());
    // A report that was saved among the runs may be saved again.
    std::erase_if(files, [](const Path& file) { return file.extension() != ".npus"; });
    files.push_back(m_workspace.file());
    files.insert(files.end(), m_workspace.settings.inputFiles.begin(), m_workspace.settings.inputFiles.end());
    for (const auto& entry : m_files)
        files.push_back(entry.second);
    std::error_code error;
    std::ranges::copy_if(m_importedFiles, std::back_inserter(files),
                         [&](const Path& path) { return !std::filesystem::is_directory(path, error); });
    for (const auto& model : m_workspace.models) {
        if (model.source.onBoard)
            continue;
        if (std::filesystem::is_directory(model.source.path, error))
            std::ranges::move(filesUnder(model.source.path), std::back_inserter(files));
        else
            files.emplace_back(model.source.path);
    }
    return files;
}

std::optional<ModelEntry> Library::model(const std::string& name) const
{
    const auto entries = models();
    const auto found = std::ranges::find(entries, name, &ModelEntry::name);
    return found == entries.end() ? std::nullopt : std::optional(*found);
}

Results Library::history(const std::string& name) const
{
    Results results;
    std::copy_if(m_results.rbegin(), m_results.rend(), std::back_inserter(results),
                 [&](const ResultPtr& result) { return result->name == name; });
    return results;
}

Results Library::shownResults() const
{
    Results shown;
    for (const auto& entry : models()) {
        std::map<std::string, ResultPtr> byTarget;
        for (const auto& result : history(entry.name)) {
            if (auto& slot = byTarget[result->target]; !slot || result->id == m_pickedRun)
                slot = result;
        }
        for (const auto& item : byTarget)
            shown.push_back(item.second);
    }
    return modelResults(std::move(shown));
}

ResultPtr Library::resultFor(const std::string& name) const
{
    const auto results = history(name);
    const auto rank = [&](const ResultPtr& result) {
        return result->id == m_pickedRun ? 2 : result->target == m_workspace.currentBoard ? 1 : 0;
    };
    return results.empty() ? nullptr : *std::ranges::max_element(results, {}, rank);
}

ResultPtr Library::resultWith(MetricName metric) const
{
    auto selected = selectedResult();
    if (!selected || selected->metrics[metric] || selected->status == RunStatus::Running
        || !selected->cpuOperators.empty())
        return selected;
    const auto results = history(selected->name);
    const auto found = std::ranges::find_if(
        results, [&](const ResultPtr& result) { return static_cast<bool>(result->metrics[metric]); });
    return found == results.end() ? selected : *found;
}

Results Library::frameResults() const
{
    Results results;
    for (const auto& entry : models()) {
        auto result = resultFor(entry.name);
        // A model stays in the frame while a new run of it has no time yet.
        for (const auto& earlier : result && result->status == RunStatus::Running ? history(entry.name) : Results{})
            result = result->headlineTime() || !earlier->headlineTime() ? result : earlier;
        if (result)
            results.push_back(std::move(result));
    }
    return results;
}

FrameDescription Library::frameDescription() const
{
    return m_workspace.frame ? *m_workspace.frame : defaultFrame(frameResults());
}

FrameTime Library::frame(const FrameChoice& choice) const
{
    const auto trace = resultWithId(m_workspace.tracedRun);
    return trace && trace->application ? tracedFrame(trace, choice, frameDescription().targetFps, shownResults())
                                       : analyseFrame(frameDescription(), frameResults());
}

FrameTime Library::suppose(const FrameTime& frame) const
{
    auto changes = m_workspace.whatIf;
    std::erase_if(changes, [&](const StageChange& change) {
        return change.stage != frame.remainderName
            && std::ranges::count(frame.stages, change.stage, &StageTime::name) == 0;
    });
    return supposeFrame(frame, changes, frameResults());
}

Report Library::report() const
{
    Report report{.results = shownResults(), .baseline = resultWithId(m_workspace.baselineRun)};
    if (auto shown = frame(); shown.trace || m_workspace.frame)
        report.frame = std::move(shown);
    if (report.frame && !m_workspace.whatIf.empty())
        report.whatIf = suppose(*report.frame);
    if (report.whatIf && std::abs((report.whatIf->wholeTime() - report.frame->wholeTime()).orZero()) < 1e-6)
        report.whatIf.reset();
    for (const auto& result : {report.frame ? report.frame->trace : nullptr, latestOf(RunSource::Pipeline)}) {
        if (result)
            report.results.push_back(result);
    }
    report.compared = m_results;
    return report;
}

ResultPtr Library::latestOf(RunSource source) const
{
    const auto found = std::find_if(m_results.rbegin(), m_results.rend(),
                                    [&](const ResultPtr& result) { return result->source == source; });
    return found == m_results.rend() ? nullptr : *found;
}

Results Library::traces() const
{
    Results traces;
    std::copy_if(m_results.rbegin(), m_results.rend(), std::back_inserter(traces),
                 [](const ResultPtr& result) { return result->application != nullptr; });
    return traces;
}

ResultPtr Library::resultWithId(const std::string& id) const
{
    const auto found = std::ranges::find_if(m_results, [&](const ResultPtr& result) { return result->id == id; });
    return found == m_results.end() ? nullptr : *found;
}

} // namespace npuscope
