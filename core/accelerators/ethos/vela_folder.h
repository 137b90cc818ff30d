#pragma once

#include "core/accelerators/ethos/vela_files.h"
#include "core/run/run.h"
#include "core/store/files.h"

/// Files that lie beside each other in Vela's output folder, and what they add to a run.
namespace npuscope {

/// What Vela wrote for the model called `stem` in `folder`: STEM_debug.xml, STEM_per-layer.csv and so on.
VelaFiles velaFilesIn(const Path& folder, const std::string& stem);

/// The same for the compiled model at `path`, if a debug database lies beside it.
std::optional<VelaFiles> velaFilesBeside(const Path& compiledModel);

/// The events of an estimate made from Vela's summary CSV and whatever lies beside it. Throws BadInput.
std::vector<Event> importVelaOutput(const Path& summaryFile);

/// For STEM_per-layer.csv or STEM_console.txt, the summary of the same compilation, if it lies there too.
std::optional<Path> velaSummaryBeside(const Path& path);

/// For a summary, a compiled model or a debug database, the other files of its compilation, which need not exist.
std::vector<Path> velaFilesReadWith(const Path& path);

/// Throws BadInput unless the files' debug database describes this model's command streams.
void checkDatabaseFits(const VelaFiles& files, const ModelInfo& model);

/// The events that a debug database or a compiled model adds to `run`. Throws BadInput for one that does not fit.
std::vector<Event> layerInfoFrom(const Path& file, const Run& run);

} // namespace npuscope
