#include "core/store/workspace.h"

#include "core/events/descriptor.h"
#include "core/run/finding_ids.h"
#include "core/store/path_text.h"
#include "core/store/upload_list.h"
#include "core/text/strings.h"
#include <algorithm>
#include <fcntl.h>
#include <sys/file.h>

namespace npuscope {
namespace {

constexpr int workspaceFormat = 1;
constexpr const char* workspaceFile = "workspace.json";

/// Models inside the workspace are stored by relative path, so that a copy of the folder works anywhere.
std::string portablePath(const ModelSource& source, const Path& folder)
{
    const auto relative = Path(source.path).lexically_relative(folder);
    return source.onBoard || relative.empty() || *relative.begin() == ".." ? source.text() : "./" + relative.string();
}

ModelSource resolvedPath(const std::string& text, const Path& folder)
{
    auto source = ModelSource::parse(text);
    if (!source.onBoard)
        source.path = (folder / source.path).lexically_normal();
    return source;
}

/// A path that is not UTF-8 is also stored as "KEY_bytes", which counts for as long as "KEY" agrees with it.
std::string storedPath(const Json& entry, const std::string& key)
{
    const auto bytes = percentDecoded(entry[key + "_bytes"].text());
    return asStoredText(bytes) == entry[key].text() ? bytes : entry[key].text();
}

void storePath(Json& entry, const std::string& key, const std::string& path)
{
    entry.set(key, asStoredText(path));
    if (entry[key].text() != path)
        entry.set(key + "_bytes", percentEncoded(path));
}

Json modelEntryJson(const WorkspaceModel& model, const Path& folder)
{
    Json json = Json::Object{{"name", model.name}};
    storePath(json, "path", portablePath(model.source, folder));
    return json.set("ticked", model.ticked);
}

Json launchEntryJson(const Launch& launch, const Path& folder)
{
    auto json = toJson(launch);
    if (!launch.upload.empty())
        storePath(json, "upload", portablePath({launch.upload}, folder));
    return json;
}

Launch launchFromEntry(const Json& entry, const Path& folder)
{
    auto launch = launchFromJson(entry);
    if (!launch.upload.empty())
        launch.upload = uploadPath(folder / storedPath(entry, "upload"));
    return launch;
}

std::vector<StageChange> changesFromJson(const Json& list)
{
    std::vector<StageChange> changes;
    std::ranges::transform(list.texts(), std::back_inserter(changes), parseStageChange);
    return changes;
}

Json changesJson(const std::vector<StageChange>& changes)
{
    Json::Array list;
    for (const auto& change : changes)
        list.emplace_back(toText(change));
    return list;
}

/// An older workspace has one list for all frames. It goes to the described frame and to the trace that was on show.
void readWhatIf(Workspace& workspace, const Json& json)
{
    workspace.whatIf = changesFromJson(json["what_if"]);
    for (const auto& [trace, changes] : json["what_if_by_trace"].members())
        workspace.whatIfByTrace[trace] = changesFromJson(changes);
    if (!json.has("what_if_by_trace") && !workspace.whatIf.empty())
        workspace.whatIfByTrace[workspace.tracedRun.empty() ? latestTraceKey : workspace.tracedRun] = workspace.whatIf;
}

void readInto(Workspace& workspace, const Json& json)
{
    if (json["format"].integer() > workspaceFormat)
        throw BadInput("newer-format", "It was saved by a newer npuscope.", "");
    for (const auto& board : json["boards"].items())
        workspace.boards.push_back(boardFromJson(board));
    for (const auto& model : json["models"].items()) {
        const auto source = resolvedPath(storedPath(model, "path"), workspace.folder);
        workspace.models.push_back(
            {model["name"].text(asStoredText(source.name())), source, model["ticked"].flag(true)});
    }
    if (json.has("frame"))
        workspace.frame = frameFromJson(json["frame"]);
    workspace.settings = settingsFromJson(json["settings"]);
    for (const auto& launch : json["launches"].items())
        workspace.launches.push_back(launchFromEntry(launch, workspace.folder));
    workspace.tracedRun = json["traced_run"].text();
    readWhatIf(workspace, json);
    workspace.prefersDescribedFrame = json["prefers_described_frame"].flag();
    workspace.baselineRun = json["baseline_run"].text();
    workspace.thorough = json["thorough"].flag();
    workspace.currentBoard = json["current_board"].text();
    workspace.selectedModel = json["selected_model"].text();
    workspace.currentView = viewNamed(json["current_view"].text()).value_or(ViewKind::Overview);
    workspace.deck = deckChoicesFromJson(json["deck"]);
}

} // namespace

Path Workspace::file() const
{
    return folder / workspaceFile;
}

void checkWritable(const Workspace& workspace, const Path& path)
{
    auto reached = workspace.folder;
    for (const auto& part : path.lexically_relative(workspace.folder)) {
        reached /= part;
        if (std::error_code error; std::filesystem::is_symlink(reached, error))
            throw Failure(finding::cannotWrite,
                          reached.string() + " is a symbolic link, and npuscope writes through none in a workspace.",
                          "Remove the link, or put a copy of what it points to in its place.");
    }
}

bool isWorkspace(const Path& folder)
{
    std::error_code error;
    return std::filesystem::is_regular_file(folder / workspaceFile, error);
}

Workspace loadWorkspace(const Path& folder)
{
    Workspace workspace{.folder = std::filesystem::absolute(folder).lexically_normal()};
    if (!isWorkspace(folder))
        return workspace;
    try {
        readInto(workspace, Json::parse(plainText(readFile(folder / workspaceFile))));
    } catch (const BadInput& failure) {
        throw BadInput(failure.problem().code,
                       (folder / workspaceFile).string() + " cannot be opened. " + failure.problem().cause,
                       "It has been left as it is. Repair it, or move it away to start afresh with the same runs.");
    }
    return workspace;
}

namespace {

Json workspaceJson(const Workspace& workspace)
{
    Json::Array boards;
    for (const auto& board : workspace.boards)
        boards.push_back(toJson(board));
    Json::Array models;
    for (const auto& model : workspace.models)
        models.push_back(modelEntryJson(model, workspace.folder));
    Json::Array launches;
    for (const auto& launch : workspace.launches)
        launches.push_back(launchEntryJson(launch, workspace.folder));
    Json::Object changesByTrace;
    for (const auto& [trace, changes] : workspace.whatIfByTrace)
        changesByTrace.emplace_back(trace, changesJson(changes));
    Json json = Json::Object{{"format", workspaceFormat},
                             {"boards", std::move(boards)},
                             {"models", std::move(models)},
                             {"settings", toJson(workspace.settings)},
                             {"launches", std::move(launches)},
                             {"what_if", changesJson(workspace.whatIf)},
                             {"what_if_by_trace", std::move(changesByTrace)},
                             {"traced_run", workspace.tracedRun},
                             {"prefers_described_frame", workspace.prefersDescribedFrame},
                             {"baseline_run", workspace.baselineRun},
                             {"thorough", workspace.thorough},
                             {"current_board", workspace.currentBoard},
                             {"selected_model", workspace.selectedModel},
                             {"current_view", viewName(workspace.currentView)},
                             {"deck", toJson(workspace.deck)}};
    if (workspace.frame)
        json.set("frame", toJson(*workspace.frame));
    return json;
}

/// `stored` with what differs between `base` and `own`. Named entries of a list are merged one by one.
Json mergeEdits(const Json& stored, const Json& base, const Json& own)
{
    if (own == base || stored == base)
        return own == base ? stored : own;
    if (own.isObject() && stored.isObject()) {
        auto merged = stored;
        for (const auto& [key, value] : own.members())
            merged.set(key, mergeEdits(stored[key], base[key], value));
        return merged;
    }
    if (!own.isArray())
        return own;
    const auto nameOf = [](const Json& item) { return item["name"].text() + item["address"].text(); };
    const auto find = [&](const Json& list, const Json& item) {
        return std::ranges::find(list.items(), nameOf(item), nameOf);
    };
    Json::Array merged;
    for (const auto& item : own.items()) {
        const auto theirs = find(stored, item);
        const auto old = find(base, item);
        const bool isNew = nameOf(item).empty() || old == base.items().end();
        if (!isNew && theirs != stored.items().end())
            merged.push_back(mergeEdits(*theirs, *old, item));
        else if (isNew || item != *old)
            merged.push_back(item);
    }
    for (const auto& item : stored.items()) {
        if (!nameOf(item).empty() && find(base, item) == base.items().end() && find(own, item) == own.items().end())
            merged.push_back(item);
    }
    return merged;
}

} // namespace

void saveWorkspace(const Workspace& workspace, const std::optional<Workspace>& lastSaved)
{
    checkWritable(workspace, workspace.file());
    makeFolder(workspace.folder);
    const Descriptor folder(open(workspace.folder.c_str(), O_RDONLY | O_CLOEXEC));
    flock(folder.get(), LOCK_EX);
    auto json = workspaceJson(workspace);
    if (lastSaved && isWorkspace(workspace.folder))
        json = mergeEdits(workspaceJson(loadWorkspace(workspace.folder)), workspaceJson(*lastSaved), json);
    writeFile(workspace.folder / workspaceFile, json.dump(2) + "\n");
}

} // namespace npuscope
