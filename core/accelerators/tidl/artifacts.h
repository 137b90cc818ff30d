#pragma once

#include "core/events/event.h"

#include <map>

namespace npuscope {

/// A layer of a compiled subgraph.
struct TidlLayerInfo {
    /// Its output, which is that of the last operator fused into it.
    std::string name;
    std::string type;
    std::vector<int> outputShape;
    std::optional<double> macs;
    /// An input or an output, which never executes.
    bool isData = false;
    bool isMultiCore = false;
    /// The indexes of the layers that it reads, from the netLog. A data layer that reads one is an output.
    std::vector<int> inputs;
};

/// By layer index.
using TidlLayers = std::map<int, TidlLayerInfo>;

struct TidlSubgraph {
    std::string name;
    TidlLayers layers;
};

/// What a run holds of the artifacts that it was compiled to.
struct TidlArtifacts {
    /// The model folder's name.
    std::string folder;
    std::string targetDevice;
    /// The first four bytes of each network file, which must be those that the firmware expects.
    std::vector<std::int64_t> versionStamps;
    /// By file name.
    std::map<std::string, std::string> descriptions;

    /// In order of execution, as far as the files tell.
    std::vector<TidlSubgraph> subgraphs() const;
};

/// Adds a `tidl` or a `tidl_file` event.
void foldTidlArtifacts(TidlArtifacts& artifacts, const Event& event);

Event tidlFileEvent(const std::string& path, std::string text);

/// The text of a `layer_info.txt`.
bool looksLikeTidlLayerInfo(std::string_view text);

} // namespace npuscope
