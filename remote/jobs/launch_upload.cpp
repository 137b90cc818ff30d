#include "remote/jobs/launch_upload.h"

#include "core/events/name_list.h"
#include "core/events/sha256.h"
#include "core/store/input_file.h"
#include "core/store/upload_list.h"
#include "core/text/shell_words.h"
#include "remote/link/link.h"

namespace npuscope {
namespace {

std::vector<UploadEntry> entriesToUpload(const Launch& launch)
{
    if (launch.kind == Launch::Kind::EdgeAiConfig)
        throw BadInput("cannot-upload", "An edgeai-gst-apps config runs in TI's own folder, so it takes no upload.",
                       "Name a config on this computer, and it is sent by itself.");
    const auto folder = Path(launch.folder).lexically_normal();
    if (folder.is_absolute() || (!folder.empty() && (*folder.begin() == ".." || *folder.begin() == "~")))
        throw BadInput("cannot-upload", "An upload runs in its copy on the board, not in " + launch.folder + ".",
                       "Leave the folder out, or name one inside the upload by its relative path.");
    return listUpload(launch.upload);
}

Json describeForMirror(const UploadEntry& entry)
{
    if (entry.isFolder)
        return Json::Object{{"is_folder", true}};
    const auto bytes = InputFile(entry.path).whole();
    return Json::Object{{"hash", sha256(bytes)}, {"size", bytes.size()}, {"is_executable", entry.isExecutable}};
}

} // namespace

void checkUpload(const Launch& launch)
{
    if (!launch.upload.empty())
        entriesToUpload(launch);
}

std::string sendUpload(const Launch& launch, AgentClient& agent, const JobContext& context)
{
    // One folder deeper, what the program writes to ".." stays out of the rest of the cache.
    const Path top = safeFileName(Path(launch.upload).stem().string());
    auto entries = entriesToUpload(launch);
    for (auto& entry : entries)
        entry.name = top / entry.name;
    entries.insert(entries.begin(), {.name = top, .isFolder = true});

    std::vector<std::string> names;
    Json::Array descriptions;
    for (const auto& entry : entries) {
        throwIfStopped(context.stop);
        names.push_back(entry.name);
        descriptions.push_back(describeForMirror(entry));
    }
    const auto key = sha256("mirror of " + launch.upload);
    const auto mirror =
        agent.call(Event("mirror", {{"hash", key}, {"entries", std::move(descriptions)}}, packNames(names)));
    for (const auto index : mirror["missing"].smallIntegers()) {
        const auto& entry = entries.at(static_cast<std::size_t>(index));
        const auto bytes = InputFile(entry.path).whole();
        agent.sendChunks(bytes, Path(entry.name).filename(), context);
        agent.call(Event(
            "place",
            {{"hash", sha256(bytes)}, {"mirror", Json::Object{{"hash", key}}}, {"is_executable", entry.isExecutable}},
            entry.name));
    }
    return mirror["path"].text() / top / launch.folder;
}

Launch runningScript(Launch launch, const std::string& name)
{
    const bool isPython = name.ends_with(".py");
    launch.text = joinWords({isPython && !name.starts_with('-') ? name : "./" + name});
    if (!isPython)
        launch.interpreter.clear();
    else if (launch.interpreter.empty())
        launch.interpreter = "python3";
    return launch;
}

} // namespace npuscope
