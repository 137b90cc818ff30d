// Loading, importing, changing, deleting and selecting the library's runs.

#include "core/analysis/compare/trace_pairs.h"
#include "core/session/analyse.h"
#include "core/session/fold.h"
#include "core/session/run_file.h"
#include "ui/state/faults.h"
#include "ui/state/importing.h"
#include "ui/state/library.h"

#include <algorithm>

namespace npuscope {
namespace {

constexpr std::ptrdiff_t runsInABatch = 20;

/// Where the runs folder may not be written, models are still added, and runs are refused.
Imported importIntoWorkspace(const std::vector<Path>& paths, const Workspace& workspace)
{
    try {
        checkWritable(workspace, workspace.runsFolder());
    } catch (const Failure& failure) {
        auto imported = readPaths(paths);
        if (!imported.results.empty())
            imported.problems.push_back(failure.problem());
        imported.results.clear();
        return imported;
    }
    return importPaths(paths, workspace.runsFolder());
}

/// Throws BadInput for supplied facts that contradict the run.
ResultPtr appendAndAnalyse(const Path& runFile, const std::vector<Event>& events)
{
    for (const auto& event : events) {
        if (event.type == "stated")
            checkSuppliedFacts(readRun(readFile(runFile)), suppliedFactsFromEvent(event, {}));
    }
    return analyse(appendToRunFile(runFile, events));
}

} // namespace

void Library::loadRuns(std::vector<Path> batch, std::vector<Path> remaining)
{
    inBackground([this, batch = std::move(batch), remaining = std::move(remaining)] {
        return [this, remaining, loaded = readPaths(batch)] {
            addLoaded(loaded);
            if (remaining.empty()) {
                settleWhatIf();
                return;
            }
            const auto endOfBatch = remaining.begin() + std::min(runsInABatch, std::ssize(remaining));
            loadRuns({remaining.begin(), endOfBatch}, {endOfBatch, remaining.end()});
        };
    });
}

void Library::addLoaded(const Imported& loaded)
{
    for (const auto& [result, runFile] : loaded.results) {
        // A run that started during the loading has been published already, with more than its file held.
        if (!m_runFiles.contains(result->id))
            publish(result, runFile);
    }
    for (const auto& problem : loaded.problems)
        emit problemArose(problem);
}

void Library::addPaths(const std::vector<Path>& paths, const std::function<void(const std::vector<std::string>&)>& then)
{
    inBackground([this, paths, then, workspace = m_workspace] {
        return [this, then, imported = importIntoWorkspace(paths, workspace)] {
            const auto modelNames = addImported(imported);
            if (then)
                then(modelNames);
        };
    });
}

std::vector<std::string> Library::addImported(const Imported& imported)
{
    m_importedFiles.insert(imported.sources.begin(), imported.sources.end());
    std::vector<std::string> modelNames;
    modelNames.reserve(imported.models.size());
    for (const auto& path : imported.models)
        modelNames.push_back(addModel({std::filesystem::absolute(path).lexically_normal()}));
    for (const auto& [result, runFile] : imported.results) {
        m_removedModels.erase(modelNameOf(*result));
        m_deletedRuns.erase(result->id);
        publish(result, runFile);
        if (result->frame && !m_workspace.frame)
            edit([frame = result->frame](Workspace& workspace) { workspace.frame = frame; });
    }
    if (!imported.results.empty())
        selectRun(imported.results.front().result->id);
    else if (!modelNames.empty())
        selectModel(modelNames.front());
    for (const auto& problem : imported.problems)
        emit problemArose(problem);
    return modelNames;
}

void Library::publish(const ResultPtr& result, const Path& runFile)
{
    if (m_deletedRuns.contains(result->id))
        return;
    if (result->isOfModel() && m_removedModels.contains(modelNameOf(*result)) && moveToBin(runFile)) {
        m_deletedRuns.insert(result->id);
        return;
    }
    m_runFiles.emplace(result->id, runFile);
    scheduleChanged();
    if (const auto earlier = std::ranges::find(m_results, result->id, &Result::id); earlier != m_results.end()) {
        *earlier = result;
        return;
    }
    m_results.insert(std::ranges::upper_bound(m_results, result->started, {}, &Result::started), result);
    if (result->status == RunStatus::Running && result->name == m_workspace.selectedModel)
        m_pickedRun.clear();
}

void Library::supplyFacts(const std::string& runId, const SuppliedFacts& supplied)
{
    append(runId, {toEvent(supplied)});
}

void Library::append(const std::string& runId, const std::vector<Event>& events)
{
    const auto file = fileOf(runId);
    if (!mayWrite(file))
        return;
    inBackground([this, events, file]() -> Completion {
        try {
            return [this, file, result = appendAndAnalyse(file, events)] { publish(result, file); };
        } catch (const std::exception& exception) {
            return reporting(problemFrom(exception, file.string() + " cannot be analysed"));
        }
    });
}

bool Library::moveToBin(const Path& runFile)
{
    const auto bin = m_workspace.folder / ".deleted";
    if (!mayWrite(runFile.parent_path()) || !mayWrite(bin))
        return false;
    std::error_code error;
    std::filesystem::create_directories(bin, error);
    std::filesystem::rename(runFile, bin / runFile.filename(), error);
    if (error)
        emit problemArose(cannotWrite(bin, error.message()).problem());
    return !error;
}

void Library::deleteRun(const std::string& runId)
{
    const auto result = resultWithId(runId);
    if (!result)
        return;
    // A live run goes only with its model. Its writer has the file open, and so carries on in the bin.
    const bool mustStay = result->status == RunStatus::Running && !m_removedModels.contains(modelNameOf(*result));
    if (mustStay || !moveToBin(fileOf(runId)))
        return;
    m_deletedRuns.insert(runId);
    std::erase(m_results, result);
    m_runFiles.erase(runId);
    // Without the run that they were priced against, variants would turn up as models of their own.
    for (const auto& other : Results(m_results)) {
        if (other->variant && other->variant->originalRun == runId)
            deleteRun(other->id);
    }
    scheduleChanged();
}

void Library::selectModel(const std::string& name)
{
    if (name != m_workspace.selectedModel)
        m_pickedRun.clear();
    m_selectedModels.clear();
    edit([&](Workspace& workspace) { workspace.selectedModel = name; });
    takeFrameFromSelectedTrace();
}

void Library::selectModels(const std::vector<std::string>& names, const std::string& current)
{
    selectModel(current);
    m_selectedModels = names;
}

void Library::selectRun(const std::string& id)
{
    const auto result = resultWithId(id);
    if (!result)
        return;
    selectModel(result->name);
    m_pickedRun = id;
    takeFrameFromSelectedTrace();
}

void Library::show(const Advice& advice)
{
    selectRun(advice.runId);
    m_parts.selectLayers(resultWithId(advice.runId), advice.layers);
    edit([&](Workspace& workspace) { workspace.currentView = advice.view; });
}

void Library::takeFrameFromSelectedTrace()
{
    if (const auto selected = selectedResult(); selected && selected->application && !isFailedTrace(*selected))
        takeFrameFrom(selected->id);
}

void Library::takeFrameFrom(const std::string& traceId)
{
    edit([&](Workspace& workspace) {
        workspace.tracedRun = traceId;
        workspace.prefersDescribedFrame = traceId.empty();
    });
}

} // namespace npuscope
