#pragma once

#include "core/store/model_source.h"
#include "remote/jobs/backends/backend.h"

namespace npuscope {

/// A model that is being measured.
struct MeasuredModel {
    std::string name;
    Recorder recorder;
    /// Null until the model is prepared.
    std::unique_ptr<Execution> execution;
    /// The user's own inputs on the board, and what is needed to read the outputs that they give.
    std::vector<std::string> inputPaths;
    std::vector<TensorInfo> outputTensors;
    /// For a folder of inputs, those of each inference. The first are `inputPaths`, which are timed.
    std::vector<std::vector<std::string>> folderInputPaths;
    bool isAbandoned = false;
};

/// Reads and checks the model and has its backend prepare it, recording as it goes. Throws Failure when this model
/// cannot be measured.
void prepare(MeasuredModel& model, const ModelSource& source, Board& board, const JobContext& context);

/// The model's entry in the `models` of a pass request.
Json requestEntry(const MeasuredModel& model, const PlannedPass& pass, const std::string& cacheFolder);

} // namespace npuscope
