#include "ui/views/gap_page.h"

#include "core/text/strings.h"
#include "core/text/window_wording.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/figure_view.h"

#include <QGridLayout>
#include <QLabel>
#include <QPushButton>

#include <algorithm>

namespace npuscope {

GapPage::GapPage()
    : m_title(wrappedLabel({}, "headline"))
    , m_text(wrappedLabel({}, "muted"))
    , m_buttons(new QGridLayout)
    , m_instead(new FigureView("What the results have"))
    , m_insteadCard(card(m_instead))
{
    setObjectName(QStringLiteral("Next steps"));
    m_buttons->setHorizontalSpacing(16);
    m_buttons->setVerticalSpacing(12);
    m_buttons->setColumnStretch(1, 1);
    auto* column = new QWidget;
    column->setMaximumWidth(640);
    auto* lines = new QVBoxLayout(column);
    lines->addStretch(2);
    lines->addWidget(m_title);
    lines->addWidget(m_text);
    lines->addSpacing(12);
    lines->addLayout(m_buttons);
    lines->addStretch(3);
    auto* inside = surface();
    auto* centred = new QHBoxLayout(inside);
    centred->addStretch();
    centred->addWidget(column, 1);
    centred->addStretch();

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addWidget(card(inside), 2);
    layout->addWidget(m_insteadCard, 3);
}

void GapPage::showGap(PageGap gap)
{
    m_title->setText(toQt(gap.title));
    m_text->setText(toQt(wordedForWindow(printable(gap.text))));
    m_insteadCard->setVisible(!gap.instead.isEmpty());
    m_instead->setFigure(std::move(gap.instead));
    // Buttons that stay keep the keyboard's focus.
    const bool hasSameButtons = std::ranges::equal(gap.steps, m_steps, {}, &NextStep::label, &NextStep::label);
    m_steps = std::move(gap.steps);
    if (!hasSameButtons)
        makeButtons();
}

void GapPage::makeButtons()
{
    constexpr int widestLabel = 220;
    while (const auto* item = m_buttons->takeAt(0)) {
        item->widget()->disconnect(this);
        item->widget()->hide();
        item->widget()->deleteLater();
        delete item;
    }
    for (int row = 0; row < std::ssize(m_steps); ++row) {
        auto* button = styledButton(m_steps[row].label.c_str(), row == 0 ? "primary" : nullptr);
        button->setText(
            fontMetrics().elidedText(button->text(), Qt::ElideMiddle, widestLabel).replace(u'&', QStringLiteral("&&")));
        connect(button, &QPushButton::clicked, this, [this, row] {
            // Taking a step may replace the steps.
            const auto take = m_steps[row].take;
            take();
        });
        m_buttons->addWidget(button, row, 0);
        m_buttons->addWidget(wrappedLabel(m_steps[row].hint, nullptr), row, 1);
    }
}

} // namespace npuscope
