#pragma once

#include "core/analysis/advice/advice.h"
#include "ui/views/view.h"

class QScrollArea;

namespace npuscope {

/// What the results say and what to do next, largest gain first, each with a link to its evidence.
class FindingsView : public View {
public:
    explicit FindingsView(Library& library);

private:
    void refresh() override;
    QWidget* makeCard(const Advice& advice);

    QScrollArea* m_scroll;
    std::optional<Table> m_shown;
};

} // namespace npuscope
