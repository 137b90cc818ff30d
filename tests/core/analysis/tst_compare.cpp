#include "core/figures/comparison_figures.h"
#include "core/session/run_file.h"
#include "core/writers/deck.h"
#include "tests/support/timed_run.h"

using namespace npuscope;
using namespace npuscope::test;

namespace {

ResultPtr resultOf(const TimedRun& run, const std::function<void(Result&)>& change = {})
{
    Run folded;
    for (const auto& event : run.events())
        fold(folded, event);
    auto result = std::make_shared<Result>(*analyse(folded));
    if (change)
        change(*result);
    return result;
}

ResultPtr withNodes(const std::vector<std::pair<std::string, double>>& nodes)
{
    return resultOf({}, [&](Result& result) {
        result.layers = {{.level = Layer::Level::Model, .name = result.name}};
        double total = 0;
        for (const auto& [name, time] : nodes) {
            result.layers.push_back({.parent = 0, .name = name, .type = "CONV_2D"});
            result.layers.back().metrics.set("time"sv, Value::measured(time));
            total += time;
        }
        result.layers[0].metrics.set("time"sv, Value::measured(total));
    });
}

RecordedOutputs trialOf(const std::string& hash, const std::vector<double>& values)
{
    return {{"cat.png"}, hash, {summariseOutput("scores", values)}};
}

} // namespace

class TestCompare : public QObject {
    Q_OBJECT

private slots:
    void judgesPlainly()
    {
        const auto baseline = resultOf({.milliseconds = 10});
        const auto against = [&](const TimedRun& run) { return compare(baseline, resultOf(run)); };
        QCOMPARE(against({.milliseconds = 8}).time.verdict(), Verdict::Faster);
        QCOMPARE(against({.milliseconds = 11}).time.verdict(), Verdict::Slower);
        QCOMPARE(against({.milliseconds = 10.02}).time.verdict(), Verdict::NoClearChange);
        QCOMPARE(against({.milliseconds = 11, .spread = 0.2}).time.verdict(), Verdict::NoClearChange);
        CHECK_NEAR(*against({.milliseconds = 8}).time.percent(), -20, 1e-3);
        CHECK_TEXT(comparisonFigure({against({.milliseconds = 8})}).title,
                   "detector is faster: 20.0 % less time than the baseline");

        const auto lone = against({.milliseconds = 20, .processes = 1});
        QVERIFY(lone.time.delta() && !lone.time.interval);
        CHECK_CONTAINS(comparisonFigure({lone}).title, "cannot be judged");
    }

    void comparesTracesByFrameTime()
    {
        const auto trace = [](double time) {
            Result result{.source = RunSource::Application, .status = RunStatus::Complete};
            result.metrics.set("frame_time"sv, Value::measured(time));
            return std::make_shared<const Result>(result);
        };
        const auto time = compare(trace(60), trace(45)).time;
        QCOMPARE(*time.delta(), -15.0);
        QCOMPARE(time.verdict(), Verdict::NotJudged);
    }

    void warnsOfWhatElseDiffers()
    {
        const auto onBoard = [](double clock, const char* bsp, int threads) {
            return resultOf({}, [=](Result& result) {
                result.metrics.set("npu_clock"sv, Value::measured(clock));
                result.board.bsp = bsp;
                result.settings.threads = threads;
            });
        };
        const auto baseline = onBoard(1e9, "6.6.36", 1);
        QVERIFY(compare(baseline, onBoard(1e9, "6.6.36", 1)).warnings.empty());
        CHECK_TEXT(comparisonFigure({compare(baseline, onBoard(8e8, "6.12.3", 2))}).warning,
                   "NPU clock differs: 1 GHz → 800 MHz. SDK differs: BSP 6.6.36 → BSP 6.12.3. "
                   "Thread count differs: 1 → 2.");
        const auto flawed = resultOf({}, [](Result& result) {
            result.status = RunStatus::Partial;
            result.findings = {{"board-busy"}};
        });
        CHECK_TEXT(joined(compare(resultOf({}), flawed).warnings, " "),
                   "The candidate is a partial run. The board was busy while the candidate ran.");
    }

    void matchesLayersByName()
    {
        const auto comparison = compare(withNodes({{"conv", 1}, {"gone", 3}, {"conv", 2}, {"same", 1}}),
                                        withNodes({{"new", 0.2}, {"conv", 2}, {"conv", 0.5}, {"same", 1.01}}));
        std::vector<std::string> rows;
        for (const auto& row : layerChangesTable(comparison).rows)
            rows.push_back(joined({row.cells[0].text, row.cells[4].text, row.cells[6].text}, " "));
        CHECK_TEXT(joined(rows, ", "),
                   "gone -3.000 removed, conv -1.500 faster, conv +1.000 slower, new +0.200 added, "
                   "same +0.010 unchanged");
        const auto figure = differenceFlameFigure(comparison);
        CHECK_CONTAINS(figure.subtitle, "removed: gone");
        const auto& items = std::get<std::shared_ptr<const FlameChart>>(figure.chart)->items;
        QCOMPARE(items[2].meaning, Meaning::Slower);
        QCOMPARE(items[3].meaning, Meaning::Faster);
    }

    void checksThatOutputsAgree()
    {
        using State = OutputAgreement::State;
        const auto baseline = trialOf("a", {3, 4, 0});
        const auto swapped = agreementOf(baseline, trialOf("a", {4, 3, 0}));
        CHECK_NEAR(swapped.cosine, 0.96, 1e-9);
        QCOMPARE(swapped.largestDifference, 1.0);
        QVERIFY(!swapped.sameTop);
        CHECK_TEXT(briefAgreement(agreementOf(baseline, baseline)), "cos 1.0000");
        QCOMPARE(agreementOf(baseline, trialOf("a", {0, 0, 0})).cosine, 0.0);
        QCOMPARE(agreementOf(baseline, trialOf("b", {3, 4, 0})).state, State::InputsDiffer);
        QCOMPARE(agreementOf(baseline, trialOf("a", {3, 4})).state, State::SizesDiffer);
        QCOMPARE(agreementOf(baseline, trialOf("a", {3, 4, std::nan("")})).state, State::NotFinite);
        QCOMPARE(agreementOf({}, {}).state, State::NoInput);
    }

    void listsRelatedRunsFirst()
    {
        const auto baseline = resultOf({});
        Results all{baseline, resultOf({.name = "variant", .experiment = {"int8"}}), resultOf({})};
        for (int i = 0; i < 15; ++i)
            all.push_back(resultOf({.name = "other"}));
        all.push_back(resultOf({.processes = 0}));
        const auto comparisons = comparisonsWith(baseline, all);
        QCOMPARE(comparisons.size(), 12U);
        QVERIFY(comparisons[0].candidate == all[2] && comparisons[1].candidate == all[1]);
        QCOMPARE(comparisonTable(comparisons).rows.size(), 13U);
        QVERIFY(comparisonsWith(nullptr, all).empty());
        QVERIFY(comparisonFigure({}).isEmpty() && differenceFlameFigure({}).isEmpty() && accuracyFigure(all).isEmpty());
        QVERIFY(layerChangesTable({}).rows.empty());
    }

    void keepsUnlikeAccuraciesApart()
    {
        const auto figure = accuracyFigure({resultOf({.milliseconds = 10, .experiment = {"float", 72, "top-1 %"}}),
                                            resultOf({.milliseconds = 4, .experiment = {"int8", 71.5, "top-1 %"}}),
                                            resultOf({.milliseconds = 1, .experiment = {"tiny", 0.3, "mAP"}})});
        QCOMPARE(std::get<ScatterChart>(figure.chart).points.size(), 2U);
        CHECK_TEXT(figure.title, "The fastest run, int8, scores 71.5; the highest is 72");
        CHECK_CONTAINS(figure.subtitle, "1 run with another measure");
    }

    void gatesAJob()
    {
        const Scratch out;
        const auto write = [&](const char* folder, const TimedRun& run) {
            return writeRunFile(out / folder, run.events()).string();
        };
        const auto gate = [](const std::string& baseline, const std::string& candidate, const char* percent = "5") {
            return runCli({"compare", baseline, candidate, "--fail-over", percent}).status;
        };
        const auto baseline = write("a", {});
        const auto slower = write("b", {.milliseconds = 12});
        QCOMPARE(runCli({"compare", baseline, slower}).status, 0);
        QCOMPARE(gate(baseline, slower), 3);
        QCOMPARE(gate(baseline, slower, "25"), 0);
        QCOMPARE(gate(slower, baseline), 0);
        QCOMPARE(gate(baseline, write("noisy", {.milliseconds = 11, .spread = 0.2})), 0);
        QCOMPARE(gate(baseline, write("lone", {.milliseconds = 11, .processes = 1})), 3);
        QCOMPARE(gate(baseline, write("failed", {.processes = 0})), 3);
        QCOMPARE(gate(baseline, write("renamed", {.name = "other"})), 0);

        write("b", {});
        QCOMPARE(gate(out / "a", out / "b"), 0);
        write("a", {.name = "landmarks"});
        const auto missing = runCli({"compare", out / "a", out / "b", "--fail-over", "5", "--format", "json"});
        QCOMPARE(missing.status, 3);
        CHECK_TEXT(Json::parse(missing.output)["missing"].texts().at(0), "landmarks");
        QCOMPARE(runCli({"compare", out / "a", out / "b", "--fail-over", "5", "--model", "detector"}).status, 0);
        QCOMPARE(gate(out / "a", out / "renamed"), 2);
        QCOMPARE(gate(baseline, out / "absent"), 2);
        QCOMPARE(runCli({"compare", baseline}).status, 2);
    }

    void discountsThePaceOfOneProcessorOnly()
    {
        const auto paced = [](double time, const char* target) {
            return resultOf({.milliseconds = time}, [&](Result& result) {
                result.latency.pace = CorePace{time, time};
                result.target = target;
            });
        };
        const auto throttled = compare(paced(10, "a"), paced(12.5, "a"));
        QCOMPARE(throttled.time.verdict(), Verdict::NoClearChange);
        CHECK_CONTAINS(throttled.warnings.at(0), "ran 20 % slower");
        QCOMPARE(compare(paced(10, "a"), paced(12.5, "b")).time.verdict(), Verdict::Slower);
    }

    void aNewerEstimateHidesNoRegression()
    {
        const Scratch out;
        Metrics estimate;
        estimate.set("npu_time"sv, Value::measured(3));
        for (const auto& [folder, time] : {std::pair{"a", 10.0}, {"b", 12.0}}) {
            writeRunFile(out / folder, TimedRun{.milliseconds = time}.events());
            writeRunFile(out / folder,
                         {runHeader("detector", RunSource::Estimate, "Vela", {{"started", "2027-01-01T00:00:00.000Z"}}),
                          givenEvent(estimate), endEvent()});
        }
        QCOMPARE(runCli({"compare", out / "a", out / "b", "--fail-over", "5"}).status, 3);
    }

    void aChartTakesTheNamedBaseline()
    {
        const Scratch out;
        const auto baseline = writeRunFile(out / "a", TimedRun{}.events());
        const auto faster = writeRunFile(out / "b", TimedRun{.milliseconds = 8}.events());
        QCOMPARE(runCli({"chart", faster, "--baseline", baseline, "--kind", "compare", "-o", out / "c.svg"}).status, 0);
        CHECK_CONTAINS(readFile(out / "c.svg"), "20.0 % less");
    }

    void aDeckKeepsToTheBaselinesVariants()
    {
        const auto baseline = resultOf({});
        const auto comparedBars = [&](const Results& results) {
            const auto slides = slidesOf({.results = results, .baseline = baseline, .sections = {"comparison"}});
            return std::get<BarChart>(slides.at(0).figure.chart).rows.size();
        };
        const auto other = resultOf({.name = "other"});
        const auto variant = resultOf({.milliseconds = 8});
        QCOMPARE(comparedBars({baseline, other, variant}), comparedBars({baseline, variant}));
        QCOMPARE(comparedBars({baseline, other}), comparedBars({baseline, variant}));
    }

    void aFrameFollowsItsOptionsAndItsRuns()
    {
        const Scratch out;
        auto events = TimedRun{}.events();
        const auto whole = writeRunFile(out / "whole", events);
        std::erase_if(events, [](const Event& event) { return event.type == "end"; });
        const auto cut = writeRunFile(out / "cut", events);
        const auto frame = out.write("frame.json", R"({"fps": 20, "stages": [{"model": "detector"}]})");
        QCOMPARE(runCli({"report", whole, "--frame", frame, "--budget", "model_time<=100"}).status, 0);
        QCOMPARE(runCli({"report", cut, "--frame", frame, "--budget", "model_time<=100"}).status, 3);

        const auto csv = runCli({"report", whole, "--frame", frame, "--format", "csv", "--target-fps", "25",
                                 "--what-if", "detector:ms=4"})
                             .output;
        CHECK_CONTAINS(csv, "what_if_stage,detector,time,4,ms,estimated");
        CHECK_CONTAINS(csv, "25 FPS does not hold");
    }

    void notesAnExperiment()
    {
        const Scratch out;
        const auto baseline = writeRunFile(out / "a", TimedRun{}.events());
        const auto file = writeRunFile(out / "b", TimedRun{.milliseconds = 8}.events());
        QCOMPARE(runCli({"note", file, "--lever", "<b>a|b", "--accuracy", "70"}).status, 0);
        constexpr auto ownerOnly = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
        std::filesystem::permissions(file, ownerOnly);
        QCOMPARE(runCli({"note", file, "--accuracy", "71.5", "--accuracy-name", "top-1 %"}).status, 0);
        QVERIFY(std::filesystem::status(file).permissions() == ownerOnly);
        const auto experiment = openResult(file)->experiment;
        CHECK_TEXT(experiment.whatChanged, "<b>a|b");
        QCOMPARE(experiment.accuracy.value(), 71.5);
        QCOMPARE(runCli({"note", file}).status, 2);
        QCOMPARE(runCli({"note", out.write("notes.txt", "text"), "--lever", "x"}).status, 2);

        CHECK_CONTAINS(runCli({"compare", baseline, file}).output, "detector (<b>a|b) is faster");
        const auto markdown = runCli({"compare", baseline, file, "--format", "markdown"}).output;
        CHECK_CONTAINS(markdown, "71.5");
        QVERIFY(!contains(markdown, "<b>") && !contains(markdown, "a|b"));
    }
};

QTEST_GUILESS_MAIN(TestCompare)
#include "tst_compare.moc"
