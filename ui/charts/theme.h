#pragma once

#include "core/figures/figure.h"

#include <QColor>
#include <QFont>

#include <map>

namespace npuscope {

/// The colours of the window and of every chart.
struct Theme {
    bool isDark = false;
    QColor window;
    QColor panel;
    QColor text;
    QColor muted;
    QColor line;
    QColor accent;
    QColor good;
    QColor warning;
    QColor error;
    /// Colours that a template has put in place of the usual ones.
    std::map<Meaning, QColor> replaced;

    static Theme light();
    static Theme dark();

    /// Mostly from the sets of Okabe and Ito and of Paul Tol, which colour-blind viewers can tell apart.
    QColor colourOf(Meaning meaning) const;
    QColor colourOf(Severity severity) const;
    /// `colour` thinned with the panel's colour; `strength` runs from 0 to 1.
    QColor tint(const QColor& colour, double strength) const;
};

/// Black or white, whichever reads better on `fill`.
QColor inkOn(const QColor& fill);

QFont themeFont(double pixels, QFont::Weight weight = QFont::Normal);

inline QString toQt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

} // namespace npuscope
