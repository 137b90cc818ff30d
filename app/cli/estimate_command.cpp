#include "app/cli/commands.h"

#include "app/cli/run_outcome.h"
#include "app/cli/terminal.h"
#include "app/cli/vela_options.h"
#include "remote/jobs/estimate_job.h"

namespace npuscope::cli {

int estimateCommand(const QStringList& words)
{
    const Arguments arguments(words, "Has Vela estimate uncompiled models. No board is needed.", "MODEL...",
                              {{{"target", "chip", "imx93."},
                                {"out", "folder", "Where the run files go."},
                                {"save-compiled", "folder", "Write the compiled models there."}},
                               velaOptions()});
    arguments.choice("target", {estimateTarget().estimatedChip()});
    const MeasureRequest request{.models = modelsNamedBy(arguments.operands()),
                                 .settings = {.vela = velaSettingsFrom(arguments)},
                                 .folder = arguments.required("out")};
    makeFolder(request.folder);
    const TerminalJob job;
    Board host(estimateTarget(), {}, job.context);
    const auto results = estimate(host, request, job.context);
    if (arguments.has("save-compiled"))
        saveCompiledModels(results, request, arguments.text("save-compiled"));
    return conclude(results, request);
}

} // namespace npuscope::cli
