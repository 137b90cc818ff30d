#include "core/analysis/compare/quick_frames.h"
#include "core/analysis/compare/trace_pairs.h"
#include "core/analysis/compare/trace_warnings.h"
#include "core/figures/before_after_figure.h"
#include "core/figures/comparison_captions.h"
#include "core/session/make_report.h"
#include "core/writers/deck.h"
#include "tests/support/made_up_application.h"

#include <fmt/format.h>

#include <map>

using namespace npuscope;
using namespace npuscope::test;

namespace {

Path saveTrace(const Scratch& files, const std::string& name, const MadeUpApplication& app, int minute)
{
    std::string text;
    for (const auto& event : eventsOf(app, minute))
        text += encode(event);
    return files.write(name, text);
}

std::string outlineOf(const std::vector<PartChange>& parts)
{
    std::vector<std::string> texts;
    texts.reserve(parts.size());
    for (const auto& part : parts)
        texts.push_back(fmt::format("{} {:.4g}>{:.4g}", part.label, *part.time.before, *part.time.after));
    return joined(texts, ", ");
}

std::string warningsOn(const MadeUpApplication& before, const MadeUpApplication& after)
{
    return joined(compare(madeUpTrace(before), madeUpTrace(after)).warnings, " ");
}

Verdict verdictOn(const FrameStretches& before, const FrameStretches& after)
{
    return Change{.interval = frameTimeInterval(before, after)}.verdict();
}

/// By the per cent of work that the application did.
std::map<int, std::vector<TraceTimes>> recordedTraces(const QString& series, const QString& kind)
{
    const auto text = readFile(NPUSCOPE_SOURCE "/tests/data/frame_times.txt");
    std::map<int, std::vector<TraceTimes>> traces;
    for (const auto line : lines(text)) {
        const auto fields = words(line);
        if (fields.size() < 4 || fields[0] != series.toStdString() || fields[1] != kind.toStdString())
            continue;
        std::vector<double> times;
        for (std::size_t index = 3; index < fields.size(); ++index)
            times.push_back(parseNumber(fields[index]).value() / 100);
        traces[static_cast<int>(parseCount(fields[2]).value())].push_back(
            {stretchesOf(times), quickFrameTimeOfGroups({times})});
    }
    return traces;
}

/// The per cent of all pairs of two different traces that get the verdict.
double rateOf(Verdict verdict, const std::vector<TraceTimes>& befores, const std::vector<TraceTimes>& afters)
{
    double pairs = 0;
    double hits = 0;
    for (const auto& before : befores) {
        for (const auto& after : afters) {
            pairs += &before == &after ? 0 : 1;
            hits += &before != &after && Change{.interval = traceInterval(before, after)}.verdict() == verdict ? 1 : 0;
        }
    }
    return 100 * hits / pairs;
}

} // namespace

class TestBeforeAfter : public QObject {
    Q_OBJECT

private slots:
    void judgesByStretches()
    {
        // Both halves are steady, so the frames alone would give an interval of under 0.4 ms each way.
        std::vector<double> drifting(400, 28);
        std::fill(drifting.begin() + 200, drifting.end(), 34);
        const auto steady = stretchesOf(std::vector<double>(400, 29));
        QCOMPARE(verdictOn(steady, stretchesOf(drifting)), Verdict::NoClearChange);
        CHECK_CONTAINS(unsteadinessWarning(steady, stretchesOf(drifting)), "wanders by 10 % within the candidate");
        // A face comes into view half-way through both traces.
        QCOMPARE(verdictOn(stretchesOf({45, 45, 45, 45, 112.4, 112.4, 112.4, 112.4}),
                           stretchesOf({15, 15, 15, 15, 29.8, 29.8, 29.8, 29.8})),
                 Verdict::Faster);
        QCOMPARE(verdictOn(steady, stretchesOf(std::vector<double>(400, 31.9))), Verdict::Slower);
        QCOMPARE(verdictOn(steady, stretchesOf(std::vector<double>(400, 29.2))), Verdict::NoClearChange);
        QCOMPARE(verdictOn(stretchesOf({77.9, 79.5}), stretchesOf({22.1, 22.7})), Verdict::Faster);
        QCOMPARE(verdictOn(stretchesOf(std::vector{78.7}), steady), Verdict::NotJudged);
    }

    void noIntervalSavesMoreThanTheWholeFrame()
    {
        auto scattered = *madeUpTrace({});
        scattered.stretches = stretchesOf({10, 1000});
        const auto comparison = compare(std::make_shared<const Result>(std::move(scattered)), madeUpTrace({}));
        CHECK_NEAR(comparison.time.percentInterval().value().low, -100, 1e-9);
    }

    void aChangingSceneIsNotAnUnsteadyBoard()
    {
        // The model runs in one frame in ten, and so in only some of the stretches.
        const auto trace = madeUpTrace({.model = 100, .modelEvery = 10});
        QVERIFY(std::ranges::max(trace->stretches.means) > 1.2 * std::ranges::min(trace->stretches.means));
        CHECK_NEAR(trace->stretches.unsteadiness, 0, 1e-9);
    }

    void startUpHidesNoChangeAndIsNotContradicted()
    {
        const auto withStartUp = [](double first, double others) {
            std::vector<double> times(200, others);
            times[0] = first;
            return stretchesOf(times);
        };
        QCOMPARE(verdictOn(withStartUp(2000, 30), withStartUp(2000, 27)), Verdict::Faster);
        QCOMPARE(verdictOn(withStartUp(30, 30), withStartUp(2000, 27)), Verdict::NoClearChange);
    }

    void quickFramesTellAChangeFromANeighbour()
    {
        const auto traceOf = [](double frameTime, int disturbedFrames) {
            std::vector<double> times(400, frameTime);
            std::fill_n(times.begin() + 100, disturbedFrames, 1.6 * frameTime);
            return TraceTimes{stretchesOf(times), quickFrameTimeOfGroups({times})};
        };
        const auto verdict = [](const TraceTimes& before, const TraceTimes& after) {
            return Change{.interval = traceInterval(before, after)}.verdict();
        };
        QCOMPARE(verdict(traceOf(10, 0), traceOf(10, 300)), Verdict::NoClearChange);
        QCOMPARE(verdict(traceOf(10, 100), traceOf(11, 100)), Verdict::Slower);
        // The mean falls here, and no verdict may contradict it.
        QCOMPARE(verdict(traceOf(10, 200), traceOf(11, 0)), Verdict::NoClearChange);
    }

    void meetsItsRatesOnRecordedTraces_data()
    {
        QTest::addColumn<QString>("series");
        QTest::addColumn<QString>("kind");
        QTest::addColumn<double>("mostAlarms");
        QTest::addColumn<double>("leastFound");
        const auto add = [](const char* series, const char* kind, double mostAlarms, double leastFound) {
            QTest::addRow("%s %s", series, kind) << series << kind << mostAlarms << leastFound;
        };
        for (const auto* series : {"fitted", "later"}) {
            for (const auto* kind : {"sleep", "wander", "mixed"})
                add(series, kind, 5, 80);
        }
        add("later", "numpy", 5, 80);
        // Work on a processor whose own speed varies is a known limit, held to the rates that docs/comparing.md states.
        add("later", "loop", 5, 68);
        add("fitted", "numpy", 5, 62);
        add("fitted", "loop", 15, 54);
        add("short1", "mixed", 15, 20);
        add("short2", "mixed", 15, 40);
        add("short1", "numpy", 0, 20);
        add("short2", "numpy", 20, 8);
        add("short1", "loop", 30, 40);
        add("short2", "loop", 15, 20);
    }

    void meetsItsRatesOnRecordedTraces()
    {
        QFETCH(QString, series);
        QFETCH(QString, kind);
        QFETCH(double, mostAlarms);
        QFETCH(double, leastFound);
        const auto traces = recordedTraces(series, kind);
        const auto& plain = traces.at(100);
        const auto& heavier = traces.at(110);
        // Each pair counts in both orders, of which one is slower if there is an alarm at all.
        const double alarms = rateOf(Verdict::Slower, plain, plain) + rateOf(Verdict::Slower, heavier, heavier);
        const double found = rateOf(Verdict::Slower, plain, heavier);
        qInfo("False alarms: %.1f %%; 10 %% more work found: %.0f %%", alarms, found);
        QVERIFY(alarms <= mostAlarms);
        QVERIFY(found >= leastFound);
    }

    void findsTheFunctionAfterItsLinesAndFolderHaveMoved()
    {
        const auto comparison =
            compare(madeUpTrace({}), madeUpTrace({.decode = 4, .file = "/tmp/upload/app.py", .line = 31}));
        CHECK_TEXT(frameVerdict(comparison.time), "Faster: 78.0 → 22.0 ms");
        CHECK_TEXT(outlineOf(comparison.stages), "Capture wait 2>2, net 10>10, Python, not attributed 66>10");
        CHECK_TEXT(outlineOf(comparison.functions), "decode 60>4, track 6>6");
        QVERIFY(comparison.warnings.empty());
        CHECK_TEXT(outlineOf(compare(madeUpTrace({}), madeUpTrace({.decode = 0, .file = "/a/fixed.py"})).functions),
                   "decode 60>0, track 6>6");
    }

    void theDifferencesLeadFromOneBarToTheOther()
    {
        const auto figure = beforeAfterFigure(compare(madeUpTrace({}), madeUpTrace({.model = 13, .decode = 4})));
        CHECK_TEXT(figure.title, "Faster: 78.0 → 25.0 ms a frame");
        const auto& rows = std::get<BarChart>(figure.chart).rows;
        std::vector<std::string> spans;
        for (const auto& row : rows) {
            double end = row.offset;
            for (const auto& segment : row.segments)
                end += segment.value;
            spans.push_back(fmt::format("{} {:.4g}-{:.4g}", row.label, row.offset, end));
        }
        CHECK_TEXT(joined(spans, ", "), "Before 0-78, After 0-25, decode 22-78, net 22-25, Everything else 25-25");
        QCOMPARE(rows[2].segments[0].meaning, Meaning::Faster);
        QCOMPARE(rows[3].segments[0].meaning, Meaning::Slower);
    }

    void saysWhatElseExplainsTheTimes()
    {
        const MadeUpApplication paced{.capture = 4, .decode = 20, .source = "camera 25"};
        const MadeUpApplication lighter{.capture = 22, .decode = 2, .source = "camera 25"};
        CHECK_TEXT(warningsOn(paced, lighter),
                   "A camera paces both traces, so the frame time cannot show a change in the work. Without the wait "
                   "for it, a frame went from 36.0 to 18.0 ms.");
        CHECK_CONTAINS(warningsOn({.source = "camera 25"}, lighter), "A camera paces the candidate");
        CHECK_TEXT(warningsOn({.source = "camera 25"}, {.decode = 40, .source = "camera 25"}), "");
        CHECK_TEXT(warningsOn({}, {.modelName = "tiny"}), "The frames ran other models: net → tiny.");
        CHECK_CONTAINS(warningsOn({}, {.modelEvery = 2}), "net 1.00 → 0.50");
        CHECK_CONTAINS(warningsOn({}, {.isSampled = false}), "The candidate has no samples");
        QVERIFY(compare(madeUpTrace({}), madeUpTrace({.isSampled = false})).functions.empty());
    }

    void judgesPipelines()
    {
        const auto pipeline = [](std::int64_t period) {
            PipelineLog log{.pads = {{.element = "early"}, {.element = "late"}}};
            for (std::int64_t frame = 0; frame < 40; ++frame) {
                log.pads[0].records.push_back({frame * 5'000'000, 0});
                log.pads[1].records.push_back({frame * period * 1'000'000, 0});
            }
            return stretchesOf(log, static_cast<double>(period));
        };
        CHECK_NEAR(pipeline(60).mean, 60, 1e-9);
        QCOMPARE(verdictOn(pipeline(60), pipeline(40)), Verdict::Faster);
        const auto stored = openResult(NPUSCOPE_SOURCE "/tests/data/format-1/workspace/runs/pipeline.npus");
        const auto same = compare(stored, stored);
        QCOMPARE(same.time.verdict(), Verdict::NoClearChange);
        QVERIFY(!same.stages.empty());
    }

    void theCommandLineJudgesAndGatesTraces()
    {
        const Scratch files;
        const auto slow = saveTrace(files, "slow.npus", {}, 0);
        const auto fast = saveTrace(files, "fast.npus", {.decode = 4}, 1);
        const auto failed = saveTrace(files, "failed.npus", {.frames = 0}, 2);
        const auto json = Json::parse(runCli({"compare", slow, fast, "--format", "json"}).output);
        const auto& comparison = json["comparisons"].items().at(0);
        CHECK_TEXT(comparison["verdict"].text(), "faster");
        const auto& rest = comparison["stages"].items().at(2);
        CHECK_NEAR(rest["baseline_ms"].number().value_or(0), 66, 1e-6);
        CHECK_NEAR(rest["candidate_ms"].number().value_or(0), 10, 1e-6);
        const auto& function = comparison["functions"].items().at(0);
        CHECK_TEXT(function["name"].text() + " " + function["file"].text(), "decode app.py");
        CHECK_NEAR(function["candidate_ms"].number().value_or(0), 4, 1e-6);
        CHECK_CONTAINS(runCli({"compare", slow, fast}).output, "-56.00");

        QCOMPARE(runCli({"compare", slow, fast, "--fail-over", "5"}).status, 0);
        QCOMPARE(runCli({"compare", fast, slow, "--fail-over", "5"}).status, 3);
        QCOMPARE(runCli({"compare", fast, failed, "--fail-over", "5"}).status, 3);

        const auto titleOf = [&](std::vector<std::string> paths) {
            paths.insert(paths.begin(), {"chart", "--kind", "before-after", "-o", files / "chart.svg"});
            return runCli(paths).status == 0 ? readFile(files / "chart.svg") : "";
        };
        CHECK_CONTAINS(titleOf({files.path()}), "Faster: 78.0");
        CHECK_CONTAINS(titleOf({fast, slow}), "Slower: 22.0");
        CHECK_TEXT(titleOf({fast}), "");
    }

    void aFailedTraceDisplacesNothing()
    {
        const auto slow = madeUpTrace({}, 0);
        const auto fast = madeUpTrace({.decode = 4}, 1);
        const auto failed = madeUpTrace({.frames = 0}, 2);
        for (const auto& chosen : {std::string(), failed->id}) {
            const auto report = makeReport({.results = {slow, fast, failed}, .tracedRun = chosen});
            QCOMPARE(report.frame.value_or(FrameTime{}).trace, fast);
            QVERIFY(!report.advice.empty());
            QVERIFY(std::ranges::any_of(slidesOf(report), [](const Slide& slide) {
                return slide.figure.title == "The frame rate rose from 12.8 to 45.5 FPS";
            }));
        }
        QCOMPARE(earlierTrace(*madeUpTrace({}, 3), {slow, fast, failed}), fast);
        QCOMPARE(traceOf({.results = {failed}}), failed);
        QVERIFY(!traceOf({.results = {failed}, .description = FrameDescription{}}));
    }

    void aWhatIfStaysWithItsTrace()
    {
        const auto first = madeUpTrace({}, 0);
        const auto second = madeUpTrace({}, 1);
        const Scratch files;
        const auto timeWith = [&](const Workspace& workspace, const ResultPtr& trace) {
            auto request = requestFor(workspace);
            request.results = {first, second};
            request.tracedRun = trace->id;
            return whatIfOf(request, frameOf(request)).wholeTime().orZero();
        };
        saveWorkspace({.folder = files.path(),
                       .whatIf = {{.stage = "net", .milliseconds = 0}},
                       .whatIfByTrace = {{first->id, {{.stage = "net", .milliseconds = 4}}}}});
        CHECK_NEAR(timeWith(loadWorkspace(files.path()), first), 72, 1e-6);
        CHECK_NEAR(timeWith(loadWorkspace(files.path()), second), 78, 1e-6);

        for (const auto& chosen : {first->id, std::string()}) {
            files.write(
                "workspace.json",
                Json(Json::Object{{"format", 1}, {"what_if", Json::Array{"net:ms=4"}}, {"traced_run", chosen}}).dump());
            const auto older = loadWorkspace(files.path());
            CHECK_NEAR(timeWith(older, chosen.empty() ? second : first), 72, 1e-6);
            CHECK_NEAR(timeWith(older, chosen.empty() ? first : second), 78, 1e-6);
        }
    }
};

QTEST_GUILESS_MAIN(TestBeforeAfter)
#include "tst_before_after.moc"
