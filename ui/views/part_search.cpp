#include "ui/views/part_search.h"

#include "core/text/numbers.h"
#include "ui/widgets/appearance.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QShortcut>

namespace npuscope {

PartSearch::PartSearch(QWidget* page, QWidget* chart)
    : m_matches(plainLabel({}, "muted"))
    , m_box(new QLineEdit)
    , m_regularExpression(styledButton(".*", "segment", "Search by regular expression"))
{
    m_box->setObjectName(QStringLiteral("Search layers"));
    m_box->setAccessibleName(m_box->objectName());
    m_box->setPlaceholderText(QStringLiteral("Search (Ctrl+F)"));
    m_box->setToolTip(QStringLiteral("Finds numbers, types, shapes and tensor names"));
    m_box->setFixedWidth(130);
    m_regularExpression->setCheckable(true);
    m_matches->setObjectName(QStringLiteral("Matches"));
    m_matches->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_matches->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_matches, 1);
    layout->addWidget(m_box);
    layout->addWidget(m_regularExpression);

    connect(m_box, &QLineEdit::textChanged, this, &PartSearch::changed);
    connect(m_regularExpression, &QPushButton::toggled, this, &PartSearch::changed);
    connect(m_box, &QLineEdit::returnPressed, this, [this] { emit stepped(1); });
    new QShortcut(
        Qt::SHIFT | Qt::Key_Return, m_box, this, [this] { emit stepped(-1); }, Qt::WidgetShortcut);
    new QShortcut(
        Qt::Key_Escape, m_box, this,
        [this, chart] {
            clear();
            chart->setFocus();
        },
        Qt::WidgetShortcut);
    new QShortcut(QKeySequence::Find, page, this, [this] {
        m_box->setFocus();
        m_box->selectAll();
    });
}

QString PartSearch::text() const
{
    return m_box->text();
}

bool PartSearch::isRegularExpression() const
{
    return m_regularExpression->isChecked();
}

void PartSearch::clear()
{
    m_box->clear();
}

void PartSearch::showMatches(std::size_t count, std::optional<double> share)
{
    const auto found = formatNumber(static_cast<double>(count)) + " found"
        + (share ? ", " + formatNumber(100 * *share, 1) + " %" : "");
    m_matches->setText(text().isEmpty() ? QString() : toQt(found));
}

void PartSearch::showBadExpression()
{
    m_matches->setText(QStringLiteral("Not a regular expression"));
}

} // namespace npuscope
