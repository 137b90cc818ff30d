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
    /// Of `comparedTime`, in ms.
    Change time;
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

    /// Both are applications' traces with a frame.
    bool isOfFrames() const { return time.delta() && baseline->application && candidate->application; }

    /// The baseline's part where the candidate has none.
    const Layer& layerOf(const LayerChange& change) const;
};

/// In ms: the mean of the processes' medians; without processes, the headline time or the frame time.
Value comparedTime(const Result& result);
/// Which of those it is, such as "median wall time".
std::string_view comparedTimeName(const Result& result);

/// Neither may be null.
Comparison compare(const ResultPtr& baseline, const ResultPtr& candidate);

/// Against the other finished runs that have a time: those of the same model or with a lever first, then the newest,
/// and a dozen at most. Models are compared with models, and traces with traces. Empty for a null baseline.
std::vector<Comparison> comparisonsWith(const ResultPtr& baseline, const Results& all);

} // namespace npuscope
