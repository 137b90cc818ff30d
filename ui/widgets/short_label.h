#pragma once

#include <QLabel>

namespace npuscope {

/// As many whole words as fit that width, followed by "…" if any are left out.
QString cutAfterWord(const QString& text, const QFontMetrics& metrics, int width);

/// One line of muted plain text that gives way to its neighbours a word at a time. Its tooltip then has all of it.
class ShortLabel : public QLabel {
public:
    ShortLabel();

    QString shownText() const;
    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
};

/// A model's or a stage's name, which takes the width that is left and loses its middle if that is too little.
class NameLabel : public QLabel {
public:
    explicit NameLabel(const QString& name);

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace npuscope
