#include "ui/widgets/short_label.h"

#include "ui/widgets/appearance.h"

#include <QEvent>
#include <QPainter>

namespace npuscope {

QString cutAfterWord(const QString& text, const QFontMetrics& metrics, int width)
{
    if (metrics.horizontalAdvance(text) <= width)
        return text;
    const auto fitting = metrics.elidedText(text, Qt::ElideRight, width).size() - 1;
    auto kept = text.left(std::max<qsizetype>(0, text.lastIndexOf(u' ', std::max<qsizetype>(0, fitting))));
    while (!kept.isEmpty() && QStringLiteral(" ,:;·").contains(kept.back()))
        kept.chop(1);
    return kept + u'…';
}

ShortLabel::ShortLabel()
{
    setTextFormat(Qt::PlainText);
}

QString ShortLabel::shownText() const
{
    return cutAfterWord(text(), fontMetrics(), contentsRect().width());
}

QSize ShortLabel::minimumSizeHint() const
{
    return {1, QLabel::minimumSizeHint().height()};
}

bool ShortLabel::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip)
        setToolTip(shownText() == text() ? QString() : plainTooltip(text().toStdString()));
    return QLabel::event(event);
}

void ShortLabel::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setPen(currentTheme().muted);
    painter.drawText(contentsRect(), static_cast<int>(alignment()) | Qt::TextSingleLine, shownText());
}

NameLabel::NameLabel(const QString& name)
{
    setTextFormat(Qt::PlainText);
    setText(name);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void NameLabel::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setPen(currentTheme().text);
    painter.drawText(contentsRect(), static_cast<int>(alignment()) | Qt::TextSingleLine,
                     fontMetrics().elidedText(text(), Qt::ElideMiddle, contentsRect().width()));
}

} // namespace npuscope
