#pragma once

#include "core/analysis/samples.h"
#include "core/figures/tables.h"

/// Many models on a screen: one row each, and only the columns that say something.
namespace npuscope {

/// What decides which of a model's runs stands for it, in this order.
struct RunPreference {
    ResultPtr selected;
    std::string target;
};

/// Whether any of the results has a figure of that set's own.
bool appliesTo(ColumnSet columns, const Results& results);

/// `results` has one run for each model and target. A row is keyed by the id of the run that stands for its model.
/// Where a model has runs on several targets, the summary has a time for each target, and speed-ups.
Table overviewTable(const Results& results, ColumnSet columns, const RunPreference& preference);

/// For a table whose rows are keyed by the ids of `results`, and start with their names.
Table withSamplesMarked(Table table, const Results& results, const ModelNames& samples);

/// Headings and texts about several models together. `results` has one run for each of them that has any.
std::vector<std::pair<std::string, std::string>> describeSelection(const std::vector<std::string>& names,
                                                                   const Results& results);

} // namespace npuscope
