#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

/// A folder that holds a model with what a vendor's compiler made of it.
namespace npuscope {

/// All paths are relative to the folder.
struct ModelFolder {
    std::string model;
    /// "." for the folder itself; unset when there are none.
    std::optional<std::string> artifacts;
    /// Its description names artifacts, and they are not there.
    bool lacksArtifacts = false;
    /// What the runtime reads of the artifacts.
    std::vector<std::string> runtimeFiles;
    /// What names the subgraphs and their layers.
    std::vector<std::string> descriptions;
    std::optional<int> optimisationLevel;
    std::string targetDevice;
};

/// A folder that holds any of these paths is a model folder.
const std::vector<std::string>& modelFolderMarks();

/// `read` gives the text of one of the `files`. Throws BadInput.
ModelFolder describeModelFolder(const std::string& name, const std::vector<std::string>& files,
                                const std::function<std::string(const std::string&)>& read);

} // namespace npuscope
