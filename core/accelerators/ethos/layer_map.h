#pragma once

#include "core/accelerators/ethos/command_stream.h"
#include "core/accelerators/ethos/compilation.h"

namespace npuscope {

/// A layer of the original model.
struct SourceLayer {
    std::string name;
    std::string type;
    std::vector<int> shape;
    /// Its index among the original's operators, where the debug database gives one.
    std::optional<int> number;
    /// That index, where the run has the original.
    std::vector<int> operators;

    Layer asLayer() const
    {
        return {.name = name, .type = type, .detail = describeShape(shape), .operators = operators};
    }
};

/// Ties a compiled model's operations, and Vela's estimates for them, to the layers that they came from.
struct LayerMap {
    struct Row {
        std::size_t partition = 0;
        std::size_t layer = 0;
    };

    std::vector<SourceLayer> layers;
    /// For each partition, the layer of each operation other than a DMA, in order.
    std::vector<std::vector<std::size_t>> operations;
    /// For each row of the estimate; empty when the rows are not those of these streams.
    std::vector<Row> rows;
    /// The estimate has rows, but not those that the database calls for.
    bool hasForeignRows = false;
};

/// Throws BadInput.
std::vector<CommandStream> decodeStreams(const ModelInfo& model);

/// Throws BadInput unless the database lists exactly the operations of each stream: one from another compilation
/// would put plausible names on the wrong operations. The compilation must have a database.
LayerMap mapLayers(const std::vector<CommandStream>& streams, const Compilation& compilation);

} // namespace npuscope
