#include "remote/jobs/fetch_tools.h"

#include "core/text/strings.h"
#include "remote/jobs/local_tools.h"
#include "remote/link/link.h"

#include <QProcess>

#include <csignal>
#include <unistd.h>

namespace npuscope {

void fetchLocalTools(const JobContext& context)
{
    constexpr int pollMilliseconds = 50;
    QProcess script;
    script.setStandardInputFile(QProcess::nullDevice());
    // A process group of its own lets a stop reach pip too.
    script.setChildProcessModifier([] { setsid(); });
    script.start(QStringLiteral("bash"),
                 {QString::fromStdString(fetchScript().string()), QString::fromStdString(localToolsFolder().string())});
    if (!script.waitForStarted())
        throw Failure("fetch-failed", "bash does not start.", "Install it, and fetch again.");

    // Steps come on standard output, and complaints on standard error.
    const auto group = static_cast<pid_t>(script.processId());
    while (script.state() != QProcess::NotRunning) {
        if (context.stop.stop_requested())
            kill(-group, SIGKILL);
        script.waitForFinished(pollMilliseconds);
        while (script.canReadLine())
            context.onProgress({printable(script.readLine().trimmed().toStdString())});
    }
    throwIfStopped(context.stop);
    if (script.exitStatus() == QProcess::NormalExit && script.exitCode() == 0)
        return;
    const auto lastLine = script.readAllStandardError().trimmed().split('\n').back().left(300).toStdString();
    throw Failure("fetch-failed", "Vela and the runtimes could not be fetched: \"" + printable(lastLine) + "\"",
                  "Fetching needs Python with venv, and a network on which pip works.");
}

} // namespace npuscope
