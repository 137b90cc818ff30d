#include "ui/dialogs/example_trace.h"

#include "remote/jobs/local_tools.h"
#include "ui/dialogs/fetch_dialog.h"
#include "ui/state/bench.h"
#include "ui/state/example_application.h"
#include "ui/widgets/appearance.h"

namespace npuscope {

void traceExample(QWidget* parent, Library& library, Bench& bench)
{
    try {
        const auto launch = addExampleApplication(library);
        const auto& config = bench.current().config();
        // An estimate runs no program, so this computer stands in for it.
        const auto target = (config.isEstimate() ? bench.boards().front() : config).displayName();
        if (launch.interpreter == automaticPython && config.isLocal() && !hasLocalPython())
            offerFetch(parent, bench, [&bench, launch, target] { bench.trace(launch, target); });
        else
            bench.trace(launch, target);
    } catch (const Failure& failure) {
        emit library.problemArose(failure.problem());
    }
}

QPushButton* exampleButton()
{
    return styledButton("Trace the Example", nullptr,
                        "Puts a small face application with three slow functions into the workspace, and traces it");
}

} // namespace npuscope
