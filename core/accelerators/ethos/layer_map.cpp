#include "core/accelerators/ethos/layer_map.h"

#include "core/events/failure.h"
#include "core/text/strings.h"

#include <algorithm>
#include <set>

namespace npuscope {
namespace {

using Commands = std::vector<DebugDatabase::Command>;

bool describes(const Commands& commands, const CommandStream& stream)
{
    const auto kernels = stream.kernels();
    return std::ranges::any_of(std::array{0U, 4U}, [&](std::uint32_t shift) {
        return std::ranges::equal(commands, kernels, {}, &DebugDatabase::Command::offset,
                                  [&](const NpuOperation& kernel) { return kernel.offset + shift; });
    });
}

class Mapper {
public:
    Mapper(const std::vector<CommandStream>& streams, const Compilation& compilation)
        : m_compilation(compilation)
        , m_database(compilation.database.value())
    {
        std::set<int> used;
        for (const auto& stream : streams) {
            const auto match = std::ranges::find_if(m_database.streams, [&](const auto& entry) {
                return !used.contains(entry.first) && describes(entry.second, stream);
            });
            if (match == m_database.streams.end() || streams.size() != m_database.streams.size()) {
                throw BadInput("debug-database-mismatch",
                               "The debug database is from another compilation: its operations are not those of this "
                               "model's command stream.",
                               "Use the one that Vela wrote together with this very file.");
            }
            used.insert(match->first);
            auto& layers = map.operations.emplace_back();
            for (const auto& command : match->second) {
                layers.push_back(layerOf(command.optimised));
                if (m_partitionOf.emplace(command.optimised, map.operations.size() - 1).second)
                    m_scheduled.push_back(command.optimised);
            }
        }
        mapRows();
    }

    LayerMap map;

private:
    std::size_t layerOf(int optimisedId)
    {
        const auto optimised = m_database.optimised.find(optimisedId);
        const bool isKnown = optimised != m_database.optimised.end();
        const auto source = isKnown ? m_database.sources.find(optimised->second.source) : m_database.sources.end();
        const bool hasSource = source != m_database.sources.end();
        const auto [entry, isNew] =
            m_layerOf.emplace(std::pair(hasSource, hasSource ? source->first : optimisedId), map.layers.size());
        if (!isNew)
            return entry->second;

        if (!hasSource) {
            const auto type = isKnown ? optimised->second.type : "Operation";
            map.layers.push_back({type + " added by Vela", type});
        } else if (const auto* node = originalNode(source->second)) {
            map.layers.push_back(
                {node->name.empty() ? node->type : node->name, node->type, describeShape(node->outputShape)});
        } else {
            m_unnamed.insert(map.layers.size());
            const int number = source->second.operatorIndex >= 0 ? source->second.operatorIndex : source->first;
            map.layers.push_back({source->second.type + " " + std::to_string(number), source->second.type,
                                  describeShape(source->second.shape)});
        }
        return entry->second;
    }

    const NodeInfo* originalNode(const DebugDatabase::Source& source) const
    {
        const auto& original = m_compilation.original;
        const bool isThere =
            original && source.operatorIndex >= 0 && std::cmp_less(source.operatorIndex, original->nodes.size());
        return isThere ? &original->nodes[source.operatorIndex] : nullptr;
    }

    /// Regor's database names each row's operation. The Python core's rows follow the order in which operations first
    /// appear in the streams. A row also lends its tensor's name to a layer that the original model has not named.
    void mapRows()
    {
        const auto& rows = m_compilation.estimates.rows;
        const auto& ids = m_database.estimateRows.empty() ? m_scheduled : m_database.estimateRows;
        if (ids.size() != rows.size())
            return;
        std::size_t partition = 0;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            // A fused operation has no command of its own; it follows the one that it is fused with.
            if (const auto found = m_partitionOf.find(ids[index]); found != m_partitionOf.end())
                partition = found->second;
            const auto layer = layerOf(ids[index]);
            map.rows.push_back({partition, layer});
            if (m_unnamed.erase(layer) > 0 && !rows[index].name.empty())
                map.layers[layer] = {rows[index].name, rows[index].sourceType, map.layers[layer].shape};
        }
    }

    const Compilation& m_compilation;
    const DebugDatabase& m_database;
    std::map<std::pair<bool, int>, std::size_t> m_layerOf;
    std::map<int, std::size_t> m_partitionOf;
    std::vector<int> m_scheduled;
    std::set<std::size_t> m_unnamed;
};

} // namespace

std::vector<CommandStream> decodeStreams(const ModelInfo& model)
{
    std::vector<CommandStream> streams;
    streams.reserve(model.partitions.size());
    for (const auto& partition : model.partitions)
        streams.push_back(decodeCommandStream(partition.payload));
    return streams;
}

LayerMap mapLayers(const std::vector<CommandStream>& streams, const Compilation& compilation)
{
    return Mapper(streams, compilation).map;
}

} // namespace npuscope
