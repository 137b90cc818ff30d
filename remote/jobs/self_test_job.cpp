#include "remote/jobs/self_test_job.h"

#include "core/session/make_report.h"
#include "core/writers/report.h"
#include "remote/jobs/backends/backend.h"
#include "remote/jobs/measure.h"
#include "resources/resources.h"

#include <QTemporaryDir>

#include <fmt/format.h>

namespace npuscope {
namespace {

/// The run's events as text. The model is the built-in one, so its bytes tell nothing.
std::string rawEvents(const Path& runFile)
{
    EventDecoder decoder;
    decoder.feed(readFile(runFile));
    std::string text;
    for (auto event = decoder.next(); event; event = decoder.next())
        text += event->type == "model" ? "" : encode(*event);
    return text;
}

} // namespace

std::string describeChecks(const std::vector<Check>& checks)
{
    std::string text;
    for (const auto& check : checks)
        text += fmt::format("{:<8} {}: {}\n", verdictName(check.verdict), check.name, check.evidence);
    return text;
}

SelfTest runSelfTest(Board& board, const JobContext& context)
{
    const QTemporaryDir scratch;
    const Path folder = scratch.path().toStdString();
    if (!scratch.isValid())
        throw cannotWrite("A temporary folder", scratch.errorString().toStdString());
    const auto sample =
        board.backend().runsCompiledSample() ? resources::compiledSample() : resources::sampleModels().front();
    const ModelSource source{folder / sample.name};
    writeFile(source.path, sample.bytes);

    Path runFile;
    auto quiet = context;
    quiet.onResult = [&](const ResultPtr&, const Path& file) { runFile = file; };
    const auto results = measure(
        board, {.models = {{source.name(), source}}, .settings = {.runs = 50}, .folder = folder, .target = "Self-test"},
        quiet);
    throwIfStopped(context.stop);

    SelfTest test{.checks = checkHealth(*results.at(0))};
    test.report =
        fmt::format("npuscope {} self-test\n\n{}\n{}\nWhat the board sent\n===================\n{}", NPUSCOPE_VERSION,
                    describeChecks(test.checks), writeText(makeReport({.results = results})), rawEvents(runFile));
    return test;
}

} // namespace npuscope
