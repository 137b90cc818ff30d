#include "ui/screenshots.h"

#include "core/session/output_guard.h"
#include "ui/charts/image_export.h"
#include "ui/dialogs/consent_dialog.h"
#include "ui/widgets/graph_view.h"

#include <QEventLoop>

#include <algorithm>

namespace npuscope {
namespace {

/// Longer than the library takes to announce a change.
void letEventsSettle()
{
    QEventLoop loop;
    QTimer::singleShot(50, &loop, &QEventLoop::quit);
    loop.exec();
}

} // namespace

void takeScreenshots(MainWindow& window, const std::vector<Screenshot>& screenshots)
{
    auto& workbench = window.workbench();
    while (workbench.isBusy() || !workbench.library().isReportCurrent())
        letEventsSettle();
    if (declineConsent(window))
        workbench.showProblem({"no-consent",
                               "Nothing was measured, because this workspace has settings that you have not accepted.",
                               "Open it in the window to see them."});
    for (const auto& screenshot : screenshots)
        checkOutputIsNoInput(screenshot.file, window.inputFiles());
    const auto usualView = workbench.library().workspace().currentView;
    for (const auto& screenshot : screenshots) {
        workbench.showView(screenshot.view);
        letEventsSettle();
        while (std::ranges::any_of(window.findChildren<GraphView*>(), &GraphView::isLayingOut))
            letEventsSettle();
        savePng(window.grab().toImage(), screenshot.file);
    }
    workbench.showView(usualView);
}

} // namespace npuscope
