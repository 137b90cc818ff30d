#include "ui/panels/notice_bar.h"

#include "core/text/window_wording.h"
#include "ui/widgets/appearance.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace npuscope {

NoticeBar::NoticeBar()
    : m_text(plainLabel())
{
    setProperty("role", QStringLiteral("error"));
    m_text->setObjectName(QStringLiteral("Notice"));
    m_text->setWordWrap(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* close = styledButton("Dismiss", "flat");
    connect(close, &QPushButton::clicked, this, &NoticeBar::dismiss);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(4, 0, 0, 0);
    layout->addWidget(m_text, 1);
    layout->addWidget(close, 0, Qt::AlignTop);
    hide();
}

void NoticeBar::add(const Problem& problem)
{
    constexpr qsizetype mostShown = 3;
    const auto message = toQt(wordedForWindow(problem.message()));
    m_messages.removeAll(message);
    m_messages.prepend(message);
    const auto hidden = m_messages.size() - mostShown;
    m_text->setText(m_messages.mid(0, mostShown).join(u'\n')
                    + (hidden > 0 ? QStringLiteral("\n… and %1 more").arg(hidden) : QString()));
    m_text->setToolTip(hidden > 0 ? plainTooltip(m_messages.join(u'\n').toStdString()) : QString());
    show();
}

void NoticeBar::dismiss()
{
    m_messages.clear();
    hide();
}

} // namespace npuscope
