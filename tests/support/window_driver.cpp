#include "tests/support/window_driver.h"

#include "ui/widgets/appearance.h"
#include "ui/widgets/figure_view.h"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QMimeData>
#include <QTabBar>

namespace npuscope::test {
namespace {

std::size_t rowStartingWith(const Table& table, const std::string& text)
{
    return std::ranges::find_if(table.rows, [&](const Row& row) { return row.cells[0].text.starts_with(text); })
        - table.rows.begin();
}

} // namespace

WindowDriver::WindowDriver(const Path& workspace)
    : window((applyTheme(ThemeChoice::Light), workspace))
{
    window.resize(1280, 720);
    window.show();
    waitFor("the window", [&] { return window.isActiveWindow(); });
}

void WindowDriver::waitFor(const std::string& what, const std::function<bool()>& condition)
{
    if (!QTest::qWaitFor(condition, 60'000))
        throw std::runtime_error("waited in vain for " + what + ". The window says:\n" + textIn(&window));
}

void WindowDriver::settle()
{
    waitFor("the work to end", [&] { return !window.workbench().isBusy(); });
    bool hasRefreshed = false;
    const QObject listener;
    auto& library = window.workbench().library();
    QObject::connect(&library, &Library::changed, &listener, [&] { hasRefreshed = true; });
    library.edit([](Workspace&) {});
    waitFor("the views", [&] { return hasRefreshed && library.isReportCurrent(); });
    QTest::qWait(10);
}

void WindowDriver::click(const QString& button)
{
    auto* found = find<QAbstractButton>(button);
    waitFor(button.toStdString() + " to be enabled", [&] { return found->isEnabled(); });
    QTest::mouseClick(found, Qt::LeftButton, {}, {8, found->height() / 2});
}

void WindowDriver::type(const QString& field, const QString& text)
{
    auto* widget = find<QWidget>(field);
    widget->setFocus();
    QTest::keyClick(widget, Qt::Key_A, Qt::ControlModifier);
    if (text.isEmpty())
        QTest::keyClick(widget, Qt::Key_Backspace);
    QTest::keyClicks(widget, text);
}

void WindowDriver::chooseFromMenu(const QString& button, const QString& item)
{
    auto* menu = find<QPushButton>(button)->menu();
    menu->popup({});
    const auto actions = menu->actions();
    const auto action =
        std::ranges::find_if(actions, [&](const QAction* candidate) { return candidate->text().remove('&') == item; });
    if (action == actions.end())
        throw std::runtime_error("no menu item called " + item.toStdString());
    // Qt 6.8 may close a menu on a press that no movement of the pointer led up to.
    const auto target = menu->actionGeometry(*action).center();
    for (int distance = 8; distance >= 0; --distance)
        QTest::mouseMove(menu->windowHandle(), target - QPoint(distance, 0));
    QTest::mouseClick(menu, Qt::LeftButton, {}, target);
}

void WindowDriver::openTab(const std::string& name)
{
    const auto view = viewNamed(name);
    if (!view)
        throw std::runtime_error("no view called " + name);
    static const std::map<std::string, int> places{
        {"overview", 0},   {"layers", 1},   {"graph", 1},  {"operators", 1}, {"memory", 2},
        {"efficiency", 2}, {"vela", 2},     {"frame", 3},  {"pipeline", 3},  {"system", 3},
        {"findings", 4},   {"variants", 4}, {"compare", 4}};
    const auto clickTab = [](QTabBar* bar, int index) {
        QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
    };
    settle();
    clickTab(find<QTabBar>("Places"), places.at(name));
    auto* pages = window.findChild<QTabBar*>("Pages");
    for (int index = 0; pages->isVisible() && index < pages->count(); ++index) {
        if (pages->tabData(index).toString().toStdString() == name)
            clickTab(pages, index);
    }
    // A page that does not apply is not offered, and opens only by its name, as for a screenshot.
    window.workbench().showView(*view);
    settle();
}

void WindowDriver::clickListItem(const QString& list, int row, bool onTickBox)
{
    auto* widget = find<QListWidget>(list);
    waitFor("the list's row", [&] { return widget->count() > row; });
    const auto rect = widget->visualItemRect(widget->item(row));
    QTest::mouseClick(widget->viewport(), Qt::LeftButton, {},
                      onTickBox ? QPoint(rect.left() + 13, rect.center().y()) : rect.center());
}

void WindowDriver::clickRow(const QString& table, const std::string& row)
{
    auto* view = find<TableView>(table);
    const auto index = view->model()->index(static_cast<int>(rowStartingWith(view->table(), row)), 0);
    view->scrollTo(index);
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->visualRect(index).center());
}

void WindowDriver::drop(const std::vector<Path>& paths)
{
    QList<QUrl> urls;
    for (const auto& path : paths)
        urls.append(QUrl::fromEncoded("file://" + QByteArray(path.c_str()).toPercentEncoding("/")));
    QMimeData data;
    data.setUrls(urls);
    QDragEnterEvent enter(window.rect().center(), Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&window, &enter);
    QDropEvent release(window.rect().center(), Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&window, &release);
    settle();
}

void WindowDriver::clickChart(const QString& chart, const std::string& key)
{
    auto* view = find<FigureView>(chart);
    view->repaint();
    const auto hit = std::ranges::find(view->hitAreas(), key, &HitArea::key);
    if (hit == view->hitAreas().end())
        throw std::runtime_error("the chart has nothing keyed " + key);
    QTest::mouseClick(view, Qt::LeftButton, {}, hit->rect.center().toPoint());
}

void WindowDriver::addBoard(const std::string& address, const QString& name)
{
    QTest::keyClick(find<QComboBox>("Board"), Qt::Key_End);
    type("Address", address.c_str());
    type("Name", name);
    snapshot("add-board", find<QDialog>());
    click("Add and Connect");
}

void WindowDriver::chooseFile(const Path& path)
{
    // Set at once: typed key by key, a path would be completed on the way.
    auto* name = find<QLineEdit>("fileNameEdit");
    waitFor("the file dialog", [&] { return QApplication::activeWindow() == name->window(); });
    name->setText(path.c_str());
    QTest::keyClick(name, Qt::Key_Return);
    waitFor("the file dialog to close",
            [&] { return std::ranges::none_of(window.findChildren<QFileDialog*>(), &QWidget::isVisible); });
}

std::string WindowDriver::textIn(const QWidget* widget)
{
    std::vector<std::string> texts;
    for (const auto* label : widget->findChildren<QLabel*>())
        texts.push_back(label->isVisible() ? label->text().remove(QChar(0x200B)).toStdString() : "");
    return joined(texts, "\n");
}

Cell WindowDriver::cell(const QString& table, const std::string& row, const std::string& column)
{
    const auto& shown = find<TableView>(table)->table();
    const auto columnIndex = std::ranges::find(shown.columns, column, &Column::title) - shown.columns.begin();
    return shown.rows.at(rowStartingWith(shown, row)).cells.at(columnIndex);
}

void WindowDriver::snapshot(const std::string& name, QWidget* widget)
{
    const auto folder = qEnvironmentVariable("NPUSCOPE_SCREENSHOTS");
    if (folder.isEmpty())
        return;
    makeFolder(folder.toStdString());
    for (const auto theme : {ThemeChoice::Dark, ThemeChoice::Light}) {
        applyTheme(theme);
        emit window.workbench().library().changed();
        QTest::qWait(60);
        const auto file = folder + "/" + name.c_str() + (theme == ThemeChoice::Dark ? "-dark.png" : ".png");
        if (!(widget ? widget : &window)->grab().save(file))
            throw std::runtime_error("cannot save " + file.toStdString());
    }
}

} // namespace npuscope::test
