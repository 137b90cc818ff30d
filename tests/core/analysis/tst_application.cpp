#include "core/analysis/advice/advice.h"
#include "core/analysis/application/chosen_frame.h"
#include "core/analysis/application/what_if.h"
#include "core/analysis/compare/budget.h"
#include "core/figures/application_figures.h"
#include "core/text/shell_words.h"
#include "tests/support/support.h"

#include <fmt/format.h>

#include <numeric>

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// Times are in ms.
std::string call(double start, double time, const std::string& what, int thread = 1)
{
    const auto ns = [](double milliseconds) { return std::llround(milliseconds * 1e6); };
    return fmt::format("C 1 {} {} {} {} 1 {}\n", thread, ns(start), ns(start + time), ns(time), what);
}

ResultPtr analyseCalls(const std::string& lines, const std::string& frameStart = {})
{
    return analyse(fold({runHeader("app", RunSource::Application, "b"),
                         Event("launch", toJson(Launch{.frameStart = frameStart}).members()),
                         Event("trace", {}, "M 1 python 3.12\n" + lines), endEvent()}));
}

/// Frames of `period` ms: capture, 10 ms of a model and 8 ms of drawing.
ResultPtr steadyFrames(const std::string& source, double period, double capture)
{
    auto lines = "M 1 source " + source + " 25 x\n";
    for (int frame = 0; frame < 12; ++frame)
        lines += call(frame * period, capture, "capture read")
            + call(frame * period + capture, 10, "model /m/net.tflite")
            + call(frame * period + capture + 10, 8, "drawing cv2.line");
    return analyseCalls(lines);
}

double supposedTime(const ResultPtr& trace, const std::string& change, const Results& results = {})
{
    const auto frame = supposeFrame(tracedFrame(trace, {}, 30, {}), {parseStageChange(change)}, results);
    return frame.metrics["unattributed_time"sv].orZero() < -1e-9 ? -1 : numberOf(frame.metrics, "frame_time");
}

} // namespace

class TestApplication : public QObject {
    Q_OBJECT

private slots:
    void marksGiveWayToWhatIsInsideThem()
    {
        // The mark spans all frames, and another thread overlaps them.
        const auto result = analyseCalls(call(0, 2, "capture read") + call(3, 4, "model /a.tflite")
                                         + call(10, 2, "capture read") + call(30, 2, "capture read")
                                         + call(0, 25, "stage loop") + call(0, 30, "preprocessing cv2.resize", 2));
        const auto& profile = *result->application;
        QCOMPARE(profile.frames.size(), 2U);
        const auto first = tracedFrame(result, {FrameChoice::Statistic::One, 0}, 30, {});
        CHECK_TEXT(first.stages.at(1).name, "loop");
        CHECK_NEAR(numberOf(first.stages[1].metrics, "time"), 4, 1e-9);
        QCOMPARE(first.stages.size(), 3U);
        CHECK_NEAR(profile.frames[0].remainder(), 0, 1e-9);
        CHECK_NEAR(profile.frames[1].remainder(), 5, 1e-9);
        CHECK_TEXT(profile.groups.at(profile.frames[1].group).label, "no model");
        CHECK_CONTAINS(findingIds(*result), "other-threads");
    }

    void aTraceFromABoardWithoutAnNpuRanOnTheCpu() { QCOMPARE(steadyFrames("file", 30, 2)->placement, Placement::Cpu); }

    void framesFollowTheThreadThatRunsTheModels()
    {
        std::string lines;
        for (int frame = 0; frame < 4; ++frame)
            lines += call(frame * 20, 19, "capture read", 2) + call(frame * 50, 5, "model /a.tflite")
                + call(frame * 50 + 10, 5, "model /b.tflite") + call(frame * 50 + 20, 5, "model /b.tflite");
        QCOMPARE(numberOf(analyseCalls(lines)->metrics, "frame_time"), 50.0);
        QCOMPARE(numberOf(analyseCalls(lines, "b")->metrics, "frames"), 7.0);
        CHECK_TEXT(findingIds(*analyseCalls(lines, "c")), "no-frames");
    }

    void theWorstFrameStaysVisible()
    {
        std::string lines;
        for (int frame = 0; frame < 5000; ++frame)
            lines += call(frame * 10 + (frame > 3210 ? 90 : 0), 1, "capture read");
        const auto chart =
            std::get<StripChart>(frameStripFigure(tracedFrame(analyseCalls(lines), {}, 30, {}), {}).chart);
        QVERIFY(chart.columns.size() <= 240);
        const auto worst = std::ranges::find(chart.columns, "3210", &StripChart::Column::key);
        QVERIFY(worst != chart.columns.end());
        CHECK_NEAR(std::accumulate(worst->values.begin(), worst->values.end(), 0.0), 100, 1e-9);
    }

    void supposesChanges()
    {
        const auto file = steadyFrames("file", 50, 2);
        CHECK_NEAR(supposedTime(file, "Drawing:ms=1"), 43, 1e-9);
        CHECK_NEAR(supposedTime(file, "net:calls=3,every=2"), 55, 1e-9);
        CHECK_NEAR(supposedTime(file, "Python, not attributed:ms=0"), 20, 1e-9);
        Metrics metrics;
        metrics.set("wall_time_mean"sv, Value::measured(4));
        CHECK_NEAR(supposedTime(file, "net:model=small",
                                {analyse(fold({runHeader("small", RunSource::Report, ""), givenEvent(metrics)}))}),
                   44, 1e-9);
        const auto gains = rankGains(tracedFrame(file, {}, 30, {}));
        CHECK_TEXT(gains.at(0).name + "," + gains.at(1).name, "Python, not attributed,net");
        QCOMPARE(gains[0].metrics["fps"sv].origin(), Origin::Estimated);
        CHECK_TEXT(failureCode([] { parseStageChange("net:every=0.5"); }), "bad-what-if");
    }

    void theCameraCapsAWhatIf()
    {
        CHECK_NEAR(supposedTime(steadyFrames("camera", 50, 2), "Python, not attributed:ms=0"), 40, 1e-9);
        const auto waiting = steadyFrames("camera", 40, 20);
        CHECK_NEAR(supposedTime(waiting, "net:ms=0"), 40, 1e-9);
        CHECK_NEAR(supposedTime(waiting, "net:ms=25"), 40, 1e-9);
        CHECK_NEAR(supposedTime(waiting, "net:ms=40"), 50, 1e-9);
    }

    void aFreezeAndStartUpAreNotPartOfTheRate()
    {
        const auto lines = call(0, 50, "model /a.tflite") + call(100, 1, "capture read")
            + call(102, 5, "model /a.tflite") + call(110, 1, "capture read");
        const auto frozen =
            analyse(fold({runHeader("app", RunSource::Application, "b"), Event("trace", {}, lines),
                          Event("launch_done", {{"interrupted", true}, {"interrupted_ns", 9e9}}), endEvent()}));
        QVERIFY(frozen->status == RunStatus::Partial && frozen->finding("frames-stopped"sv));
        QCOMPARE(callsTable(*frozen).rows.at(0).cells.back().number, 5.0);
        QCOMPARE(checkBudget(parseBudget("frame_time_p95<=99"), {analyseCalls(lines), analyseCalls("")}, {}).size(),
                 1U);
    }

    void workThatFillsTheCamerasPeriodIsNotPaced()
    {
        CHECK_TEXT(adviseOnFrame(tracedFrame(steadyFrames("camera", 40, 20), {}, 25, {})).at(0).id, "camera-limits");
        CHECK_TEXT(adviseOnFrame(tracedFrame(steadyFrames("camera", 41, 0.1), {}, 25, {})).at(0).id, "outside-models");
    }

    void wordsSurviveQuoting()
    {
        const std::vector<std::string> awkward{"", "a b", "it's", "\\", "\"$x\"", "é\n"};
        QVERIFY(splitWords(joinWords(awkward)) == awkward);
        CHECK_TEXT(joined(splitWords("a \\\n ! location=\"x y\"z"), "|"), "a|!|location=x yz");
        CHECK_TEXT(failureCode([] { splitWords("'a"); }), "open-quote");
    }
};

QTEST_GUILESS_MAIN(TestApplication)
#include "tst_application.moc"
