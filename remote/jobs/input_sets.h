#pragma once

#include "core/store/files.h"

namespace npuscope {

/// The user's files for one inference: one for each of the model's first inputs.
struct InputSet {
    /// Its first file from a folder, relative to that folder. Empty where no folder was given.
    std::string name;
    std::vector<Path> files;
};

/// The inferences that the settings' input paths stand for. A folder gives its images and arrays one by one, in the
/// order of their names, and a file goes with each of them. Without a folder there is one set. Throws BadInput.
std::vector<InputSet> inputSetsOf(const std::vector<std::string>& paths);

} // namespace npuscope
