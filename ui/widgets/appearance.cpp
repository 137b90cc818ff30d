#include "ui/widgets/appearance.h"

#include "core/text/window_wording.h"
#include "ui/widgets/focus_ring.h"

#include <QApplication>
#include <QComboBox>
#include <QFile>
#include <QFrame>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QStyleFactory>
#include <QVBoxLayout>

/// A static library's resources must be named by its code, outside any namespace, or the linker drops them.
static void loadResources()
{
    Q_INIT_RESOURCE(ui_resources);
}

namespace npuscope {
namespace {

Theme activeTheme = Theme::light();

QPalette paletteOf(const Theme& theme)
{
    QPalette palette(theme.panel, theme.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, theme.tint(theme.muted, 0.6));
    }
    palette.setColor(QPalette::Base, theme.panel);
    palette.setColor(QPalette::AlternateBase, theme.window);
    palette.setColor(QPalette::ToolTipBase, theme.panel);
    palette.setColor(QPalette::PlaceholderText, theme.muted);
    palette.setColor(QPalette::Highlight, theme.tint(theme.accent, theme.isDark ? 0.26 : 0.15));
    palette.setColor(QPalette::HighlightedText, theme.text);
    palette.setColor(QPalette::Link, theme.accent);
    return palette;
}

QString styleSheetOf(const Theme& theme)
{
    QFile file(QStringLiteral(":/window.qss"));
    auto sheet = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    const std::vector<std::pair<const char*, QColor>> colours{
        {"$window", theme.window},
        {"$panel", theme.panel},
        {"$text", theme.text},
        {"$muted", theme.muted},
        {"$line", theme.line},
        {"$edge", theme.tint(theme.muted, 0.42)},
        {"$accent", theme.accent},
        {"$onAccent", inkOn(theme.accent)},
        {"$selected", paletteOf(theme).color(QPalette::Highlight)},
        {"$hover", theme.tint(theme.muted, 0.12)},
        {"$warningFill", theme.tint(theme.warning, 0.12)},
        {"$warning", theme.warning},
        {"$errorFill", theme.tint(theme.error, 0.12)},
        {"$error", theme.error}};
    for (const auto& [name, colour] : colours)
        sheet.replace(QLatin1String(name), colour.name());
    return sheet;
}

} // namespace

void prepareTheme(ThemeChoice choice)
{
    // Read once, before the palette is replaced by our own.
    static const bool systemIsDark = [] {
        const bool isDark = QApplication::palette().color(QPalette::Window).lightness() < 128;
        loadResources();
        showKeyboardFocus();
        QApplication::setStyle(QStyleFactory::create(QStringLiteral("Fusion")));
        QApplication::setFont(themeFont(13));
        QApplication::setWindowIcon(QIcon(QStringLiteral(":/icons/npuscope.svg")));
        return isDark;
    }();
    activeTheme =
        choice == ThemeChoice::Dark || (choice == ThemeChoice::System && systemIsDark) ? Theme::dark() : Theme::light();
    QApplication::setPalette(paletteOf(activeTheme));
}

void applyTheme(ThemeChoice choice)
{
    prepareTheme(choice);
    qApp->setStyleSheet(styleSheetOf(activeTheme));
}

const Theme& currentTheme()
{
    return activeTheme;
}

QLabel* plainLabel(const QString& text, const char* role)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", QString::fromUtf8(role));
    return label;
}

QPushButton* styledButton(const char* label, const char* role, const char* tooltip)
{
    auto* button = new QPushButton(toQt(label));
    button->setObjectName(button->text());
    button->setProperty("role", QString::fromUtf8(role));
    button->setToolTip(plainTooltip(tooltip));
    button->setAutoDefault(false);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

QPushButton* menuButton(const char* label, const char* role)
{
    auto* button = styledButton(label, role);
    button->setMenu(new QMenu(button));
    button->setProperty("hasMenu", true);
    return button;
}

QWidget* surface()
{
    auto* widget = new QFrame;
    widget->setProperty("role", QStringLiteral("surface"));
    return widget;
}

QString plainTooltip(std::string_view text)
{
    if (text.empty())
        return {};
    return QStringLiteral("<p style='white-space:%1'>%2</p>")
        .arg(text.size() > 240 || text.find('\n') == std::string_view::npos ? u"pre-wrap" : u"pre",
             toQt(wordedForWindow(text)).toHtmlEscaped());
}

QWidget* toolCard(QWidget* tools, const std::vector<QWidget*>& contents)
{
    auto* inside = surface();
    auto* layout = new QVBoxLayout(inside);
    layout->setContentsMargins(4, 4, 4, 0);
    layout->setSpacing(0);
    layout->addWidget(
        tools, 0, tools->sizePolicy().horizontalPolicy() == QSizePolicy::Expanding ? Qt::Alignment() : Qt::AlignLeft);
    for (auto* content : contents)
        layout->addWidget(content, content->sizePolicy().verticalPolicy() == QSizePolicy::Fixed ? 0 : 1);
    return card(inside);
}

QWidget* card(QWidget* content)
{
    auto* frame = new QFrame;
    frame->setProperty("role", QStringLiteral("card"));
    auto* layout = new QVBoxLayout(frame);
    layout->setContentsMargins(3, 3, 3, 3);
    layout->addWidget(content);
    return frame;
}

QWidget* sideBySide(const std::vector<QWidget*>& widgets)
{
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    for (auto* widget : widgets)
        layout->addWidget(widget);
    return row;
}

QComboBox* comboBox(const char* name, const QStringList& items, int current)
{
    auto* box = new QComboBox;
    box->setObjectName(toQt(name));
    box->setAccessibleName(toQt(name));
    box->addItems(items);
    box->setCurrentIndex(current);
    return box;
}

QLabel* wrappedLabel(const std::string& text, const char* role)
{
    auto breakable = toQt(wordedForWindow(text)).replace(QStringLiteral(" %"), QStringLiteral("\u00A0%"));
    for (const auto mark : {u'/', u'_', u';'})
        breakable.replace(mark, QString(mark) + QChar(0x200B));
    auto* label = plainLabel(breakable, role);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    return label;
}

} // namespace npuscope
