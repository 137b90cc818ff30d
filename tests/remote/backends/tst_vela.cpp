#include "core/accelerators/ethos/layer_map.h"
#include "core/accelerators/ethos/pmu_events.h"
#include "core/accelerators/ethos/state.h"
#include "core/analysis/model/headline.h"
#include "core/analysis/model/layer_tree.h"
#include "core/figures/efficiency_figures.h"
#include "core/figures/latency_figures.h"
#include "core/figures/tables.h"
#include "core/session/make_report.h"
#include "core/session/open_path.h"
#include "core/text/shell_words.h"
#include "remote/jobs/backends/ethos/vela.h"
#include "remote/jobs/backends/ethos/vela_cache.h"
#include "remote/jobs/estimate_job.h"
#include "tests/boards/npu_model.h"
#include "tests/support/large_models.h"
#include "tests/support/rig.h"

#include <fmt/format.h>

using namespace npuscope;
using namespace npuscope::test;

namespace {

constexpr const char* bundledVela = NPUSCOPE_DEPS "/python/bin/vela";

struct Estimated {
    ResultPtr result;
    Run run;
    bool hasCompiled = false;
};

Estimated estimateOne(const Path& model, const VelaSettings& vela = {})
{
    const Scratch out;
    Estimated estimated;
    const JobContext context{.onProgress = [&](const Progress& progress) {
        estimated.hasCompiled |= progress.step.starts_with("Compiling");
    }};
    Board host(estimateTarget(), {}, {});
    estimated.result = estimate(host, {{{model.stem(), {model}}}, {.vela = vela}, out.path()}, context).at(0);
    estimated.run = std::move(openPaths({out.path()}).runs.at(0).run);
    return estimated;
}

Path script(const Path& path, const std::string& body)
{
    makeFolder(path.parent_path());
    writeFile(path, "#!/bin/sh\n" + body + "\n");
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    return path;
}

/// What Vela prints for a model that lies wholly on an i.MX 93's NPU, with one text replaced.
ResultPtr consoleEstimate(const std::string& from = "net", const std::string& to = "net")
{
    std::string text = "Network summary for net\n"
                       "Accelerator configuration               Ethos_U65_256\n"
                       "Memory mode                            Dedicated_Sram\n"
                       "Accelerator clock                                1000 MHz\n"
                       "Design peak SRAM bandwidth                      14.90 GB/s\n"
                       "Design peak DRAM bandwidth                       3.49 GB/s\n"
                       "Total SRAM used                                375.23 KiB\n"
                       "Total DRAM used                               3876.86 KiB\n"
                       "CPU operators = 0 (0.0%)\n"
                       "NPU operators = 96 (100.0%)\n"
                       "NPU cycles                                    2000000 cycles/batch\n"
                       "Total cycles                                  4000000 cycles/batch\n";
    text.replace(text.find(from), from.size(), to);
    const Scratch files;
    return openResult(files.write("vela.log", text));
}

using Ranking = std::vector<std::pair<double, std::string>>;

/// What the stand-in NPU really spends in each layer, heaviest first.
Ranking trueLayers(const Run& run)
{
    const auto streams = decodeStreams(*run.model);
    const auto map = mapLayers(streams, ethosState(run).compilation);
    Ranking layers;
    for (const auto& layer : map.layers)
        layers.emplace_back(0, layer.name);
    const auto kernels = streams.at(0).kernels();
    for (std::size_t index = 0; index < kernels.size(); ++index)
        layers[map.operations[0][index]].first += static_cast<double>(standin::cyclesOf(kernels[index]));
    std::ranges::sort(layers, std::greater());
    return layers;
}

Ranking reportedLayers(const Result& result)
{
    Ranking layers;
    for (const auto index : leafLayers(result.layers))
        layers.emplace_back(result.layers[index].metrics["op_cycles"sv].orZero(), result.layers[index].name);
    std::ranges::sort(layers, std::greater());
    return layers;
}

} // namespace

/// The real Vela, on its own and on the way to a board.
class TestVela : public QObject {
    Q_OBJECT

private slots:
    void estimatesTheFaceModels_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<bool>("usesRegor");
        QTest::addColumn<double>("cycles");
        QTest::newRow("detector, Python") << "face_detection_ptq" << false << 1504719.0;
        QTest::newRow("detector, Regor") << "face_detection_ptq" << true << 1554785.0;
        QTest::newRow("landmark, Python") << "face_landmark_ptq" << false << 4500553.0;
        QTest::newRow("landmark, Regor") << "face_landmark_ptq" << true << 3448767.0;
        QTest::newRow("iris, Python") << "iris_landmark_ptq" << false << 3060754.0;
        QTest::newRow("iris, Regor") << "iris_landmark_ptq" << true << 2952634.0;
    }

    void estimatesTheFaceModels()
    {
        REQUIRE_SHARED_DATA();
        QFETCH(QString, name);
        QFETCH(bool, usesRegor);
        QFETCH(double, cycles);
        const auto [result, run, hasCompiled] = estimateOne(faceModel(name.toStdString()), {.usesRegor = usesRegor});
        CHECK_TEXT(findingIds(*result), "estimate-only");
        CHECK_TEXT(result->estimator, usesRegor ? "Vela 5.2.0 (Regor core)" : "Vela 5.2.0 (Python core)");
        CHECK_NEAR(numberOf(result->metrics, "total_cycles"), cycles, 1);
        CHECK_NEAR(numberOf(result->metrics, "layer_cycle_sum"), numberOf(result->metrics, "total_cycles"), 1e-3);
        QCOMPARE(result->metrics["axi_read_ratio"sv].origin(), Origin::Estimated);
        QCOMPARE(result->cpuOperators.size(), 3U);
        QVERIFY(std::ranges::none_of(result->cpuOperators, [](const CpuOperator& op) { return op.reasons.empty(); }));

        // The decoder against Vela's own figures for this fresh compilation.
        double convolutionMacs = 0;
        for (const auto& row : ethosState(run).compilation.estimates.rows)
            convolutionMacs += contains(row.type, "Conv") ? row.macs : 0;
        QCOMPARE(numberOf(result->metrics, "mac_count"), convolutionMacs);
        QCOMPARE(numberOf(result->metrics, "sram_usage"), numberOf(result->metrics, "sram_memory_used"));
        for (const auto index : leafLayers(result->layers)) {
            const auto& layer = result->layers[index];
            QVERIFY2(std::ranges::count(ethosState(run).compilation.original->nodes, layer.name, &NodeInfo::name) == 1
                         || layer.name.ends_with("added by Vela"),
                     layer.name.c_str());
        }
    }

    void predictsThePublishedTimes_data()
    {
        QTest::addColumn<bool>("usesRegor");
        QTest::newRow("Python") << false;
        QTest::newRow("Regor") << true;
    }

    void predictsThePublishedTimes()
    {
        REQUIRE_SHARED_DATA();
        QFETCH(bool, usesRegor);
        // NXP's benchmark_model means on BSP 6.6.3, in ms.
        const std::vector<std::pair<Path, double>> published{
            {faceModel("face_detection_ptq"), 1.970},
            {faceModel("face_landmark_ptq"), 2.893},
            {faceModel("iris_landmark_ptq"), 2.136},
            {sharedFile("cases/models/pose_landmark_lite_quant.tflite"), 9.83}};
        double errors = 0;
        for (const auto& [model, time] : published) {
            const auto result = estimateOne(model, {.usesRegor = usesRegor}).result;
            const auto& metrics = result->metrics;
            const double predicted = numberOf(metrics, "predicted_wall_time");
            QCOMPARE(result->headlineTime().orZero(), predicted);
            QCOMPARE(result->origin(), Origin::Estimated);
            QCOMPARE(numberOf(metrics, "predicted_npu_time") + numberOf(metrics, "predicted_host_time"), predicted);
            QVERIFY(numberOf(metrics, "predicted_wall_time_low") <= time);
            QVERIFY(numberOf(metrics, "predicted_wall_time_high") >= time);
            QCOMPARE(numberOf(metrics, "npu_time"), numberOf(metrics, "total_cycles") / 1e6);
            QCOMPARE(numberOf(metrics, "inferences_per_second"), 1e9 / numberOf(metrics, "total_cycles"));
            const double error = 100 * (predicted / time - 1);
            QVERIFY2(error > -26.5 && error < 29.5, "The manual and the findings quote these limits.");
            errors += std::abs(error);
        }
        QVERIFY2(errors / 4 <= 15, std::to_string(errors / 4).c_str());
    }

    void noPredictionIsFasterThanTheWeightsAreRead()
    {
        REQUIRE_SHARED_DATA();
        const auto result = estimateOne(sharedFile("data/formats/models/ad01_int8.tflite"), {.usesRegor = true}).result;
        const double reading = numberOf(result->metrics, "model_weight_memory") / 3.75e6;
        QVERIFY(numberOf(result->metrics, "npu_cycles") / 1e6 < reading);
        QCOMPARE(numberOf(result->metrics, "predicted_npu_time"), reading);
        QVERIFY(numberOf(result->metrics, "predicted_wall_time_low") >= reading);
        QVERIFY(!result->metrics["predicted_conversion_time"sv]);
        CHECK_NEAR(result->headlineTime().orZero(), 0.143, 0.015);
    }

    void operatorsOnTheCpuMakeThePredictionAFloor()
    {
        REQUIRE_SHARED_DATA();
        const auto [result, run, hasCompiled] =
            estimateOne(sharedFile("cases/models/movenet_quant.tflite"), {.usesRegor = true});
        QVERIFY(isHeadlineFloor(*result) && !result->metrics["predicted_wall_time_high"sv]);
        CHECK_CONTAINS(result->finding("prediction-is-floor"sv)->message, "ARG_MAX");
        QVERIFY(run.model->partitions.size() > 1);
        QVERIFY(numberOf(result->metrics, "predicted_host_time")
                > 0.085 * static_cast<double>(run.model->partitions.size())
                    + numberOf(result->metrics, "predicted_conversion_time"));
        CHECK_CONTAINS(alignedText(modelsTable({result}, ColumnSet::Summary)), "≥ ");
        // The image is cast and quantised, and 17 key points are dequantised. The conversions inside do not count.
        CHECK_NEAR(numberOf(result->metrics, "predicted_conversion_time"), (2 * 192 * 192 * 3 + 17 * 3) * 3.1e-6, 1e-9);
    }

    void onlyAnImx93IsPredicted()
    {
        const auto whole = consoleEstimate();
        QCOMPARE(whole->headlineTime().orZero(), 2.085);
        QVERIFY(!isHeadlineFloor(*whole));
        QVERIFY(isHeadlineFloor(*consoleEstimate("= 0 (0.0%)", "= 3 (3.0%)")));
        for (const auto& [from, to] : {std::pair{"U65_256", "U65_512"},
                                       {"3.49 GB", "11.18 GB"},
                                       {"375.23 KiB", "1375.23 KiB"},
                                       {"Dedicated_Sram", "Shared_Sram"}}) {
            const auto other = consoleEstimate(from, to);
            QVERIFY2(!other->isPredicted(), to);
            QCOMPARE(other->headlineTime().orZero(), 4.0);
        }
    }

    void thePredictionIsTheHeadlineEverywhere()
    {
        REQUIRE_SHARED_DATA();
        const auto result = estimateOne(faceModel("face_landmark_ptq")).result;
        const auto report = makeReport({.results = {result}, .targetFps = 30});
        const auto summary = modelsTable({result}, ColumnSet::Summary);
        CHECK_TEXT(summary.columns[1].title, "Predicted");
        CHECK_TEXT(summary.rows[0].cells.back().text, "predicted");
        CHECK_TEXT(modelsFigure({result}).title, "face_landmark_ptq takes 2.89 ms* as predicted");
        QCOMPARE(numberOf(report.frame->metrics, "model_time"), result->headlineTime().orZero());
        const auto cells = frameTable(*report.frame).rows.at(0).cells;
        QCOMPARE(cells.at(2).number.value_or(0) + cells.at(3).number.value_or(0), result->headlineTime().orZero());

        const auto advice = adviseOnModel(*result, 1);
        for (const auto& item : advice)
            QVERIFY2(item.gain.orZero() <= numberOf(result->metrics, "predicted_npu_time"), item.title.c_str());
        const auto ddr = std::ranges::find(advice, "ddr-bound", &Advice::id);
        QVERIFY(ddr != advice.end() && !ddr->gain && !contains(ddr->nextStep, "SRAM"));
        CHECK_CONTAINS(ddr->title, "by Vela alone");
    }

    void moreCacheIsAdvisedOnlyWhereThereIsMore()
    {
        const auto nextSteps = [](const VelaSettings& vela) {
            std::string text;
            for (const auto& advice : adviseOnModel(*estimateOne(sampleModel("face_detector"), vela).result, 1))
                text += advice.nextStep;
            return text;
        };
        CHECK_CONTAINS(nextSteps({.cacheBytes = 65536}), "all the SRAM");
        QVERIFY(!contains(nextSteps({}), "all the SRAM"));
    }

    void predictionsAreHeldAgainstTheBoard()
    {
        Rig rig;
        rig.settings.passes = {PassKind::Latency, PassKind::Counters};
        const Scratch files;
        const auto measured = rig.measureOne(files.write("renamed.tflite", readFile(sampleModel("face_detector"))));
        const auto predicted = estimateOne(sampleModel("face_detector")).result;
        const auto namesake =
            estimateOne(files.write("renamed.tflite", readFile(sampleModel("iris_landmarks")))).result;
        QVERIFY(!measured->isPredicted());
        QVERIFY(checkPredictions({predicted, namesake}).empty());

        const auto report = makeReport({.results = {predicted, measured, namesake}});
        QCOMPARE(report.predictionChecks.size(), 1U);
        QCOMPARE(report.predictionChecks[0].predicted, predicted);
        const double error = 100 * (predicted->headlineTime().orZero() / measured->headlineTime().orZero() - 1);
        QCOMPARE(Json::parse(writeJson(report))["predictions"]["mean_error_percent"].number().value_or(-1),
                 std::abs(error));
        CHECK_CONTAINS(writeText(report), "renamed was predicted at");

        // A measurement carries the prediction for its own compilation.
        QCOMPARE(checkPredictions({measured, namesake}).at(0).error().orZero(), error);
    }

    void compilationsAreCachedByContentAndOptions()
    {
        useFreshHome();
        const Scratch files;
        const auto first = estimateOne(sampleModel("face_detector"));
        const auto again =
            estimateOne(files.write("it's <the> \"same\".tflite", readFile(sampleModel("face_detector"))));
        QVERIFY(first.hasCompiled && !again.hasCompiled);
        QVERIFY(toJson(again.result->metrics) == toJson(first.result->metrics));

        const auto cramped = estimateOne(sampleModel("face_detector"), {.cacheBytes = 65536});
        QVERIFY(cramped.hasCompiled && numberOf(cramped.result->metrics, "sram_usage") <= 65536);
        const auto small = estimateOne(sampleModel("face_detector"), {.optimisesForSize = true});
        QVERIFY(small.hasCompiled
                && numberOf(small.result->metrics, "sram_usage") < numberOf(first.result->metrics, "sram_usage"));
    }

    void aDamagedCompilationIsMadeAgain()
    {
        useFreshHome();
        const auto first = estimateOne(sampleModel("face_detector"));
        const auto entry = filesUnder(home() / ".cache/npuscope/compiled").at(0);
        auto bytes = readFile(entry);
        // This lies among the weights, where no reader would notice.
        bytes[bytes.find("TFL3") + 20'000] ^= 1;
        writeFile(entry, bytes);
        const auto again = estimateOne(sampleModel("face_detector"));
        QVERIFY(again.hasCompiled);
        CHECK_TEXT(again.run.model->hash, first.run.model->hash);
        QVERIFY(!estimateOne(sampleModel("face_detector")).hasCompiled);
    }

    void theCacheKeepsTheMostRecentlyUsed()
    {
        useFreshHome();
        const auto folder = home() / ".cache/npuscope/compiled";
        for (const auto* key : {"favourite", "forgotten"})
            cacheCompilation(key, {.bytes = key});
        for (int edit = 0; edit < velaCacheEntries + 5; ++edit) {
            cacheCompilation("edit " + std::to_string(edit), {});
            QVERIFY(readCachedCompilation("favourite"));
            if (edit == 0)
                QTest::qSleep(5); // Dates are compared in whole milliseconds.
        }
        QVERIFY(!readCachedCompilation("forgotten"));
        QCOMPARE(std::ssize(filesUnder(folder)), velaCacheEntries);

        cacheCompilation("large", {});
        std::filesystem::resize_file(folder / "large", velaCacheBytes);
        QTest::qSleep(5);
        QVERIFY(readCachedCompilation("favourite"));
        cacheCompilation("latest", {});
        QCOMPARE(filesUnder(folder), (std::vector{folder / "favourite", folder / "latest"}));
    }

    void aDeepModelCompiles()
    {
        const Scratch files;
        const auto chain = writeTfLiteChain(files / "chain.tflite", 400);
        for (const bool usesRegor : {false, true}) {
            const auto [result, run, hasCompiled] = estimateOne(chain, {.usesRegor = usesRegor});
            QVERIFY2(result->status == RunStatus::Complete, findingIds(*result).c_str());
            QCOMPARE(numberOf(result->metrics, "mac_count"), 8.0 * 8 * 8 * (3 + 399 * 8));
        }
    }

    void theRecursionLimitGoesOnlyToAVelaThatKnowsIt()
    {
        const Scratch files;
        const auto argumentsGivenFor = [&](const std::string& help) {
            const auto vela = script(files / ("vela" + help),
                                     R"(case $1 in --version) echo 3.0.0;; --help) echo " )" + help
                                         + R"(";; *) echo "Error: $6"; exit 1;; esac)");
            return estimateOne(sampleModel("face_detector"), {vela}).result->findings.at(0).message;
        };
        CHECK_CONTAINS(argumentsGivenFor("--recursion-limit"), "Error: --recursion-limit");
        CHECK_CONTAINS(argumentsGivenFor(""), "Error: --accelerator-config");
    }

    void badCasesAreExplained()
    {
        REQUIRE_SHARED_DATA();
        const Scratch files;
        const auto firstFinding = [](const Path& model, const VelaSettings& vela = {}) {
            const auto result = estimateOne(model, vela).result;
            return result->status == RunStatus::Failed
                ? result->findings.at(0).id + ": " + result->findings.at(0).message
                : "not failed";
        };
        const auto sample = sampleModel("face_detector");
        for (const bool usesRegor : {false, true})
            CHECK_CONTAINS(
                firstFinding(sharedFile("data/formats/models/kws_ref_model_float32.tflite"), {.usesRegor = usesRegor}),
                "float-model: ");
        CHECK_CONTAINS(firstFinding(compiledSample()), "already-compiled: ");
        CHECK_CONTAINS(firstFinding(sample, {files / "absent"}), "no-vela: Vela does not start as");
        const auto old =
            script(files / "old vela",
                   R"(case $1 in --version) echo 3.9.0;; --help) ;; *) echo "Error: out of tea"; exit 1;; esac)");
        CHECK_CONTAINS(firstFinding(sample, {old}),
                       "vela-failed: Vela 3.9.0 failed to compile face_detector.tflite: \"Error: out of tea\"");
        CHECK_CONTAINS(firstFinding(sample, {old, true}), "no-regor: ");
    }

    void theHeaviestLayersAreFoundThroughSsh_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<int>("inFlight");
        QTest::addColumn<bool>("readsWordFirst");
        QTest::addColumn<bool>("isCascaded");
        for (const auto* name : {"face_detection_ptq", "face_landmark_ptq", "iris_landmark_ptq"}) {
            for (const int inFlight : {1, 2}) {
                QTest::addRow("%s, %d in flight", name, inFlight) << name << inFlight << false << false;
                QTest::addRow("%s, %d in flight and one read", name, inFlight) << name << inFlight << true << false;
            }
        }
        // Cascaded, the face detector's fourth to seventh layers lie within 3 %, so their order would be chance.
        QTest::newRow("cascaded") << "iris_landmark_ptq" << 2 << false << true;
    }

    void theHeaviestLayersAreFoundThroughSsh()
    {
        REQUIRE_SHARED_DATA();
        QFETCH(QString, name);
        QFETCH(int, inFlight);
        QFETCH(bool, readsWordFirst);
        QFETCH(bool, isCascaded);
        Rig rig;
        rig.settings = {
            .runs = 50, .passes = {PassKind::Nodes, PassKind::Layers}, .vela = {.optimisesForSize = isCascaded}};
        rig.board.setEnvironment("STAND_IN_IN_FLIGHT", std::to_string(inFlight));
        rig.board.setEnvironment("STAND_IN_READS_WORD", readsWordFirst ? "yes" : "");
        rig.board.setEnvironment("STAND_IN_ACCUMULATES", "yes");
        const auto result = rig.measureOne(faceModel(name.toStdString()));
        QCOMPARE(result->status, RunStatus::Complete);
        QCOMPARE(numberOf(result->metrics, "trace_run_ahead"), inFlight - (readsWordFirst ? 0 : 1));
        QVERIFY(!result->finding("layers-uncertain"sv));
        CHECK_NEAR(numberOf(result->metrics, "trace_resolution"), 1300, 200);

        const auto truth = trueLayers(openPaths({rig.out.path()}).runs.at(0).run);
        const auto reported = reportedLayers(*result);
        double worst = 0;
        for (std::size_t rank = 0; rank < 5; ++rank) {
            const auto found = std::ranges::find(reported, truth[rank].second, &Ranking::value_type::second);
            QVERIFY2(found - reported.begin() < 5,
                     fmt::format("{} is number {}, not {}", truth[rank].second, found - reported.begin() + 1, rank + 1)
                         .c_str());
            worst = std::max(worst, std::abs(found->first / truth[rank].first - 1));
        }
        qInfo("worst error %.1f %%; the sixth layer is %.1f %% below the fifth", 100 * worst,
              100 * (1 - truth[5].first / truth[4].first));
        QVERIFY(worst <= 0.10);

        // At every level the parts add up.
        std::vector<double> sums(result->layers.size());
        for (const auto& layer : result->layers) {
            if (layer.parent >= 0)
                sums[layer.parent] += numberOf(layer.metrics, "time");
        }
        for (std::size_t index = 0; index < sums.size(); ++index)
            QVERIFY(sums[index] == 0 || std::abs(sums[index] - numberOf(result->layers[index].metrics, "time")) < 1e-9);
    }

    void streamsThatOnlyCopyKeepTheirPlaces_data()
    {
        QTest::addColumn<QString>("model");
        QTest::addColumn<int>("partitions");
        QTest::addColumn<QString>("layer");
        QTest::newRow("a lone reshape") << "lone_reshape" << 2 << "c3";
        QTest::newRow("copies among kernels") << "mww_vad" << 1 << "model/stream/concat";
        QTest::newRow("a line break in a name") << "newline_in_layer_name" << 1 << "line\nbreak";
    }

    void streamsThatOnlyCopyKeepTheirPlaces()
    {
        REQUIRE_SHARED_DATA();
        QFETCH(QString, model);
        QFETCH(int, partitions);
        QFETCH(QString, layer);
        const auto estimated = estimateOne(sharedFile("cases/models/" + model.toStdString() + ".tflite"));
        const auto& result = *estimated.result;
        CHECK_TEXT(findingIds(result), isHeadlineFloor(result) ? "prediction-is-floor estimate-only" : "estimate-only");
        QCOMPARE(std::ranges::count(result.layers, Layer::Level::Node, &Layer::level), partitions);
        QCOMPARE(std::ranges::count(result.layers, layer.toStdString(), &Layer::name), 1);
        CHECK_NEAR(numberOf(result.metrics, "layer_cycle_sum"), numberOf(result.metrics, "total_cycles"), 1e-6);
        const auto& compilation = ethosState(estimated.run).compilation;
        const auto map = mapLayers(decodeStreams(*estimated.run.model), compilation);
        QCOMPARE(map.rows.size(), compilation.estimates.rows.size());
        QCOMPARE(static_cast<int>(map.rows.back().partition), partitions - 1);
    }

    void everyPartitionOfMoveNetHasItsOwnRows()
    {
        REQUIRE_SHARED_DATA();
        const auto estimated = estimateOne(sharedFile("cases/models/movenet_quant.tflite"));
        CHECK_TEXT(findingIds(*estimated.result), "prediction-is-floor estimate-only");
        const auto streams = decodeStreams(*estimated.run.model);
        const auto& compilation = ethosState(estimated.run).compilation;
        std::vector<int> rows(streams.size());
        for (const auto& row : mapLayers(streams, compilation).rows)
            ++rows.at(row.partition);
        QCOMPARE(rows, (std::vector{97, 3, 2, 2, 2, 4, 1, 3, 1, 1, 2, 5, 3}));
    }

    void oddModelsGetTrueMessages()
    {
        REQUIRE_SHARED_DATA();
        const auto resultOf = [](const std::string& name, bool usesRegor) {
            return estimateOne(sharedFile("cases/models/" + name + ".tflite"), {.usesRegor = usesRegor}).result;
        };
        const auto reshape = resultOf("test_reshape_int8", false);
        CHECK_TEXT(findingIds(*reshape), "estimate-only");
        QCOMPARE(numberOf(reshape->metrics, "npu_node_count"), 1.0);
        QCOMPARE(numberOf(reshape->metrics, "total_cycles"), 0.0);
        QVERIFY(reshape->cpuOperators.empty());

        for (const bool usesRegor : {false, true})
            CHECK_CONTAINS(resultOf("test_exp_int8", usesRegor)->findings.at(0).message,
                           "is an int8 model whose EXP is in float");
        CHECK_CONTAINS(resultOf("test_split_int8", true)->findings.at(0).message, "split_dim=-2");

        const auto variables = resultOf("mww_vad", true);
        QCOMPARE(numberOf(variables->metrics, "total_cycles"), 17917.0);
        CHECK_TEXT(findingIds(*variables), "prediction-is-floor estimate-only layers-unavailable");
        const auto names = resultOf("newline_in_layer_name", true);
        CHECK_TEXT(findingIds(*names), "estimate-only");
        QCOMPARE(std::ranges::count(names->layers, "line\nbreak", &Layer::name), 1);
    }

    void oneClickCompilesMeasuresAndCompares()
    {
        Rig rig;
        rig.settings.events = pmu::parseEvents("bus,mac,stalls");
        const auto result = rig.measureOne(sampleModel("face_detector"));
        QCOMPARE(result->status, RunStatus::Complete);
        const auto& metrics = result->metrics;
        QCOMPARE(metrics["npu_total_cycles"sv].origin(), Origin::Measured);
        QCOMPARE(metrics["total_cycles"sv].origin(), Origin::Estimated);
        QVERIFY(metrics["trace_time_overhead"sv] && std::abs(numberOf(metrics, "trace_cycle_overhead")) < 1);
        QVERIFY(result->limit != Limit::Unknown);
        QVERIFY(numberOf(metrics, "npu_total_cycles_stddev") < 0.01 * numberOf(metrics, "npu_total_cycles"));

        // The compiled sample is the same compilation, whose stem has 5×5×3 taps for each of 64×64×24 outputs.
        const auto& stem = *std::ranges::find(result->layers, "stem", &Layer::name);
        QCOMPARE(numberOf(stem.metrics, "mac_count"), 5.0 * 5 * 3 * 64 * 64 * 24);
        const auto ranked = rankDisagreements(*result);
        const auto excess = [&](std::size_t index) {
            return std::abs(numberOf(result->layers[index].metrics, "estimated_cycles")
                            - numberOf(result->layers[index].metrics, "op_cycles"));
        };
        QVERIFY(ranked.size() > 20 && std::ranges::is_sorted(ranked, std::greater(), excess));

        const auto stream = streamOf(compiledSample());
        const auto cycles = standin::totalCycles(stream);
        for (const int event : rig.settings.events)
            CHECK_NEAR(
                numberOf(metrics, pmu::metricName(event))
                    / static_cast<double>(standin::countOf(
                        event, stream, static_cast<std::uint64_t>(numberOf(metrics, "model_weight_memory")), cycles)),
                1, 0.01);
        QCOMPARE(std::get<BarChart>(stallsFigure(result).chart).rows.size(), 12U);
        const auto model = std::get<Roofline>(rooflineFigure({result}, result).chart).points.back();
        CHECK_NEAR(model.position.y / 256 * 100, numberOf(metrics, "mac_utilization"), 1e-9);
    }

    void theBoardsOwnVelaIsPreferred()
    {
        Rig rig;
        const auto calls = rig.board.home() / "calls";
        script(rig.board.home() / "../bin/vela",
               fmt::format(R"(echo "$1" >> {}; exec {} "$@")", shellQuoted(calls.string()), shellQuoted(bundledVela)));
        rig.settings.passes = {PassKind::Counters};
        CHECK_CONTAINS(rig.measureOne(sampleModel("face_landmarks"))->finding("estimate-compared"sv)->message,
                       "on the board");
        CHECK_TEXT(readFile(calls), "--version\n--help\nmodel.tflite\n");
        for (const auto& entry : std::filesystem::directory_iterator(rig.board.home() / ".cache/npuscope"))
            QVERIFY(!entry.path().filename().string().starts_with("npuscope-work"));

        rig.settings.vela.program = "bundled";
        QVERIFY(!contains(rig.measureOne(sampleModel("face_landmarks"))->finding("estimate-compared"sv)->message,
                          "on the board"));
        QCOMPARE(lines(readFile(calls)).size(), 3U);
    }

    void aFloatModelRunsOnTheCpuAndSaysWhy()
    {
        REQUIRE_SHARED_DATA();
        Rig rig;
        rig.settings.interleaved = true;
        const auto results =
            rig.measure({sharedFile("data/formats/models/kws_ref_model_float32.tflite"), compiledSample()});
        QCOMPARE(results.at(0)->status, RunStatus::Complete);
        QCOMPARE(results[0]->placement, Placement::Cpu);
        CHECK_TEXT(results[0]->findings.at(0).id, "float-model");
        QCOMPARE(results.at(1)->placement, Placement::Npu);
    }

    void aFullTraceBufferIsRetriedLarger()
    {
        Rig rig;
        rig.settings.passes = {PassKind::Layers};
        rig.board.setEnvironment("STAND_IN_EXTRA_RECORDS", "10000");
        const auto result = rig.measureOne(compiledSample());
        QVERIFY(result->metrics["layer_cycle_sum"sv] && !result->finding("trace-overflow"sv));
        rig.board.setEnvironment("STAND_IN_EXTRA_RECORDS", "10000000");
        QVERIFY(rig.measureOne(compiledSample())->finding("trace-overflow"sv));
    }

    void recompilingNamesTheLayersOnlyIfTheStreamsMatch()
    {
        const Rig rig;
        QVERIFY(rig.measureOne(compiledSample())->finding("layers-unnamed"sv));
        auto run = std::move(openPaths({rig.out.path()}).runs.at(0).run);
        Board host(estimateTarget(), {}, {});
        const auto namesFrom = [&](const char* model) {
            return nameLayers([&]() -> Board& { return host; }, run, sampleModel(model), {.optimisesForSize = true},
                              {});
        };
        CHECK_TEXT(failureCode([&] { namesFrom("face_landmarks"); }), "streams-differ");
        for (const auto& event : namesFrom("face_detector"))
            fold(run, event);
        const auto named = analyse(run);
        QVERIFY(named->finding("streams-match"sv) && !named->finding("layers-unnamed"sv));
        QCOMPARE(std::ranges::count(named->layers, "block1/depthwise", &Layer::name), 1);
    }

    void aDatabaseBesideTheModelIsUsedIfItFits()
    {
        REQUIRE_SHARED_DATA();
        const Rig rig;
        const Scratch files;
        const auto folder = sharedFile("data/formats/vela");
        QVERIFY(rig.measureOne(folder / "nxp-3.10.0/kws_ref_model_vela.tflite")->finding("estimate-compared"sv));
        files.write("kws_debug.xml", readFile(folder / "arm-5.2.0/kws_ref_model_debug.xml"));
        const auto result =
            rig.measureOne(files.write("kws_vela.tflite", readFile(folder / "nxp-3.10.0/kws_ref_model_vela.tflite")));
        QVERIFY(result->finding("debug-database-mismatch"sv) && result->finding("layers-unnamed"sv));
        CHECK_CONTAINS(result->layers.at(leafLayers(result->layers).back()).name, "layers below the resolution");
    }
};

QTEST_GUILESS_MAIN(TestVela)
#include "tst_vela.moc"
