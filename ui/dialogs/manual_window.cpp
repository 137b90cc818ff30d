#include "ui/dialogs/manual_window.h"

#include "ui/widgets/appearance.h"
#include "ui/widgets/manual_page.h"

#include <QDialog>
#include <QGridLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QShortcut>

namespace npuscope {
namespace {

QLineEdit* makeManualSearch(ManualPage* page)
{
    auto* search = new QLineEdit;
    search->setObjectName(QStringLiteral("Find on this page"));
    search->setPlaceholderText(search->objectName());
    QObject::connect(search, &QLineEdit::returnPressed, page, [page, search] {
        if (page->find(search->text()))
            return;
        page->moveCursor(QTextCursor::Start);
        page->find(search->text());
    });
    new QShortcut(QKeySequence::Find, search, search, [search] {
        search->setFocus();
        search->selectAll();
    });
    return search;
}

} // namespace

void showManual(QWidget* parent)
{
    const auto name = QStringLiteral("Manual");
    if (auto* open = parent->findChild<QDialog*>(name); open && open->isVisible()) {
        open->raise();
        open->activateWindow();
        return;
    }
    auto* window = new QDialog(parent, Qt::Window);
    window->setAttribute(Qt::WA_DeleteOnClose);
    window->setObjectName(name);
    window->setWindowTitle(QStringLiteral("Manual — npuscope"));
    window->resize(1080, 660);

    const auto pages = ManualPage::pages();
    auto* page = new ManualPage;
    auto* contents = new QListWidget;
    contents->setObjectName(QStringLiteral("Contents"));
    contents->setAccessibleName(contents->objectName());
    contents->setFixedWidth(230);
    contents->setWordWrap(true);
    contents->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (const auto& file : pages)
        contents->addItem(ManualPage::titleOf(file));
    auto* back = styledButton("Back", nullptr, "Alt+Left");
    back->setShortcut(QKeySequence::Back);

    auto* layout = new QGridLayout(window);
    layout->addWidget(back, 0, 0);
    layout->addWidget(makeManualSearch(page), 0, 1);
    layout->addWidget(contents, 1, 0, 1, 2);
    layout->addWidget(page, 0, 2, 2, 1);
    layout->setColumnStretch(2, 1);

    QObject::connect(back, &QPushButton::clicked, page, &ManualPage::goBack);
    QObject::connect(contents, &QListWidget::currentRowChanged, page,
                     [page, pages](int row) { page->open(pages.value(row)); });
    QObject::connect(page, &ManualPage::turned, window, [=] {
        const QSignalBlocker quiet(contents);
        contents->setCurrentRow(static_cast<int>(pages.indexOf(page->page())));
        back->setEnabled(page->canGoBack());
    });
    page->open(pages.front());
    page->setFocus();
    window->show();
}

} // namespace npuscope
