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

/// A netLog's layers, whose `inputs` are still data ids.
struct NetLog {
    /// By the data id of their output.
    std::map<int, TidlLayerInfo> executing;
    std::map<int, TidlLayerInfo> inputs;
    /// In order.
    std::vector<TidlLayerInfo> outputs;
};

/// An "x" stands for a place that is not used.
std::vector<int> countsIn(std::string_view cell)
{
    std::vector<int> counts;
    for (const auto word : words(cell)) {
        if (const auto count = parseCount(word))
            counts.push_back(static_cast<int>(*count));
    }
    return counts;
}

NetLog readNetLog(std::string_view text)
{
    NetLog log;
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
        if (!id)
            continue;
        TidlLayerInfo layer{.outputShape = countsIn(cell("Out N")), .inputs = countsIn(cell("Inbuf Ids"))};
        if (type != "TIDL_DataLayer") {
            type = after(type, "TIDL_").value_or(type);
            layer.type = type.substr(0, type.rfind("Layer"));
            layer.macs = parseNumber(cell("MACS"));
            log.executing.emplace(static_cast<int>(*id), std::move(layer));
        } else if (layer.inputs.empty()) {
            log.inputs.emplace(static_cast<int>(*id), std::move(layer));
        } else {
            log.outputs.push_back(std::move(layer));
        }
    }
    return log;
}

TidlLayers joinLayers(std::string_view layerInfo, std::string_view netLog)
{
    auto log = readNetLog(netLog);
    TidlLayers layers;
    std::map<int, int> indexOfId;
    auto nextOutput = log.outputs.begin();
    for (auto& [index, dataId, name, isMultiCore] : readLayerNames(layerInfo)) {
        // Every output has the id and the name of the first input.
        const bool isFirstWithId = indexOfId.emplace(dataId, index).second;
        const bool executes = log.executing.contains(dataId);
        auto& layer = layers[index];
        if (executes)
            layer = log.executing[dataId];
        else if (isFirstWithId)
            layer = log.inputs[dataId];
        else if (nextOutput != log.outputs.end())
            layer = *nextOutput++;
        layer.name = std::move(name);
        layer.isMultiCore = isMultiCore;
        layer.isData = log.executing.empty() ? dataId == 0 : !executes;
    }
    for (auto& entry : layers) {
        for (auto& input : entry.second.inputs)
            input = indexOfId.contains(input) ? indexOfId[input] : -1;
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
