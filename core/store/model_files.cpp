#include "core/store/model_files.h"

#include "core/accelerators/tidl/artifacts.h"
#include "core/model/model_reader.h"
#include "core/store/model_source.h"
#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {

bool isModelFolder(const Path& path)
{
    std::error_code error;
    return std::ranges::any_of(modelFolderMarks(),
                               [&](const std::string& mark) { return std::filesystem::exists(path / mark, error); });
}

std::vector<Path> modelsUnder(const Path& folder)
{
    if (isModelFolder(folder))
        return {folder};
    std::vector<Path> models;
    for (const auto& file : filesUnder(folder)) {
        // The outermost, since the artifacts inside a model folder look like one too.
        auto owner = folder;
        for (const auto& part : file.lexically_relative(folder)) {
            if (isModelFolder(owner /= part))
                break;
        }
        if ((owner != file || hasModelExtension(file.string())) && (models.empty() || models.back() != owner))
            models.push_back(owner);
    }
    return models;
}

ModelFolder readModelFolder(const Path& folder)
{
    std::vector<std::string> files;
    for (const auto& file : filesUnder(folder))
        files.push_back(file.lexically_relative(folder));
    const bool hasParameters = std::ranges::count(files, "param.yaml") > 0;
    return describeModelFolder(ModelSource{folder}.name(), files,
                               hasParameters ? plainText(readFile(folder / "param.yaml")) : "");
}

ModelInfo readModelAt(const Path& path)
{
    std::error_code error;
    const auto file = std::filesystem::is_directory(path, error) ? path / readModelFolder(path).model : path;
    return readModel(readFile(file), file.filename());
}

std::vector<Event> tidlLayerInfoFrom(const Path& path)
{
    const std::string names = ".layer_info.txt";
    const std::string details = "_netLog.txt";
    std::vector<Event> events;
    if (std::error_code error; std::filesystem::is_directory(path, error)) {
        for (const auto& file : filesUnder(path)) {
            if (isTidlDescription(file))
                events.push_back(tidlFileEvent(file, readFile(file)));
        }
    } else {
        const auto given = path.string();
        const bool isNetLog = given.ends_with(details);
        const auto network = given.substr(0, given.rfind(isNetLog ? details : names));
        auto text = readFile(isNetLog ? network + names : given);
        if (looksLikeTidlLayerInfo(plainText(text)))
            events.push_back(tidlFileEvent(network + names, std::move(text)));
        if (!events.empty() && std::filesystem::exists(network + details, error))
            events.push_back(tidlFileEvent(network + details, readFile(network + details)));
    }
    if (events.empty())
        throw BadInput("bad-layer-info", path.string() + " does not name the layers of a TIDL subgraph.",
                       "Give the model's folder, or a file from its artifacts that ends in " + names + ".");
    return events;
}

} // namespace npuscope
