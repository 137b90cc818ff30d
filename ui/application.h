#pragma once

#include <QApplication>

namespace npuscope {

/// An exception that a slot or an event handler lets out is shown in the window, and the program carries on.
class Application : public QApplication {
public:
    using QApplication::QApplication;

    bool notify(QObject* receiver, QEvent* event) override;
};

} // namespace npuscope
