#pragma once

#include "core/store/files.h"

#include <QWidget>

#include <functional>

class QLabel;
class QPushButton;

namespace npuscope {

/// Chooses a company's PowerPoint template. The choice is kept for the user and not in the workspace, so that no
/// workspace can put a file of this computer's into a deck.
class TemplateChooser : public QWidget {
public:
    explicit TemplateChooser(std::function<void()> changed);

    /// Empty for none.
    const Path& file() const { return m_file; }

private:
    void choose(const Path& file);
    void showChoice();

    std::function<void()> m_changed;
    Path m_file;
    QLabel* m_name;
    QPushButton* m_remove;
};

} // namespace npuscope
