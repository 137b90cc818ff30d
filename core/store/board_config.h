#pragma once

#include "core/events/json.h"

namespace npuscope {

/// How to reach a board and what to load there. It never holds a secret.
struct BoardConfig {
    /// What the user calls it; defaults to the address.
    std::string name;
    /// "local", "user@host[:port]" or an ssh_config alias.
    std::string address;
    std::string identityFile;
    /// NAME=VALUE, set for the agent.
    std::vector<std::string> environment;
    // Paths on the board; empty to find them there.
    std::string runtimeLibrary;
    std::string delegate;

    /// The target that stands for a compiler's estimates, which are made on this computer.
    bool isEstimate() const { return address.starts_with("estimate:"); }
    /// For such a target, the id of the chip's profile.
    std::string estimatedChip() const { return address.substr(address.find(':') + 1); }
    bool isLocal() const { return address == "local" || isEstimate(); }
    std::string displayName() const;
    bool operator==(const BoardConfig&) const = default;
};

BoardConfig estimateTarget();

/// Throws BadInput unless `assignment` is NAME=VALUE with a name that a shell accepts.
void checkEnvironmentEntry(const std::string& assignment);

Json toJson(const BoardConfig& board);
BoardConfig boardFromJson(const Json& json);

} // namespace npuscope
