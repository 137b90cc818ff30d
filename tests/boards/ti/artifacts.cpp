#include "tests/boards/ti/artifacts.h"

#include "tests/boards/ti/c7x_model.h"

#include <fstream>
#include <map>
#include <sstream>

namespace npuscope::standin {
namespace {

std::ifstream openListing(const std::string& folder, const std::string& name)
{
    std::ifstream packaged(folder + "/" + name);
    return packaged ? std::move(packaged) : std::ifstream(folder + "/tempDir/" + name);
}

/// The type and MACs of each layer that computes, by the id of its output.
std::map<int, TidlLayer> readNetLog(std::ifstream log)
{
    std::map<int, TidlLayer> layers;
    for (std::string line; std::getline(log, line);) {
        std::vector<std::string> cells;
        std::istringstream row(line);
        for (std::string cell; std::getline(row >> std::ws, cell, '|');)
            cells.push_back(cell.substr(0, cell.find(' ')));
        if (cells.size() >= 11 && cells[1].starts_with("TIDL_") && !cells[1].ends_with("DataLayer"))
            layers[std::stoi(cells[7])] = {.type = cells[1], .macs = std::stoull(cells[10])};
    }
    return layers;
}

std::vector<TidlLayer> readLayers(const std::string& folder, const std::string& name, int subgraph)
{
    auto computing = readNetLog(openListing(folder, name + "_tidl_net.bin_netLog.txt"));
    const bool hasNetLog = !computing.empty();
    std::vector<TidlLayer> layers;
    const auto add = [&](int index, int id, const std::string& output) {
        layers.push_back(
            {subgraph, index, output, computing[id].type, computing[id].macs, c7x::layerCycles(subgraph, index)});
    };
    auto listing = openListing(folder, name + "_tidl_net.bin.layer_info.txt");
    for (int index = 1; !listing && index <= c7x::unlistedLayerCount; ++index)
        add(index, 0, "");
    int index = 0;
    int id = 0;
    for (std::string output; listing >> index >> id >> output;) {
        if (hasNetLog ? computing.contains(id) : id != 0)
            add(index, id, output);
    }
    return layers;
}

} // namespace

TidlArtifacts readArtifacts(const std::string& folder)
{
    std::map<std::string, std::string> metadata;
    std::ifstream metadataFile(folder + "/onnxrtMetaData.txt");
    for (std::string key, value; std::getline(metadataFile >> std::ws, key, '=') && std::getline(metadataFile, value);)
        metadata[key] = value;

    std::ifstream allowed(folder + "/allowedNode.txt");
    TidlArtifacts artifacts{.hasAllowedNodes = allowed.is_open()};
    int subgraphCount = 0;
    allowed >> subgraphCount;
    for (int subgraph = 0, nodeCount = 0; subgraph < subgraphCount && allowed >> nodeCount; ++subgraph) {
        for (int seen = 0, node = 0; seen < nodeCount && allowed >> node; ++seen)
            ++artifacts.offloadedNodes;
        const auto number = std::to_string(subgraph);
        const auto name = metadata.try_emplace(number + ":subGraphName", "subgraph_" + number).first->second;
        artifacts.subgraphs.push_back({name, readLayers(folder, name, subgraph)});
    }
    const auto total = metadata.find("numGraphNodes");
    artifacts.totalNodes = total == metadata.end() ? artifacts.offloadedNodes : std::stoi(total->second);
    return artifacts;
}

} // namespace npuscope::standin
