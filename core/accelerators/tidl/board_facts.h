#pragma once

#include "core/accelerators/tidl/chip.h"
#include "core/events/event.h"
#include "core/run/board_info.h"

namespace npuscope {

/// What is particular to a board with a C7x. Paths are empty where the image lacks the file.
struct TiInfo {
    const TiChip* chip = nullptr;
    /// "11.0.0"
    std::string sdk;
    /// As a systemd unit, which npuscope can stop and start again.
    bool demoIsRunning = false;
    /// Its process is there although the unit is not active, as after `edgeai-launcher.sh start`.
    bool demoRunsOutsideSystemd = false;
    /// Other programs that have TI's runtime loaded, and the demo.
    std::vector<std::string> users;
    /// The network version of the artifacts in /opt/model_zoo.
    std::optional<std::int64_t> zooVersionStamp;
    std::string tfliteDelegate;
    std::string loadLibrary;
    std::string ddrLibrary;
    std::string pythonPackages;

    /// Who else may be using the C7x, if anyone.
    std::optional<Problem> describeUsers() const;
};

/// What more to ask of a board that has turned out to be one of TI's. The answer goes into its facts as `ti`.
Event tiFactsRequest();

/// Prints the clocks and the demo's state, and changes nothing. Its output goes into those facts as `status`.
constexpr const char* tiStatusScript = "PATH=$PATH:/usr/sbin:/sbin; k3conf dump processor | grep C7; "
                                       "echo \"demo=$(systemctl is-active edgeai-init.service)\"";
constexpr const char* stopDemoScript = "systemctl stop edgeai-init.service";
constexpr const char* startDemoScript = "systemctl start edgeai-init.service";

/// From all of a board's facts; nothing for a board without a C7x.
std::optional<TiInfo> readTiFacts(const Json& boardFacts);
void describeTiBoard(const TiInfo& ti, const Json& boardFacts, BoardInfo& board);

/// The first running C7x's clock in the output of `k3conf dump processor`.
std::optional<double> readC7xClock(std::string_view text);

} // namespace npuscope
