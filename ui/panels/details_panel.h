#pragma once

#include "core/figures/table.h"
#include "ui/state/library.h"

#include <QScrollArea>

namespace npuscope {

/// What must be known about the selected result, and what the selected model is made of.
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
        bool takesStatements = false;

        bool operator==(const Content&) const = default;
    };

    Content gather() const;
    void refresh();

    Library& m_library;
    std::optional<Content> m_shown;
};

} // namespace npuscope
