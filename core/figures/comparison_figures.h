#pragma once

#include "core/analysis/compare/comparison.h"
#include "core/figures/figure.h"
#include "core/figures/table.h"

namespace npuscope {

/// The baseline's time and the candidates' as bars. The comparisons share a baseline, or each has its own.
Figure comparisonFigure(const std::vector<Comparison>& comparisons);
/// Says what to do next when there is a baseline and nothing to compare with it.
Figure loneBaselineFigure(const Result& baseline);
/// The experiment log: each baseline, followed by its candidates. A row's key is its run's id.
Table comparisonTable(const std::vector<Comparison>& comparisons);
/// The main metrics before and after.
Table metricChangesTable(const Comparison& comparison);

/// The candidate's flame chart, coloured by how each part changed. Item i is `candidate->layers[i]`. The comparison
/// may be an empty one.
Figure differenceFlameFigure(const Comparison& comparison);
/// Largest change first. A row's key is its index in the candidate's layers, if it is among them.
Table layerChangesTable(const Comparison& comparison);

/// Accuracy against time, for the runs whose accuracy has the name that most have.
Figure accuracyFigure(const Results& results);

} // namespace npuscope
