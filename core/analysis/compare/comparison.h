#pragma once

#include "core/analysis/compare/change.h"
#include "core/analysis/compare/layer_changes.h"
#include "core/analysis/compare/output_agreement.h"
#include "core/analysis/compare/part_changes.h"
#include "core/analysis/result.h"

namespace npuscope {

struct MetricChange {
    std::string name;
    std::string unit;
    Change change;
};

/// How a run differs from a baseline.
struct Comparison {
    ResultPtr baseline;
    ResultPtr candidate;
    /// Of `comparedTime`, in ms. The verdict and a gate rest on it.
    Change time;
    /// Of `shownTime`, in ms. It has no interval.
    Change headline;
    /// Of the NPU's cycles, which have an interval where both runs counted them on the same kind of NPU.
    Change cycles;
    /// The runs are of different models, so no change has an interval or a verdict.
    bool isOfOtherModel = false;
    /// The times are too close to tell apart, whichever models they are of.
    bool isWithinNoise = false;
    /// The main metrics that both runs have.
    std::vector<MetricChange> metrics;
    /// Empty unless both runs have layers, in the same unit.
    std::vector<LayerChange> layers;
    /// Sentences on what else could explain the change.
    std::vector<std::string> warnings;
    OutputAgreement agreement;
    /// Of two applications' mean frames; for two pipelines, their elements.
    std::vector<PartChange> stages;
    std::vector<PartChange> functions;
    /// From comparisonsWith(): how many older runs it did not get to.
    std::size_t runsLeftOut = 0;

    /// Both are applications' traces with a frame.
    bool isOfFrames() const { return time.delta() && baseline->application && candidate->application; }

    /// Both are predicted, for variants of one model and from one compiler's figures.
    bool isOfPredictions() const;
    /// That of `time`. Predictions have no interval and so no verdict for scripts; people are told which way they
    /// differ.
    Verdict shownVerdict() const;

    /// The baseline's part where the candidate has none.
    const Layer& layerOf(const LayerChange& change) const;
};

/// In ms: the time that the run has wherever it is shown, which is its headline or its frame time.
Value shownTime(const Result& result);
/// Which that is, such as "mean wall time".
std::string_view shownTimeName(const Result& result);

/// In ms: the mean of the processes' medians; without processes, the mean wall time, the NPU time or the frame time.
Value comparedTime(const Result& result);
/// Which of those it is, such as "median wall time".
std::string_view comparedTimeName(const Result& result);

/// The 95 % interval of the change in `comparedTime`, in ms, where both runs are of models and have several processes.
std::optional<ConfidenceInterval> modelTimeInterval(const Result& baseline, const Result& candidate);

/// Judges the candidate if something shows it to be a variant of the baseline. Neither may be null.
Comparison compare(const ResultPtr& baseline, const ResultPtr& candidate);
/// For two runs that the user has named, which are judged unless they are plainly of different models.
Comparison compareNamedPair(const ResultPtr& baseline, const ResultPtr& candidate);

/// Against the baseline's variants among the other finished runs that have a time, newest first, and a dozen at most.
/// Only where it has none are other models listed, unjudged. Models are compared with models, and traces with traces.
/// Empty for a null baseline.
std::vector<Comparison> comparisonsWith(const ResultPtr& baseline, const Results& all);

} // namespace npuscope
