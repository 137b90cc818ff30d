#include "ui/dialogs/deck_editor.h"

#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "ui/charts/slide_painter.h"
#include "ui/widgets/appearance.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

#include <algorithm>

namespace npuscope {
namespace {

constexpr QSize thumbnailSize(128, 72);
constexpr QSize slidePreviewSize(560, 315);

/// Painted large and then reduced, since tiny type is not legible when it is painted directly.
QPixmap pictureOfSlide(const Slide& slide, const Theme& theme, const QSize& size, double pixelRatio)
{
    QImage image(2 * size * pixelRatio, QImage::Format_RGB32);
    QPainter painter(&image);
    paintSlide(painter, image.rect(), slide, theme);
    painter.setPen(QPen(currentTheme().line, 4 * pixelRatio));
    painter.drawRect(image.rect());
    painter.end();
    auto picture = QPixmap::fromImage(image.scaled(size * pixelRatio, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
    picture.setDevicePixelRatio(pixelRatio);
    return picture;
}

} // namespace

DeckEditor::DeckEditor(Report report, std::function<void(const DeckChoices&)> remember)
    : m_report(std::move(report))
    , m_remember(std::move(remember))
    , m_list(new QListWidget)
    , m_preview(new QLabel)
    , m_title(new QLineEdit)
    , m_staleNotice(plainLabel({}, "error-text"))
    , m_count(plainLabel({}, "muted"))
    , m_earlier(styledButton("Earlier", nullptr, "Move this slide up; or drag it"))
    , m_later(styledButton("Later", nullptr, "Move this slide down; or drag it"))
{
    m_list->setObjectName(QStringLiteral("Slides"));
    m_list->setAccessibleName(m_list->objectName());
    m_list->setIconSize(thumbnailSize);
    m_list->setMinimumSize(390, 4 * (thumbnailSize.height() + 10) + 50);
    m_list->setWordWrap(true);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_list->setDragDropMode(QAbstractItemView::InternalMove);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 8);
    layout->setSpacing(14);
    layout->addWidget(m_list, 1);
    layout->addWidget(makeSlidePane());

    connect(m_list, &QListWidget::currentRowChanged, this, &DeckEditor::showCurrent);
    connect(m_list, &QListWidget::itemChanged, this, [this](QListWidgetItem* item) { noteTick(m_list->row(item)); });
    // The list is filled anew, which must wait until the drop is over.
    connect(m_list->model(), &QAbstractItemModel::rowsMoved, this, &DeckEditor::noteDrop, Qt::QueuedConnection);
    connect(m_title, &QLineEdit::textEdited, this, &DeckEditor::retitle);
    connect(m_earlier, &QPushButton::clicked, this, [this] { moveCurrent(-1); });
    connect(m_later, &QPushButton::clicked, this, [this] { moveCurrent(1); });
    rebuild();
    // A title that no longer holds is the first thing to see.
    const auto stale = std::ranges::find_if(m_pages, [](const DeckPage& page) { return !page.staleTitle.empty(); });
    if (stale != m_pages.end())
        m_list->setCurrentRow(static_cast<int>(stale - m_pages.begin()));
}

QWidget* DeckEditor::makeSlidePane()
{
    m_preview->setFixedSize(slidePreviewSize);
    m_title->setObjectName(QStringLiteral("Slide title"));
    m_title->setAccessibleName(m_title->objectName());
    m_title->setToolTip(QStringLiteral("The slide's title. Clear it to have its own again."));
    m_staleNotice->setWordWrap(true);
    auto* resetButton = styledButton("Reset", nullptr, "All slides, in their usual order and with their own titles");
    connect(resetButton, &QPushButton::clicked, this, &DeckEditor::reset);

    auto* buttons = new QHBoxLayout;
    for (auto* button : {m_earlier, m_later, resetButton}) {
        button->setAutoDefault(false);
        buttons->addWidget(button);
    }
    buttons->addStretch();
    buttons->addWidget(m_count);
    auto* pane = new QWidget;
    pane->setFixedWidth(slidePreviewSize.width());
    auto* layout = new QVBoxLayout(pane);
    layout->setContentsMargins({});
    layout->addWidget(m_preview);
    layout->addWidget(m_title);
    layout->addWidget(m_staleNotice);
    layout->addStretch();
    layout->addLayout(buttons);
    return pane;
}

std::size_t DeckEditor::keptCount() const
{
    return static_cast<std::size_t>(std::ranges::count(m_pages, false, &DeckPage::isDropped));
}

void DeckEditor::setHasAppendix(bool hasAppendix)
{
    m_report.deck.hasAppendix = hasAppendix;
    rememberAndRebuild();
}

void DeckEditor::setTargets(std::vector<std::string> targets)
{
    m_report.deck.targets = std::move(targets);
    rememberAndRebuild();
}

void DeckEditor::setTheme(const Theme& theme)
{
    m_theme = theme;
    rebuild();
}

void DeckEditor::rememberAndRebuild()
{
    m_remember(m_report.deck);
    rebuild();
}

void DeckEditor::rebuild()
{
    const auto* current = m_list->currentItem();
    const auto currentId = current ? current->data(Qt::UserRole).toString().toStdString() : "";
    m_report.isBrief = !m_report.deck.hasAppendix;
    m_pages = composeDeck(m_report);
    std::erase_if(m_pages, [&](const DeckPage& page) { return page.isAppendix && m_report.isBrief; });
    {
        const QSignalBlocker blocker(m_list);
        m_list->clear();
        for (const auto& page : m_pages) {
            auto* item = new QListWidgetItem(m_list);
            item->setData(Qt::UserRole, toQt(page.id));
            item->setCheckState(page.isDropped ? Qt::Unchecked : Qt::Checked);
            describeItem(m_list->count() - 1);
        }
        const auto same = std::ranges::find(m_pages, currentId, &DeckPage::id);
        m_list->setCurrentRow(same == m_pages.end() ? 0 : static_cast<int>(same - m_pages.begin()));
    }
    showCurrent();
}

void DeckEditor::describeItem(int row)
{
    const QSignalBlocker blocker(m_list);
    const auto& page = m_pages[static_cast<std::size_t>(row)];
    auto* item = m_list->item(row);
    item->setText(toQt((page.staleTitle.empty() ? "" : "⚠ ") + printable(page.slide.figure.title)));
    const auto picture = pictureOfSlide(page.slide, m_theme, thumbnailSize, devicePixelRatioF());
    QIcon icon(picture);
    icon.addPixmap(picture, QIcon::Selected);
    item->setIcon(icon);
    item->setSizeHint({0, thumbnailSize.height() + 10});
}

DeckPage* DeckEditor::currentPage()
{
    const auto* item = m_list->currentItem();
    const auto page =
        std::ranges::find(m_pages, item ? item->data(Qt::UserRole).toString().toStdString() : "", &DeckPage::id);
    return page == m_pages.end() ? nullptr : &*page;
}

void DeckEditor::showCurrent()
{
    const auto* page = currentPage();
    if (!page)
        return;
    m_preview->setPixmap(pictureOfSlide(page->slide, m_theme, slidePreviewSize, devicePixelRatioF()));
    m_title->setPlaceholderText(toQt(printable(page->unedited.replaced)));
    m_title->setText(toQt(printable(page->slide.figure.title)));
    m_title->setCursorPosition(0);
    m_staleNotice->setText(
        toQt("Your title “" + printable(page->staleTitle) + "” was written for other results, so it is not used."));
    m_staleNotice->setVisible(!page->staleTitle.empty());
    m_earlier->setEnabled(page != &m_pages.front() && (page - 1)->isAppendix == page->isAppendix);
    m_later->setEnabled(page != &m_pages.back() && (page + 1)->isAppendix == page->isAppendix);
    m_count->setText(toQt(formatCounted(keptCount(), "slide")));
}

void DeckEditor::noteTick(int row)
{
    auto& page = m_pages[static_cast<std::size_t>(row)];
    page.isDropped = m_list->item(row)->checkState() != Qt::Checked;
    if (page.isDropped)
        m_report.deck.dropped.insert(page.id);
    else
        m_report.deck.dropped.erase(page.id);
    m_remember(m_report.deck);
    showCurrent();
}

void DeckEditor::noteOrder(const std::vector<std::string>& ids)
{
    // Slides that are not listed now keep their order among themselves.
    auto& order = m_report.deck.order;
    std::erase_if(order, [&](const std::string& id) { return std::ranges::count(ids, id) > 0; });
    order.insert(order.begin(), ids.begin(), ids.end());
    rememberAndRebuild();
}

void DeckEditor::noteDrop()
{
    std::vector<std::string> ids;
    ids.reserve(m_pages.size());
    for (int row = 0; row < m_list->count(); ++row)
        ids.push_back(m_list->item(row)->data(Qt::UserRole).toString().toStdString());
    noteOrder(ids);
}

void DeckEditor::moveCurrent(int step)
{
    std::vector<std::string> ids;
    std::ranges::transform(m_pages, std::back_inserter(ids), &DeckPage::id);
    const auto current = ids.begin() + m_list->currentRow();
    std::iter_swap(current, current + step);
    noteOrder(ids);
}

void DeckEditor::retitle(const QString& text)
{
    auto* page = currentPage();
    if (!page)
        return;
    auto edit = page->unedited;
    edit.text = text.trimmed().toStdString();
    page->slide.figure.title = edit.text.empty() ? edit.replaced : edit.text;
    page->staleTitle.clear();
    if (page->slide.figure.title == edit.replaced)
        m_report.deck.titles.erase(page->id);
    else
        m_report.deck.titles[page->id] = std::move(edit);
    m_remember(m_report.deck);
    m_staleNotice->hide();
    m_preview->setPixmap(pictureOfSlide(page->slide, m_theme, slidePreviewSize, devicePixelRatioF()));
    describeItem(m_list->currentRow());
}

void DeckEditor::reset()
{
    m_report.deck = {.targets = m_report.deck.targets, .hasAppendix = m_report.deck.hasAppendix};
    rememberAndRebuild();
}

} // namespace npuscope
