#pragma once

#include "core/figures/inspection.h"

#include <QObject>

namespace npuscope {

/// The one selection inside a model, which the graph, the flame chart, the tables, the findings and the inspector
/// share.
class PartSelection : public QObject {
    Q_OBJECT

public:
    void selectLayers(const ResultPtr& result, std::vector<int> layers);
    void selectNode(const ResultPtr& result, int node);
    void clear() { select(nullptr, {}); }

    /// Empty for another run, and for a later state of a live one whose layers are others. `result` may be null.
    PartSet in(const ResultPtr& result) const;
    /// Likewise.
    std::optional<Inspection> inspectionOf(const ResultPtr& result) const;

signals:
    void changed();

private:
    void select(const ResultPtr& result, PartSet parts);
    const ModelGraph& graphFor(const ResultPtr& result) const;

    ResultPtr m_result;
    PartSet m_parts;
    mutable ResultPtr m_graphed;
    mutable ModelGraph m_graph;
};

} // namespace npuscope
