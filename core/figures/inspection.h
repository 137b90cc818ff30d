#pragma once

#include "core/analysis/model/model_graph.h"

namespace npuscope {

/// Some of a model's parts, as layers and as nodes of its graph. Each list has all that the other implies.
struct PartSet {
    std::vector<int> layers;
    std::vector<int> nodes;

    bool isEmpty() const { return layers.empty() && nodes.empty(); }
    bool operator==(const PartSet&) const = default;
};

PartSet partsOfLayers(const Result& result, std::vector<int> layers);
PartSet partsOfNode(const ModelGraph& graph, int node);

/// What the inspector says of the selected parts. All texts are plain text.
struct Inspection {
    struct Fact {
        std::string name;
        std::string value;

        bool operator==(const Fact&) const = default;
    };
    /// Leads to a node or to a layer; to neither for an input or an output of the model.
    struct Link {
        std::string text;
        int node = -1;
        int layer = -1;
        /// Set apart at the right, such as its share.
        std::string aside;

        bool operator==(const Link&) const = default;
    };
    struct Links {
        std::string heading;
        std::vector<Link> links;

        bool operator==(const Links&) const = default;
    };

    std::string title;
    /// Why it stayed on the CPU, or has no time of its own.
    std::string note;
    std::vector<Fact> facts;
    std::vector<Links> groups;
    /// As the file has it, however long.
    std::string tensorName;

    bool operator==(const Inspection&) const = default;
};

/// `parts` is not empty, and `graph` is the result's.
Inspection inspect(const Result& result, const ModelGraph& graph, const PartSet& parts);

} // namespace npuscope
