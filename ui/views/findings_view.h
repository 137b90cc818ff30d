#pragma once

#include "core/analysis/advice/advice.h"
#include "ui/views/view.h"

class QScrollArea;

namespace npuscope {

class Bench;
class FindingsScope;

/// What the results say and what to do next, largest gain first, each with a link to its evidence.
class FindingsView : public View {
public:
    FindingsView(Library& library, Bench& bench);

private:
    void refresh() override;
    QWidget* makeCard(const Advice& advice);

    /// Null unless the advice offers variants, and its model's file is in the workspace.
    QWidget* makeOfferToTry(const Advice& advice);

    Bench& m_bench;
    QScrollArea* m_scroll;
    FindingsScope* m_scope;
    std::optional<Table> m_shown;
    std::vector<std::vector<std::string>> m_shownOffers;
};

} // namespace npuscope
