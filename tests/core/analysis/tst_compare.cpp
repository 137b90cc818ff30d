#include "core/analysis/compare/kinship.h"
#include "core/figures/comparison_captions.h"
#include "core/figures/comparison_figures.h"
#include "core/figures/layers_figure.h"
#include "core/session/run_file.h"
#include "core/writers/comparison_report.h"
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
            result.layers.push_back({.parent = 0, .name = name, .type = "CONV_2D", .label = name});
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

RecordedOutputs folderOf(const std::vector<std::vector<double>>& outputs)
{
    RecordedOutputs recorded{.inputHash = "folder", .namesInFolder = {"a.png", "b.png", "c.png"}};
    recorded.outputsForFolder.reserve(outputs.size());
    for (const auto& values : outputs)
        recorded.outputsForFolder.push_back(
            std::make_shared<const std::vector<OutputSummary>>(1, summariseOutput("scores", values)));
    return recorded;
}

/// A network from an image to `classes` scores, through one convolution.
ResultPtr classifier(const TimedRun& run, const char* type, int channels, int classes = 10, int side = 32)
{
    return resultOf(run, [&](Result& result) {
        result.model = std::make_shared<const ModelInfo>(
            ModelInfo{.hash = run.name,
                      .inputs = {{.type = type, .shape = {1, side, side, 3}}},
                      .outputs = {{.type = type, .shape = {1, classes}}},
                      .nodes = {{.type = "CONV_2D", .outputShape = {1, side, side, channels}}}});
    });
}

/// A run whose nodes took 3 ms and 1 ms, of a pass that took 5 ms.
ResultPtr observed(double milliseconds)
{
    auto events = TimedRun{.milliseconds = milliseconds}.events();
    events.insert(events.begin() + 1,
                  {toEvent(ModelInfo{.nodes = {{.type = "CONV_2D", .name = "conv"}, {.type = "ADD", .name = "add"}}}),
                   Event("pass", {{"kind", "nodes"}}),
                   Event("nodes", {{"index", Json::Array{0, 1}}, {"ns", Json::Array{3e6, 1e6}}, {"wall_ns", 5e6}}),
                   Event("done", {{"outcome", "ok"}})});
    return analyse(fold(events));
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

    void checksAFolderOfInputs()
    {
        const auto baseline = folderOf({{3, 4}, {3, 4}, {0, 10}});
        const auto agreement = agreementOf(baseline, folderOf({{3, 4}, {4, 3}, {0, 9}}));
        QCOMPARE(agreement.cosine, 0.96);
        QCOMPARE(agreement.meanCosine, 2.96 / 3);
        CHECK_TEXT(agreement.worstInput, "b.png");
        QCOMPARE(agreement.worstSignalToNoise, 10 * std::log10(25.0 / 2));
        QCOMPARE(agreement.meanSignalToNoise, -10 * std::log10((2.0 / 25 + 0.01) / 3));
        CHECK_TEXT(briefTopAgreement(agreement), "2 of 3");
        CHECK_TEXT(briefSignalToNoise(agreementOf(baseline, baseline)), "identical");
        CHECK_CONTAINS(describeAgreement(agreementOf(baseline, folderOf({{3, 4}, {3, 4}}))), "only 2 of 3 inputs");
        CHECK_CONTAINS(describeAgreement(agreementOf(baseline, folderOf({{3, 4}, {3, std::nan("")}}))), "for b.png");
    }

    void judgesOnlyVariantsOfOneModel()
    {
        const auto baseline = classifier({.name = "float"}, "float32", 8);
        const auto quantised = classifier({.name = "int8", .milliseconds = 5}, "int8", 8);
        const auto rival = classifier({.name = "rival", .milliseconds = 2}, "int8", 16);
        const auto stranger = classifier({.name = "stranger", .milliseconds = 1}, "int8", 8, 2, 64);
        QCOMPARE(compare(baseline, quantised).time.verdict(), Verdict::Faster);
        QCOMPARE(compare(baseline, rival).time.verdict(), Verdict::NotJudged);
        QCOMPARE(comparisonsWith(baseline, {rival, quantised, stranger}).size(), 1U);
        const auto others = comparisonsWith(baseline, {rival, stranger});
        CHECK_TEXT(comparisonFigure(others).title, "float has no variant to judge");
        CHECK_CONTAINS(alignedText(comparisonTable(others)), "another model");

        auto changed = *stranger;
        changed.experiment.whatChanged = "two classes";
        QVERIFY(areVariants(*baseline, changed));
        changed.variant = Variant{.model = "rival"};
        QVERIFY(!areVariants(*baseline, changed) && areVariants(*rival, changed) && areVariants(changed, *rival));

        QCOMPARE(compareNamedPair(baseline, rival).time.verdict(), Verdict::Faster);
        QCOMPARE(compareNamedPair(baseline, stranger).time.verdict(), Verdict::NotJudged);
        QCOMPARE(gateFailures(pairRuns({stranger}, {{baseline}}), 5).size(), 1U);
        const auto noisy = classifier({.name = "noisy", .milliseconds = 11, .spread = 0.2}, "int8", 8, 2, 64);
        QVERIFY(gateFailures(pairRuns({baseline}, {{noisy}}), 5).empty());
    }

    void judgesCyclesWhereTimesAreTooNoisy()
    {
        const auto counted = [](double cycles, const char* npu = "ethos-u65-256") {
            return resultOf({.spread = 0.1}, [&](Result& result) {
                result.npu.id = npu;
                result.metrics.set("npu_total_cycles"sv, Value::measured(cycles));
                result.metrics.set("npu_total_cycles_stddev"sv, Value::measured(1000));
            });
        };
        const auto fewer = compare(counted(1e6), counted(0.98e6));
        CHECK_TEXT(describeVerdict(fewer),
                   "detector shows no clear change from the baseline, but takes 2.0 % fewer NPU cycles");
        CHECK_CONTAINS(alignedText(comparisonTable({fewer})), "-2.0 %, faster");
        const auto json = Json::parse(writeComparisonJson({.runs = {{fewer}}}));
        CHECK_TEXT(json["comparisons"].items().at(0)["cycles"]["verdict"].text(), "faster");
        QCOMPARE(compare(counted(1e6), counted(1.002e6)).cycles.verdict(), Verdict::NoClearChange);
        QCOMPARE(compare(counted(1e6), counted(0.5e6, "c7x")).cycles.verdict(), Verdict::NotJudged);
    }

    void showsTheMeanAndJudgesTheMedian()
    {
        const auto baseline =
            resultOf({}, [](Result& result) { result.metrics.set("wall_time_mean"sv, Value::measured(12)); });
        const auto comparison = compare(baseline, resultOf({.milliseconds = 9}));
        const auto table = comparisonTable({comparison});
        CHECK_TEXT(table.columns.at(2).title, "Mean");
        CHECK_TEXT(table.rows.at(0).cells.at(2).text, "12.000");
        CHECK_CONTAINS(describeDelta(comparison), "Mean 12.0 ms → 9.00 ms: -3.00 ms (-25.0 %); median -10.0 %");
        CHECK_CONTAINS(std::get<BarChart>(comparisonFigure({comparison}).chart).rows.at(0).endLabel, "12.0 ms");
        CHECK_CONTAINS(describeVerdict(compare(baseline, resultOf({.milliseconds = 11}))), "10.0 % more median time");
    }

    void layersArePartsOfTheHeadline()
    {
        const auto slowed = observed(2.5);
        QCOMPARE(numberOf(slowed->metrics, "observation_cost"), 2.5);
        QCOMPARE(numberOf(slowed->layers.at(0).metrics, "time"), 2.5);
        QCOMPARE(numberOf(slowed->layers.at(1).metrics, "time"), 1.5);
        QCOMPARE(numberOf(slowed->layers.back().metrics, "time"), 0.5);
        CHECK_CONTAINS(layersFigure(slowed).subtitle, "mean 2.50 ms; observing cost 2.50 ms more");
        const auto json = Json::parse(writeJson({.results = {slowed}}));
        const auto listed = metricsFromJson(json["runs"].items().at(0)["layers"].items().at(0)["metrics"]);
        QCOMPARE(numberOf(listed, "time"), 3.0);
        QCOMPARE(numberOf(listed, "headline_time"), 1.5);

        const auto hastened = observed(6);
        QVERIFY(!hastened->metrics["observation_cost"sv]);
        QCOMPARE(numberOf(hastened->layers.at(1).metrics, "time"), 3.0);
        QCOMPARE(numberOf(hastened->layers.at(1).metrics, "share"), 50.0);
        QCOMPARE(numberOf(hastened->layers.back().metrics, "time"), 2.0);
    }

    void listsADozenVariantsNewestFirst()
    {
        const auto baseline = resultOf({});
        Results all{baseline, resultOf({.name = "variant", .experiment = {"int8"}}), resultOf({})};
        all.push_back(resultOf({.name = "other"}));
        all.push_back(resultOf({.processes = 0}));
        const auto few = comparisonsWith(baseline, all);
        QVERIFY(few.size() == 2 && few[0].candidate == all[2] && few[1].candidate == all[1]);
        std::generate_n(std::back_inserter(all), 15, [] { return resultOf({}); });
        const auto comparisons = comparisonsWith(baseline, all);
        QCOMPARE(comparisons.size(), 12U);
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
