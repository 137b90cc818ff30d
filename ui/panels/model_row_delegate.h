#pragma once

#include <QStyledItemDelegate>

namespace npuscope {

/// Paints a list item as a name, and below it a figure, any tag and some small print.
class ModelRowDelegate : public QStyledItemDelegate {
public:
    enum Role { KeyRole = Qt::UserRole, FigureRole, NoteRole, IsErrorRole, TagRole };
    static constexpr int tickBoxWidth = 30;

    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

} // namespace npuscope
