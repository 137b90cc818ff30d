#include "remote/jobs/model_package.h"

#include "core/model/model_reader.h"
#include "core/store/model_files.h"
#include "core/text/strings.h"

#include <set>

namespace npuscope {

ModelPackage::ModelPackage(const ModelSource& source, AgentClient& agent, const JobContext& context,
                           const RunSettings& settings)
    : m_source(source)
    , m_agent(agent)
    , m_context(context)
    , m_folder(Path(source.path).parent_path())
    , m_layout{.model = source.fileName()}
{
    if (std::error_code error; source.onBoard) {
        findOnBoard();
    } else if (std::filesystem::is_directory(source.path, error)) {
        m_folder = source.path;
        m_layout = readModelFolder(m_folder);
    }
    if (m_call.model.format == ModelFormat::TfLite || needsModelsTensors(settings)) {
        m_bytes = read(m_layout.model);
        m_call.model = readModel(m_bytes, Path(m_layout.model).filename(), settings.signature);
    }
    m_call = planCall(m_call.model, settings);
}

void ModelPackage::findOnBoard()
{
    const auto listing = m_agent.call(Event("list", {{"path", m_source.path}}));
    const Path path = listing["path"].text();
    auto size = listing["size"].integer();
    m_folder = listing["is_folder"].flag() ? path : path.parent_path();
    if (listing["is_folder"].flag()) {
        std::vector<std::string> files;
        for (const auto& file : listing["files"].members())
            files.push_back(file.first);
        std::ranges::sort(files);
        m_layout =
            describeModelFolder(m_source.name(), files, [&](const std::string& file) { return plainText(read(file)); });
        size = listing["files"][m_layout.model].integer();
    }
    if (size > 0 && lowered(m_layout.model).ends_with(".onnx"))
        m_call.model = {.fileName = Path(m_layout.model).filename(), .bytes = size, .format = ModelFormat::Onnx};
}

std::string ModelPackage::read(const std::string& file) const
{
    return m_source.onBoard ? m_agent.download(m_folder / file, m_context).first : readFile(m_folder / file);
}

ModelPackage::Place ModelPackage::place(bool withArtifacts) const
{
    const auto placeIn = [&](const Path& folder) {
        return Place{folder / m_layout.model, withArtifacts ? (folder / *m_layout.artifacts).string() : ""};
    };
    if (m_source.onBoard)
        return placeIn(m_folder);
    std::set<std::string> names;
    if (withArtifacts) {
        names.insert(m_layout.runtimeFiles.begin(), m_layout.runtimeFiles.end());
        names.insert(m_layout.descriptions.begin(), m_layout.descriptions.end());
    }
    for (const auto& file : m_call.model.weightFiles) {
        // A model must not make npuscope send the board whatever file it names.
        if (const auto path = Path(file).lexically_normal();
            path.empty() || path.is_absolute() || *path.begin() == "..")
            throw BadInput("outside-weights",
                           m_call.model.fileName + " keeps weights outside its folder, in " + printable(file) + ".",
                           "Export it with its weights beside it.");
        names.insert(Path(m_layout.model).parent_path() / file);
    }

    if (names.empty())
        return {m_agent.upload(m_bytes, m_call.model.hash, m_call.model.fileName, m_context)};
    std::vector files{std::pair(m_layout.model, m_bytes)};
    for (const auto& name : names)
        files.emplace_back(name, read(name));
    return placeIn(m_agent.uploadFolder(files, m_context));
}

} // namespace npuscope
