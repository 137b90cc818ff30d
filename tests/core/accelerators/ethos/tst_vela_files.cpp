#include "core/accelerators/ethos/layer_map.h"
#include "core/accelerators/ethos/state.h"
#include "core/accelerators/ethos/vela_folder.h"
#include "core/analysis/model/headline.h"
#include "core/analysis/model/layer_tree.h"
#include "core/figures/layers_figure.h"
#include "core/model/tflite_reader.h"
#include "core/session/open_path.h"
#include "core/text/numbers.h"
#include "tests/support/support.h"

using namespace npuscope;
using namespace npuscope::test;

namespace {

Path velaFile(const std::string& name)
{
    return sharedFile("data/formats/vela/" + name);
}

ResultPtr openOutput(const std::string& folder, const std::string& model)
{
    return openResult(
        velaFile(folder + "/" + model
                 + (folder.starts_with("nxp") ? "_summary_internal-default.csv" : "_summary_Ethos_U65_High_End.csv")));
}

} // namespace

/// Vela's files, in every dialect at hand.
class TestVelaFiles : public QObject {
    Q_OBJECT

private slots:
    void layersAddUpToTheTotal_data()
    {
        QTest::addColumn<QString>("folder");
        QTest::addColumn<QString>("core");
        QTest::addColumn<double>("cycles");
        for (const auto* folder : {"nxp-3.10.0", "arm-3.12.0", "arm-4.5.0", "arm-5.1.0-legacy-core"})
            QTest::newRow(folder) << folder << "Python core" << 52274.0;
        QTest::newRow("arm-5.2.0") << "arm-5.2.0"
                                   << "Regor core" << 56879.0;
    }

    void layersAddUpToTheTotal()
    {
        REQUIRE_SHARED_DATA();
        QFETCH(QString, folder);
        QFETCH(QString, core);
        QFETCH(double, cycles);
        const auto result = openOutput(folder.toStdString(), "kws_ref_model");
        CHECK_TEXT(findingIds(*result), "estimate-only");
        CHECK_CONTAINS(result->estimator, core.toStdString());
        CHECK_NEAR(numberOf(result->metrics, "total_cycles"), cycles, 1);
        CHECK_NEAR(numberOf(result->metrics, "layer_cycle_sum"), numberOf(result->metrics, "total_cycles"), 1e-6);
        CHECK_NEAR(numberOf(result->metrics, "npu_time"), cycles / 1e6, 1e-6);
        for (const auto& metric : result->metrics)
            QVERIFY2(!metric.value || metric.value.origin() >= Origin::Estimated, metric.name.c_str());

        // Thirteen operators, less a reshape that takes no time; softmax alone is some thirty rows.
        const auto leaves = leafLayers(result->layers);
        QCOMPARE(leaves.size(), 12U);
        CHECK_CONTAINS(result->layers[leaves.front()].name, "functional_1/activation/Relu");
        CHECK_TEXT(lowered(result->layers[leaves.back()].type), "softmax");
        QVERIFY(result->layers.size() - leaves.back() > 20);
    }

    void everyFileOpens()
    {
        REQUIRE_SHARED_DATA();
        const auto opened = openPaths({velaFile("")});
        QVERIFY2(opened.problems.empty(), opened.problems.empty() ? "" : opened.problems[0].cause.c_str());
        QCOMPARE(opened.runs.size(), 14U);
        for (const auto& item : opened.runs) {
            const auto result = analyse(item.run);
            const bool isFloat = result->name.ends_with("float32");
            const auto* expected = isHeadlineFloor(*result) ? "prediction-is-floor estimate-only" : "estimate-only";
            CHECK_TEXT(findingIds(*result), isFloat ? "float-model" : expected);
            if (!isFloat && item.run.model)
                QVERIFY2(!mapLayers(decodeStreams(*item.run.model), ethosState(item.run).compilation).rows.empty(),
                         item.file.c_str());
        }
    }

    void theOldestSummaryHasAColumnTooMany()
    {
        REQUIRE_SHARED_DATA();
        const auto metrics = openOutput("arm-3.5.0", "kws_ref_model")->metrics;
        CHECK_NEAR(numberOf(metrics, "total_cycles"), 70854.67, 0.01);
        QCOMPARE(numberOf(metrics, "nn_macs"), 2656792.0);
    }

    void cascadedOperationsFindTheirLayers()
    {
        REQUIRE_SHARED_DATA();
        const auto run = fold(importVelaOutput(velaFile("arm-4.5.0-size/vww_96_int8_summary_Ethos_U65_High_End.csv")));
        const auto streams = decodeStreams(*run.model);
        const auto map = mapLayers(streams, ethosState(run).compilation);
        auto owners = map.operations.at(0);
        QCOMPARE(owners.size(), 261U);

        // Each convolution's stripes together do the MACs that Vela counts for its row.
        std::map<std::size_t, double> decoded;
        const auto kernels = streams[0].kernels();
        for (std::size_t index = 0; index < kernels.size(); ++index)
            decoded[owners[index]] += static_cast<double>(kernels[index].macs);
        for (std::size_t row = 0; row < map.rows.size(); ++row) {
            if (const auto& estimate = ethosState(run).compilation.estimates.rows[row];
                contains(estimate.sourceType, "CONV_2D"))
                QCOMPARE(decoded[map.rows[row].layer], estimate.macs);
        }
        QVERIFY(std::unique(owners.begin(), owners.end()) - owners.begin() > 200);
    }

    void aDatabaseFromAnotherCompilationIsRefused()
    {
        REQUIRE_SHARED_DATA();
        const auto model = readTfLite(readFile(velaFile("arm-4.5.0/vww_96_int8_vela.tflite")), "");
        const auto check = [&](const std::string& database) {
            return failureCode([&] { checkDatabaseFits({.debugDatabase = database}, model); });
        };
        const auto own = readFile(velaFile("arm-4.5.0/vww_96_int8_debug.xml"));
        CHECK_TEXT(check(own), "nothing thrown");
        CHECK_TEXT(check(readFile(velaFile("arm-4.5.0-size/vww_96_int8_debug.xml"))), "debug-database-mismatch");
        CHECK_TEXT(check(own.substr(0, own.size() / 2)), "bad-debug-database");
    }

    void leftoversOfAnotherCompilationAreRefused()
    {
        REQUIRE_SHARED_DATA();
        const Scratch folder;
        folder.write("m_per-layer.csv", readFile(velaFile("arm-4.5.0/model_ToyCar_quant_fullint_per-layer.csv")));
        const auto summary = folder.write("m_summary_x.csv",
                                          readFile(velaFile("arm-4.5.0/kws_ref_model_summary_Ethos_U65_High_End.csv")));
        CHECK_TEXT(failureCode([&] { importVelaOutput(summary); }), "vela-files-mismatch");
    }

    void fusedRowsDoNotCount()
    {
        REQUIRE_SHARED_DATA();
        const Scratch alone;
        const auto rows = readFile(sharedFile("cases/vela45_regor/kws_ref_model_per-layer.csv"));
        for (const auto& path : {sharedFile("cases/vela45_regor"), alone.write("kws_per-layer.csv", rows)}) {
            const auto result = openResult(path);
            QCOMPARE(numberOf(result->metrics, "total_cycles"), 60917.0);
            QCOMPARE(numberOf(result->metrics, "layer_cycle_sum"), 60917.0);
            QCOMPARE(numberOf(result->metrics, "nn_macs"), 2664792.0);
            QVERIFY(!result->finding("layers-miss-total"sv));
        }
    }

    void theDatabaseTellsFusedRowsThatNamesDoNot()
    {
        const auto run = fold(toEvents(VelaFiles{
            .perLayer =
                "Original Operator,NNG Operator,Target,Op Cycles,Network% (cycles),SRAM AC,DRAM AC,MAC Count,Name\n"
                "Conv2D,Conv2D,NPU,80,100,0,0,9,a\nAdd,Add,NPU,40,50,0,0,0,b\n",
            .debugDatabase = "<debug><table name='source'>id\n1</table><table name='group'>id,group_id\n8,7</table>"
                             "<table name='perf'>id,optimised_id\n7,1\n8,2</table></debug>"}));
        QCOMPARE(ethosState(run).compilation.estimates.sum(&VelaRow::cycles), 80.0);
    }

    void aCopyThatRepeatsANameIsNotFused()
    {
        const auto table = readVelaRows(
            "Original Operator,NNG Operator,Target,Op Cycles,Network% (cycles),SRAM AC,DRAM AC,MAC Count,Name\n"
            "Conv2D,Conv2D,NPU,80,80,0,0,9,a\nConv2D,Relu,NPU,40,40,0,0,0,a\n"
            "ResizeBilinear,MemoryCopy,NPU,20,20,0,0,0,a\n");
        QCOMPARE(table.sum(&VelaRow::cycles), 100.0);
    }

    void missingRowsAreDrawnAndWarnedOf()
    {
        REQUIRE_SHARED_DATA();
        auto rows = readFile(velaFile("arm-5.2.0/kws_ref_model_per-layer.csv"));
        const auto first = rows.find('\n');
        const double lost = readVelaRows(rows).rows.at(0).cycles;
        rows.erase(first, rows.find('\n', first + 1) - first);
        const Scratch folder;
        folder.write("m_per-layer.csv", rows);
        const auto result = openResult(folder.write(
            "m_summary_x.csv", readFile(velaFile("arm-5.2.0/kws_ref_model_summary_Ethos_U65_High_End.csv"))));
        CHECK_TEXT(findingIds(*result), "layers-miss-total prediction-is-floor estimate-only");
        CHECK_CONTAINS(result->findings[0].message, formatNumber(lost) + " cycles");
        CHECK_NEAR(numberOf(result->layers.back().metrics, "share"), lost / 56879 * 100, 1e-9);
    }

    void regorTabulatesOnlyTheLastSubgraph()
    {
        REQUIRE_SHARED_DATA();
        const auto folder = openResult(sharedFile("cases/vela52_two_subgraphs"));
        QCOMPARE(numberOf(folder->metrics, "total_cycles"), 17917.0);
        CHECK_TEXT(findingIds(*folder), "prediction-is-floor estimate-only layers-unavailable");
        CHECK_CONTAINS(std::get<NoChart>(layersFigure(folder, {}).chart).advice, "start-up subgraph");

        const auto log = openResult(sharedFile("cases/vela52_two_subgraphs.log"));
        CHECK_TEXT(findingIds(*log), "layers-unavailable");
        QCOMPARE(numberOf(log->metrics, "npu_operators"), 18.0);
        QCOMPARE(numberOf(log->metrics, "cpu_operators"), 21.0);
        QCOMPARE(log->cpuOperators.size(), 21U);
        QVERIFY(!log->metrics["total_cycles"sv]);

        const Scratch alone;
        const auto rows = readFile(sharedFile("cases/vela52_two_subgraphs/mww_vad_per-layer.csv"));
        CHECK_TEXT(openPaths({alone.write("m_per-layer.csv", rows)}).problems.at(0).code, "no-estimate");
    }

    void namesMayHoldLineBreaks()
    {
        const auto names = [](const std::string& text) {
            std::vector<std::string> found;
            for (const auto& row : readVelaRows(text).rows)
                found.push_back(row.name);
            return joined(found, "|");
        };
        const std::string python = "TFLite_operator,NNG Operator,Op Cycles,SRAM AC,DRAM AC,MAC Count,Name\r\n";
        CHECK_TEXT(names(python + "ADD,Add,5,1,2,0,\"a,\n\n\"\"b\"\"\"\r\nADD,Add,5,1,2,0,c\r\n"), "a,\n\n\"b\"|c");
        const std::string regor = "Original Operator,NNG Operator,Target,Op Cycles,SRAM AC,DRAM AC,MAC Count,Name\n";
        CHECK_TEXT(names(regor + "Add,Add,NPU,5,1,2,0,a\nb\nAdd,Add,NPU,5,1,2,0,c\n"), "a\nb|c");
        // A stray quote does not swallow the rows after it.
        CHECK_TEXT(names(regor + "Add,Add,NPU,5,1,2,0,\"a\nAdd,Add,NPU,5,1,2,0,b\"c\n"), "a|b\"c");
        CHECK_TEXT(failureCode([&] { names(regor + "Add,Add,NPU,5,1,2,0,a\nAdd,Ad"); }), "bad-vela-csv");
    }

    void cpuOperatorsHaveTheirReasons()
    {
        REQUIRE_SHARED_DATA();
        const auto regor = openOutput("arm-5.2.0", "face_detection_ptq")->cpuOperators;
        QCOMPARE(regor.size(), 3U);
        CHECK_TEXT(regor[0].type + " " + regor[0].name, "QUANTIZE tfl.quantize");
        CHECK_TEXT(regor[0].reasons.at(0), "Operation has tensor with unsupported DataType Float32 (input)");
        QCOMPARE(regor[0].reasons.size(), 2U);
        const auto python = openOutput("arm-3.12.0", "model_ToyCar_quant_fullint")->cpuOperators;
        QCOMPARE(python.size(), 2U);
        CHECK_TEXT(python[0].reasons.at(0), "Input(s), Output and Weight tensors must have quantization parameters");

        const auto older =
            readVelaWarnings("Info: TOPK_V2 'it's top' is a CPU only op\nWarning (supported operators) operator:MEAN "
                             "ofm:avg\nReason: too wide\nConstraint: at most 4096\n\nNetwork summary\n");
        CHECK_TEXT(older.at(0).type + "|" + older.at(0).name, "TOPK_V2|it's top");
        CHECK_TEXT(older.at(1).type + "|" + older.at(1).name + "|" + joined(older.at(1).reasons, "|"),
                   "MEAN|avg|too wide|at most 4096");
    }

    void regorsUnquotedNamesMayHoldCommas()
    {
        const auto read = readVelaRows("Original Operator,NNG Operator,Target,Op Cycles,SRAM AC,DRAM AC,MAC "
                                       "Count,Name\nAdd,Add,NPU,5,1,2,0,a,b \"c\"\n");
        CHECK_TEXT(read.rows.at(0).name, "a,b \"c\"");
        CHECK_TEXT(failureCode([] { readVelaRows("TFLite_operator,Op Cycles\nADD,many\n"); }), "bad-vela-csv");
    }

    void interleavedLayersGetASpanForEachTurn()
    {
        const auto part = [](Layer::Level level, int parent, double time, int sequence = 0) {
            Layer layer{.level = level, .parent = parent, .sequence = sequence};
            layer.metrics.set("time"sv, Value::measured(time));
            return layer;
        };
        using Level = Layer::Level;
        auto result = std::make_shared<Result>();
        result->layers = {part(Level::Model, -1, 10),      part(Level::Node, 0, 10),        part(Level::Layer, 1, 3),
                          part(Level::Operation, 2, 1, 0), part(Level::Operation, 2, 2, 2), part(Level::Layer, 1, 6),
                          part(Level::Operation, 5, 6, 1), part(Level::Remainder, 1, 1)};
        const auto layerRow = [&](FlameOrder order) {
            const auto chart = std::get<std::shared_ptr<const FlameChart>>(layersFigure(result, {order}).chart);
            std::string text;
            for (const auto& span : chart->rows.at(2))
                text += std::to_string(span.item) + ":" + std::to_string(std::lround(span.start)) + "-"
                    + std::to_string(std::lround(span.end)) + " ";
            return text;
        };
        CHECK_TEXT(layerRow(FlameOrder::Time), "2:0-1 5:1-7 2:7-9 7:9-10 ");
        CHECK_TEXT(layerRow(FlameOrder::HeaviestFirst), "5:0-6 2:6-9 7:9-10 ");
    }
};

QTEST_GUILESS_MAIN(TestVelaFiles)
#include "tst_vela_files.moc"
