#pragma once

#include "core/accelerators/tidl/state.h"
#include "core/analysis/result.h"

/// Runs on a C7x.
namespace npuscope {

/// Why the run is no C7x result, although the runtime may have reported success.
std::optional<Problem> diagnoseTidl(const Run& run);

/// From what the agent reports of TI's libraries.
std::optional<Problem> explainTidlFailure(const Pass& pass);
/// A sentence on how to get artifacts for this board.
std::string compileForTidlAdvice(const BoardInfo& board);

/// How much of the model the runtime said it had offloaded.
std::optional<TidlOffload> offloadOf(const Run& run);

/// One subgraph, as means over the runs.
struct SubgraphProfile {
    Layer node;
    std::vector<Layer> layers;
    /// In the table's closing sum, but in none of its rows.
    Value unlistedCycles = Value::zero();
};

/// From the tables of layer cycles, named from the artifacts. Adds the findings that the tables call for.
std::vector<SubgraphProfile> profileSubgraphs(Result& result, const Run& run);

/// Adds cycles, MACs, DDR traffic, copy times and the published time.
void addTidlMetrics(Result& result, const Run& run, const std::vector<SubgraphProfile>& subgraphs);

/// Fills `result.layers` with model > subgraph > layer. The result's times must be in place.
void addTidlLayers(Result& result, const Run& run, const std::vector<SubgraphProfile>& subgraphs);

} // namespace npuscope
