#pragma once

#include "core/accelerators/tidl/chip.h"
#include "core/events/failure.h"
#include "core/events/json.h"
#include "core/run/value.h"
#include <map>

namespace npuscope {

/// The inference library that a worker loaded.
struct RuntimeInfo {
    std::string name;
    std::string version;
    std::string library;
    /// Empty without an external delegate.
    std::string delegate;
    bool hasXnnpack = false;
    bool hasNodeTiming = false;
    /// Which of TI's two interfaces an ONNX Runtime has; empty for neither.
    std::string tidlAbi;
    /// "Python 3.12" where the agent did not call the library itself.
    std::string route;

    /// "TFLite 2.16.2", or empty.
    std::string describe() const;
};

/// What is particular to a board with a C7x. Paths are empty where the image lacks the file.
struct TiInfo {
    const TiChip* chip = nullptr;
    /// "11.0.0"
    std::string sdk;
    bool demoIsRunning = false;
    /// Other programs that have TI's runtime loaded.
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

/// A board as its own files describe it. Texts are empty where it does not say.
struct BoardInfo {
    std::string model;
    std::string soc;
    /// "6.6.36" on an NXP image.
    std::string bsp;
    std::string system;
    std::string kernel;
    std::string machine;
    int cores = 0;
    Value temperatureCelsius;
    /// It is an i.MX 93 or has the Ethos-U's device node, whether or not the NPU can be used.
    bool hasEthosU = false;
    Value npuClockHz = Value::unavailable("there is no NPU clock");
    /// Why the Ethos-U cannot be used, on any board.
    std::optional<Problem> npuObstacle;
    std::string ethosDelegate;
    std::vector<std::string> runtimeLibraries;
    std::string vela;
    std::vector<std::string> onnxLibraries;
    /// The sensor behind each thermal zone, by the zone's name.
    std::map<std::string, std::string> thermalZones;
    std::optional<TiInfo> ti;

    /// "BSP 6.6.36", "SDK 11.0.0", or empty.
    std::string describeRelease() const;
};

} // namespace npuscope
