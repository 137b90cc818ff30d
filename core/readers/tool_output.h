#pragma once

#include "core/readers/import.h"

/// Other tools' output. A `tool_output` event stores it as it came, and the fold reads it.
namespace npuscope {

struct Run;

bool looksLikeToolOutput(std::string_view text);
/// The runs in `text`; none if it is from no tool of this header. Folding them throws BadInput for damaged text.
std::vector<RunEvents> importToolOutput(const std::string& name, const std::string& text);
void foldToolOutput(Run& run, const Event& event);

bool looksLikeBenchmarkLog(std::string_view text);
/// True of some piece of every text that looks like one.
bool mayHoldBenchmarkLog(std::string_view piece);
/// One run for each start of benchmark_model.
std::vector<RunEvents> importBenchmarkLog(const std::string& name, const std::string& text);
/// `firstLine` is the number that the text's first line had in its file.
void foldBenchmarkLog(Run& run, std::string_view text, std::size_t firstLine);
/// The nodes of the op profile, if there is one. The mean time must be in `run.given` already.
void foldOpProfile(Run& run, std::string_view text, std::size_t firstLine);

/// Arm's evaluation kit, MLIA's runner, or ExecuTorch's.
bool looksLikeCorstoneLog(std::string_view text);
void foldCorstoneLog(Run& run, std::string_view text);

void foldOrtProfile(Run& run, std::string_view text);

bool looksLikePerfStats(std::string_view text);
void foldPerfStats(Run& run, std::string_view text);

bool looksLikeVelaConsole(std::string_view text);
void foldVelaConsole(Run& run, std::string_view text);
bool looksLikeVelaRows(std::string_view text);
void foldVelaRows(Run& run, std::string_view text);

/// The table that TI's parse_gst_tracers.py prints. Its elements become the run's given layers.
bool looksLikeTracerTable(std::string_view text);
void foldTracerTable(Run& run, std::string_view text);

/// The estimates of TI's compiler, `perfsim.csv`.
bool looksLikePerfSim(std::string_view text);
void foldPerfSim(Run& run, std::string_view text);

/// The CSV of TI's performance data sheets, with a run for each model.
bool looksLikeTiDataSheet(std::string_view text);
std::vector<RunEvents> importTiDataSheet(std::string_view text);

} // namespace npuscope
