#pragma once

#include "tests/support/support.h"
#include "ui/main_window.h"
#include "ui/widgets/table_view.h"

#include <QLineEdit>
#include <QPushButton>

namespace npuscope::test {

/// Works the real window with mouse and keyboard. A step that cannot be done throws, which fails the test.
class WindowDriver {
public:
    explicit WindowDriver(const Path& workspace);

    MainWindow window;

    /// Waits for a visible widget with that object name; for any of the type if the name is empty.
    template <typename Widget>
    Widget* find(const QString& name = {})
    {
        Widget* found = nullptr;
        waitFor("a widget called \"" + name.toStdString() + "\"", [&] {
            for (auto* widget : window.findChildren<Widget*>(name))
                found = widget->isVisible() ? widget : found;
            return found != nullptr;
        });
        return found;
    }

    void click(const QString& button);
    /// Replaces the text of a line edit or a number box.
    void type(const QString& field, const QString& text);
    void chooseFromMenu(const QString& button, const QString& item);
    void openTab(const std::string& name);
    void clickListItem(const QString& list, int row, bool onTickBox = false);
    void drop(const std::vector<Path>& paths);
    /// Clicks the bar or column that has that key.
    /// The row that starts with `row`.
    void clickRow(const QString& table, const std::string& row);
    void clickChart(const QString& chart, const std::string& key);
    /// Adds a board through the board list and its dialog, up to the first question.
    void addBoard(const std::string& address, const QString& name);
    /// Answers the file dialog that is open.
    void chooseFile(const Path& path);

    void waitFor(const std::string& what, const std::function<bool()>& condition);
    /// Until all work has ended and the window shows it.
    void settle();

    /// All the text that the labels inside a widget show.
    static std::string textIn(const QWidget* widget);
    /// The cell in the row that starts with `row`, under the column with that title.
    Cell cell(const QString& table, const std::string& row, const std::string& column);
    /// Saves the window in both themes, when NPUSCOPE_SCREENSHOTS names a folder.
    void snapshot(const std::string& name, QWidget* widget = nullptr);
};

} // namespace npuscope::test
