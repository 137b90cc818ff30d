#pragma once

#include "core/writers/deck.h"
#include "ui/charts/theme.h"

#include <QWidget>

#include <functional>

class QLabel;
class QLineEdit;
class QListWidget;
class QPushButton;

namespace npuscope {

/// A deck's thumbnails, to tick and to reorder, beside the current slide and its title.
class DeckEditor : public QWidget {
public:
    /// `remember` is called after each change.
    DeckEditor(Report report, std::function<void(const DeckChoices&)> remember);

    /// With the choices so far.
    const Report& report() const { return m_report; }
    std::size_t keptCount() const;

    void setHasAppendix(bool hasAppendix);
    void setTargets(std::vector<std::string> targets);
    void setTheme(const Theme& theme);

private:
    QWidget* makeSlidePane();
    /// Composes the deck again and lists it, keeping the current slide current.
    void rebuild();
    void rememberAndRebuild();
    void describeItem(int row);
    void showCurrent();
    /// Null while the list is being filled.
    DeckPage* currentPage();

    void noteTick(int row);
    void noteOrder(const std::vector<std::string>& ids);
    void noteDrop();
    void moveCurrent(int step);
    void retitle(const QString& text);
    void reset();

    Report m_report;
    std::function<void(const DeckChoices&)> m_remember;
    Theme m_theme = Theme::light();
    /// One for each row.
    std::vector<DeckPage> m_pages;
    QListWidget* m_list;
    QLabel* m_preview;
    QLineEdit* m_title;
    QLabel* m_staleNotice;
    QLabel* m_count;
    QPushButton* m_earlier;
    QPushButton* m_later;
};

} // namespace npuscope
