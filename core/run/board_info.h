#pragma once

#include "core/events/failure.h"
#include "core/run/npu_spec.h"

#include <map>
#include <vector>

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
    /// The vendor's execution provider that an ONNX Runtime has, and which of its interfaces; empty without one.
    std::string provider;
    std::string providerAbi;
    /// "Python 3.12" where the agent did not call the library itself.
    std::string route;

    /// "TFLite 2.16.2", or empty.
    std::string describe() const;
};

/// A board as its own files describe it. Texts are empty where it does not say.
struct BoardInfo {
    std::string model;
    std::string soc;
    /// The vendor's release, under whichever of these names the vendor uses: "6.6.36", "11.0.0".
    std::string bsp;
    std::string sdk;
    std::string system;
    std::string kernel;
    std::string machine;
    int cores = 0;
    Value temperatureCelsius;
    /// The sensor behind each thermal zone, by the zone's name.
    std::map<std::string, std::string> thermalZones;
    std::vector<std::string> runtimeLibraries;
    std::vector<std::string> onnxLibraries;
    /// The vendors' programs that it has, as name and path.
    std::vector<std::pair<std::string, std::string>> tools;

    /// The id of the accelerator family that recognised it, and its NPU, whether or not that can be used.
    std::string family;
    std::optional<NpuSpec> npu;
    /// The NPU's TFLite delegate on the board.
    std::string delegate;
    Value npuClockHz = Value::unavailable("there is no NPU clock");
    /// The file that gives the clock at any moment, or else the program that gave it once.
    std::string npuClockFile;
    std::string npuClockProgram;
    /// Who else may be using the NPU.
    std::optional<Problem> npuContention;

    /// "BSP 6.6.36", "SDK 11.0.0", or empty.
    std::string describeRelease() const;
};

} // namespace npuscope
