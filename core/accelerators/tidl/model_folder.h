#pragma once

#include "core/model/model_folder.h"

#include <optional>
#include <string>
#include <vector>

/// TI's model folders: a model with `param.yaml`, or with the artifacts that edgeai-tidl-tools wrote, or both.
namespace npuscope {

/// Whether a file names subgraphs or layers.
bool isTidlDescription(const std::string& fileName);

/// `parameters` and `configuration` are the texts of `param.yaml` and `config.yaml`, or empty. Throws BadInput.
ModelFolder describeTiFolder(const std::string& name, const std::vector<std::string>& files,
                             const std::string& parameters, const std::string& configuration = {});

} // namespace npuscope
