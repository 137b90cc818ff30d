#include "ui/dialogs/try_samples.h"

#include "remote/jobs/local_tools.h"
#include "ui/dialogs/fetch_dialog.h"
#include "ui/state/bench.h"

namespace npuscope {

void trySamples(QWidget* parent, Library& library, Bench& bench)
{
    const auto names = library.addSamples();
    if (names.empty())
        return;
    const auto estimateSamples = [&library, &bench, names] {
        bench.chooseBoard(estimateTarget().displayName());
        bench.measure(names);
        library.edit([](Workspace& workspace) { workspace.currentView = ViewKind::Layers; });
    };
    if (hasLocalTools())
        estimateSamples();
    else
        offerFetch(parent, bench, estimateSamples);
}

} // namespace npuscope
