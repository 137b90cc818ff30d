#pragma once

#include <QStyledItemDelegate>

namespace npuscope {

/// Paints a list item as a name, and below it a figure and some small print.
class ModelRowDelegate : public QStyledItemDelegate {
public:
    enum Role { KeyRole = Qt::UserRole, FigureRole, NoteRole, IsErrorRole };

    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

} // namespace npuscope
