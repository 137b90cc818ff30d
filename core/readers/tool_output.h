#pragma once

#include "core/run/run.h"

/// The output of tools that belong to no vendor. Damaged text throws BadInput.
namespace npuscope {

bool looksLikeBenchmarkLog(std::string_view text);
/// True of some piece of every text that looks like one.
bool mayHoldBenchmarkLog(std::string_view piece);
/// The name of the model in one run of benchmark_model.
std::string benchmarkedModel(std::string_view text, const std::string& fallback);
/// `firstLine` is the number that the text's first line had in its file.
void foldBenchmarkLog(Run& run, std::string_view text, std::size_t firstLine);
/// The nodes of the op profile, if there is one. The mean time must be in `run.given` already.
void foldOpProfile(Run& run, std::string_view text, std::size_t firstLine);

void foldOrtProfile(Run& run, std::string_view text);

} // namespace npuscope
