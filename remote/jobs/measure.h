#pragma once

#include "core/store/model_source.h"
#include "remote/jobs/board.h"

namespace npuscope {

struct NamedModel {
    std::string name;
    ModelSource source;
    /// Events that its run starts with, such as the one that makes it a variant's.
    std::vector<Event> marks;
    /// Ends the work on this model alone, or skips it.
    std::stop_token withdrawal;
};

struct MeasureRequest {
    std::vector<NamedModel> models;
    RunSettings settings;
    /// Gets one run file for each model, and another whenever one is full.
    Path folder;
    /// The runs' target; the board's name when empty.
    std::string target;
};

/// Measures the models, waiting first for anyone else who is measuring on the board.
///
/// A model that fails gets a run that says why, and the others still run. After a stop request, the run in hand is
/// kept and the rest are not begun. ConnectionLost, and a Failure to write, are thrown once the runs in hand have
/// been ended and published.
Results measure(Board& board, const MeasureRequest& request, const JobContext& context);

} // namespace npuscope
