#include "core/accelerators/ethos/tool_output.h"
#include "core/accelerators/ethos/vela_folder.h"
#include "core/analysis/advice/advice.h"
#include "core/analysis/model/layer_tree.h"
#include "tests/boards/npu_model.h"
#include "tests/support/rig.h"

#include <algorithm>
#include <numeric>

using namespace npuscope;
using namespace npuscope::test;

namespace {

constexpr const char* kernelReleaseFile = "/proc/sys/kernel/osrelease";

Path caseModel(const std::string& name)
{
    return sharedFile("cases/models/" + name + ".tflite");
}

/// Each leaf's type and placement.
std::string leavesOf(const Result& result)
{
    std::vector<std::string> leaves;
    for (const auto index : leafLayers(result.layers))
        leaves.push_back(result.layers[index].type + ":" + std::string(placementName(result.layers[index].placement)));
    return joined(leaves, " ");
}

double npuCyclesOfNodes(const Result& result)
{
    double cycles = 0;
    for (const auto& layer : result.layers)
        cycles += layer.level == Layer::Level::Node ? layer.metrics["op_cycles"sv].orZero() : 0;
    return cycles;
}

std::string messageOf(const Result& result, FindingId id)
{
    const auto* finding = result.finding(id);
    return finding ? finding->message : "only " + findingIds(result);
}

bool adviceNamesALayer(const Result& result)
{
    return std::ranges::any_of(adviseOnModel(result, 1),
                               [](const Advice& advice) { return contains(advice.evidence, "CONV "); });
}

} // namespace

/// What NXP's kernel and delegate do that could pass for a good result.
class TestImx93 : public QObject {
    Q_OBJECT

private slots:
    void theDriveModeGivesTheClock_data()
    {
        QTest::addColumn<QString>("sentence");
        QTest::addColumn<double>("hertz");
        QTest::addColumn<QString>("caveat");
        QTest::newRow("OD") << "System is in OD mode with DDR 3733 MTS!\n" << 1e9 << "in OD mode";
        QTest::newRow("ND") << "System is in ND mode with DDR 1866 MTS!\n" << 800e6 << "in ND mode";
        QTest::newRow("LD") << "System is in LD mode with DDR 625 MTS!\n" << 500e6 << "in LD mode";
        QTest::newRow("early ND") << "System is in ND mode!\n" << 800e6 << "in ND mode";
        QTest::newRow("early SWFFC") << "System is in SWFFC mode!\n" << 500e6 << "in SWFFC mode";
        QTest::newRow("unknown") << "Unknown system mode\n" << 1e9 << "25 % longer";
    }

    void theDriveModeGivesTheClock()
    {
        QFETCH(QString, sentence);
        QFETCH(double, hertz);
        QFETCH(QString, caveat);
        Rig rig;
        rig.settings = {.passes = {PassKind::Counters}};
        rig.board.remove("/sys/kernel/debug");
        rig.board.write("/sys/devices/platform/imx93-lpm/mode", sentence.toStdString());
        const auto result = rig.measureOne(compiledSample());
        QCOMPARE(numberOf(result->metrics, "npu_time"), numberOf(result->metrics, "npu_total_cycles") / hertz * 1000);
        QVERIFY(result->metrics["npu_time"sv].restsOnAssumedClock());
        CHECK_CONTAINS(messageOf(*result, "clock-assumed"sv), caveat.toStdString());
    }

    void samplesBelowTheNpusTimeAreWithheld()
    {
        // Each of five processes has one first inference, then ten good samples and ten failures. The counters pass
        // is over before it would fail.
        Rig rig;
        rig.settings = {.runs = 100, .warmup = 0, .passes = {PassKind::Latency, PassKind::Nodes}};
        rig.board.setEnvironment("STAND_IN_FAULT", "fails-later");
        rig.board.setEnvironment("STAND_IN_GOOD_RUNS", "11");
        // At this clock the NPU takes so long that no hiccup makes a failure look like a success.
        rig.board.write("/sys/kernel/debug/clk/ml_root/clk_rate", "10000000\n");
        const auto result = rig.measureOne(compiledSample());
        QCOMPARE(result->status, RunStatus::Partial);
        CHECK_CONTAINS(messageOf(*result, "suspected-failures"sv),
                       "50 of 100 timed inferences and 10 inferences of the nodes pass");
        const auto& metrics = result->metrics;
        const double npuTime = 0.98 * numberOf(metrics, "npu_time");
        QCOMPARE(numberOf(metrics, "samples"), 50.0);
        for (const auto* name : {"wall_time_min", "wall_time_mean", "wall_time_p50"})
            QVERIFY2(numberOf(metrics, name) > npuTime, name);
        const auto& shape = result->latency;
        QVERIFY(shape.histogramStart > npuTime && std::ranges::min(shape.processMedians) > npuTime);
        QVERIFY(std::ranges::min(shape.series, {}, &Point::y).y > npuTime);
        QCOMPARE(std::accumulate(shape.bins.begin(), shape.bins.end(), static_cast<double>(shape.outliers)), 50.0);
        QVERIFY(result->layers.empty() && !metrics["node_pass_time"sv]);
        QVERIFY(toJson(openResult(rig.out.path())->metrics) == toJson(metrics));

        rig.settings = {.runs = 10, .warmup = 10, .passes = {PassKind::Latency}};
        const auto nothingSound = rig.measureOne(compiledSample());
        checkFails(nothingSound, "suspected-failures");
    }

    void theTimeoutReachesTheDelegate()
    {
        Rig rig;
        rig.settings = {.runs = 1, .passes = {PassKind::Latency}};
        CHECK_CONTAINS(rig.measureOne(compiledSample())->vendorLog, "timeout set to 60000000000.");
        rig.settings.timeoutSeconds = 600;
        CHECK_CONTAINS(rig.measureOne(compiledSample())->vendorLog, "timeout set to 600000000000.");
        rig.settings.delegateOptions = {{"timeout", "-1"}};
        CHECK_CONTAINS(rig.measureOne(compiledSample())->vendorLog, "timeout set to -1.");

        rig.settings.delegateOptions = {};
        rig.settings.timeoutSeconds = 1;
        rig.board.setEnvironment("STAND_IN_FAULT", "stuck");
        checkFails(rig.measureOne(compiledSample()), "npu-timeout");
    }

    void repeatedCountsAreAFailureOnlyWhereTheyCanBeStale()
    {
        Rig rig;
        rig.settings.passes = {PassKind::Latency};
        rig.board.setEnvironment("STAND_IN_FAULT", "stale");
        rig.board.write(kernelReleaseFile, "6.6.23-lts-next-gb586a521770e\n");
        QCOMPARE(rig.measureOne(compiledSample())->status, RunStatus::Complete);
        rig.board.write(kernelReleaseFile, "6.12.3-lts-next\n");
        checkFails(rig.measureOne(compiledSample()), "npu-error");
    }

    void modelsThatWouldShareWeightsDoNotTakeTurns()
    {
        Rig rig;
        rig.settings = {.runs = 5, .passes = {PassKind::Latency}};
        rig.settings.interleaved = true;
        const std::vector models{compiledSample(), rig.out.write("second.tflite", readFile(compiledSample()))};
        rig.board.write(kernelReleaseFile, "6.1.22+g66e442bc7fdc\n");
        for (const auto& result : rig.measure(models)) {
            CHECK_TEXT(findingIds(*result), "not-interleaved");
            QCOMPARE(numberOf(result->metrics, "samples"), 5.0);
        }
        rig.board.write(kernelReleaseFile, "6.1.36+g04b05c5527e9\n");
        CHECK_TEXT(findingIds(*rig.measure(models).at(1)), "interleaved");
    }

    void anOperatorWithoutRecordsCostsOnlyItself_data()
    {
        QTest::addColumn<QString>("accumulates");
        QTest::newRow("older kernel") << "";
        QTest::newRow("newer kernel") << "yes";
    }

    void anOperatorWithoutRecordsCostsOnlyItself()
    {
        REQUIRE_SHARED_DATA();
        QFETCH(QString, accumulates);
        const Rig rig;
        rig.board.setEnvironment("STAND_IN_ACCUMULATES", accumulates.toStdString());
        const auto result = rig.measureOne(caseModel("lone_reshape"));
        QCOMPARE(result->status, RunStatus::Complete);
        QVERIFY(!result->finding("no-trace"sv));
        CHECK_TEXT(leavesOf(*result),
                   "QUANTIZE:CPU CONV_2D:NPU CONV_2D:NPU CONV_2D:NPU DEQUANTIZE:CPU QUANTIZE:CPU ethos-u:NPU "
                   "DEQUANTIZE:CPU");
        CHECK_CONTAINS(messageOf(*result, "layers-sampled"sv), "1 of 2 NPU operators");
        CHECK_NEAR(npuCyclesOfNodes(*result) / numberOf(result->metrics, "npu_total_cycles"), 1, 0.01);
    }

    void whatTheDelegateCompilesItselfIsOnTheNpu_data()
    {
        QTest::addColumn<bool>("timesNodes");
        QTest::newRow("with the nodes pass") << true;
        QTest::newRow("without") << false;
    }

    void whatTheDelegateCompilesItselfIsOnTheNpu()
    {
        REQUIRE_SHARED_DATA();
        QFETCH(bool, timesNodes);
        Rig rig;
        if (!timesNodes)
            rig.settings.passes = {PassKind::Layers};
        const auto model = caseModel("pad_left_out_vela");
        const auto result = rig.measureOne(model);
        QCOMPARE(result->status, RunStatus::Complete);
        CHECK_CONTAINS(result->vendorLog, "2 nodes delegated out of 6 nodes with 2 partitions");
        CHECK_CONTAINS(messageOf(*result, "delegate-compiled"sv), "1 operator (PAD)");
        QCOMPARE(numberOf(result->metrics, "npu_node_count"), 2.0);
        QCOMPARE(result->cpuOperators.size(), 4U);
        QCOMPARE(std::ranges::count(result->cpuOperators, "PAD", &CpuOperator::type), 0);
        QVERIFY(!result->metrics["mac_utilization"sv]);
        CHECK_TEXT(leavesOf(*result),
                   timesNodes
                       ? "QUANTIZE:CPU CONV:NPU CONV:NPU CONV:NPU DEQUANTIZE:CPU QUANTIZE:CPU PAD:NPU DEQUANTIZE:CPU"
                       : "CONV:NPU CONV:NPU CONV:NPU PAD:NPU");
        const auto& pad = *std::ranges::find(result->layers, "PAD", &Layer::type);
        const auto ofFile = static_cast<double>(standin::totalCycles(streamOf(model)));
        CHECK_NEAR((numberOf(result->metrics, "npu_total_cycles") - numberOf(pad.metrics, "op_cycles")) / ofFile, 1,
                   0.01);
    }

    void aLogIsComparedWithItsModelToo()
    {
        REQUIRE_SHARED_DATA();
        const auto withModel = [](const std::string& delegated, const Path& model) {
            auto run = fold(importDelegateLog("log",
                                              "Ethos-u cycle counter: 90000\nEthos-u cycle counter: 10000\n"
                                              "Ethos-u cycle counter: 90002\nEthos-u cycle counter: 10002\n",
                                              "INFO: EthosuDelegate: " + delegated + " partitions.\n"));
            for (const auto& event : layerInfoFrom(model, run))
                fold(run, event);
            return analyse(run);
        };
        const auto* line = "2 nodes delegated out of 6 nodes with 2";
        const auto own = withModel(line, caseModel("pad_left_out_vela"));
        QCOMPARE(numberOf(own->metrics, "npu_total_cycles"), 100'002.0);
        QVERIFY(own->finding("delegate-compiled"sv));

        const auto other = withModel(line, compiledSample());
        CHECK_CONTAINS(messageOf(*other, "delegation-differs"sv),
                       "took 2 of 6 operators, but face_detector_vela.tflite has 1 of 4");
        QVERIFY(!other->metrics["mac_utilization"sv]);
    }

    void anUnknownRunAheadIsWarnedOf()
    {
        Rig rig;
        rig.settings.passes = {PassKind::Layers};
        rig.board.setEnvironment("STAND_IN_FETCH_BUFFER", "0");
        const auto sure = rig.measureOne(compiledSample());
        QVERIFY(!sure->finding("layers-uncertain"sv));
        QCOMPARE(numberOf(sure->metrics, "trace_run_ahead"), 1.0);
        QVERIFY(adviceNamesALayer(*sure));

        rig.board.setEnvironment("STAND_IN_FETCH_BUFFER", "128");
        const auto unsure = rig.measureOne(compiledSample());
        QVERIFY(unsure->finding("layers-uncertain"sv));
        QVERIFY(!unsure->metrics["trace_run_ahead"sv]);
        QVERIFY(!adviceNamesALayer(*unsure));
    }
};

QTEST_GUILESS_MAIN(TestImx93)
#include "tst_imx93.moc"
