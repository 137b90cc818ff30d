// The bench's part in trying changes to a model.

#include "remote/jobs/tune_job.h"
#include "ui/state/bench.h"

namespace npuscope {

void Bench::tune(const std::string& name, const std::vector<std::string>& ids,
                 const std::vector<std::string>& keptOutputs)
{
    emit workRequested();
    const auto entry = m_library.model(name);
    if (!entry || !entry->source) {
        emit problemArose(
            {"no-models", "There is no model file to change.", "Drop a TFLite model on the window, and select it."});
        return;
    }
    const auto& workspace = m_library.workspace();
    const TuneRequest request{.runs = {.models = {{name, *entry->source}},
                                       .settings = effectiveSettings(workspace),
                                       .folder = workspace.runsFolder()},
                              .changes = {ids, keptOutputs},
                              .variantsFolder = workspace.variantsFolder()};
    if (!m_library.mayWrite(request.runs.folder) || !m_library.mayWrite(request.variantsFolder))
        return;
    auto used = settingsToMeasureOn(current());
    // Outputs are checked on the user's inputs even where the times are only predicted.
    if (current().config().isEstimate())
        used.push_back(activeInputs(workspace.settings));
    if (!mayUse(std::move(used), [this, name, ids, keptOutputs] { tune(name, ids, keptOutputs); }))
        return;
    m_waiting.insert(name);
    enqueue(current(), [request](Board& board, const JobContext& context) {
        npuscope::tune(board, request, context);
        return nullptr;
    });
}

} // namespace npuscope
