// Adding, recognising and removing the library's samples.

#include "core/session/sample_scope.h"
#include "resources/resources.h"
#include "ui/state/library.h"

namespace npuscope {

std::vector<std::string> Library::addSamples()
{
    std::vector<std::string> names;
    try {
        for (const auto& sample : resources::sampleModels()) {
            const auto path = m_workspace.modelsFolder() / sample.name;
            checkWritable(m_workspace, path);
            if (std::error_code error; std::filesystem::exists(path, error) && readFile(path) != sample.bytes)
                throw BadInput("name-taken", path.string() + " is another file than the sample of that name.",
                               "Rename it, or try the samples in another workspace.");
            makeFolder(m_workspace.modelsFolder());
            writeFile(path, sample.bytes);
            names.push_back(addModel({path}));
        }
        selectModel(names.front());
    } catch (const Failure& failure) {
        emit problemArose(failure.problem());
    }
    return names;
}

ModelNames Library::samples() const
{
    auto names = confirmedSamples(sampleCandidates(m_workspace), m_results);
    for (const auto& model : m_workspace.models) {
        const auto file = m_modelFiles.find(model.source.path);
        if (file != m_modelFiles.end() && file->second.info && !isSampleFile(*file->second.info))
            names.erase(model.name);
    }
    return names;
}

ModelNames Library::samplesSetAside() const
{
    return npuscope::samplesSetAside(frameRequest());
}

void Library::removeSamples()
{
    const auto names = samples();
    for (const auto& name : names)
        removeModel(name);
    edit([&](Workspace& workspace) {
        workspace.frame = withoutStagesOf(workspace.frame, names);
        const auto usesSample = [&](const StageChange& change) { return names.contains(change.model); };
        std::erase_if(workspace.whatIf, usesSample);
        for (auto& entry : workspace.whatIfByTrace)
            std::erase_if(entry.second, usesSample);
    });
}

} // namespace npuscope
