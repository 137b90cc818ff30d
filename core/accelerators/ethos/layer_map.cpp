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

BadInput foreignDatabase()
{
    return {"debug-database-mismatch",
            "The debug database is from another compilation: its operations are not those of this model's command "
            "stream.",
            "Use the one that Vela wrote together with this very file."};
}

/// The Python core turns such an operation into a DMA or into nothing, so the database has no command for it.
bool isPlainCopy(const VelaRow& row)
{
    return row.type == "Memcpy";
}

class Mapper {
public:
    Mapper(const std::vector<CommandStream>& streams, const Compilation& compilation)
        : m_compilation(compilation)
        , m_database(compilation.database.value())
        , m_rows(compilation.estimates.rows)
    {
        for (const auto& stream : streams)
            addPartition(stream);
        // Further streams belong to other subgraphs, such as a loop's body. Empty streams alone prove no match.
        if (streams.size() != m_database.streams.size() && m_partitionOf.empty())
            throw foreignDatabase();
        if (m_rows.empty() || streams.empty())
            return;
        if (m_database.estimateRows.empty())
            mapPythonRows();
        else
            mapRegorRows();
    }

    LayerMap map;

private:
    void addPartition(const CommandStream& stream)
    {
        const auto match = std::ranges::find_if(m_database.streams, [&](const auto& entry) {
            return !m_partitionOfStream.contains(entry.first) && describes(entry.second, stream);
        });
        if (match == m_database.streams.end())
            throw foreignDatabase();
        const auto partition = map.operations.size();
        m_partitionOfStream[match->first] = partition;
        auto& layers = map.operations.emplace_back();
        for (const auto& command : match->second) {
            layers.push_back(layerOf(command.optimised));
            m_partitionOf.emplace(command.optimised, partition);
        }
    }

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
            map.layers.push_back({node->name.empty() ? node->type : node->name,
                                  node->type,
                                  node->outputShape,
                                  source->second.operatorIndex,
                                  {source->second.operatorIndex}});
        } else {
            m_unnamed.insert(map.layers.size());
            const int number = source->second.operatorIndex >= 0 ? source->second.operatorIndex : source->first;
            map.layers.push_back({source->second.type + " " + std::to_string(number), source->second.type,
                                  source->second.shape, number});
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

    /// A row lends its tensor's name to a layer that the original model has not named.
    void addRow(const VelaRow& row, std::size_t partition, int optimisedId)
    {
        const auto layer = layerOf(optimisedId);
        map.rows.push_back({partition, layer});
        if (m_unnamed.erase(layer) > 0 && !row.name.empty())
            map.layers[layer] = {row.name, row.sourceType, map.layers[layer].shape, map.layers[layer].number};
    }

    /// Regor's database names each row's operation. The rows are of one subgraph, which need not be the main one.
    void mapRegorRows()
    {
        const auto& ids = m_database.estimateRows;
        map.hasForeignRows = ids.size() != m_rows.size();
        if (map.hasForeignRows || std::ranges::none_of(ids, [&](int id) { return m_partitionOf.contains(id); }))
            return;
        std::size_t partition = 0;
        for (std::size_t index = 0; index < m_rows.size(); ++index) {
            // A fused operation has no command of its own; it follows the one that it is fused with.
            if (const auto found = m_partitionOf.find(ids[index]); found != m_partitionOf.end())
                partition = found->second;
            addRow(m_rows[index], partition, ids[index]);
        }
    }

    /// The Python core writes a table for each stream, in the order in which operations first appear in it.
    void mapPythonRows()
    {
        std::vector<int> scheduled;
        std::set<int> seen;
        for (const auto& stream : m_database.streams) {
            for (const auto& command : stream.second) {
                if (seen.insert(command.optimised).second)
                    scheduled.push_back(command.optimised);
            }
        }
        map.hasForeignRows = std::ssize(scheduled) != std::ssize(m_rows) - std::ranges::count_if(m_rows, isPlainCopy);
        if (map.hasForeignRows || m_partitionOfStream.size() != m_database.streams.size())
            return;
        auto next = scheduled.begin();
        for (const auto& row : m_rows) {
            if (isPlainCopy(row)) {
                map.rows.push_back({partitionOfTable(row.table), map.layers.size()});
                map.layers.push_back({row.name, row.sourceType});
            } else {
                addRow(row, m_partitionOf.at(*next), *next);
                ++next;
            }
        }
    }

    std::size_t partitionOfTable(std::size_t table) const
    {
        const auto place = std::min(table, m_partitionOfStream.size() - 1);
        return std::next(m_partitionOfStream.begin(), static_cast<std::ptrdiff_t>(place))->second;
    }

    const Compilation& m_compilation;
    const DebugDatabase& m_database;
    const std::vector<VelaRow>& m_rows;
    std::map<std::pair<bool, int>, std::size_t> m_layerOf;
    /// By the id of an optimised operation.
    std::map<int, std::size_t> m_partitionOf;
    std::map<int, std::size_t> m_partitionOfStream;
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
