#include "core/session/run_file.h"
#include "tests/benchmarks/cost.h"
#include "tests/benchmarks/speed.h"
#include "tests/support/support.h"
#include "tests/support/timed_run.h"

#include <fmt/format.h>

namespace npuscope::test {
namespace {

/// The timed runs are made up, and the stored workspace adds a trace, a pipeline and models with layers.
void benchLargeDeck()
{
    const Scratch files;
    for (const auto* target : {"Board A", "Board B"}) {
        for (int model = 1; model <= 20; ++model) {
            auto events = TimedRun{.name = fmt::format("net{}", model), .milliseconds = 2.0 * model}.events();
            events.front().fields.set("target", target);
            writeRunFile(files / "runs", events);
        }
    }
    const auto costAs = [&](const std::string& format) {
        return costOfCli({"report", files / "runs", Path(NPUSCOPE_SOURCE) / "tests/data/format-1/workspace", "--format",
                          format, "-o", files / ("large." + format)});
    };
    const auto deck = costAs("pptx");
    printFigure("The full deck of a trace and twenty models on two targets", fmt::format("{:.2f} s", deck.seconds),
                fmt::format("as PDF: {:.2f} s", costAs("pdf").seconds), "under 2 s",
                deck.status == 0 && deck.seconds < 2);
}

void benchDeck()
{
    benchLargeDeck();
    const Scratch files;
    const auto costAs = [&](const std::string& format) {
        return costOfCli({"report", Path(NPUSCOPE_SOURCE) / "resources/examples/driver-monitor", "--format", format,
                          "-o", files / ("example." + format)});
    };
    const auto deck = costAs("pptx");
    printFigure("The example's deck", fmt::format("{:.2f} s", deck.seconds),
                fmt::format("its JSON: {:.2f} s", costAs("json").seconds), "under 1 s",
                deck.status == 0 && deck.seconds < 1);
}

/// Of the example application's trace and three published models, with their layers.
void benchPage()
{
    const Scratch files;
    const auto runs = files / "runs";
    runCli({"trace", "--board", "local", "--out", runs, "--", Path(NPUSCOPE_DEPS) / "python/bin/python",
            Path(NPUSCOPE_SOURCE) / "resources/examples/face-app/app.py", "--models", NPUSCOPE_SAMPLES, "--frames",
            "300"});
    const auto estimate = runCli({"estimate", faceModel("face_detection_ptq"), faceModel("face_landmark_ptq"),
                                  faceModel("iris_landmark_ptq"), "--out", runs});
    const auto page = costOfCli({"report", runs, "--format", "html"});
    const auto megabytes = static_cast<double>(page.output.size()) / 1e6;
    printFigure("The page of a trace and three models", fmt::format("{:.2f} s, {:.2f} MB", page.seconds, megabytes),
                fmt::format("its JSON: {:.2f} s", costOfCli({"report", runs, "--format", "json"}).seconds),
                "under 2 s and 2 MB",
                estimate.status == 0 && contains(page.output, "decode_boxes") && page.seconds < 2 && megabytes < 2);
}

const bool hasDeckPart = addBenchPart("deck", benchDeck);
const bool hasPagePart = addBenchPart("page", benchPage);

} // namespace
} // namespace npuscope::test
