#include "core/analysis/advice/advice.h"
#include "core/analysis/model/layer_tree.h"
#include "core/figures/captions.h"
#include "core/figures/efficiency_figures.h"
#include "core/figures/latency_figures.h"
#include "core/figures/layers_figure.h"
#include "core/figures/memory_figures.h"
#include "core/figures/tables.h"
#include "core/run/delegates.h"
#include "core/writers/report.h"
#include "tests/support/support.h"

#include <fmt/format.h>

using namespace npuscope;
using namespace npuscope::test;

namespace {

ResultPtr openCase(const std::string& name)
{
    return openResult(sharedFile("cases/" + name));
}

Json reportOnModel(const std::string& name)
{
    return Json::parse(runCli({"report", sharedFile("cases/" + name), "--format", "json"}).output)["runs"].items().at(
        0);
}

ResultPtr openText(const std::string& text, const std::string& name = "made_up.log")
{
    const Scratch scratch;
    return openResult(scratch.write(name, text));
}

/// The text report, the tables of models and the words of the charts on memory.
std::string wordsAbout(const ResultPtr& result)
{
    auto text = writeText({.results = {result}, .listsAllMetrics = true});
    for (const auto& column : modelsTable({result}, ColumnSet::Efficiency).columns)
        text += column.title + "\n";
    for (const auto& column : modelsTable({result}, ColumnSet::Memory).columns)
        text += column.title + "\n" + column.tooltip + "\n";
    for (const auto& figure : {trafficFigure({result}), axiRatioFigure({result})}) {
        text += figure.title + "\n" + figure.subtitle + "\n";
        for (const auto& entry : figure.legend)
            text += entry.label + "\n";
    }
    return text;
}

bool isAdvised(const ResultPtr& result, std::string_view id)
{
    return std::ranges::any_of(adviseOnModel(*result, 1), [&](const Advice& advice) { return advice.id == id; });
}

/// An ethos-u65-256 at 1 GHz that moves 3,000 bytes of DRAM in 1,000 cycles.
std::string summaryWithPeaks(const std::string& peaks)
{
    return "network,accelerator_configuration,core_clock,sram_bandwidth,dram_bandwidth,dram_memory_used,"
           "dram_feature_map_read_bytes,dram_feature_map_write_bytes,dram_weight_read_bytes,dram_weight_write_bytes,"
           "nn_macs,cycles_total\nnet,Ethos_U65_256,1000000000.0,"
        + peaks + ",3,0,0,3000,0,2560,1000\n";
}

/// `header` holds the lines on the delegate. Half of the time is the delegate's node, and half a softmax.
std::string benchmarkWith(const std::string& header, const std::string& nodeType)
{
    return fmt::format("STARTING!\nGraph: [net.tflite]\n{}\n"
                       "Inference timings in us: Init: 9, First inference: 9, Warmup (avg): 9, Inference (avg): 2000\n"
                       "====== Run Order ======\n\t[node type]\t[first]\t[avg ms]\t[times called]\t[Name]\n"
                       "\t{}\t1.0\t1.0\t1\t[a]:9\n\tSOFTMAX\t1.0\t1.0\t1\t[b]:8\n\n====== Top ======\n",
                       header, nodeType);
}

std::string externalDelegate(const std::string& path, const std::string& options = "")
{
    return fmt::format("External delegate path: [{}]\nExternal delegate options: [{}]\nExplicitly applied EXTERNAL "
                       "delegate, and the model graph will be partially executed by the delegate.",
                       path, options);
}

} // namespace

/// No accelerator is described or judged as if it were the i.MX 93's.
class TestNpuKinds : public QObject {
    Q_OBJECT

private slots:
    void aU55LogHasItsOwnBeatAndNoBandwidthVerdict()
    {
        REQUIRE_SHARED_DATA();
        const auto result = openCase("corstone_u55.log");
        QCOMPARE(numberOf(result->metrics, "axi1_read_bytes"), 117544.0 * 8);
        QVERIFY(result->limit == Limit::Unknown && !result->metrics["sram_utilization"sv]);
        const auto text = wordsAbout(result);
        CHECK_CONTAINS(text, "ethos-u55-128");
        CHECK_CONTAINS(text, "a beat is 8 bytes");
        QVERIFY2(!contains(text, "DDR"), text.c_str());
    }

    void aModelFileNamesItsNpu()
    {
        REQUIRE_SHARED_DATA();
        const auto run = reportOnModel("vela52_u55_flash/kws_ref_model_vela.tflite");
        CHECK_TEXT(run["npu"].text(), "ethos-u55-64");
        QCOMPARE(numberOf(metricsFromJson(run["metrics"]), "macs_per_cycle"), 64.0);
    }

    void aU85FileSaysWhatIsNotDecoded()
    {
        REQUIRE_SHARED_DATA();
        const auto run = reportOnModel("kws_u85_512_vela.tflite");
        const auto metrics = metricsFromJson(run["metrics"]);
        QCOMPARE(numberOf(metrics, "macs_per_cycle"), 512.0);
        QVERIFY(!metrics["mac_count"sv]);
        QCOMPARE(run["findings"].items().size(), 1U);
        CHECK_CONTAINS(run["findings"].items()[0]["message"].text(), "no MACs and no layers");
        QVERIFY(!contains(run.dump(), "model again"));
    }

    void aU85LogSaysSoToo()
    {
        const auto result = openText("INFO - Ethos-U85 device initialised\nINFO - MACs/CC: 256\n"
                                     "INFO - Profile for Inference:\nINFO - NPU TOTAL cycles: 4000\n");
        CHECK_TEXT(result->npu.id, "ethos-u85-256");
        QVERIFY(result->finding("commands-not-decoded"sv));
        CHECK_CONTAINS(result->metrics["mac_count"sv].reason(), "Ethos-U85");
    }

    void theSummaryGivesFlash()
    {
        REQUIRE_SHARED_DATA();
        const auto result = openCase("vela52_u55_flash");
        QCOMPARE(numberOf(result->metrics, "off_chip_flash_memory_used"), 31104.0);
        QCOMPARE(numberOf(result->metrics, "off_chip_flash_total_bytes"), 30208.0);
        QCOMPARE(numberOf(result->metrics, "off_chip_flash_access_cycles"), 27568.0);
        CHECK_NEAR(numberOf(result->metrics, "flash_utilization"), 100.0 * 27568 / 140093, 1e-9);
        QCOMPARE(result->npu.sramBytesPerCycle.orZero(), 8.0);
        const auto text = wordsAbout(result);
        for (const auto* part : {"Off-chip flash used", "Flash read", "AXI1 (flash)"})
            CHECK_CONTAINS(text, part);
        QVERIFY2(!contains(text, "DDR") && !contains(text, "Predicted"), text.c_str());
        QVERIFY(!result->isPredicted());
        QCOMPARE(result->headlineTime().orZero(), numberOf(result->metrics, "npu_time"));
        CHECK_CONTAINS(result->metrics["predicted_wall_time"sv].reason(), "only for the i.MX 93");
    }

    void theConsoleGivesFlash()
    {
        const auto result = openText("Network summary for net\n"
                                     "Accelerator configuration               Ethos_U65_256\n"
                                     "Accelerator clock                                 500 MHz\n"
                                     "Design peak SRAM bandwidth                       7.45 GB/s\n"
                                     "Total Off-chip Flash used                       30.50 KiB\n"
                                     "Total   Off-chip Flash bandwidth                 0.25 MB/batch\n"
                                     "Total   Off-chip Flash bandwidth  per input      0.25 MB/inference\n"
                                     "On-chip Flash Access cycles                         0 cycles/batch\n"
                                     "Off-chip Flash Access cycles                     9000 cycles/batch\n"
                                     "Total cycles                                    10000 cycles/batch\n");
        QCOMPARE(numberOf(result->metrics, "off_chip_flash_memory_used"), 31232.0);
        QCOMPARE(numberOf(result->metrics, "off_chip_flash_total_bytes"), 262144.0);
        QVERIFY(result->finding("flash-traffic-rounded"sv) && !result->metrics.find("on_chip_flash_access_cycles"sv));
        CHECK_TEXT(limitName(result->limit), "flash-bound");
        QVERIFY(!result->npu.ddrBytesPerCycle && isAdvised(result, "flash-bound") && !isAdvised(result, "ddr-bound"));
    }

    void rowsGiveFlash()
    {
        const auto result =
            openText("TFLite_operator,NNG Operator,SRAM Usage,Peak%,Op Cycles,Network%,NPU,SRAM AC,DRAM "
                     "AC,OnFlash AC,OffFlash AC,MAC Count,Network%,Util%,Name\n"
                     "CONV_2D,Conv2D,1,1,600,60,600,60,0,0,30,500,50,1,first\n"
                     "FULLY_CONNECTED,FullyConnected,1,1,400,40,50,10,0,0,400,500,50,1,second\n",
                     "net_per-layer.csv");
        QCOMPARE(numberOf(result->metrics, "off_chip_flash_access_cycles"), 430.0);
        const auto leaves = leafLayers(result->layers);
        QVERIFY(result->layers[leaves.at(0)].limit == Limit::Unknown);
        CHECK_TEXT(limitName(result->layers[leaves.at(1)].limit), "flash-bound");
        QVERIFY(!result->layers[leaves.at(1)].metrics.find("ddr_utilization"sv));
    }

    void thePeakIsTheSummarys_data()
    {
        QTest::addColumn<QString>("peaks");
        QTest::addColumn<double>("bytesPerCycle");
        QTest::addColumn<QString>("limit");
        QTest::newRow("decimal") << "16.0,3.75" << 3.75 << "DDR-bound";
        QTest::newRow("binary") << "14.901161193847656,3.4924596548080444" << 3.75 << "DDR-bound";
        QTest::newRow("rounded") << "14.90,3.49" << 3.75 << "DDR-bound";
        QTest::newRow("faster DRAM") << "14.901161193847656,11.175870895385742" << 12.0 << "under-used";
        QTest::newRow("unit not known") << "13.0,3.0" << 0.0 << "";
    }

    void thePeakIsTheSummarys()
    {
        QFETCH(QString, peaks);
        QFETCH(double, bytesPerCycle);
        QFETCH(QString, limit);
        const auto result = openText(summaryWithPeaks(peaks.toStdString()), "net.csv");
        QCOMPARE(result->npu.ddrBytesPerCycle.orZero(), bytesPerCycle);
        CHECK_TEXT(limitName(result->limit), limit.toStdString());
    }

    void onlyMliasOwnProfileIsTakenForTheImx93()
    {
        REQUIRE_SHARED_DATA();
        auto text = readFile(sharedFile("data/formats/mlia/schema-1.1.0_vela_performance_kws.json"));
        QCOMPARE(openText(text, "own.json")->npu.ddrBytesPerCycle.orZero(), 3.75);
        text.insert(text.find("ethos-u65", text.find("profile_name")), "my-");
        QVERIFY(!openText(text, "custom.json")->npu.ddrBytesPerCycle);
    }

    void aRooflineHoldsOneSystem()
    {
        const auto slow = openText(summaryWithPeaks("16.0,3.75"), "net.csv");
        const auto fast = openText(summaryWithPeaks("16.0,12.0"), "net.csv");
        const auto chart = std::get<Roofline>(rooflineFigure({slow, fast}, fast).chart);
        QCOMPARE(chart.bytesPerCycle, 12.0);
        QCOMPARE(chart.points.size(), 1U);
    }

    void estimatesForTwoNpusAreToldApart()
    {
        REQUIRE_SHARED_DATA();
        const Results results{openCase("vela52_u55_flash"), openText(summaryWithPeaks("16.0,3.75"), "net.csv")};
        CHECK_CONTAINS(rowLabel(*results[0], results), "ethos-u55-64");
        CHECK_CONTAINS(modelsTable(results, ColumnSet::Summary).rows[1].cells[1].text, "ethos-u65-256");
    }

    void teflonIsAnNpu()
    {
        REQUIRE_SHARED_DATA();
        const auto result = openCase("bm_teflon_delegate.log");
        QVERIFY(result->placement == Placement::Npu && !isAdvised(result, "cpu-fallback"));
        QVERIFY(result->layers.at(1).placement == Placement::Npu && result->layers.at(2).placement == Placement::Cpu);
        QCOMPARE(numberOf(result->layers[1].metrics, "time"), 6.3);
        QCOMPARE(numberOf(result->layers[2].metrics, "time"), 0.15);
    }

    void aGpuIsAGpu()
    {
        REQUIRE_SHARED_DATA();
        const auto result = openCase("bm_gpu_delegate.log");
        QVERIFY(result->placement == Placement::Gpu);
        QVERIFY(result->layers.at(1).placement == Placement::Gpu && result->layers.at(2).placement == Placement::Cpu);
        QCOMPARE(numberOf(result->layers[1].metrics, "time"), 47.5);
        QCOMPARE(numberOf(result->layers[2].metrics, "time"), 4.5);
        CHECK_TEXT(modelsFigure({result}).legend.at(0).label, "GPU and host");
        CHECK_TEXT(topLayersFigure(result).legend.at(1).label, "GPU");
        QVERIFY(!contains(writeText({.results = {result}, .listsAllMetrics = true}), "NPU"));
    }

    void delegatesGoByTheirNames_data()
    {
        QTest::addColumn<QString>("header");
        QTest::addColumn<QString>("nodeType");
        QTest::addColumn<QString>("placement");
        const auto row = [](const char* name, const std::string& header, const char* nodeType, const char* placement) {
            QTest::newRow(name) << QString::fromStdString(header) << nodeType << placement;
        };
        row("Vx", externalDelegate("/usr/lib/libvx_delegate.so"), "Vx Delegate", "NPU");
        row("Neutron", "", "NeutronDelegate", "NPU");
        row("renamed library", externalDelegate("/opt/libmine.so"), "Teflon Delegate", "NPU");
        row("GPU", "Explicitly applied GPU delegate, and so on", "TfLiteGpuDelegateV2", "GPU");
        row("XNNPACK", "Explicitly applied XNNPACK delegate, and so on", "TfLiteXNNPackDelegate", "CPU");
        row("Arm NN, CPU", externalDelegate("libarmnnDelegate.so", "backends:CpuAcc,CpuRef;number-of-threads:2"),
            "TfLiteArmNnDelegate", "CPU");
        row("Arm NN, mixed", externalDelegate("libarmnnDelegate.so", "backends:GpuAcc,CpuAcc"), "TfLiteArmNnDelegate",
            "delegate");
        row("NNAPI", "Explicitly applied NNAPI delegate, and so on", "TfLiteNnapiDelegate", "delegate");
        row("unknown", externalDelegate("/opt/ethos/libacme.so"), "AcmeGraph", "delegate");
    }

    void delegatesGoByTheirNames()
    {
        QFETCH(QString, header);
        QFETCH(QString, nodeType);
        QFETCH(QString, placement);
        const auto result = openText(benchmarkWith(header.toStdString(), nodeType.toStdString()));
        CHECK_TEXT(placementName(result->placement), placement.toStdString());
        CHECK_TEXT(placementName(result->layers.at(1).placement), placement.toStdString());
        CHECK_TEXT(placementName(result->layers.at(2).placement), "CPU");
        QCOMPARE(isAdvised(result, "cpu-fallback"), placement == "NPU" || placement == "GPU");
        QCOMPARE(result->finding("unknown-delegate"sv) != nullptr, placement == "delegate");
    }

    void providersGoByTheirNames()
    {
        CHECK_TEXT(placementName(placementOfDelegate("CPUExecutionProvider")), "CPU");
        CHECK_TEXT(placementName(placementOfDelegate("XnnpackExecutionProvider")), "CPU");
        CHECK_TEXT(placementName(placementOfDelegate("CUDAExecutionProvider")), "GPU");
        CHECK_TEXT(placementName(placementOfDelegate("TIDLExecutionProvider")), "NPU");
        CHECK_TEXT(placementName(placementOfDelegate("OpenVINOExecutionProvider")), "delegate");
    }
};

QTEST_GUILESS_MAIN(TestNpuKinds)
#include "tst_npu_kinds.moc"
