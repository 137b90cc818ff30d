#pragma once

#include "core/analysis/result.h"

#include <set>

/// The sample models that come with npuscope. Their weights are random, so they say nothing about a user's work.
namespace npuscope {

using ModelNames = std::set<std::string>;

bool hasSampleFileName(std::string_view fileName);
/// By its bytes, whatever it is called.
bool isSampleFile(const ModelInfo& model);

/// Drops the candidates whose runs are of other files, since a user's own model may have a sample's name.
ModelNames confirmedSamples(ModelNames candidates, const Results& results);
/// Whether a model that is no sample, and no copy of one, has a run that did not fail.
bool hasOwnModels(const Results& results, const ModelNames& samples);

/// The run's name, or for a variant its original's.
const std::string& modelNameOf(const Result& result);
/// Without the runs of those models and of their variants.
Results withoutModels(Results results, const ModelNames& names);

} // namespace npuscope
