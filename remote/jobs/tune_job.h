#pragma once

#include "core/writers/tuning_report.h"
#include "remote/jobs/measure.h"
#include "remote/jobs/variant_plan.h"

namespace npuscope {

struct TuneRequest {
    /// The originals, and how they and their variants are measured or estimated.
    MeasureRequest runs;
    ChangeChoice changes;
    /// Gets the rewritten and the compiled models.
    Path variantsFolder;
};

struct TuneOutcome {
    /// Each original that was begun, followed by its variants.
    Results results;
    VariantFilesByRun files;
};

/// Makes variants of each model, checks the outputs of those that need no retraining, and records a run of the original
/// and of each variant: measured on `board`, or estimated if that is the estimate target.
///
/// Each is timed alone, on its main subgraph as the file stores it, and never until Stop.
///
/// A model that cannot be rewritten, and a variant that fails, get a run that says why, and the others go on. After a
/// stop request, what has been recorded is kept. Throws BadInput for an output to keep that no model has,
/// ConnectionLost, and a Failure to write.
TuneOutcome tune(Board& board, const TuneRequest& request, const JobContext& context);

/// The compiled file that a run ran or estimated, if npuscope compiled it and still has it.
std::optional<std::string> compiledFileOf(const Result& result);
/// What the compiler would call it, for a model with that stem.
std::string compiledFileName(const std::string& stem);

} // namespace npuscope
