#pragma once

#include "remote/jobs/measure.h"
#include "remote/jobs/pass_plan.h"
#include "remote/jobs/recorder.h"

namespace npuscope {

/// A model being measured.
struct Subject {
    std::string name;
    Recorder recorder;
    /// Its path on the board; empty until it is there.
    std::string path;
    Accelerator accelerator = Accelerator::None;
    std::string delegate;
    /// Room for the QREAD trace.
    std::size_t traceRecords = 0;
    bool isAbandoned = false;
};

/// Reads and checks the model, decides where it runs, compiles it if need be, and puts it on the board, recording as it
/// goes. Throws Failure when this model cannot be measured.
void prepare(Subject& subject, const ModelSource& source, Board& board, const JobContext& context);

} // namespace npuscope
