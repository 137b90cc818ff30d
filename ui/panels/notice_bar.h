#pragma once

#include "core/events/failure.h"

#include <QFrame>

class QLabel;

namespace npuscope {

/// Problems that belong to no run, shown across the window until dismissed. It blocks nothing.
class NoticeBar : public QFrame {
public:
    NoticeBar();

    void add(const Problem& problem);
    void dismiss();

private:
    QLabel* m_text;
    QStringList m_messages;
};

} // namespace npuscope
