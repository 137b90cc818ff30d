#include "ui/state/example_application.h"

#include "core/text/strings.h"
#include "resources/resources.h"

#include <algorithm>

namespace npuscope {
namespace {

constexpr const char* exampleName = "face-app";

void writeMissingExampleFiles(const Workspace& workspace, const Path& folder)
{
    checkWritable(workspace, folder);
    makeFolder(folder);
    for (const auto& file : resources::exampleApplication()) {
        std::error_code error;
        if (!std::filesystem::exists(std::filesystem::symlink_status(folder / file.name, error)))
            writeFile(folder / file.name, file.bytes);
    }
}

} // namespace

Launch addExampleApplication(Library& library)
{
    const auto folder = library.workspace().folder / exampleName;
    std::error_code error;
    const bool isNew = !std::filesystem::exists(folder, error);
    writeMissingExampleFiles(library.workspace(), folder);

    std::vector<std::string> taken;
    for (const auto& other : library.workspace().launches)
        taken.push_back(other.name);
    Launch launch{.name = uniqueName(exampleName, taken),
                  .text = "app.py --models .",
                  .interpreter = std::string(automaticPython),
                  .upload = folder};
    // A folder that came with the workspace could hold any program.
    if (isNew)
        library.consent().grant(activeSetting(launch));
    library.edit([&](Workspace& workspace) {
        auto& launches = workspace.launches;
        if (const auto saved = std::ranges::find(launches, launch.upload, &Launch::upload); saved != launches.end()) {
            launch = *saved;
            launches.erase(saved);
        }
        launches.insert(launches.begin(), launch);
    });
    return launch;
}

} // namespace npuscope
