#include "core/analysis/compare/output_agreement.h"
#include "core/figures/comparison_figures.h"
#include "core/figures/graph_figure.h"
#include "core/figures/variant_figures.h"
#include "core/model/rewrite/rewrites.h"
#include "core/model/tflite_reader.h"
#include "core/session/make_report.h"
#include "core/session/open_path.h"
#include "core/text/shell_words.h"
#include "core/writers/chart_kinds.h"
#include "remote/jobs/tune_job.h"
#include "tests/fuzz/parsers.h"
#include "tests/support/pythons.h"
#include "tests/support/rig.h"
#include "tests/support/window_driver.h"
#include "ui/widgets/figure_view.h"

#include <QImage>
#include <QPlainTextEdit>

#include <fmt/format.h>

#include <random>

using namespace npuscope;
using namespace npuscope::test;

namespace {

constexpr const char* variantChecker = NPUSCOPE_SOURCE "/tests/support/check_variant.py";
constexpr const char* poseOutputsKept = "Identity:0,Identity_1:0,Identity_4:0";

Path poseModel()
{
    return sharedFile("cases/models/pose_landmark_lite_quant.tflite");
}

/// It has swish, HARD_SWISH, a signature, a second subgraph, weights after the FlatBuffer and an appended archive.
Path writeRareModel(const Scratch& files)
{
    auto file = files / "rare.tflite";
    if (const auto outcome = runProgram({toolsPython, "-B", variantChecker, "--write", file}); outcome.status != 0)
        throw std::runtime_error(outcome.errors);
    return file;
}

/// What Google's schema and LiteRT find wrong with a variant.
std::string faultsOf(const Path& original, const Path& variant, Needs needs, const std::string& python = {})
{
    const auto outcome = runProgram({toolsPython, "-B", variantChecker, original, variant,
                                     needs == Needs::Retraining ? "runs" : "identical", python});
    return outcome.status == 0 ? "" : variant.filename().string() + ": " + outcome.errors;
}

std::string faultsOf(const Path& original, const PlannedVariant& planned)
{
    const Scratch files;
    const auto& variant = planned.variant;
    return faultsOf(original, files.write(variant.fileName, planned.bytes), variant.needs, conversionCode(variant));
}

VariantPlan planFor(const Path& file, const ChangeChoice& choice = {})
{
    const auto bytes = readFile(file);
    return planVariants(file.stem(), bytes, readTfLite(bytes, file.filename()), choice, {});
}

std::string changesOf(const VariantPlan& plan)
{
    std::vector<std::string> changes;
    changes.reserve(plan.variants.size());
    for (const auto& planned : plan.variants)
        changes.push_back(planned.variant.change);
    return joined(changes, "; ");
}

std::string typesOf(const ModelInfo& model)
{
    std::vector<std::string> types;
    std::ranges::transform(model.nodes, std::back_inserter(types), &NodeInfo::type);
    return joined(types, " ");
}

Json tuneToJson(std::vector<std::string> arguments)
{
    arguments.insert(arguments.begin(), {"tune", "--format", "json"});
    const auto outcome = runCli(arguments);
    if (outcome.status != 0)
        throw std::runtime_error(outcome.errors);
    return Json::parse(outcome.output);
}

double figureOf(const Json& entry, std::string_view metric)
{
    return numberOf(metricsFromJson(entry["metrics"]), metric);
}

Results resultsIn(const Path& folder)
{
    Results results;
    for (const auto& opened : openPaths({folder}).runs)
        results.push_back(analyse(opened.run));
    return results;
}

Tuning tuneOn(Rig& rig, const Path& model, const ChangeChoice& changes)
{
    auto board = rig.connect();
    return tuningsOf(tune(board, {rig.request({model}), changes, rig.out / "variants"}, rig.context).results).at(0);
}

} // namespace

/// With the real Vela and LiteRT. The functions share one cache of compilations.
class TestTune : public QObject {
    Q_OBJECT

private slots:
    void everyRewriteKeepsTheRestOfTheFile()
    {
        const Scratch files;
        const auto original = writeRareModel(files);
        const auto plan = planFor(original, {.keptOutputs = {"dense"}});
        CHECK_TEXT(changesOf(plan),
                   "int8 inputs and outputs; output scores dropped; swish as fused ReLU; swish as LEAKY_RELU; "
                   "HARD_SWISH as fused ReLU; HARD_SWISH as LEAKY_RELU; the input at 24×24; the input at 16×16; "
                   "int8 inputs and outputs + output scores dropped");
        for (const auto& planned : plan.variants) {
            CHECK_TEXT(faultsOf(original, planned), "");
            QCOMPARE(contains(planned.variant.fileName, "timing-only"), planned.variant.needs == Needs::Retraining);
        }
        CHECK_TEXT(typesOf(plan.variants[2].model), "QUANTIZE CONV_2D HARD_SWISH MEAN DEQUANTIZE DEQUANTIZE");
        CHECK_TEXT(typesOf(plan.variants[5].model),
                   "QUANTIZE CONV_2D LOGISTIC MUL LEAKY_RELU MEAN DEQUANTIZE DEQUANTIZE");
        CHECK_TEXT(describeTensors(plan.variants[7].model.outputs), "[1, 16, 16, 4] float32 + [1, 4] float32");
        CHECK_TEXT(typesOf(plan.variants[8].model), "CONV_2D LOGISTIC MUL HARD_SWISH");
        // The checker can tell.
        CHECK_CONTAINS(faultsOf(original, files.write("wrong.tflite", plan.variants[2].bytes), Needs::Application),
                       "AssertionError");
    }

    void smallerInputsRunOrNameTheOperatorThatFixesTheSize()
    {
        REQUIRE_SHARED_DATA();
        const ChangeChoice sizes{{variant_id::inputSize}};
        for (const auto& model :
             {faceModel("face_detection_ptq"), sharedFile("data/formats/models/vww_96_int8.tflite")}) {
            const auto plan = planFor(model, sizes);
            QCOMPARE(plan.variants.size(), 2U);
            for (const auto& planned : plan.variants)
                CHECK_TEXT(faultsOf(model, planned), "");
        }
        CHECK_TEXT(describeTensors(planFor(faceModel("face_detection_ptq"), sizes).variants[1].model.outputs),
                   "[1, 224, 1] float32 + [1, 224, 16] float32");
        const auto fixed = planFor(faceModel("iris_landmark_ptq"), sizes);
        QVERIFY(fixed.variants.empty());
        CHECK_CONTAINS(fixed.refused.at(0).reason, "CONV_2D (operator ");
        CHECK_CONTAINS(fixed.refused.at(0).reason, "fixes the size: its 2×2 kernel would not fit in 1×1.");
    }

    void everySharedModelIsRewrittenOrRefusedWithAReason()
    {
        REQUIRE_SHARED_DATA();
        int rewritten = 0;
        for (const auto& file : filesUnder(sharedFile(""))) {
            if (file.extension() != ".tflite")
                continue;
            const auto plan = planFor(file);
            rewritten += plan.variants.empty() ? 0 : 1;
            for (const std::string id : variant_id::all) {
                const auto isMade = [&](const PlannedVariant& planned) { return planned.variant.id == id; };
                const auto isExplained = [&](const RefusedChange& refused) {
                    return refused.id == id && refused.reason.ends_with('.') && !contains(refused.reason, "damaged");
                };
                QVERIFY2(std::ranges::any_of(plan.variants, isMade) || std::ranges::any_of(plan.refused, isExplained),
                         fmt::format("{} {}", file.string(), id).c_str());
            }
        }
        QVERIFY(rewritten >= 10);
    }

    void damagedModelsAreRewrittenOrRefused()
    {
        const Scratch files;
        const auto target = std::ranges::find(fuzzTargets(), "tflite-rewrite", &FuzzTarget::name);
        const auto whole = readFile(writeRareModel(files));
        std::mt19937 random(static_cast<unsigned>(qEnvironmentVariableIntValue("NPUSCOPE_SEED")));
        int opened = 0;
        for (int round = 0; round < 2000; ++round) {
            auto bytes = whole;
            for (int damage = 0; damage < 3; ++damage)
                bytes[random() % 2400] = std::array{'\0', '\1', '\4', '\x7f', '\x80', '\xff'}[random() % 6];
            opened += failureCode([&] { target->read(bytes); }) == "nothing thrown" ? 1 : 0;
        }
        QVERIFY(opened > 200 && opened < 2000);
    }

    void cheaperActivationsAreWorthWhatWasPublished_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QList<double>>("megacycles");
        QTest::newRow("landmark") << "face_landmark_ptq" << QList<double>{4.50, 2.46, 1.94, 1.41, 2.12, 1.62};
        QTest::newRow("iris") << "iris_landmark_ptq" << QList<double>{3.06, 1.97, 1.05, 0.94, 1.34, 1.26};
    }

    void cheaperActivationsAreWorthWhatWasPublished()
    {
        REQUIRE_SHARED_DATA();
        QFETCH(QString, name);
        QFETCH(QList<double>, megacycles);
        const Scratch out;
        const auto json = tuneToJson(
            {faceModel(name.toStdString()), "--target", "imx93", "--try", "activation", "--out", out.path()});
        const auto& model = json["models"].items().at(0);
        const auto& variants = model["variants"].items();
        QCOMPARE(variants.size(), 2U);
        CHECK_TEXT(variants[0]["change"].text(), "PRELU as fused ReLU");
        for (const auto& entry : {model, variants[0], variants[1]}) {
            for (const auto metric : {"total_cycles"sv, "npu_cycles"sv})
                CHECK_NEAR(figureOf(entry, metric) / 1e6 / megacycles.takeFirst(), 1, 0.05);
        }
        for (const auto& variant : variants) {
            CHECK_TEXT(variant["needs"].text(), "retraining");
            QVERIFY(variant["outputs_equal"].isNull());
            CHECK_CONTAINS(variant["compiled_file"].text(), "timing-only");
            CHECK_NEAR(figureOf(variant, "saved_time"), figureOf(model, "time") - figureOf(variant, "time"), 1e-9);
        }
    }

    void thePoseModelLosesItsMaskAndHeatMap()
    {
        REQUIRE_SHARED_DATA();
        const Scratch out;
        const auto before = readFile(poseModel());
        const auto json = tuneToJson(
            {poseModel(), "--try", "keep-outputs,combined", "--keep-outputs", poseOutputsKept, "--out", out.path()});
        const auto& model = json["models"].items().at(0);
        CHECK_NEAR(figureOf(model, "total_cycles") / 31.46e6, 1, 0.05);
        CHECK_NEAR(figureOf(model, "npu_cycles") / 11.30e6, 1, 0.05);
        QCOMPARE(model["variants"].items().size(), 2U);
        for (const auto& variant : model["variants"].items()) {
            const auto file = variant["file"].text();
            QVERIFY(variant["outputs_equal"].flag());
            CHECK_NEAR(figureOf(variant, "total_cycles") / 3.46e6, 1, 0.05);
            CHECK_NEAR(figureOf(variant, "npu_cycles") / 2.70e6, 1, 0.05);
            CHECK_TEXT(faultsOf(poseModel(), file, Needs::Application, variant["python"].text()), "");
            QCOMPARE(readTfLite(readFile(file), file).nodes.size(), variant["id"].text() == "combined" ? 93U : 97U);
            QCOMPARE(readTfLite(readFile(variant["compiled_file"].text()), file).partitions.size(), 1U);
        }
        QVERIFY(readFile(poseModel()) == before);
    }

    void pricesTakeThePlaceOfGeneralAdvice()
    {
        REQUIRE_SHARED_DATA();
        const Scratch out;
        const auto model = faceModel("face_landmark_ptq");
        const auto adviceWithId = [](const Report& report, std::string_view id) {
            const auto found = std::ranges::find(report.advice, id, &Advice::id);
            return found == report.advice.end() ? Advice{} : *found;
        };
        QCOMPARE(runCli({"estimate", model, "--out", out / "runs", "--save-compiled", out / "saved"}).status, 0);
        const auto plain = makeReport({.results = resultsIn(out / "runs")});
        QVERIFY(readTfLite(readFile(out / "saved/face_landmark_ptq_vela.tflite"), "").hash
                == plain.results[0]->model->hash);
        CHECK_TEXT(joined(adviceWithId(plain, "costly-operator-type").variantsToTry, ","), "activation");
        CHECK_TEXT(joined(adviceWithId(plain, "float-conversion").variantsToTry, ","), "int8-io");

        const auto frame = out.write("frame.json", R"({"stages": [{"model": "face_landmark_ptq", "calls": 2}]})");
        const auto text =
            runCli({"tune", model, "--try", "activation,int8-io", "--frame", frame, "--out", out / "runs"}).output;
        CHECK_CONTAINS(text, "Saved a frame");
        CHECK_CONTAINS(text, "zero point");
        const auto results = resultsIn(out / "runs");
        const auto report =
            makeReport({.results = results, .description = frameFromJson(Json::parse(readFile(frame)))});
        const auto tuning = tuningsOf(results).at(0);
        const auto activation = adviceWithId(report, "costly-operator-type");
        QVERIFY(activation.isPriced && activation.needs == Needs::Retraining && activation.variantsToTry.empty());
        CHECK_NEAR(activation.gain.orZero(), 2 * tuning.variants.at(0).saving().orZero(), 1e-9);
        QCOMPARE(std::ranges::count(report.advice, "costly-operator-type", &Advice::id), 1);
        QVERIFY(adviceWithId(report, "float-conversion").isPriced);
        CHECK_TEXT(adviceWithId(report, "ddr-bound").id + adviceWithId(report, "heavy-layers").id, "");

        // The variants stand in no list of models, and in no frame.
        QCOMPARE(modelResults(results).size(), 2U);
        QCOMPARE(defaultFrame(results).stages.size(), 1U);
        const auto chart = drawChart(ChartKind::Variants, {.results = results});
        CHECK_CONTAINS(chart.title, "less time with PRELU as fused ReLU, after retraining");
        CHECK_TEXT(std::get<BarChart>(chart.chart).rows.at(1).label, "PRELU as fused ReLU (timing only)");
        CHECK_CONTAINS(runCli({"report", out / "runs", "--format", "markdown"}).output, chart.subtitle);
        CHECK_CONTAINS(runCli({"report", out / "runs", "--format", "html"}).output, "Variants of face_landmark_ptq");
        const auto chosen =
            runCli({"chart", out / "runs", "--model", "face_landmark_ptq", "--kind", "variants", "-o", out / "v.svg"});
        QVERIFY2(chosen.status == 0, chosen.errors.c_str());

        // Compare and the graph agree with the ranking, although the NPU's own time does not change.
        const auto converted = std::ranges::find(tuning.variants, Needs::Application, [](const PricedVariant& each) {
                                   return each.variant.needs;
                               })->run;
        const auto comparison = compare(tuning.original, converted);
        CHECK_CONTAINS(comparisonFigure({comparison}).title, "is predicted to take 11.7 % less time");
        const auto logged = comparisonTable({comparison}).rows.at(1).cells;
        CHECK_TEXT(logged.at(1).text + ", " + logged.at(4).text + ", " + logged.back().text,
                   "int8 inputs and outputs, predicted: faster, identical");
        CHECK_CONTAINS(graphFigure(converted, {GraphColour::Change, tuning.original}).subtitle,
                       "predicted 2.89 ms* → 2.55 ms*");
    }

    void aBoardMeasuresVariantsAndChecksThemNpuAgainstNpu()
    {
        Rig rig;
        rig.settings.passes = {PassKind::Latency};
        const auto model = sampleModel("face_detector");
        const auto tuning = tuneOn(rig, model, {{variant_id::int8Io, variant_id::keepOutputs}});
        QCOMPARE(tuning.variants.size(), 3U);
        for (const auto& priced : tuning.variants) {
            const auto& variant = priced.variant;
            QVERIFY(priced.run->placement == Placement::Npu && priced.saving().origin() == Origin::Measured);
            QVERIFY2(priced.saving() && variant.areOutputsEqual.value_or(false), variant.outputCheck.c_str());
            CHECK_CONTAINS(variant.outputCheck, "NPU against NPU");
            CHECK_TEXT(faultsOf(model, rig.out / "variants" / variant.fileName, variant.needs, conversionCode(variant)),
                       "");
        }

        rig.board.setEnvironment("STAND_IN_OUTPUTS", "by-stream");
        const auto differing = tuneOn(rig, model, {{variant_id::keepOutputs}}).variants.at(0);
        CHECK_CONTAINS(differing.variant.outputCheck, "differs from the original's");
        QVERIFY(!differing.saving());

        rig.board.setEnvironment("STAND_IN_OUTPUTS", "constant");
        const auto unchecked = tuneOn(rig, model, {{variant_id::int8Io}}).variants.at(0).variant;
        QVERIFY(!unchecked.areOutputsEqual);
        CHECK_CONTAINS(unchecked.outputCheck, "the same for every input");
    }

    void aVariantTakesTheOriginalsOwnInputs()
    {
        const Scratch files;
        makeFolder(files / "images");
        for (const int level : {40, 200}) {
            QImage image(32, 32, QImage::Format_RGB888);
            image.fill(QColor(level, 90, 255 - level));
            QVERIFY(image.save((files / fmt::format("images/{}.png", level)).c_str()));
        }
        const auto json = tuneToJson({writeRareModel(files), "--board", "local", "--runs", "5", "--try", "int8-io",
                                      "--input", files / "images", "--out", files / "runs"});
        const auto& variant = json["models"].items().at(0)["variants"].items().at(0);
        CHECK_CONTAINS(variant["output_check"].text(), "identical to the original's after quantisation, on 4 inputs");
        const auto tuning = tuningsOf(resultsIn(files / "runs")).at(0);
        const auto agreement =
            agreementOf(tuning.original->recordedOutputs, tuning.variants.at(0).run->recordedOutputs);
        QVERIFY(agreement.state == OutputAgreement::State::Compared);
        CHECK_NEAR(agreement.largestDifference, 0, 1e-6);
    }

    void anotherCoreIsRankedOnlyWhenMeasured()
    {
        const Scratch out;
        const auto json = tuneToJson({sampleModel("face_detector"), "--try", "vela-core", "--out", out.path()});
        const auto& estimated = json["models"].items().at(0)["variants"].items().at(0);
        CHECK_TEXT(estimated["change"].text(), "Vela's Regor core");
        QVERIFY(figureOf(estimated, "time") > 0 && std::isnan(figureOf(estimated, "saved_time")));

        Rig rig;
        rig.settings.passes = {PassKind::Latency};
        const auto measured = tuneOn(rig, sampleModel("face_detector"), {{variant_id::otherCompiler}}).variants.at(0);
        QVERIFY2(static_cast<bool>(measured.saving()), describeVariant(measured).c_str());
        QVERIFY(measured.run->settings.vela.usesRegor && measured.variant.needs == Needs::Nothing);
    }

    void stopEndsTheCompilers()
    {
        const Scratch files;
        const auto started = files / "started";
        const auto vela = files.write("vela",
                                      "#!/bin/sh\ncase $1 in --*) echo 5.0.0; exit;; esac\necho $$ >>"
                                          + shellQuoted(started.string()) + "\nexec sleep 600\n");
        std::filesystem::permissions(vela, std::filesystem::perms::owner_all);
        std::stop_source stop;
        const std::jthread user([&](const std::stop_token& quit) {
            while (!quit.stop_requested()
                   && !(std::filesystem::exists(started) && std::filesystem::file_size(started) > 0))
                std::this_thread::sleep_for(std::chrono::milliseconds(10));
            stop.request_stop();
        });
        Progress last;
        Board host(estimateTarget(), {}, {});
        const TuneRequest request{
            {{{"detector", {sampleModel("face_detector")}}}, {.vela = {vela}}, files / "runs"}, {}, files / "variants"};
        const auto outcome =
            tune(host, request, {.stop = stop.get_token(), .onProgress = [&](const Progress& now) { last = now; }});
        QVERIFY(outcome.results.empty());
        CHECK_TEXT(last.step, "Compiling detector");
        CHECK_CONTAINS(last.detail, "1 of ");
        const auto compilers = readFile(started);
        for (const auto process : words(compilers))
            QTRY_VERIFY(!std::filesystem::exists(Path("/proc") / process));
    }

    void badRequestsAreExplained()
    {
        const Scratch out;
        const auto model = sampleModel("face_detector");
        const auto refusal = [&](std::vector<std::string> arguments) {
            arguments.insert(arguments.begin(), {"tune", "--out", out.path()});
            const auto outcome = runCli(arguments);
            return outcome.status == 2 ? outcome.errors : "status " + std::to_string(outcome.status);
        };
        CHECK_CONTAINS(refusal({model, "--try", "pruning"}), "--try takes int8-io, keep-outputs");
        CHECK_CONTAINS(refusal({model, "--keep-outputs", "nose"}), "No output is called \"nose\". Choose among");
        CHECK_CONTAINS(refusal({model, "--try", "int8-io", "--keep-outputs", "nose"}), "has no effect");
        CHECK_CONTAINS(refusal({model, "--board", "local", "--target", "imx93"}), "only one of");
        CHECK_CONTAINS(refusal({model, "--input", out.write("short.raw", "abc")}), "short.raw has 3 bytes");
        CHECK_CONTAINS(refusal({compiledSample()}), "is compiled already");
        CHECK_CONTAINS(refusal({out.write("empty.tflite", "")}), "is empty");
    }

    void oneButtonTriesChangesAndSavesThem()
    {
        const Scratch workspace;
        const Scratch saved;
        WindowDriver user(workspace.path());
        auto& library = user.window.workbench().library();
        library.edit([](Workspace& edited) { edited.currentBoard = estimateTarget().displayName(); });
        library.selectModel(library.addModel({sampleModel("face_detector")}));
        user.settle();
        user.openTab("variants");
        user.snapshot("variants-empty");
        user.click("Try all changes");
        user.settle();
        user.click("Chart");
        CHECK_CONTAINS(user.find<FigureView>("Variants chart")->figure().title, "face_detector takes");
        user.snapshot("variants-chart");
        user.click("Ranking");
        CHECK_TEXT(user.cell("Variants table", "int8 inputs and outputs", "Outputs").text, "identical");
        CHECK_TEXT(user.cell("Variants table", "the input at 64×64", "Outputs").text, "timing only");
        QCOMPARE(library.models().size(), 1U);
        QCOMPARE(library.shownResults().size(), 1U);
        QCOMPARE(library.frame().stages.size(), 1U);
        QTRY_VERIFY(std::ranges::any_of(library.report().advice, &Advice::isPriced));

        user.clickListItem("Outputs to keep", 1, true);
        user.click("Try all changes");
        user.settle();
        user.clickRow("Variants table", "int8 inputs and outputs + output");
        CHECK_CONTAINS(user.find<QPlainTextEdit>("About the variant")->toPlainText().toStdString(), "zero point");
        user.snapshot("variants");
        const auto least = user.find<QWidget>("Variants")->minimumSizeHint();
        QVERIFY(least.width() <= 800 && least.height() <= 560);
        user.click("Save rewritten…");
        user.chooseFile(saved / "rewritten.tflite");
        QCOMPARE(readTfLite(readFile(saved / "rewritten.tflite"), "").outputs.size(), 1U);
        user.click("Save compiled…");
        user.chooseFile(saved / "compiled.tflite");
        QVERIFY(readTfLite(readFile(saved / "compiled.tflite"), "").isCompiled());

        user.openTab("compare");
        user.settle();
        QVERIFY(user.find<TableView>("Experiment log table")->table().rows.size() > 5);
        user.snapshot("compare-variants-log");
        user.chooseFromMenu("Export", "Save the Compiled Model…");
        user.chooseFile(saved / "original.tflite");
        CHECK_TEXT(readTfLite(readFile(saved / "original.tflite"), "").hash, library.selectedResult()->model->hash);
    }

    void findingsOfferToTryAChange()
    {
        const Scratch workspace;
        WindowDriver user(workspace.path());
        auto& library = user.window.workbench().library();
        library.edit([](Workspace& edited) { edited.currentBoard = estimateTarget().displayName(); });
        user.drop({sampleModel("face_detector")});
        user.settle();
        user.window.workbench().bench().measure({"face_detector"});
        user.settle();
        user.openTab("findings");
        user.find<QPushButton>("Try float-conversion");
        user.snapshot("findings-offer");
        user.click("Try float-conversion");
        user.settle();
        QCOMPARE(user.find<TableView>("Variants table")->table().rows.size(), 2U);
        user.openTab("findings");
        QTRY_VERIFY(contains(WindowDriver::textIn(user.find<QWidget>("Findings")), "less time with int8 inputs"));
        user.snapshot("findings-priced");
    }
};

QTEST_MAIN(TestTune)
#include "tst_tune.moc"
