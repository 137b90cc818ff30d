#pragma once

#include "core/model/model_info.h"
#include "core/run/settings.h"

namespace npuscope {

/// An option that changes nothing for one model.
struct IdleOption {
    /// As on the command line: "--dim token=64".
    std::string option;
    /// A clause about the model: "its inputs are x [batch, tokens]".
    std::string reason;
};

/// Which part of a model is run, and at what shapes.
struct ModelCall {
    /// The chosen signature's subgraph, with the inputs that it will get.
    ModelInfo model;
    /// A TFLite input differs from the shape that the file stores, which is the one that a compiler takes.
    bool isResized = false;
    std::vector<IdleOption> idleOptions;
    /// A dynamic dimension other than a batch was left at its default.
    bool hasDefaultSize = false;

    /// The `call` of a request's `runtime` object.
    Json request() const;
};

/// Whether the settings can be applied only to a model that has been read.
bool needsModelsTensors(const RunSettings& settings);

/// `model` must have been read with the settings' signature. Reads the input files. Throws BadInput.
ModelCall planCall(const ModelInfo& model, const RunSettings& settings);

} // namespace npuscope
