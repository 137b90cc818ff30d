#pragma once

#include "core/accelerators/tidl/artifacts.h"
#include "core/accelerators/tidl/board_facts.h"
#include "core/accelerators/tidl/runtime_text.h"
#include "core/run/run.h"

namespace npuscope {

struct TidlPass {
    /// What TI's runtime printed. On a board, only timed inferences' tables are kept.
    TidlText text;
    /// The fields of each `subgraphs` event.
    std::vector<Json> subgraphReadings;
};

/// What a run's events say about TI's board and runtime.
struct TidlState {
    std::optional<TiInfo> board;
    /// Set when the model was meant to run on the C7x.
    std::optional<TidlArtifacts> artifacts;
    /// One for each of the run's passes.
    std::vector<TidlPass> passes;
    /// When the loads of VISS, MSC and the like were sampled, in seconds.
    std::vector<double> loadTimes;
};

/// Empty for a run that is not about one of TI's boards.
const TidlState& tidlState(const Run& run);
/// Makes the run one that is. Throws BadInput if it is about another accelerator.
TidlState& claimTidlState(Run& run);

} // namespace npuscope
