#include "tests/support/support.h"

#include "core/session/open_path.h"

#include <QLoggingCategory>
#include <QProcess>

#include <csignal>

namespace npuscope::test {
namespace {

std::optional<Scratch> currentHome;

} // namespace

bool setUpProgram()
{
    useFreshHome();
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // The offscreen platform warns about each thing that it cannot do.
    QLoggingCategory::setFilterRules("default.warning=false");
    return std::signal(SIGPIPE, SIG_IGN) != SIG_ERR;
}

Path sharedFile(const std::string& path)
{
    return (Path(NPUSCOPE_SOURCE) / "../shared" / path).lexically_normal();
}

bool hasSharedData()
{
    return std::filesystem::exists(sharedFile("data/ethos-u"));
}

Path faceModel(const std::string& name)
{
    return sharedFile("data/ethos-u/models/" + name + ".tflite");
}

Path sampleModel(const std::string& name)
{
    return Path(NPUSCOPE_SAMPLES) / (name + ".tflite");
}

Path Scratch::write(const std::string& name, std::string_view content) const
{
    auto file = path() / name;
    makeFolder(file.parent_path());
    writeFile(file, content);
    return file;
}

void useFreshHome()
{
    currentHome.emplace();
    qputenv("HOME", home().c_str());
    for (const auto* name :
         {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "SSH_AUTH_SOCK", "NPUSCOPE_CACHE", "NPUSCOPE_SYSROOT"})
        qunsetenv(name);
    qputenv("XDG_RUNTIME_DIR", home().c_str());
}

Path home()
{
    return currentHome->path();
}

Outcome runProgram(const std::vector<std::string>& command, const std::string& input)
{
    QStringList arguments;
    for (const auto& word : command)
        arguments.append(QString::fromStdString(word));
    const auto program = arguments.takeFirst();
    QProcess process;
    process.start(program, arguments);
    process.write(input.c_str());
    process.closeWriteChannel();
    const bool hasExited = process.waitForFinished(240'000) && process.exitStatus() == QProcess::NormalExit;
    return {hasExited ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

Outcome runCli(std::vector<std::string> arguments, const std::string& input)
{
    arguments.insert(arguments.begin(), NPUSCOPE_PROGRAMS "/npuscope-cli");
    return runProgram(arguments, input);
}

ResultPtr openResult(const Path& path)
{
    const auto opened = openPaths({path});
    if (opened.runs.size() != 1)
        throw std::runtime_error(opened.problems.empty() ? "not exactly one run" : opened.problems[0].message());
    return analyse(opened.runs[0].run);
}

double numberOf(const Metrics& metrics, std::string_view name)
{
    return metrics[name] ? *metrics[name] : std::nan("");
}

std::string findingIds(const Result& result)
{
    std::vector<std::string> ids;
    ids.reserve(result.findings.size());
    for (const auto& finding : result.findings)
        ids.push_back(finding.id);
    return joined(ids, " ");
}

std::string failureCode(const std::function<void()>& action)
{
    try {
        action();
    } catch (const Failure& failure) {
        return failure.problem().code;
    }
    return "nothing thrown";
}

} // namespace npuscope::test
