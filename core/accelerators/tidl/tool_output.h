#pragma once

#include "core/readers/importer.h"

/// The output of TI's runtime and tools. Damaged text throws BadInput.
namespace npuscope {

/// Reads what the runtime printed at debug level 1, or its `perf.csv`.
void importTidlLog(const std::string& name, const NextPiece& next, RunImport& into);
/// For a text that is at hand whole.
RunEvents importTidlLog(const std::string& name, const std::string& text);

bool looksLikePerfStats(std::string_view text);
void foldPerfStats(Run& run, std::string_view text);

/// The table that parse_gst_tracers.py prints. Its elements become the run's given layers.
bool looksLikeTracerTable(std::string_view text);
void foldTracerTable(Run& run, std::string_view text);

/// The estimates of TI's compiler, `perfsim.csv`.
bool looksLikePerfSim(std::string_view text);
void foldPerfSim(Run& run, std::string_view text);

/// The CSV of TI's performance data sheets, with a run for each model.
bool looksLikeTiDataSheet(std::string_view text);
std::vector<RunEvents> importTiDataSheet(std::string_view text);

} // namespace npuscope
