#pragma once

#include "core/events/failure.h"
#include "core/events/json.h"
#include "core/run/value.h"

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

    /// "TFLite 2.16.2", or empty.
    std::string describe() const;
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
};

} // namespace npuscope
