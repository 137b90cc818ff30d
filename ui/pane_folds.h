#pragma once

#include "ui/state/library.h"

#include <QWidget>

#include <array>

class QAction;

namespace npuscope {

class Places;

/// The buttons and keys that fold the two side panes, and the upper or lower half of a page that has two. What is
/// folded is remembered for the user, and the halves for each page.
class PaneFolds : public QWidget {
public:
    PaneFolds(Library& library, Places& places, QWidget& modelList, QWidget& details);

    /// For a menu, which also makes their keys work.
    QList<QAction*> foldActions() const { return {m_actions.begin(), m_actions.end()}; }

private:
    enum Pane : std::uint8_t { Left, Upper, Lower, Right };

    QString settingOf(Pane pane) const;
    bool isFolded(Pane pane) const;
    void setFolded(Pane pane, bool isFolded);
    void apply();
    /// A pane that would have nothing in it is not shown, and cannot be unfolded.
    void applyToSide(Pane pane, QWidget& widget, bool hasContent);
    void applyToHalves();

    Library& m_library;
    Places& m_places;
    QWidget& m_modelList;
    QWidget& m_details;
    /// By Pane. One is checked while its pane is open.
    std::array<QAction*, 4> m_actions{};
    QStringList m_folded;
};

} // namespace npuscope
