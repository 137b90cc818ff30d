#pragma once

#include <array>
#include <string>
#include <string_view>

namespace npuscope {

/// `Outputs` runs a folder of inputs, `Log` is the one pass of an imported text, and `Probe` only loads a runtime.
enum class PassKind { Latency, Nodes, Counters, Layers, Outputs, Log, Probe, Unknown };

/// Those that a user can ask for.
inline constexpr std::array measuringPasses{PassKind::Latency, PassKind::Nodes, PassKind::Counters, PassKind::Layers};

/// As run files, the agent and the command line have it.
std::string passName(PassKind kind);
PassKind passNamed(std::string_view name);

} // namespace npuscope
