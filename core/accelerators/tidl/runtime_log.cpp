#include "core/accelerators/tidl/tool_output.h"

#include "core/accelerators/tidl/state.h"
#include "core/session/run_import.h"

namespace npuscope {

void importTidlLog(const std::string& name, const NextPiece& next, RunImport& into)
{
    into.add(runHeader(name, RunSource::Log, "TIDL log"));
    into.add(Event("tidl"));
    into.add(Event("pass", {{"kind", passName(PassKind::Log)}, {"events", Json::Array{}}}));
    for (Event piece("log_text"); next(piece.payload);)
        into.add(piece);
    const auto& read = tidlState(into.run).passes.back().text;
    if (read.tables.empty() && read.columnProblem)
        throw BadInput(*read.columnProblem);
    if (read.tables.empty() && read.complaints.empty())
        throw BadInput("no-layer-table", name + " is the output of TI's runtime, but has no table of layer cycles.",
                       "Run the model on the board with debug_level=1, and save its standard output.");
    into.add(endEvent());
}

RunEvents importTidlLog(const std::string& name, const std::string& text)
{
    return importInOnePiece(text, [&](const NextPiece& next, RunImport& into) { importTidlLog(name, next, into); });
}

} // namespace npuscope
