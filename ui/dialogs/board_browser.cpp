#include "ui/dialogs/board_browser.h"

#include "core/text/strings.h"
#include "core/text/window_wording.h"
#include "ui/dialogs/simple_dialogs.h"
#include "ui/widgets/appearance.h"

#include <QFormLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPointer>
#include <QPushButton>

#include <algorithm>

namespace npuscope {
namespace {

/// A folder that cannot be read must not cost the connection, so that is an answer too.
Json readBoardFolder(Board& board, const std::string& path)
{
    try {
        return board.agent().call(Event("browse", {{"path", path}}));
    } catch (const ConnectionLost&) {
        throw;
    } catch (const Failure& failure) {
        return Json::Object{{"problem", failure.problem().message()}};
    }
}

class BoardBrowser : public FormDialog {
public:
    BoardBrowser(QWidget* parent, Bench& bench)
        : FormDialog(parent, "Browse the board")
        , m_bench(bench)
        , m_path(new QLineEdit)
        , m_list(new QListWidget)
        , m_status(plainLabel({}, "muted"))
    {
        auto* up = styledButton("Up", nullptr, "The folder above this one");
        form().addRow(sideBySide({m_path, up}));
        form().addRow(m_list);
        form().addRow(m_status);
        m_path->setObjectName(QStringLiteral("Folder on the board"));
        m_path->setAccessibleName(m_path->objectName());
        m_list->setObjectName(QStringLiteral("Files on the board"));
        m_list->setAccessibleName(m_list->objectName());
        m_list->setMinimumHeight(280);
        m_status->setWordWrap(true);
        connect(up, &QPushButton::clicked, this, [this] { enter(m_folder.parent_path()); });
        connect(m_list, &QListWidget::itemActivated, this, &BoardBrowser::activate);
        connect(&bench, &Bench::problemArose, this,
                [this](const Problem& problem) { m_status->setText(toQt(wordedForWindow(problem.message()))); });
    }

    void enter(const std::string& path)
    {
        m_status->setText(toQt("Waiting for " + printable(m_bench.current().config().displayName()) + "…"));
        const QPointer<BoardBrowser> browser(this);
        m_bench.enqueueOnCurrent(
            [browser, folder = path.empty() || path == "~" ? "~/" : path](Board& board, const JobContext&) {
                return [browser, listing = readBoardFolder(board, folder)] {
                    if (browser)
                        browser->showListing(listing);
                };
            });
    }

    void handOver(const BoardPick& use) const
    {
        if (m_folder.empty())
            throw BadInput("nothing-to-trace", "No folder has been read yet.", "Type its path and press Enter.");
        const auto name = m_list->selectedItems().empty() ? std::string() : nameOf(m_list->selectedItems().front());
        if (name.ends_with('/'))
            use((m_folder / name).parent_path(), {});
        else
            use(m_folder, name);
    }

protected:
    /// In the path and in the list, Enter opens a folder and does not end the dialog.
    void keyPressEvent(QKeyEvent* event) override
    {
        const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
        if (isEnter && focusWidget() == m_path)
            enter(textOf(m_path));
        else if (!isEnter || focusWidget() != m_list)
            FormDialog::keyPressEvent(event);
    }

private:
    /// A folder's ends in a slash.
    static std::string nameOf(const QListWidgetItem* item) { return item->data(Qt::UserRole).toString().toStdString(); }

    void activate(QListWidgetItem* item)
    {
        m_list->setCurrentItem(item);
        if (nameOf(item).ends_with('/'))
            enter(m_folder / nameOf(item));
        else
            findChild<QPushButton*>(QStringLiteral("Choose"))->click();
    }

    void showListing(const Json& listing)
    {
        if (listing.has("problem")) {
            m_status->setText(toQt(printable(listing["problem"].text())));
            return;
        }
        m_folder = Path(listing["path"].text()).parent_path();
        m_path->setText(toQt(m_folder.string()));
        m_list->clear();
        addItems(listing["folders"].texts(), "/");
        addItems(listing["files"].texts(), "");
        m_list->setFocus();
        m_status->setText(
            listing["has_more"].flag()
                ? toQt("Only " + std::to_string(m_list->count()) + " of the entries here are shown.")
                : QStringLiteral("Choose a script to run, or a folder to start in. A double click opens a folder."));
    }

    void addItems(std::vector<std::string> names, const std::string& ending)
    {
        std::erase_if(names, [](const std::string& name) { return name.starts_with('.') || name == "__pycache__"; });
        std::ranges::sort(names, {}, lowered);
        for (const auto& name : names) {
            auto* item = new QListWidgetItem(toQt(printable(name) + ending), m_list);
            item->setData(Qt::UserRole, toQt(name + ending));
            if (item->text().contains(QChar::ReplacementCharacter)) {
                item->setFlags(Qt::NoItemFlags);
                item->setToolTip(plainTooltip("This name is not UTF-8, so only the command line can give it."));
            }
        }
    }

    Bench& m_bench;
    QLineEdit* m_path;
    QListWidget* m_list;
    QLabel* m_status;
    /// The one on show; empty until the board has answered.
    Path m_folder;
};

} // namespace

void browseBoard(QWidget* parent, Bench& bench, const std::string& start, const BoardPick& use)
{
    auto* browser = new BoardBrowser(parent, bench);
    browser->openWith("Choose", [browser, use] { browser->handOver(use); });
    // Last, so that a question about the board comes up in front.
    browser->enter(start);
}

} // namespace npuscope
