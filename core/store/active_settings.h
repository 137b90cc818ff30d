#pragma once

#include "core/store/workspace.h"

namespace npuscope {

/// A stored setting that would start a program, load a library, send a file or contact a machine. It takes effect
/// only with the user's consent.
struct ActiveSetting {
    struct Field {
        std::string label;
        std::string value;

        bool operator==(const Field&) const = default;
    };

    /// For the user. A new name changes nothing that happens, so it needs no new consent.
    std::string title;
    /// All that decides what happens. A setting without fields needs no consent.
    std::vector<Field> fields;
};

ActiveSetting activeSetting(const BoardConfig& board);
ActiveSetting activeSetting(const Launch& launch);
ActiveSetting activeSetting(const VelaSettings& vela);
ActiveSetting activeInputs(const RunSettings& settings);
ActiveSetting activeDelegateOptions(const RunSettings& settings);
std::vector<ActiveSetting> activeSettings(const Workspace& workspace);

/// Stands for exactly these values in the workspace at `folder`, without revealing them.
std::string fingerprintOf(const ActiveSetting& setting, const Path& folder);

} // namespace npuscope
