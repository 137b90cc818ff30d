#pragma once

#include "core/figures/figure.h"
#include "core/figures/table.h"

namespace npuscope {

/// A headline number, such as "16.7 FPS" over "observed, from a camera".
struct KeyFigure {
    std::string value;
    std::string label;
};

/// A bold line and the plain text below it.
struct Statement {
    std::string lead;
    std::string text;
    /// Set apart at the right, such as "up to 4.5 ms"; often empty.
    std::string aside;
};

/// Up to four key figures in a row, above up to six statements.
struct Statements {
    std::vector<KeyFigure> figures;
    std::vector<Statement> items;
};

/// A title slide, or one that opens a part of the deck. It shows the figure's title, subtitle and footer.
struct Cover { };

/// One page of a deck or a report. All texts are plain text.
struct Slide {
    /// Every slide's title, subtitle, warning and footer are the figure's. Its chart is shown unless there is a body.
    Figure figure;
    /// A table has up to twelve rows.
    std::variant<std::monostate, Table, Statements, Cover> body;
    /// Evidence and caveats for the speaker, a paragraph a line.
    std::string notes;
};

} // namespace npuscope
