#include "core/session/sample_scope.h"

#include <algorithm>

namespace npuscope {

ModelNames sampleCandidates(const Workspace& workspace)
{
    ModelNames names;
    for (const auto& model : workspace.models) {
        const auto fileName = model.source.fileName();
        if (!model.source.onBoard && hasSampleFileName(fileName)
            && model.source.path == workspace.modelsFolder() / fileName)
            names.insert(model.name);
    }
    return names;
}

ModelNames samplesSetAside(const ReportRequest& request)
{
    auto samples = confirmedSamples(request.samples, request.results);
    const bool listsOnlySamples = request.listed && withoutModels(*request.listed, samples).empty();
    if (listsOnlySamples || !hasOwnModels(request.results, samples))
        return {};
    // Any edit of the default frame saves one call of every model, so such a stage was never chosen.
    const auto frame = request.description.value_or(FrameDescription{});
    for (const auto& stage : frame.stages) {
        if (stage.calls != 1 || stage.every != 1)
            samples.erase(stage.model);
    }
    const auto keepReplacements = [&](const std::vector<StageChange>& changes) {
        for (const auto& change : changes)
            samples.erase(change.model);
    };
    keepReplacements(request.changes);
    keepReplacements(request.savedChanges);
    for (const auto& entry : request.savedChangesByTrace)
        keepReplacements(entry.second);
    return samples;
}

std::optional<FrameDescription> withoutStagesOf(std::optional<FrameDescription> frame, const ModelNames& models)
{
    if (!frame)
        return frame;
    const auto dropped =
        std::erase_if(frame->stages, [&](const FrameStage& stage) { return models.contains(stage.model); });
    if (dropped > 0 && frame->stages.empty())
        return std::nullopt;
    return frame;
}

} // namespace npuscope
