#pragma once

#include "core/events/json.h"

namespace npuscope {

/// One step of an application's frame: a model, or other work with a known time.
struct FrameStage {
    /// A run's model name; empty for other work.
    std::string model;
    /// Defaults to the model's name.
    std::string name;
    double calls = 1;
    /// 2 means on alternate frames.
    int every = 1;
    /// Of one call; not used for a model.
    double milliseconds = 0;

    bool operator==(const FrameStage&) const = default;
};

struct FrameDescription {
    /// The observed rate.
    std::optional<double> fps;
    /// "camera", "file", or empty when unknown.
    std::string source;
    double targetFps = 30;
    /// The camera's nominal rate, which caps a what-if.
    std::optional<double> cameraFps;
    std::vector<FrameStage> stages;

    bool operator==(const FrameDescription&) const = default;
};

/// Throws BadInput, naming the key that is wrong.
FrameDescription frameFromJson(const Json& json);
Json toJson(const FrameDescription& frame);

} // namespace npuscope
