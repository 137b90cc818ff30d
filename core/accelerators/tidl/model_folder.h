#pragma once

#include <optional>
#include <string>
#include <vector>

/// TI's model folders: a model with `param.yaml`, or with the artifacts that edgeai-tidl-tools wrote, or both.
namespace npuscope {

/// All paths are relative to the folder.
struct ModelFolder {
    std::string model;
    /// "." for the folder itself; unset when there are none.
    std::optional<std::string> artifacts;
    /// `param.yaml` names artifacts, and they are not there.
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

/// Whether a file names subgraphs or layers.
bool isTidlDescription(const std::string& fileName);

/// `parameters` is the text of `param.yaml`, or empty. Throws BadInput.
ModelFolder describeModelFolder(const std::string& name, const std::vector<std::string>& files,
                                const std::string& parameters);

} // namespace npuscope
