// Adding, reading, renaming and removing the library's models.

#include "core/accelerators/accelerator.h"
#include "core/store/model_files.h"
#include "core/store/path_text.h"
#include "core/text/strings.h"
#include "ui/state/faults.h"
#include "ui/state/library.h"

#include <algorithm>

namespace npuscope {
namespace {

void renameEverywhere(Workspace& workspace, const std::string& oldName, const std::string& newName)
{
    const auto update = [&](std::string& name) {
        if (name == oldName)
            name = newName;
    };
    update(workspace.selectedModel);
    for (auto& model : workspace.models)
        update(model.name);
    for (auto& launch : workspace.launches)
        update(launch.name);
    for (auto& change : workspace.whatIf) {
        update(change.stage);
        update(change.model);
    }
    // A traced stage is named after its file, whatever the model is called here.
    for (auto& entry : workspace.whatIfByTrace) {
        for (auto& change : entry.second)
            update(change.model);
    }
    if (!workspace.frame)
        return;
    for (auto& stage : workspace.frame->stages)
        update(stage.model);
}

} // namespace

void Library::readModelFile(const ModelSource& source)
{
    if (source.onBoard)
        return;
    inBackground([this, source] {
        ModelFile file;
        try {
            file.info = std::make_shared<const ModelInfo>(readModelAt(source.path));
            file.problem = findIncompatibility(*file.info);
        } catch (const std::exception& exception) {
            file.problem = problemFrom(exception, source.path + " cannot be read");
        }
        return [this, source, file] { m_modelFiles[source.path] = file; };
    });
}

std::string Library::addModel(const ModelSource& source)
{
    readModelFile(source);
    std::vector<std::string> taken;
    for (const auto& model : m_workspace.models) {
        if (model.source == source)
            return model.name;
        taken.push_back(model.name);
    }
    auto name = uniqueName(asStoredText(source.name()), taken);
    m_removedModels.erase(name);
    edit([&](Workspace& workspace) { workspace.models.push_back({name, source}); });
    return name;
}

void Library::removeModel(const std::string& name)
{
    const auto before = models();
    const auto place = static_cast<std::size_t>(std::ranges::find(before, name, &ModelEntry::name) - before.begin());
    m_removedModels.insert(name);
    emit modelRemoved(name);
    for (const auto& result : Results(m_results)) {
        if (result->name == name || modelNameOf(*result) == name)
            deleteRun(result->id);
    }
    edit([&](Workspace& workspace) {
        std::erase_if(workspace.models, [&](const WorkspaceModel& model) { return model.name == name; });
    });
    if (m_workspace.selectedModel != name)
        return;
    const auto left = models();
    m_pickedRun.clear();
    m_selectedModels.clear();
    edit([&](Workspace& workspace) {
        workspace.selectedModel = left.empty() ? "" : left[std::min(place, left.size() - 1)].name;
    });
}

void Library::rename(const std::string& name, const std::string& newName)
{
    if (newName.empty())
        throw BadInput("name-taken", "The name is empty.", "Choose another.");
    if (newName != name && model(newName))
        throw BadInput("name-taken", "There is a model called " + newName + " already.", "Choose another.");
    m_removedModels.erase(newName);
    for (const auto& result : history(name))
        append(result->id, {Event("renamed", {{"name", newName}})});
    for (const auto& result : m_results) {
        if (auto variant = result->variant; variant && variant->model == name) {
            variant->model = newName;
            append(result->id, {toEvent(*variant), Event("renamed", {{"name", variant->runName()}})});
        }
    }
    edit([&](Workspace& workspace) { renameEverywhere(workspace, name, newName); });
}

} // namespace npuscope
