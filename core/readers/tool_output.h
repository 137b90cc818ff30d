#pragma once

#include "core/readers/repeated_tool.h"

/// The output of tools that belong to no vendor. Damaged text throws BadInput.
namespace npuscope {

bool looksLikeBenchmarkLog(std::string_view text);
/// True of some piece of every text that looks like one.
bool mayHoldBenchmarkLog(std::string_view piece);
bool looksLikeLiteRtBenchmark(std::string_view text);
std::vector<LoggedRun> splitBenchmarkLog(std::string_view text);
/// A short name for the delegate of one run; empty for TFLite's own kernels.
std::string benchmarkedDelegate(std::string_view text);
/// `firstLine` is the number that the text's first line had in its file.
void foldBenchmarkLog(Run& run, std::string_view text, std::size_t firstLine);
/// The nodes of the op profile, if there is one. The mean time must be in `run.given` already.
void foldOpProfile(Run& run, std::string_view text, std::size_t firstLine);

void foldOrtProfile(Run& run, std::string_view text);

bool looksLikeOrtPerfTest(std::string_view text);
std::vector<LoggedRun> splitOrtPerfTest(std::string_view text);
void foldOrtPerfTest(Run& run, std::string_view text, std::size_t firstLine);

/// GstShark's proctime records. Their elements become the run's given layers.
bool looksLikeProcTimeLog(std::string_view text);
void foldProcTimeLog(Run& run, std::string_view text);

} // namespace npuscope
