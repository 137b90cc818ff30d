#pragma once

#include <QSplitter>

namespace npuscope {

/// One pane above another, either of which the window may fold.
class Halves : public QSplitter {
    Q_OBJECT

public:
    /// The half that takes only the height that it needs. With neither, they are equally high.
    enum class Snug { Upper, Lower, Neither };

    Halves(QWidget* upper, QWidget* lower);

    void setSnug(Snug half);
    bool isEitherFolded() const;

signals:
    void foldChanged();

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void shareHeight();

    Snug m_snug = Snug::Neither;
};

} // namespace npuscope
