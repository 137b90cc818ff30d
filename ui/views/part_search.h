#pragma once

#include <QWidget>

#include <optional>

class QLabel;
class QLineEdit;
class QPushButton;

namespace npuscope {

/// The search box above a chart of a model's parts, with what it found.
class PartSearch : public QWidget {
    Q_OBJECT

public:
    /// Ctrl+F anywhere in `page` leads to the box, and Esc from there to `chart`.
    PartSearch(QWidget* page, QWidget* chart);

    QString text() const;
    bool isRegularExpression() const;
    void clear();
    /// `share` is from 0 to 1, and unset for parts without times.
    void showMatches(std::size_t count, std::optional<double> share);
    void showBadExpression();

signals:
    void changed();
    void stepped(int direction);

private:
    QLabel* m_matches;
    QLineEdit* m_box;
    QPushButton* m_regularExpression;
};

} // namespace npuscope
