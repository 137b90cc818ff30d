#pragma once

#include "core/figures/table.h"
#include "ui/state/library.h"

#include <QScrollArea>

class QLabel;

namespace npuscope {

/// What must be known about the selected result, and what the selected model is made of; or a summary of several.
class DetailsPanel : public QScrollArea {
public:
    explicit DetailsPanel(Library& library);

private:
    struct Content {
        std::string name;
        std::string topFinding;
        std::vector<std::pair<Severity, std::string>> findings;
        std::vector<std::pair<std::string, std::string>> facts;
        Table nodes;
        bool takesSuppliedFacts = false;

        bool operator==(const Content&) const = default;
    };

    Content gather() const;
    Content gatherOnSeveral(const std::vector<std::string>& names) const;
    /// Shows `content` if only the wording of its findings is new, as it is many times a second during a run.
    bool reword(const Content& content);
    void refresh();

    Library& m_library;
    std::optional<Content> m_shown;
    QLabel* m_topFinding = nullptr;
    std::vector<QLabel*> m_findings;
};

} // namespace npuscope
