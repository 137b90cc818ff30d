#include "core/store/model_files.h"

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
        // A file belongs to the outermost model folder, since the artifacts inside one look like one too.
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
    return describeModelFolder(ModelSource{folder}.name(), files,
                               [&](const std::string& file) { return plainText(readFile(folder / file)); });
}

ModelInfo readModelAt(const Path& path)
{
    std::error_code error;
    const auto file = std::filesystem::is_directory(path, error) ? path / readModelFolder(path).model : path;
    return readModel(readFile(file), file.filename());
}

} // namespace npuscope
