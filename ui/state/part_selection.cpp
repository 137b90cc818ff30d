#include "ui/state/part_selection.h"

namespace npuscope {

void PartSelection::selectLayers(const ResultPtr& result, std::vector<int> layers)
{
    select(result, result ? partsOfLayers(*result, std::move(layers)) : PartSet{});
}

void PartSelection::selectNode(const ResultPtr& result, int node)
{
    select(result, result ? partsOfNode(graphFor(result), node) : PartSet{});
}

PartSet PartSelection::in(const ResultPtr& result) const
{
    const bool isSame =
        result && m_result && result->id == m_result->id && result->layers.size() == m_result->layers.size();
    return isSame ? m_parts : PartSet{};
}

std::optional<Inspection> PartSelection::inspectionOf(const ResultPtr& result) const
{
    const auto parts = in(result);
    return parts.isEmpty() ? std::nullopt : std::optional(inspect(*result, graphFor(result), parts));
}

void PartSelection::select(const ResultPtr& result, PartSet parts)
{
    if (result == m_result && parts == m_parts)
        return;
    m_result = result;
    m_parts = std::move(parts);
    emit changed();
}

const ModelGraph& PartSelection::graphFor(const ResultPtr& result) const
{
    if (std::exchange(m_graphed, result) != result)
        m_graph = graphOf(*result);
    return m_graph;
}

} // namespace npuscope
