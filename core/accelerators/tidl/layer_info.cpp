#include "core/accelerators/tidl/layer_info.h"

#include "core/accelerators/tidl/artifacts.h"
#include "core/accelerators/tidl/model_folder.h"
#include "core/text/strings.h"

namespace npuscope {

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
