#include "app/cli/commands.h"

#include "app/cli/board_options.h"
#include "app/cli/terminal.h"
#include "core/session/output_guard.h"
#include "core/text/json_for_terminal.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "core/writers/board_description.h"
#include "remote/jobs/self_test_job.h"

#include <fmt/format.h>

namespace npuscope::cli {
namespace {

std::string asText(const Probe& probe, const std::vector<FoundModel>& models)
{
    std::string text;
    for (const auto& [label, value] : boardFields(probe.board, probe.runtime, probe.otherRuntime))
        text += fmt::format("{:<12} {}\n", label, printable(value));
    for (const auto& obstacle : probe.obstacles)
        text += fmt::format("{:<12} {}\n", "In the way", printable(obstacle.message()));
    text += models.empty() ? "" : "\nModels found\n";
    for (const auto& model : models)
        text += fmt::format("{:>11}  board:{}\n", model.describeSize(), printable(model.path));
    return text;
}

std::string asJson(const Probe& probe, const std::vector<FoundModel>& models, const std::vector<Check>& checks)
{
    Json::Array obstacles;
    for (const auto& obstacle : probe.obstacles)
        obstacles.emplace_back(Json::Object{{"id", obstacle.code}, {"message", obstacle.message()}});
    Json::Array found;
    for (const auto& model : models)
        found.emplace_back(Json::Object{{"path", model.path}, {"size", model.bytes}});
    Json::Array verdicts;
    for (const auto& check : checks)
        verdicts.emplace_back(
            Json::Object{{"name", check.name}, {"verdict", verdictName(check.verdict)}, {"evidence", check.evidence}});
    const Json json = Json::Object{{"schema", 1},
                                   {"board", toJson(probe.board, probe.runtime)},
                                   {"obstacles", obstacles},
                                   {"models", found},
                                   {"self_test", verdicts}};
    return withControlsEscaped(json.dump(2)) + "\n";
}

} // namespace

int probeCommand(const QStringList& words)
{
    const Arguments arguments(words, "Shows what a board is, what it has, and what stands in the way of measuring.", "",
                              {boardOptions(),
                               {{"format", "format", "text or json."},
                                {"self-test", nullptr, "Also measure a sample and check the board's figures."},
                                {"o,out", "file", "The self-test's file for a bug report (npuscope-self-test.txt)."}}});
    const bool wantsJson = arguments.choice("format", {"text", "json"}) == "json";
    Path file = arguments.text("out", ".");
    if (std::error_code error; std::filesystem::is_directory(file, error))
        file /= "npuscope-self-test.txt";
    checkOutputIsNoInput(file, {});
    const TerminalJob job;
    auto board = connectToBoard(arguments, job.context);
    const auto probe = board.probe(job.context);
    const auto models = board.findModels();

    SelfTest test;
    if (arguments.has("self-test")) {
        test = runSelfTest(board, job.context);
        writeFile(file, test.report);
        complain("The self-test's details are in " + file.lexically_normal().string());
    }
    deliver(wantsJson ? asJson(probe, models, test.checks)
                      : joined({asText(probe, models), describeChecks(test.checks)}, "\nSelf-test\n"));
    return allHold(test.checks) ? done : failed;
}

} // namespace npuscope::cli
