#include "ui/widgets/manual_page.h"

#include "ui/widgets/appearance.h"

#include <QAbstractTextDocumentLayout>
#include <QDesktopServices>
#include <QDir>
#include <QFile>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

#include <algorithm>

/// A static library's resources must be named by its code, outside any namespace, or the linker drops them.
static void loadManual()
{
    Q_INIT_RESOURCE(manual);
}

namespace npuscope {
namespace {

constexpr int widestPicture = 760;

QString manualFile(const QString& name)
{
    loadManual();
    return QStringLiteral(":/manual/") + name;
}

QString markdownOf(const QString& page)
{
    QFile file(manualFile(page));
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

/// As GitHub makes it, since the pages are written to be read there too.
QString anchorOf(const QString& heading)
{
    static const QRegularExpression punctuation(QStringLiteral(R"([^\w\- ])"),
                                                QRegularExpression::UseUnicodePropertiesOption);
    return heading.toLower().remove(punctuation).replace(u' ', u'-');
}

void styleManualBlock(const QTextBlock& block)
{
    QTextCursor cursor(block);
    auto format = block.blockFormat();
    if (format.headingLevel() > 0) {
        format.setTopMargin(format.headingLevel() == 1 ? 0 : 20);
        format.setBottomMargin(8);
    } else if (format.hasProperty(QTextFormat::BlockCodeLanguage)) {
        format.setBackground(currentTheme().window);
        format.setNonBreakableLines(false);
        format.setTopMargin(0);
        format.setBottomMargin(0);
    } else if (!cursor.currentTable()) {
        format.setTopMargin(block.textList() ? 2 : 9);
        format.setBottomMargin(block.textList() ? 2 : 9);
        format.setLineHeight(3, QTextBlockFormat::LineDistanceHeight);
    }
    cursor.setBlockFormat(format);
}

/// Qt sets code in the desktop's font, at a size unrelated to the text's.
void styleManualCode(QTextDocument& document)
{
    QTextCharFormat code;
    code.setFontFamilies({QStringLiteral("Liberation Mono"), QStringLiteral("monospace")});
    code.setProperty(QTextFormat::FontPixelSize, 13);
    for (auto block = document.begin(); block.isValid(); block = block.next()) {
        const bool isCode = block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
        for (const auto& range : block.textFormats()) {
            if (!isCode && !range.format.fontFixedPitch() && !range.format.hasProperty(QTextFormat::FontFamilies))
                continue;
            QTextCursor cursor(&document);
            cursor.setPosition(block.position() + range.start);
            cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
            cursor.mergeCharFormat(code);
        }
    }
}

void styleManual(QTextDocument& document)
{
    QTextCursor batch(&document);
    batch.beginEditBlock();
    for (auto block = document.begin(); block.isValid(); block = block.next())
        styleManualBlock(block);
    styleManualCode(document);
    for (auto* frame : document.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            auto format = table->format();
            format.setBorder(1);
            format.setBorderCollapse(true);
            format.setBorderBrush(currentTheme().line);
            format.setCellPadding(5);
            table->setFormat(format);
        }
    }
    batch.endEditBlock();
    document.setDocumentMargin(20);
}

} // namespace

ManualPage::ManualPage()
{
    setObjectName(QStringLiteral("Manual page"));
    setAccessibleName(objectName());
    setFrameShape(NoFrame);
    setOpenLinks(false);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        if (link.isRelative())
            open(placeOf(link));
        else
            QDesktopServices::openUrl(link);
    });
}

QStringList ManualPage::pages()
{
    QStringList pages;
    for (const auto& name : QDir(manualFile(QStringLiteral("docs"))).entryList({QStringLiteral("*.md")}))
        pages.append(QStringLiteral("docs/") + name);
    const auto readme = markdownOf(QStringLiteral("README.md"));
    std::ranges::stable_sort(pages, {}, [&](const QString& page) {
        const auto mention = readme.lastIndexOf(u'(' + page + u')');
        return mention < 0 ? readme.size() : mention;
    });
    pages.prepend(QStringLiteral("README.md"));
    return pages;
}

QString ManualPage::titleOf(const QString& page)
{
    const auto firstLine = markdownOf(page).section(u'\n', 0, 0);
    return firstLine.startsWith(u"# ") ? firstLine.mid(2) : page;
}

QString ManualPage::placeOf(const QUrl& link) const
{
    if (!link.isRelative())
        return {};
    const auto page = link.path().isEmpty() ? m_page : QDir::cleanPath(m_page + QStringLiteral("/../") + link.path());
    return link.hasFragment() ? page + u'#' + link.fragment() : page;
}

bool ManualPage::open(const QString& place)
{
    const auto page = place.section(u'#', 0, 0);
    const auto anchor = place.section(u'#', 1);
    if (!page.endsWith(u".md") || !QFile::exists(manualFile(page)))
        return false;
    if (!m_page.isEmpty())
        m_earlier.push_back({m_page, verticalScrollBar()->value()});
    load(page);
    for (auto block = document()->begin(); !anchor.isEmpty() && block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == anchor) {
            verticalScrollBar()->setValue(qRound(document()->documentLayout()->blockBoundingRect(block).top()));
            return true;
        }
    }
    return anchor.isEmpty();
}

void ManualPage::goBack()
{
    if (m_earlier.empty())
        return;
    const auto visit = m_earlier.back();
    m_earlier.pop_back();
    load(visit.page);
    verticalScrollBar()->setValue(visit.scrolled);
}

void ManualPage::load(const QString& page)
{
    m_page = page;
    document()->setDefaultFont(themeFont(14));
    document()->setMarkdown(markdownOf(page));
    styleManual(*document());
    moveCursor(QTextCursor::Start);
    // Asking for the size finishes the layout, without which the page cannot be scrolled yet.
    verticalScrollBar()->setMaximum(std::max(0, qRound(document()->size().height()) - viewport()->height()));
    verticalScrollBar()->setValue(0);
    emit turned();
}

void ManualPage::changeEvent(QEvent* event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() != QEvent::PaletteChange || m_page.isEmpty())
        return;
    // The theme's colours are part of the document.
    const int scrolled = verticalScrollBar()->value();
    load(m_page);
    verticalScrollBar()->setValue(scrolled);
}

QVariant ManualPage::loadResource(int type, const QUrl& name)
{
    if (type != QTextDocument::ImageResource || !name.isRelative())
        return {};
    auto picture = QImage(manualFile(placeOf(name)));
    if (picture.width() > widestPicture) {
        picture = picture.scaledToWidth(qRound(widestPicture * devicePixelRatioF()), Qt::SmoothTransformation);
        picture.setDevicePixelRatio(devicePixelRatioF());
    }
    return picture.isNull() ? QVariant() : QVariant(picture);
}

} // namespace npuscope
