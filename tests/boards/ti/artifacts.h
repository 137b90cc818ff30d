#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// Reads a TIDL artifacts folder, with no code in common with the product's reader.
namespace npuscope::standin {

struct TidlLayer {
    int subgraph = 0;
    /// The cycle table's Layer column.
    int index = 0;
    std::string name;
    /// As in netLog.txt: "TIDL_ConvolutionLayer".
    std::string type;
    std::uint64_t macs = 0;
    /// In every run but the first.
    std::uint64_t cycles = 0;
};

struct TidlSubgraph {
    std::string name;
    /// Those that get a row, in execution order.
    std::vector<TidlLayer> layers;
};

struct TidlArtifacts {
    bool hasAllowedNodes = false;
    int offloadedNodes = 0;
    int totalNodes = 0;
    std::vector<TidlSubgraph> subgraphs;
};

TidlArtifacts readArtifacts(const std::string& folder);

} // namespace npuscope::standin
