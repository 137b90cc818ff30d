#include "ui/application.h"

#include "ui/state/faults.h"
#include "ui/workbench.h"

namespace npuscope {
namespace {

void showInEveryWorkbench(const Problem& problem)
{
    for (auto* widget : QApplication::allWidgets()) {
        if (auto* workbench = qobject_cast<Workbench*>(widget))
            workbench->showProblem(problem);
    }
}

} // namespace

bool Application::notify(QObject* receiver, QEvent* event)
{
    try {
        return QApplication::notify(receiver, event);
    } catch (const std::exception& exception) {
        // Queued, because this may be another thread, or the middle of painting.
        QMetaObject::invokeMethod(
            this, [problem = problemFrom(exception, "That could not be done")] { showInEveryWorkbench(problem); },
            Qt::QueuedConnection);
        return true;
    }
}

} // namespace npuscope
