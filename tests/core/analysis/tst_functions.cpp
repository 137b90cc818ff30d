#include "core/analysis/application/functions.h"
#include "core/analysis/application/what_if.h"
#include "core/analysis/compare/part_changes.h"
#include "core/figures/application_figures.h"
#include "core/figures/frame_figure.h"
#include "core/figures/function_figures.h"
#include "core/session/make_report.h"
#include "tests/support/support.h"

#include <fmt/format.h>

using namespace npuscope;
using namespace npuscope::test;

namespace {

constexpr std::int64_t millisecond = 1'000'000;

Event usageAt(std::int64_t milliseconds, int busyTicks, int allTicks, int megabytes)
{
    return Event("usage",
                 {{"ns", milliseconds * millisecond},
                  {"cores", Json::Array{fmt::format("cpu3 {} 0 0 {} 0 0 0 0 0 0", busyTicks, allTicks - busyTicks)}},
                  {"resident_bytes", megabytes * 1'000'000}});
}

/// Twenty frames of 60 ms, sampled every ms: a capture of 2, a model of 10, a marked stage of 8, `decode` for 24 on two
/// lines, two functions called `run` for 6 and 4, drawing for 4, and 2 outside the application's files.
ResultPtr madeUpTrace()
{
    const std::string names = "F 0 1 50 main /app.py\nF 1 20 24 decode /app.py\nF 2 1 2 run /a.py\nF 3 1 2 run /b.py\n"
                              "F 4 30 31 load /app.py\nN 1 0 0 41\nN 2 0 0 42\nN 3 0 0 43\nN 4 0 0 44\nN 5 4 1 23\n"
                              "N 6 4 1 24\nN 7 4 2 2\nN 8 4 3 2\nN 9 0 0 45\nN 10 0 4 31\n";
    std::string calls = "M 1 python 3.12.0\nT 1 1 MainThread\n";
    std::string samples = fmt::format("S 1 1 0 {} 900 10 -\n", 900 * millisecond);
    for (std::int64_t frame = 0; frame <= 20; ++frame) {
        const auto at = [&](std::int64_t offset) { return (1000 + 60 * frame + offset) * millisecond; };
        calls += fmt::format("C 1 1 {} {} {} 1 capture read\n", at(0), at(2), 2 * millisecond);
        calls += fmt::format("C 1 1 {} {} {} 1 model /m/net.tflite\n", at(2), at(12), 10 * millisecond);
        calls += fmt::format("C 1 1 {} {} {} 1 stage track\n", at(12), at(20), 8 * millisecond);
        calls += fmt::format("C 1 1 {} {} {} 9 drawing cv2.line\n", at(50), at(58), 4 * millisecond);
        std::int64_t offset = 0;
        for (const auto& [count, stack] : {std::pair{2, "1 call"},
                                           {10, "2 call"},
                                           {8, "3 -"},
                                           {20, "5 -"},
                                           {4, "6 -"},
                                           {6, "7 -"},
                                           {4, "8 -"},
                                           {4, "9 drawing"},
                                           {2, "0 -"}}) {
            samples += fmt::format("S 1 1 {} {} {} {}\n", at(offset) + millisecond / 2,
                                   at(offset + count) - millisecond / 2, count, stack);
            offset += count;
        }
    }
    return analyse(
        fold({runHeader("app.py", RunSource::Application, "board"), Event("trace", {}, calls),
              Event("stack_names", {}, names), Event("stacks", {}, samples), usageAt(900, 0, 0, 10),
              usageAt(1500, 30, 60, 50), usageAt(2300, 110, 140, 80),
              sourceEvent({{{"/app.py", 20}, "def decode(raw):"}, {{"/app.py", 23}, "    boxes = slow(raw)"}}),
              endEvent()}));
}

std::string outlineOf(const std::vector<FunctionTime>& functions)
{
    std::vector<std::string> parts;
    parts.reserve(functions.size());
    for (const auto& function : functions)
        parts.push_back(
            fmt::format("{}:{} {:.6g}", function.label, function.lines[0].line, numberOf(function.metrics, "time")));
    return joined(parts, ", ");
}

} // namespace

class TestFunctions : public QObject {
    Q_OBJECT

private slots:
    void splitsOnlyTheRemainder()
    {
        const auto frame = tracedFrame(madeUpTrace(), {}, 30, {});
        CHECK_NEAR(numberOf(frame.metrics, "unattributed_time"), 36, 1e-9);
        CHECK_TEXT(outlineOf(frame.functions), "decode:23 24, run in a.py:2 6, run in b.py:2 4");
        CHECK_NEAR(*otherCodeTime(frame), 2, 1e-9);
        CHECK_NEAR(numberOf(frame.trace->metrics, "sample_rate"), 1000, 1e-6);
        std::vector<std::string> callers;
        callers.reserve(frame.stages.size());
        for (const auto& stage : frame.stages)
            callers.push_back(stage.name + " " + outlineOf(stage.callers));
        CHECK_TEXT(joined(callers, "; "), "Capture wait main:41 2; net main:42 10; track main:43 8; Drawing main:45 4");
    }

    void pricesAFunction()
    {
        const auto frame = tracedFrame(madeUpTrace(), {}, 30, {});
        const auto faster =
            supposeFrame(frame, {parseStageChange("decode:ms=4"), parseStageChange("run in a.py:every=2")}, {});
        CHECK_NEAR(numberOf(faster.metrics, "frame_time"), 37, 1e-9);
        CHECK_NEAR(*otherCodeTime(faster), 2, 1e-9);
        CHECK_NEAR(
            numberOf(supposeFrame(frame, {parseStageChange("Python, not attributed:ms=6")}, {}).metrics, "frame_time"),
            30, 1e-9);
        QVERIFY(supposeFrame(frame, {{frame.remainderName, 6}, {"decode", 1}}, {}).findings.empty());
        CHECK_TEXT(supposeFrame(frame, {parseStageChange("decode:calls=2")}, {}).findings.at(0).id, "what-if-unknown");
    }

    void putsTheSlowFunctionFirstUntilTheRateHolds()
    {
        const auto advice = makeReport({.results = {madeUpTrace()}}).advice;
        CHECK_TEXT(advice.at(0).title, "decode, app.py:23, takes 24.0 ms of a 60.0 ms frame");
        CHECK_TEXT(advice[0].evidence, "app.py:23 takes 20.0 ms: boxes = slow(raw)");
        CHECK_NEAR(*advice[0].gain, 24, 1e-9);
        CHECK_TEXT(advice.at(1).title, "The stage track takes 8.00 ms of a 60.0 ms frame");
        QCOMPARE(std::ranges::count(advice, "unattributed", &Advice::id), 0);
        CHECK_TEXT(makeReport({.results = {madeUpTrace()}, .targetFps = 10}).advice.at(0).id, "budget-holds");
    }

    void drawsPartsThatAddUp()
    {
        const auto frame = tracedFrame(madeUpTrace(), {}, 30, {});
        const auto bar = frameFigure(frame);
        CHECK_TEXT(bar.title, "decode takes 24.0 ms of a 60.0 ms frame (40.0 %)");
        double length = 0;
        for (const auto& segment : std::get<BarChart>(bar.chart).rows.at(0).segments)
            length += segment.value;
        CHECK_NEAR(length, 60, 1e-9);

        const auto flame = std::get<std::shared_ptr<const FlameChart>>(functionsFigure(frame).chart);
        std::vector<std::string> rows;
        for (const auto& row : flame->rows) {
            std::vector<std::string> spans;
            spans.reserve(row.size());
            for (const auto& span : row)
                spans.push_back(fmt::format("{} {:.6g}", flame->items[span.item].label, span.end - span.start));
            rows.push_back(joined(spans, ", "));
        }
        CHECK_TEXT(rows.at(1), "main 58, Other code 2");
        CHECK_CONTAINS(rows.at(2), "decode 24, Line 42 10, Line 43 8, run 6");
        CHECK_CONTAINS(rows.at(3), "23: boxes = slow(raw) 20, Line 24 4, net 10, track 8");
    }

    void showsTheSourceBesideItsTimes()
    {
        const auto frame = tracedFrame(madeUpTrace(), {}, 30, {});
        const auto decode = sourceTable(frame, functionsTable(frame).rows.at(0).key);
        QCOMPARE(decode.rows.size(), 3U);
        CHECK_TEXT(decode.rows[0].cells.back().text, "def decode(raw):");
        CHECK_NEAR(decode.rows[1].cells[0].number.value(), 20, 1e-9);
        const auto caller = sourceTable(frame, "0");
        const auto line = std::ranges::find(caller.rows, "44", &Row::key);
        QVERIFY(line != caller.rows.end() && !line->cells[0].number);
        CHECK_NEAR(line->cells[1].number.value(), 34, 1e-9);
        QCOMPARE(shownLines(frame).at("/app.py"), (std::set<std::uint32_t>{20, 21, 22, 23, 24, 41, 42, 43, 44, 45}));
    }

    void leavesOutTheCallsAroundAllFrames()
    {
        const auto result =
            analyse(fold({runHeader("a", RunSource::Application, ""),
                          Event("trace", {}, "C 1 1 0 0 0 1 frame frame\nC 1 1 900 900 0 1 frame frame\n"),
                          Event("stack_names", {},
                                "F 0 1 9 <module> /a.py\nF 1 2 4 loop /a.py\nF 2 5 6 work /a.py\nN 1 0 0 9\nN 2 1 1 "
                                "3\nN 3 1 1 4\nN 4 3 2 6\n"),
                          Event("stacks", {}, "S 1 1 10 20 2 2 -\nS 1 1 30 40 2 4 -\n")}));
        const auto frame = tracedFrame(result, {}, 30, {});
        const auto flame = std::get<std::shared_ptr<const FlameChart>>(functionsFigure(frame).chart);
        CHECK_TEXT(flame->items[flame->rows.at(1).at(0).item].label, "loop");
        QCOMPARE(shownLines(frame).at("/a.py"), (std::set<std::uint32_t>{2, 3, 4, 5, 6}));
    }

    void blamesTheThreadThatAFunctionWaitsFor()
    {
        std::string calls = "T 1 2 reader\n";
        std::string samples;
        for (std::int64_t start = 0; start <= 1200 * millisecond; start += 60 * millisecond) {
            calls += fmt::format("C 1 1 {} {} {} 1 model /m/net.tflite\n", start, start + 10 * millisecond,
                                 10 * millisecond);
            calls +=
                fmt::format("C 1 2 {} {} {} 1 capture imread\n", start, start + 58 * millisecond, 58 * millisecond);
            samples += fmt::format("S 1 1 {} {} 10 1 -\n", start + 11 * millisecond, start + 59 * millisecond);
        }
        const auto result = analyse(
            fold({runHeader("a", RunSource::Application, ""), Event("trace", {}, calls),
                  Event("stack_names", {}, "F 0 7 8 next_frame /a.py\nN 1 0 0 8\n"), Event("stacks", {}, samples),
                  sourceEvent({{{"/a.py", 8}, "return frames.get()"}}), endEvent()}));
        const auto report = makeReport({.results = {result}, .changes = {parseStageChange("next_frame:ms=0")}});
        CHECK_TEXT(report.advice.at(0).title, "imread on reader sets the frame rate");
        QCOMPARE(std::ranges::count(report.advice, "slow-function", &Advice::id), 0);
        CHECK_NEAR(numberOf(report.whatIf->metrics, "frame_time"), 58, 1e-9);
    }

    void tellsFilesOfOneNameApart()
    {
        const auto result =
            analyse(fold({runHeader("a", RunSource::Application, ""),
                          Event("trace", {}, "C 1 1 0 0 0 1 frame frame\nC 1 1 900 900 0 1 frame frame\n"),
                          Event("stack_names", {},
                                "F 0 2 3 run /app/det/util.py\nF 1 2 3 run /app/trk/util.py\nN 1 0 0 3\nN 2 0 1 3\n"),
                          Event("stacks", {}, "S 1 1 10 20 3 1 -\nS 1 1 30 40 2 2 -\n")}));
        const auto frame = tracedFrame(result, {}, 30, {});
        CHECK_TEXT(frame.functions.at(0).label + ", " + frame.functions.at(1).label,
                   "run in det/util.py, run in trk/util.py");
        QCOMPARE(matchFunctions(frame, frame).size(), 2U);
    }

    void laysAllFramesOnOneAxisWithLoadAndMemory()
    {
        const auto frame = tracedFrame(madeUpTrace(), {}, 30, {});
        const auto chart =
            std::get<std::shared_ptr<const FlameChart>>(timelineFigure(frame, {FrameChoice::Statistic::One, 2}).chart);
        QCOMPARE(chart->rowLabels, (std::vector<std::string>{"Frames", "MainThread", ""}));
        CHECK_NEAR(chart->extent(), 1200, 1e-6);
        QCOMPARE(chart->focus, (Interval{105, 195}));
        QCOMPARE(chart->rows[2].size(), 80U);
        const auto& decode = chart->rows[1].at(1);
        CHECK_TEXT(fmt::format("{} {:.6g} {:.6g}", chart->items[decode.item].label, decode.start, decode.end),
                   "decode 20 44");
        for (const auto& row : chart->rows)
            QVERIFY(std::ranges::adjacent_find(row, [](FlameSpan one, FlameSpan next) { return one.end > next.start; })
                    == row.end());
        std::vector<std::string> values;
        for (const auto& counter : chart->counters) {
            for (const auto& [time, value] : counter.points)
                values.push_back(fmt::format("{} at {:g}: {:g}", counter.label, time, value));
        }
        CHECK_TEXT(joined(values, ", "),
                   "Core 3 at 500: 50, Core 3 at 1300: 100, Memory at 500: 50, Memory at 1300: 80");
    }

    void saysWhyTheAgentCouldNotSample()
    {
        const auto result =
            analyse(fold({runHeader("a", RunSource::Application, ""),
                          Event("stack_names", {}, "X The agent cannot read it: Permission denied.\nN 5 9 9 1\n")}));
        QVERIFY(result->finding("not-sampled"sv) && result->finding("damaged-records"sv));
        CHECK_CONTAINS(result->finding("not-sampled"sv)->message, "Permission denied");
    }
};

QTEST_MAIN(TestFunctions)
#include "tst_functions.moc"
