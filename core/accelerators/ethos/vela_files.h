#pragma once

#include "core/model/model_info.h"

namespace npuscope {

/// What one run of Vela left behind, as it wrote it. Any of it may be missing.
struct VelaFiles {
    std::string version;
    /// The board's name, or empty for this computer.
    std::string ranOn;
    std::string summary;
    std::string perLayer;
    std::string debugDatabase;
    std::string console;
    /// The model that was compiled, for its layers' names.
    std::optional<ModelInfo> original;
};

/// The events that put these into a run.
std::vector<Event> toEvents(const VelaFiles& files);

} // namespace npuscope
