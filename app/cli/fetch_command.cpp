#include "app/cli/commands.h"

#include "app/cli/terminal.h"
#include "remote/jobs/fetch_tools.h"
#include "remote/jobs/local_tools.h"

namespace npuscope::cli {

int fetchCommand(const QStringList& words)
{
    const Arguments arguments(words, "Downloads Vela, and the TFLite and ONNX runtimes for this computer.", "", {});
    fetchLocalTools(TerminalJob().context);
    deliver("Vela and the runtimes are in " + localToolsFolder().string() + ".\n");
    return done;
}

} // namespace npuscope::cli
