#include "core/model/model_folder.h"

#include "core/accelerators/accelerator.h"

#include <algorithm>

namespace npuscope {

const std::vector<std::string>& modelFolderMarks()
{
    static const auto marks = [] {
        std::vector<std::string> all;
        for (const auto* family : acceleratorFamilies())
            std::ranges::move(family->modelFolderMarks(), std::back_inserter(all));
        return all;
    }();
    return marks;
}

ModelFolder describeModelFolder(const std::string& name, const std::vector<std::string>& files,
                                const std::function<std::string(const std::string&)>& read)
{
    for (const auto* family : acceleratorFamilies()) {
        if (ModelFolder folder; family->describeModelFolder(name, files, read, folder))
            return folder;
    }
    throw BadInput("no-model-file", name + " is not a model folder.", "Name the model file in it.");
}

} // namespace npuscope
