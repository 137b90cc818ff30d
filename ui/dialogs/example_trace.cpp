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
        if (launch.interpreter == automaticPython && bench.current().config().isLocal() && !hasLocalPython())
            offerFetch(parent, bench, [&bench, launch] { bench.trace(launch); });
        else
            bench.trace(launch);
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
