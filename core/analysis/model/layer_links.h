#pragma once

#include "core/analysis/result.h"

#include <unordered_map>

/// Ties a run's layers to the operators of its source model, and names them after those.
namespace npuscope {

/// Sets each layer's label, and its operators where its source gave only a name.
void linkLayers(Result& result);

/// "#14 PRELU 96×96×16"
std::string nodeLabel(const ModelInfo& model, int node);

/// For each node of `compiled`, the node of `source` that it is; -1 for a partition, and for one that a compiler added.
std::vector<int> namesakesIn(const ModelInfo& source, const ModelInfo& compiled);

/// Finds the node that a runtime or a compiler means by a layer's name.
class NodeFinder {
public:
    /// `model` may be null, and must outlive the finder.
    explicit NodeFinder(const ModelInfo* model);

    /// -1 if there is none. Layers that share a name get the nodes of that name in turn.
    int take(const Layer& layer);

private:
    struct Namesakes {
        std::vector<int> nodes;
        std::size_t taken = 0;
    };

    int headOfFusion(int node, const std::string& type) const;

    const ModelInfo* m_model;
    std::unordered_map<std::string, Namesakes> m_byName;
};

} // namespace npuscope
