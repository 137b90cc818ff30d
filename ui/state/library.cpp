#include "ui/state/library.h"

#include "core/accelerators/accelerator.h"
#include "core/session/analyse.h"
#include "core/session/fold.h"
#include "core/session/run_file.h"
#include "core/store/model_files.h"
#include "core/store/path_text.h"
#include "core/text/strings.h"
#include "resources/resources.h"
#include "ui/state/faults.h"

#include <algorithm>

namespace npuscope {
namespace {

struct Imported {
    /// Each with its file in the workspace.
    std::vector<std::pair<ResultPtr, Path>> results;
    std::vector<Path> models;
    std::vector<Problem> problems;
    /// The files and folders that were read.
    std::vector<Path> sources;
};

/// Where a reader breaks down, the files are opened one by one, so that only the one at fault is left out.
Opened openWhatOpens(const std::vector<Path>& paths, const OpenOptions& options)
{
    std::vector<Path> parts = paths;
    try {
        return openPaths(paths, {}, options);
    } catch (const std::exception& exception) {
        if (std::error_code error; paths.size() == 1 && std::filesystem::is_directory(paths[0], error))
            parts = filesUnder(paths[0]);
        else if (paths.size() == 1)
            return {.problems = {problemFrom(exception, paths[0].string() + " cannot be opened")}};
    }
    Opened all;
    for (const auto& part : parts) {
        auto opened = openWhatOpens({part}, options);
        std::ranges::move(opened.runs, std::back_inserter(all.runs));
        std::ranges::move(opened.models, std::back_inserter(all.models));
        std::ranges::move(opened.problems, std::back_inserter(all.problems));
    }
    return all;
}

Path copyInto(const Path& runsFolder, const OpenedRun& opened)
{
    if (!opened.storedAs.empty())
        return opened.storedAs;
    makeFolder(runsFolder);
    if (!opened.importedEvents.empty())
        return writeRunFile(runsFolder, opened.importedEvents);
    auto copy = runsFolder / (safeFileName(opened.run.name) + "-" + safeFileName(opened.run.id) + ".npus");
    writeFile(copy, readFile(opened.file));
    return copy;
}

/// Reads `paths`. With a `runsFolder`, a run that is there already is read from there, since the user may have added to
/// it, and any other is copied there.
Imported importPaths(const std::vector<Path>& paths, const std::optional<Path>& runsFolder)
{
    auto [runs, models, problems] = openWhatOpens(paths, {.runsFolder = runsFolder});
    Imported imported{.models = std::move(models), .problems = std::move(problems), .sources = paths};
    auto stored = runsFolder && !runs.empty() ? runFilesById(filesUnder(*runsFolder)) : std::map<std::string, Path>{};
    for (auto& opened : runs) {
        imported.sources.push_back(opened.file);
        try {
            if (const auto known = stored.find(opened.run.id); known != stored.end() && opened.storedAs.empty()) {
                imported.results.emplace_back(analyse(readRunFile(known->second)), known->second);
                continue;
            }
            opened.run.name = asStoredText(opened.run.name);
            // First, so that a run that cannot be analysed stays out of the workspace.
            const auto result = analyse(opened.run);
            const auto file = runsFolder ? copyInto(*runsFolder, opened) : opened.file;
            if (runsFolder)
                stored.emplace(opened.run.id, file);
            imported.results.emplace_back(result, file);
        } catch (const std::exception& exception) {
            if (std::error_code error; !opened.storedAs.empty())
                std::filesystem::remove(opened.storedAs, error);
            auto problem = problemFrom(exception, opened.file.string() + " cannot be analysed");
            if (!contains(problem.cause, opened.file.string()))
                problem.cause = opened.file.string() + ": " + problem.cause;
            imported.problems.push_back(std::move(problem));
        }
    }
    return imported;
}

} // namespace

Library::Library(Workspace workspace)
    : m_workspace(std::move(workspace))
{
    m_pool.setMaxThreadCount(1);
    m_announcement.setSingleShot(true);
    m_sinceAnnouncement.start();
    m_announcement.callOnTimeout(this, [this] {
        m_sinceAnnouncement.start();
        emit changed();
    });
    m_saving.setSingleShot(true);
    m_saving.setInterval(300);
    m_saving.callOnTimeout(this, &Library::save);

    for (const auto& model : m_workspace.models)
        inspect(model.source);
    inBackground([this, folder = m_workspace.runsFolder()] {
        return [this, runs = sortByAge(filesUnder(folder))] { load(runs.latest, runs.older); };
    });
}

void Library::load(std::vector<Path> batch, std::vector<Path> rest)
{
    inBackground([this, batch = std::move(batch), rest = std::move(rest)] {
        return [this, rest, imported = importPaths(batch, std::nullopt)] {
            for (const auto& [result, file] : imported.results) {
                // A run that began meanwhile is known better than its file.
                if (!m_files.contains(result->id))
                    publish(result, file);
            }
            for (const auto& problem : imported.problems)
                emit problemArose(problem);
            if (const auto split = rest.begin() + std::min<std::ptrdiff_t>(20, std::ssize(rest)); !rest.empty())
                load({rest.begin(), split}, {split, rest.end()});
        };
    });
}

Library::~Library()
{
    m_pool.waitForDone();
    // Also after a save that failed.
    if (m_hasUnsavedEdits)
        save();
}

void Library::inBackground(std::function<std::function<void()>()> work)
{
    ++m_pendingTasks;
    m_pool.start([this, work = std::move(work)] {
        std::function<void()> finish;
        try {
            finish = work();
        } catch (const std::exception& exception) {
            finish = [this, problem = problemFrom(exception, "The files cannot be read")] {
                emit problemArose(problem);
            };
        }
        QMetaObject::invokeMethod(this, [this, finish = std::move(finish)] {
            try {
                finish();
            } catch (const std::exception& exception) {
                emit problemArose(problemFrom(exception, "The files cannot be shown"));
            }
            --m_pendingTasks;
            announce();
        });
    });
}

void Library::announce()
{
    if (!m_announcement.isActive())
        m_announcement.start(static_cast<int>(std::max<qint64>(0, 40 - m_sinceAnnouncement.elapsed())));
}

void Library::save()
{
    try {
        saveWorkspace(m_workspace, m_lastSaved);
        m_lastSaved = m_workspace;
        m_hasUnsavedEdits = false;
    } catch (const std::exception& exception) {
        emit problemArose(problemFrom(exception, "The workspace cannot be saved"));
    }
}

void Library::edit(const std::function<void(Workspace&)>& change)
{
    change(m_workspace);
    m_hasUnsavedEdits = true;
    m_saving.start();
    announce();
}

void Library::inspect(const ModelSource& source)
{
    if (source.onBoard)
        return;
    inBackground([this, source] {
        Inspection inspection;
        try {
            inspection.info = std::make_shared<const ModelInfo>(readModelAt(source.path));
            inspection.problem = findIncompatibility(*inspection.info);
        } catch (const std::exception& exception) {
            inspection.problem = problemFrom(exception, source.path + " cannot be read");
        }
        return [this, source, inspection] { m_inspections[source.path] = inspection; };
    });
}

void Library::addPaths(const std::vector<Path>& paths, const std::function<void(const std::vector<std::string>&)>& then)
{
    inBackground([this, paths, then, folder = m_workspace.runsFolder()] {
        return [this, then, imported = importPaths(paths, folder)] {
            m_importedFiles.insert(imported.sources.begin(), imported.sources.end());
            std::vector<std::string> names;
            for (const auto& path : imported.models)
                names.push_back(addModel({std::filesystem::absolute(path).lexically_normal()}));
            for (const auto& [result, file] : imported.results) {
                publish(result, file);
                if (result->frame && !m_workspace.frame)
                    edit([frame = result->frame](Workspace& workspace) { workspace.frame = frame; });
            }
            if (!imported.results.empty())
                selectRun(imported.results.front().first->id);
            else if (!names.empty())
                selectModel(names.front());
            for (const auto& problem : imported.problems)
                emit problemArose(problem);
            if (then)
                then(names);
        };
    });
}

std::string Library::addModel(const ModelSource& source)
{
    inspect(source);
    std::vector<std::string> taken;
    for (const auto& model : m_workspace.models) {
        if (model.source == source)
            return model.name;
        taken.push_back(model.name);
    }
    auto name = uniqueName(asStoredText(source.name()), taken);
    edit([&](Workspace& workspace) { workspace.models.push_back({name, source}); });
    return name;
}

std::vector<std::string> Library::addSamples()
{
    std::vector<std::string> names;
    try {
        makeFolder(m_workspace.modelsFolder());
        for (const auto& sample : resources::sampleModels()) {
            const auto path = m_workspace.modelsFolder() / sample.name;
            writeFile(path, sample.bytes);
            names.push_back(addModel({path}));
        }
        selectModel(names.front());
    } catch (const Failure& failure) {
        emit problemArose(failure.problem());
    }
    return names;
}

void Library::removeModel(const std::string& name)
{
    edit([&](Workspace& workspace) {
        std::erase_if(workspace.models, [&](const WorkspaceModel& model) { return model.name == name; });
    });
}

void Library::publish(const ResultPtr& result, const Path& runFile)
{
    m_files.emplace(result->id, runFile);
    const auto earlier =
        std::ranges::find_if(m_results, [&](const ResultPtr& other) { return other->id == result->id; });
    if (earlier != m_results.end()) {
        *earlier = result;
    } else {
        m_results.insert(std::ranges::upper_bound(m_results, result->started, {},
                                                  [](const ResultPtr& other) { return other->started; }),
                         result);
        if (result->status == RunStatus::Running && result->name == m_workspace.selectedModel)
            m_pickedRun.clear();
    }
    announce();
}

void Library::state(const std::string& runId, const SuppliedFacts& supplied)
{
    append(runId, {toEvent(supplied)});
}

void Library::append(const std::string& runId, const std::vector<Event>& events)
{
    inBackground([this, events, file = fileOf(runId)]() -> std::function<void()> {
        try {
            for (const auto& event : events) {
                if (event.type == "stated")
                    checkSuppliedFacts(readRun(readFile(file)), suppliedFactsFromEvent(event, {}));
            }
            return [this, file, result = analyse(appendToRunFile(file, events))] { publish(result, file); };
        } catch (const std::exception& exception) {
            return [this, problem = problemFrom(exception, file.string() + " cannot be analysed")] {
                emit problemArose(problem);
            };
        }
    });
}

void Library::deleteRun(const std::string& runId)
{
    const auto result = resultWithId(runId);
    if (!result || result->status == RunStatus::Running)
        return;
    const auto file = fileOf(runId);
    const auto bin = m_workspace.folder / ".deleted";
    std::error_code error;
    std::filesystem::create_directories(bin, error);
    std::filesystem::rename(file, bin / file.filename(), error);
    if (error) {
        emit problemArose(cannotWrite(bin, error.message()).problem());
        return;
    }
    std::erase(m_results, result);
    m_files.erase(runId);
    announce();
}

void Library::rename(const std::string& name, const std::string& newName)
{
    if (newName.empty() || (newName != name && model(newName)))
        throw BadInput("name-taken",
                       newName.empty() ? "The name is empty." : "There is a model called " + newName + " already.",
                       "Choose another.");
    for (const auto& result : history(name))
        append(result->id, {Event("renamed", {{"name", newName}})});
    edit([&](Workspace& workspace) {
        const auto change = [&](std::string& slot) { slot = slot == name ? newName : slot; };
        change(workspace.selectedModel);
        for (auto& entry : workspace.models)
            change(entry.name);
        for (auto& launch : workspace.launches)
            change(launch.name);
        for (auto& supposed : workspace.whatIf) {
            change(supposed.stage);
            change(supposed.model);
        }
        for (std::size_t index = 0; workspace.frame && index < workspace.frame->stages.size(); ++index)
            change(workspace.frame->stages[index].model);
    });
}

void Library::followTrace()
{
    if (const auto selected = selectedResult(); selected && selected->application)
        m_workspace.tracedRun = selected->id;
}

void Library::selectModel(const std::string& name)
{
    if (name != m_workspace.selectedModel)
        m_pickedRun.clear();
    edit([&](Workspace& workspace) { workspace.selectedModel = name; });
    followTrace();
}

void Library::selectRun(const std::string& id)
{
    if (const auto result = resultWithId(id)) {
        selectModel(result->name);
        m_pickedRun = id;
        followTrace();
    }
}

} // namespace npuscope
