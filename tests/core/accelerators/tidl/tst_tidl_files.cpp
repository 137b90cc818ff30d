#include "core/accelerators/tidl/artifacts.h"
#include "core/accelerators/tidl/model_folder.h"
#include "core/accelerators/tidl/tool_output.h"
#include "core/analysis/model/layer_tree.h"
#include "core/readers/importer.h"
#include "core/run/run.h"
#include "tests/support/support.h"

#include <fmt/format.h>

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// A layer's cycles are `scale` times its index.
std::string table(const std::vector<int>& layers, int scale, const std::string& prefix = "")
{
    auto text = prefix + "  Layer,  kernelOnlyCycles,Layer Cycles,DDRBWReadInBytes,DDRBWWriteInBytes,\n";
    int sum = 5;
    for (const int layer : layers) {
        text += fmt::format("{}{:>7},{:>18},{:>12},{:>16},{:>17},\n", prefix, layer, 1, layer * scale, 64, 128);
        sum += layer * scale;
    }
    return text + fmt::format("{0} Sum of Layer Cycles {1} \n{0}Sub Graph Stats 100.0 900.0 5000.0 \n", prefix, sum);
}

ResultPtr analyseLog(const std::string& text, const std::vector<Event>& more = {})
{
    auto run = fold(importTidlLog("log", text));
    for (const auto& event : more)
        fold(run, event);
    return analyse(run);
}

std::string describeLeaves(const Result& result)
{
    std::vector<std::string> parts;
    for (const auto index : leafLayers(result.layers))
        parts.push_back(
            fmt::format("{}={}", result.layers[index].name, numberOf(result.layers[index].metrics, "op_cycles")));
    return joined(parts, " ");
}

} // namespace

class TestTidlFiles : public QObject {
    Q_OBJECT

private slots:
    void dropsTheFirstRunAndACutOne()
    {
        const auto inference = [](int scale, const std::string& prefix) {
            return table({1, 2}, scale, prefix) + table({3}, scale, prefix);
        };
        for (const std::string prefix : {"", "[C7x_1 ] 18.25 s: ", "12:00:01,250 "}) {
            const auto whole = inference(900, prefix) + inference(100, prefix) + inference(300, prefix);
            const auto extra = table({1, 2}, 7000, prefix);
            for (std::size_t length = 0; length <= extra.size(); ++length) {
                const auto result = analyseLog(whole + extra.substr(0, length));
                CHECK_TEXT(describeLeaves(*result), "Layer 1=200 Layer 2=400 Layer 3=600");
                QCOMPARE(numberOf(result->metrics, "npu_total_cycles"), 1210.0);
                QCOMPARE(numberOf(result->metrics, "system_ddr_bytes"), 3 * 192.0);
            }
        }
    }

    void hasNoTimesWithoutAClock()
    {
        const auto text = table({1}, 850'000 - 5);
        QVERIFY(!analyseLog(text)->metrics["npu_time"sv]);
        CHECK_CONTAINS(findingIds(*analyseLog(text)), "clock-unknown");
        CHECK_NEAR(numberOf(analyseLog(text, {toEvent(SuppliedFacts{.clockHz = 850e6})})->metrics, "npu_time"), 1,
                   1e-12);
    }

    void joinsOnIndexThenOnDataId()
    {
        const auto result = analyseLog(
            table({1, 2}, 10),
            {tidlFileEvent("s_tidl_net.bin.layer_info.txt", "0 0 in \r\n1 2 17 \r\n2 1 a name \r\n3 0 in \r\n"),
             tidlFileEvent("s_tidl_net.bin_netLog.txt",
                           "Num|TIDL Layer Name|Outbuf Id|Out NCHW|MACS|\n0|TIDL_DataLayer|0|1 3|0|\n"
                           "1|TIDL_PoolingLayer|1|1 4|11|\n2|TIDL_ConvolutionLayer|2|1 8|22|\n")});
        CHECK_TEXT(describeLeaves(*result), "17=10 a name=20");
        const auto& first = result->layers[leafLayers(result->layers)[0]];
        CHECK_TEXT(first.type, "Convolution");
        QCOMPARE(numberOf(first.metrics, "mac_count"), 22.0);
    }

    void refusesWhatDoesNotFit()
    {
        const auto foreign = analyseLog(table({1, 9}, 10), {tidlFileEvent("s.layer_info.txt", "0 0 in \n1 1 out \n")});
        CHECK_TEXT(describeLeaves(*foreign), "Layer 1=10 Layer 9=90");
        QCOMPARE(foreign->finding("layers-unnamed"sv)->severity, Severity::Warning);
        const auto mixed = analyseLog(table({1}, 1) + table({1}, 1) + table({1, 2}, 1) + table({1, 2}, 1));
        QVERIFY(mixed->status == RunStatus::Failed && mixed->finding("tables-differ"sv));
        const auto part = analyseLog(
            "Final number of subgraphs created are : 2, - Offloaded Nodes - 5, Total Nodes - 6 \n" + table({1}, 1));
        QVERIFY(part->status == RunStatus::Partial && part->finding("subgraphs-missing"sv));
        const auto split = analyseLog(table({1}, 10), {tidlFileEvent("s.layer_info.txt", "0 0 0 in \n1 1 1 17 \n")});
        CHECK_TEXT(describeLeaves(*split), "17=10");
        CHECK_CONTAINS(split->metrics["mac_utilization"sv].reason(), "cores");
        const auto failed = analyseLog("1.0 s: VX_ZONE_ERROR:[ownContextSendCmd:885] failed\n" + table({1}, 1));
        QVERIFY(failed->status == RunStatus::Failed && failed->layers.empty());
        QCOMPARE(analyseLog("1.0 s:  VX_ZONE_ERROR:Enabled\n" + table({1}, 1)
                            + "VX_ZONE_ERROR:[ownObjectDeInit:193] Is kernel use failed\n")
                     ->status,
                 RunStatus::Complete);
    }

    void reportsARealExcerpt()
    {
        REQUIRE_SHARED_DATA();
        const auto outcome =
            runCli({"report", sharedFile("data/tidl/layer_cycles/c7x_remote_log_17col.log"), "--clock-hz", "1e9",
                    "--format", "json", "--layer-info",
                    sharedFile("data/tidl/models/fastdepth/artifacts/tempDir/424_tidl_net.bin.layer_info.txt")});
        const auto layer = Json::parse(outcome.output)["runs"].items().at(0)["layers"].items().at(1);
        CHECK_TEXT(layer["name"].text(), "233");
        QCOMPARE(numberOf(metricsFromJson(layer["metrics"]), "time"), 0.044208);
        QCOMPARE(numberOf(metricsFromJson(layer["metrics"]), "mac_count"), 5619712.0);
    }

    void findsTheModelAndItsArtifacts()
    {
        const auto listed =
            describeTiFolder("m", {"artifacts/allowedNode.txt", "artifacts/a.svg", "model/a.onnx", "model/b.onnx"},
                             "session:\n  model_path: [/pc/work/b.onnx]\n  artifacts_folder: /pc/work/artifacts\n  "
                             "runtime_options:\n    onnxruntime:graph_optimization_level: 0\n");
        CHECK_TEXT(listed.model, "model/b.onnx");
        CHECK_TEXT(joined(listed.runtimeFiles, " "), "artifacts/allowedNode.txt");
        QCOMPARE(listed.optimisationLevel, 0);
        const auto raw = describeTiFolder("m",
                                          {"a.onnx", "s_tidl_net.bin", "tempDir/s.layer_info.txt",
                                           "tempDir/s_calib.layer_info.txt", "tempDir/b.onnx"},
                                          "");
        CHECK_TEXT(raw.artifacts.value_or(""), ".");
        CHECK_TEXT(joined(raw.descriptions, " "), "tempDir/s.layer_info.txt");
        CHECK_TEXT(failureCode([] { describeTiFolder("m", {"allowedNode.txt"}, ""); }), "no-model-file");
        CHECK_TEXT(failureCode([] { describeTiFolder("m", {"a.onnx"}, "session: {session_name: tvmdlr}"); }),
                   "tvm-model");
        CHECK_TEXT(failureCode([] { describeTiFolder("m", {"a.onnx"}, "session: [\n"); }), "bad-param-yaml");
    }

    void warnsWhenOthersKeptTheBoardBusy()
    {
        const auto withOwnSeconds = [](double seconds) {
            return analyse(fold({runHeader("m", RunSource::Board, "b"), Event("board", {{"cores", 2}}),
                                 Event("pass", {{"kind", "latency"}}),
                                 Event("done",
                                       {{"proc_stat", Json::Array{"cpu 0 0 0 0 0 0 0 0", "cpu 150 0 30 20 0 0 0 0"}},
                                        {"own_seconds", seconds}})}));
        };
        CHECK_CONTAINS(findingIds(*withOwnSeconds(1.0)), "board-busy");
        QVERIFY(!withOwnSeconds(1.7)->finding("board-busy"sv));
    }
};

QTEST_GUILESS_MAIN(TestTidlFiles)
#include "tst_tidl_files.moc"
