#include "core/accelerators/tidl/artifacts.h"

#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {
namespace {

constexpr std::string_view layerInfoSuffix = ".layer_info.txt";

struct NamedLayer {
    int index = 0;
    int dataId = 0;
    std::string name;
    bool isMultiCore = false;
};

/// "INDEX ID NAME", or with a multi-core mode before the name. A name is often a number itself, so the mode is known
/// only by being there on every line.
std::vector<NamedLayer> readLayerNames(std::string_view text)
{
    std::vector<std::vector<std::string_view>> rows;
    for (const auto line : lines(text)) {
        if (auto parts = words(line); parts.size() >= 3 && parseCount(parts[0]) && parseCount(parts[1]))
            rows.push_back(std::move(parts));
    }
    const bool hasModes =
        std::ranges::all_of(rows, [](const auto& parts) { return parts.size() > 3 && parseCount(parts[2]); });
    std::vector<NamedLayer> layers;
    layers.reserve(rows.size());
    for (const auto& parts : rows)
        layers.push_back({static_cast<int>(*parseCount(parts[0])), static_cast<int>(*parseCount(parts[1])),
                          std::string(parts[hasModes ? 3 : 2].data(), parts.back().data() + parts.back().size()),
                          hasModes});
    return layers;
}

/// The executing layers of a netLog, by the data id of their output.
std::map<int, TidlLayerInfo> readNetLog(std::string_view text)
{
    std::map<int, TidlLayerInfo> layers;
    std::vector<std::string_view> header;
    for (const auto line : lines(text)) {
        auto cells = split(line, '|');
        std::ranges::transform(cells, cells.begin(), trimmed);
        if (contains(line, "TIDL Layer Name"))
            header = cells;
        const auto cell = [&](std::string_view title) {
            const auto column = static_cast<std::size_t>(
                std::ranges::find_if(header, [&](std::string_view name) { return name.starts_with(title); })
                - header.begin());
            return column < header.size() && cells.size() == header.size() ? cells[column] : "";
        };
        auto type = cell("TIDL Layer Name");
        const auto id = parseCount(cell("Outbuf Id"));
        if (!id || type == "TIDL_DataLayer")
            continue;
        type = after(type, "TIDL_").value_or(type);
        TidlLayerInfo layer{.type = std::string(type.substr(0, type.rfind("Layer"))),
                            .macs = parseNumber(cell("MACS"))};
        for (const auto size : words(cell("Out N")))
            layer.outputShape.push_back(static_cast<int>(parseCount(size).value_or(0)));
        layers.emplace(static_cast<int>(*id), std::move(layer));
    }
    return layers;
}

TidlLayers joinLayers(std::string_view layerInfo, std::string_view netLog)
{
    const auto details = readNetLog(netLog);
    TidlLayers layers;
    for (auto& [index, dataId, name, isMultiCore] : readLayerNames(layerInfo)) {
        const auto found = details.find(dataId);
        auto& layer = layers[index] = found == details.end() ? TidlLayerInfo{} : found->second;
        layer.name = std::move(name);
        layer.isMultiCore = isMultiCore;
        layer.isData = details.empty() ? dataId == 0 : found == details.end();
    }
    return layers;
}

} // namespace

std::vector<TidlSubgraph> TidlArtifacts::subgraphs() const
{
    const auto textOf = [&](const std::string& file) {
        const auto found = descriptions.find(file);
        return found == descriptions.end() ? std::string_view() : found->second;
    };
    std::vector<TidlSubgraph> list;
    for (const auto& [file, text] : descriptions) {
        if (!file.ends_with(layerInfoSuffix))
            continue;
        const auto network = file.substr(0, file.size() - layerInfoSuffix.size());
        list.push_back(
            {network.substr(0, network.find("_tidl_net")), joinLayers(text, textOf(network + "_netLog.txt"))});
    }

    std::vector<std::string_view> stated;
    for (const auto line : lines(textOf("onnxrtMetaData.txt"))) {
        if (const auto name = after(line, ":subGraphName="))
            stated.push_back(trimmed(*name));
    }
    // Where no order is stated, shorter names go first, so that subgraph_2 runs before subgraph_10.
    std::ranges::stable_sort(list, {}, [&](const TidlSubgraph& subgraph) {
        return std::pair(std::ranges::find(stated, subgraph.name) - stated.begin(), subgraph.name.size());
    });
    return list;
}

void foldTidlArtifacts(TidlArtifacts& artifacts, const Event& event)
{
    if (event.type == "tidl_file") {
        artifacts.descriptions[event["name"].text()] = plainText(event.payload);
        return;
    }
    artifacts.folder = event["folder"].text();
    artifacts.targetDevice = event["target_device"].text();
    for (const auto& stamp : event["version_stamps"].items())
        artifacts.versionStamps.push_back(stamp.integer());
}

Event tidlFileEvent(const std::string& path, std::string text)
{
    return Event("tidl_file", {{"name", path.substr(path.rfind('/') + 1)}}, std::move(text));
}

bool looksLikeTidlLayerInfo(std::string_view text)
{
    const auto count = std::ranges::count_if(lines(text), [](std::string_view line) { return !trimmed(line).empty(); });
    return count > 0 && count == std::ssize(readLayerNames(text));
}

} // namespace npuscope
