// What the library shows: nothing here changes it.

#include "ui/state/library.h"

#include <algorithm>

namespace npuscope {

std::vector<ModelEntry> Library::models() const
{
    std::vector<ModelEntry> entries;
    for (const auto& model : m_workspace.models) {
        auto& entry = entries.emplace_back(ModelEntry{model.name, model.source, model.ticked});
        if (const auto found = m_modelFiles.find(model.source.path);
            found != m_modelFiles.end() && !model.source.onBoard) {
            entry.info = found->second.info;
            entry.problem = found->second.problem;
        }
    }
    // A variant belongs to its original, and has a line of its own only while it is selected.
    auto listed = withoutVariants(m_results);
    std::ranges::copy_if(m_results, std::back_inserter(listed), [&](const ResultPtr& result) {
        return result->variant && result->name == m_workspace.selectedModel;
    });
    for (const auto& result : listed) {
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
    for (const auto& entry : m_runFiles)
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

std::vector<std::string> Library::selectedModels() const
{
    const auto& current = m_workspace.selectedModel;
    const bool isOneOfSeveral = std::ranges::count(m_selectedModels, current) > 0;
    std::vector<std::string> names;
    for (const auto& entry : models()) {
        if (entry.name == current || (isOneOfSeveral && std::ranges::count(m_selectedModels, entry.name) > 0))
            names.push_back(entry.name);
    }
    return names;
}

Results Library::history(const std::string& name) const
{
    Results results;
    std::copy_if(m_results.rbegin(), m_results.rend(), std::back_inserter(results),
                 [&](const ResultPtr& result) { return result->name == name; });
    return results;
}

Results Library::latestResults() const
{
    // A trace that failed does not supersede one that worked.
    const auto rank = [&](const Result& result) {
        return std::pair(result.isOfModel() || result.status != RunStatus::Failed, result.id == m_pickedRun);
    };
    Results shown;
    for (const auto& entry : models()) {
        std::map<std::string, ResultPtr> byTarget;
        for (const auto& result : history(entry.name)) {
            if (auto& slot = byTarget[result->target]; !slot || rank(*result) > rank(*slot))
                slot = result;
        }
        for (const auto& item : byTarget)
            shown.push_back(item.second);
    }
    return shown;
}

Results Library::shownResults() const
{
    return modelResults(latestResults());
}

Results Library::shownResultsWith(MetricName metric) const
{
    auto results = shownResults();
    std::erase_if(results, [&](const ResultPtr& result) { return !result->metrics[metric]; });
    return results;
}

ResultPtr Library::resultFor(const std::string& name) const
{
    const auto results = history(name);
    const auto rank = [&](const ResultPtr& result) {
        return std::pair(result->id == m_pickedRun, result->target == m_workspace.currentBoard);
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

ResultPtr Library::shownPipeline() const
{
    if (auto selected = selectedResult(); selected && selected->pipeline)
        return selected;
    ResultPtr latest;
    for (const auto& result : m_results) {
        if (result->source == RunSource::Pipeline
            && (!latest || result->status != RunStatus::Failed || latest->status == RunStatus::Failed))
            latest = result;
    }
    return latest;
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
