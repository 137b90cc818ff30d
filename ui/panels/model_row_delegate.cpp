#include "ui/panels/model_row_delegate.h"

#include "ui/charts/canvas.h"
#include "ui/charts/shortening.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/short_label.h"

#include <QWidget>

namespace npuscope {

void ModelRowDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    auto frame = option;
    initStyleOption(&frame, index);
    const auto name = std::exchange(frame.text, {});
    const auto* widgetStyle = frame.widget->style();
    widgetStyle->drawControl(QStyle::CE_ItemViewItem, &frame, painter, frame.widget);

    const ChartStyle style{currentTheme()};
    const Canvas canvas{*painter, style};
    const auto& theme = style.theme;
    QRectF upper(option.rect.adjusted(
        frame.features.testFlag(QStyleOptionViewItem::HasCheckIndicator) ? tickBoxWidth : 8, 4, -8, 0));
    upper.setHeight(18);
    const auto figure = index.data(FigureRole).toString();
    const auto figureFont = themeFont(12, QFont::DemiBold);
    const double figureWidth = figure.isEmpty() ? 0 : canvas.width(figure, figureFont) + 6;
    // The name has the first line to itself; it is what tells one model from another.
    const auto lower = upper.translated(0, 17);
    painter->save();
    canvas.text(upper, name, themeFont(13, QFont::Medium), theme.text);
    canvas.text(lower, figure, figureFont, theme.text);
    const auto tag = index.data(TagRole).toString();
    const auto tagFont = themeFont(11, QFont::Medium);
    canvas.text(lower.adjusted(figureWidth, 0, 0, 0), tag, tagFont, theme.accent);
    const double tagWidth = tag.isEmpty() ? 0 : canvas.width(tag, tagFont) + 6;
    const auto noteRect = lower.adjusted(figureWidth + tagWidth, 0, 0, 0);
    const auto noteFont = themeFont(11);
    // The tooltip has what there is no room for.
    const auto note = leadingParts(index.data(NoteRole).toString(), QFontMetricsF(noteFont), noteRect.width() - 1);
    canvas.text(noteRect, cutAfterWord(note, QFontMetrics(noteFont), static_cast<int>(noteRect.width()) - 1), noteFont,
                index.data(IsErrorRole).toBool() ? theme.error : theme.muted);
    painter->restore();
}

QSize ModelRowDelegate::sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const
{
    return {100, 44};
}

} // namespace npuscope
