#include "core/accelerators/ethos/vela_debug_database.h"
#include "core/accelerators/tidl/edgeai_config.h"
#include "core/analysis/model/layer_tree.h"
#include "core/events/limits.h"
#include "core/session/open_path.h"
#include "core/text/csv.h"
#include "tests/support/support.h"

using namespace npuscope;
using namespace npuscope::test;

namespace {

const std::string benchmarkLog = "INFO: STARTING!\nINFO: Graph: [/data/net.tflite]\n"
                                 "INFO: Running benchmark for at least 1 iterations\n"
                                 "INFO: count=9 first=9000 curr=8000 min=8000 max=9000 avg=8500 std=30\n"
                                 "INFO: Running benchmark for at least 50 iterations\n"
                                 "INFO: count=50 first=2100 curr=2000 min=1900 max=2300 avg=2012.5 std=20\n"
                                 "INFO: Inference timings in us: Init: 700, First inference: 9000, Warmup (avg): 8500, "
                                 "Inference (avg): 2012.5\n";

const std::string opProfile = "Profiling Info for Benchmark Initialization:\n====== Run Order ======\n"
                              "node type, first, avg_ms, %, cdf%, mem KB, times called, name\n"
                              "AllocateTensors, 9, 9, 100%, 100%, 0, 1, AllocateTensors/0\n"
                              "Operator-wise Profiling Info for Regular Benchmark Runs:\n====== Run Order ======\n"
                              "node type, first, avg_ms, %, cdf%, mem KB, times called, name\n"
                              "Convolution (NHWC, F32) GEMM, 0.3, 0.25, 50%, 50%, 0, 2, [a]:0\n"
                              "EthosuDelegate, 1.5, 1.5, 50%, 100%, 0, 1, [b]:3\n"
                              "====== Top by Computation Time ======\n";

const std::string kitLog = "INFO - Ethos-U55 device initialised\nINFO - Profile for Inference:\n"
                           "INFO - NPU AXI0_RD_DATA_BEAT_RECEIVED: 100 beats\nINFO - NPU ACTIVE: 9000 cycles\n"
                           "INFO - NPU IDLE: 1000 cycles\nINFO - NPU TOTAL: 10000 cycles\n"
                           "INFO - CPU TOTAL: 77 cycles\n";

const std::string execuTorchLog =
    "I [executorch:arm_perf_monitor.cpp:1] ethos-u : cycle_cnt : 555 cycles\n"
    "I [executorch:arm_perf_monitor.cpp:2] ethosu_pmu_cycle_cntr : 8000 (4000.00 per inference)\n"
    "I [executorch:arm_perf_monitor.cpp:3] ethosu_pmu_cntr0 : 60 (30.00 per inference)\n"
    "I [executorch:arm_perf_monitor.cpp:3] ethosu_pmu_cntr1 : 200 (100.00 per inference)\n"
    "I [executorch:arm_perf_monitor.cpp:4] Ethos-U PMU Events:[ETHOSU_PMU_AXI1_RD_DATA_BEAT_RECEIVED, "
    "ETHOSU_PMU_NPU_IDLE]\n";

const std::string perfStats = "CPU: mpu1_0: TOTAL LOAD =   0. 8 % ( HWI =   0. 0 %, SWI =   0. 0 % )\n"
                              "DDR: READ  BW: AVG =   1200 MB/s\n";

const std::string velaConsole = "Network summary for net\nAccelerator configuration   Ethos_U65_256\n"
                                "Accelerator clock   1000 MHz\nTotal cycles   123456 cycles/batch\n";

const std::string velaRows = "TFLite_operator,NNG Operator,Op Cycles,Network%,SRAM AC,DRAM AC,MAC Count,Name\n"
                             "CONV_2D,Conv2DBias,7500.5,75.0,1,2,300,a\nADD,Add,2500,25.0,1,2,0,b\n";

Opened openBytes(const std::string& bytes)
{
    const Scratch scratch;
    return openPaths({scratch.write("file.txt", bytes)});
}

ResultPtr resultOf(const std::string& bytes)
{
    return analyse(openBytes(bytes).runs.at(0).run);
}

std::string aroundLines(const std::string& text, const std::string& before, const std::string& end)
{
    std::string changed;
    for (const auto line : lines(text))
        changed.append(before).append(line).append(end);
    return changed;
}

std::string asUtf16(const std::string& text, bool isBigEndian)
{
    std::string bytes;
    for (const char character : text)
        bytes += isBigEndian ? std::string{'\0', character} : std::string{character, '\0'};
    return bytes;
}

} // namespace

/// Other tools' output, clean and as terminals and spreadsheets leave it.
class TestToolOutput : public QObject {
    Q_OBJECT

private slots:
    void everyFormGivesTheSameFigure_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("metric");
        QTest::addColumn<double>("value");
        QTest::newRow("benchmark") << benchmarkLog.c_str() << "wall_time_mean" << 2.0125;
        QTest::newRow("op profile") << opProfile.c_str() << "node_pass_time" << 2.0;
        QTest::newRow("kit") << kitLog.c_str() << "npu_total_cycles" << 10000.0;
        QTest::newRow("kit's beats") << kitLog.c_str() << "axi0_read_bytes" << 800.0;
        QTest::newRow("kit's statistics")
            << "INFO - Profile for Inference:\nINFO - NPU TOTAL cycles: 900/ 300 / 290 / 310\n"
            << "npu_total_cycles" << 300.0;
        const QByteArray metrics = R"([{"profiling_group":"Inference","count":1,)"
                                   R"("samples":[{"name":"NPU TOTAL","value":[42]}]}])";
        QTest::newRow("base64") << QString("<metrics>" + metrics.toBase64() + "</metrics>\n") << "npu_total_cycles"
                                << 42.0;
        QTest::newRow("ExecuTorch") << execuTorchLog.c_str() << "npu_active_cycles" << 3900.0;
        QTest::newRow("perf_stats") << perfStats.c_str() << "cpu_load" << 0.08;
        QTest::newRow("Vela's console") << velaConsole.c_str() << "total_cycles" << 123456.0;
        QTest::newRow("Vela's rows") << velaRows.c_str() << "total_cycles" << 10000.5;
        QTest::newRow("delegate") << "Ethos-u cycle counter: 5000\n"
                                  << "npu_total_cycles" << 5000.0;
    }

    void everyFormGivesTheSameFigure()
    {
        QFETCH(QString, text);
        QFETCH(QString, metric);
        QFETCH(double, value);
        const auto clean = text.toStdString();
        for (const auto& form :
             {clean, aroundLines(clean, "", "\r\n"), "\xEF\xBB\xBF" + clean, "\xFF\xFE" + asUtf16(clean, false),
              "\xFE\xFF" + asUtf16(clean, true), aroundLines(clean, "\x1b[32m", "\x1b[0m\n"),
              aroundLines(clean, "[12:30:01.250] ", "\n"), aroundLines(clean, "2025-01-31T12:30:01.5Z ", "\n"),
              aroundLines(clean, "[   12.345678] ", "\n"), "root@board:~# ./run\n" + clean})
            CHECK_NEAR(numberOf(resultOf(form)->metrics, metric.toStdString()), value, 1e-9);
    }

    void utf16WithoutAMarkIsRefusedWithTheRemedy_data() { everyFormGivesTheSameFigure_data(); }

    void utf16WithoutAMarkIsRefusedWithTheRemedy()
    {
        QFETCH(QString, text);
        for (const bool isBigEndian : {false, true}) {
            const auto opened = openBytes(asUtf16(text.toStdString(), isBigEndian));
            QVERIFY(opened.runs.empty());
            QCOMPARE(opened.problems.size(), 1U);
            CHECK_CONTAINS(opened.problems[0].cause, "UTF-16 without a byte-order mark");
            CHECK_CONTAINS(opened.problems[0].remedy, "save it as UTF-8");
        }
    }

    void aCutNeverChangesAFigureInSilence_data() { everyFormGivesTheSameFigure_data(); }

    void aCutNeverChangesAFigureInSilence()
    {
        QFETCH(QString, text);
        QFETCH(QString, metric);
        QFETCH(double, value);
        for (int length = 1; length < text.size(); ++length) {
            for (const auto& opened : openBytes(text.left(length).toStdString()).runs) {
                const auto result = analyse(opened.run);
                const auto& figure = result->metrics[metric.toStdString()];
                QVERIFY2(!figure || std::abs(*figure - value) < 1e-9 || result->finding("log-cut-off"sv),
                         qPrintable(text.left(length)));
            }
        }
    }

    void placementAndOriginAreTheLogs()
    {
        const auto onCpu = resultOf(benchmarkLog);
        QVERIFY(onCpu->placement == Placement::Cpu && onCpu->name == "net" && !onCpu->metrics["wall_time_p50"sv]);
        const auto profiled = resultOf(benchmarkLog + opProfile);
        CHECK_TEXT(profiled->layers.at(1).type, "Convolution (NHWC, F32) GEMM");
        QVERIFY(profiled->layers.at(2).placement == Placement::Npu);
        CHECK_NEAR(numberOf(profiled->metrics, "unattributed_time"), 0.0125, 1e-9);
        QVERIFY(resultOf(kitLog)->origin() == Origin::Simulated);
        QVERIFY(!resultOf(execuTorchLog)->metrics["axi1_read_bytes"sv]);
        QCOMPARE(openBytes(benchmarkLog + benchmarkLog).runs.size(), 2U);
    }

    void aFailedRunShowsNoFigures()
    {
        for (const auto& text : {benchmarkLog + "ERROR: Benchmarking failed.\n", kitLog + "ERROR - Invoke failed.\n",
                                 execuTorchLog + "E [executorch:method.cpp:9] CALL_DELEGATE failed\n"}) {
            const auto result = resultOf(text);
            QVERIFY(result->status == RunStatus::Failed && !result->headlineTime());
            QVERIFY(!result->metrics["npu_total_cycles"sv]);
            CHECK_CONTAINS(result->findings.at(0).message, "Line " + std::to_string(lines(text).size()));
        }
    }

    void spreadsheetsKeepTheirNumbers()
    {
        const std::string header = "Estimate;;\nTFLite_operator;NNG Operator;Op Cycles;Network%;SRAM AC;DRAM AC;"
                                   "MAC Count;Name;;\n";
        CHECK_NEAR(
            numberOf(resultOf(header + "ADD;Add;\"7.500\";100,0;1;2;3;\"a;b\";;\n;;;\n")->metrics, "total_cycles"),
            7500, 0);
        CHECK_CONTAINS(openBytes(header + "ADD;Add;7.500;100;1;2;3;a\n").problems.at(0).cause, "Line 3 has \"7.500\"");
        QCOMPARE(parseSpreadsheetNumber("1,234,567.5", '.').value_or(0), 1234567.5);
        QVERIFY(!parseSpreadsheetNumber("12,34", '.') && !parseSpreadsheetNumber("0.125", ','));
        for (const auto* row : {"0,\"201,247\",\"1,000\",\n", "0.0,201247.0,1000,\n"})
            CHECK_NEAR(numberOf(resultOf(std::string("Layer,Layer Cycles,kernelOnlyCycles,\n") + row)->metrics,
                                "layer_cycle_sum"),
                       201247, 0);
    }

    void aDamagedRowIsNamed()
    {
        const auto result = resultOf("Layer,Layer Cycles,kernelOnlyCycles\n#REF!,900,800\n2,500,400\n");
        QVERIFY(result->finding("damaged-lines"sv));
        CHECK_CONTAINS(result->finding("damaged-lines"sv)->message, "Line 2");
    }

    void limitsAreNamed()
    {
        CHECK_CONTAINS(openBytes(kitLog + std::string(limits::lineBytes + 1, 'x')).problems.at(0).cause,
                       "Line 8 of the file is longer than the limit of 16 MiB");
        CHECK_TEXT(failureCode([] { readEdgeAiSource("c.yaml", std::string(300, '[') + std::string(300, ']')); }),
                   "too-deep");
        const auto xml = "<table>" + QString("<a>").repeated(300) + QString("</a>").repeated(300) + "</table></debug>";
        CHECK_TEXT(failureCode([&] { readDebugDatabase(xml.toStdString()); }), "too-deep");
    }
};

QTEST_GUILESS_MAIN(TestToolOutput)
#include "tst_tool_output.moc"
