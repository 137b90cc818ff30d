#pragma once

#include <QWidget>

class QButtonGroup;

namespace npuscope {

/// A row of buttons of which one is on.
class SegmentedControl : public QWidget {
    Q_OBJECT

public:
    struct Segment {
        const char* label;
        const char* tooltip = "";
    };

    explicit SegmentedControl(const std::vector<Segment>& segments);

    int current() const;
    /// Emits nothing.
    void setCurrent(int index);
    /// Hiding the current segment makes the first one current.
    void setOffered(int index, bool isOffered);

signals:
    void chosen(int index);

private:
    QButtonGroup* m_group;
};

} // namespace npuscope
