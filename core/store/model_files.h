#pragma once

#include "core/events/event.h"
#include "core/model/model_folder.h"
#include "core/model/model_info.h"
#include "core/store/files.h"

/// Models on this computer, which are files or model folders.
namespace npuscope {

bool isModelFolder(const Path& path);

/// The model folders and the other model files in `folder`; just itself if it is a model folder.
std::vector<Path> modelsUnder(const Path& folder);

/// Throws BadInput.
ModelFolder readModelFolder(const Path& folder);

/// The model at `path`, or in the model folder there. Throws BadInput.
ModelInfo readModelAt(const Path& path);

} // namespace npuscope
