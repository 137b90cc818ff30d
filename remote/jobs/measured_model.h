#pragma once

#include "core/store/model_source.h"
#include "remote/jobs/board.h"
#include "remote/jobs/pass_plan.h"
#include "remote/jobs/recorder.h"

namespace npuscope {

/// A model being measured.
struct Subject {
    std::string name;
    Recorder recorder;
    /// Its path on the board; empty until it is there.
    std::string path;
    /// The `runtime` object of its requests.
    Json runtime;
    Accelerator accelerator = Accelerator::None;
    /// Room for the QREAD trace.
    std::size_t traceRecords = 0;
    /// The folder of its TIDL artifacts on the board.
    std::string artifacts;
    /// What TI's runtime writes on the board while it prints its layers' cycles.
    std::vector<std::string> cycleTableFiles;
    /// ONNX Runtime's.
    int optimisationLevel = 0;
    /// The user's own inputs on the board, and what is needed to read the outputs that they give.
    std::vector<std::string> inputPaths;
    std::vector<TensorInfo> outputTensors;
    bool isAbandoned = false;

    /// TI's runtime keeps one set of options in a process, and the Python script one model.
    bool needsOwnProcess() const { return accelerator == Accelerator::Tidl || runtime["kind"].text() == "python"; }
};

/// Reads and checks the model, decides where it runs, compiles it if need be, and puts it on the board, recording as it
/// goes. Throws Failure when this model cannot be measured.
void prepare(Subject& subject, const ModelSource& source, Board& board, const JobContext& context);

/// The subject's entry in the `models` of a pass request.
Json requestEntry(const Subject& subject, const PlannedPass& pass, const std::string& cacheFolder);

} // namespace npuscope
