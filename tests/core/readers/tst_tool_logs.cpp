#include "core/analysis/compare/budget.h"
#include "core/analysis/pipeline/pipeline.h"
#include "core/session/open_path.h"
#include "tests/support/support.h"

#include <fmt/format.h>

#include <tuple>

using namespace npuscope;
using namespace npuscope::test;

namespace {

Results resultsIn(const Path& file)
{
    Results results;
    for (const auto& opened : openPaths({file}).runs)
        results.push_back(analyse(opened.run));
    return results;
}

Results resultsOfText(const std::string& text)
{
    const Scratch scratch;
    return resultsIn(scratch.write("saved.log", text));
}

Results resultsOfCase(const std::string& name)
{
    return resultsIn(sharedFile("cases/" + name));
}

std::string messageOf(const ResultPtr& result, std::string_view id)
{
    return result->finding(id) ? result->finding(id)->message : "only " + findingIds(*result);
}

/// The lines of one phase, whose mean is `microseconds`.
std::string phase(int count, int microseconds)
{
    return fmt::format("INFO: Running benchmark for at least 1 iterations and at least 1 seconds.\n"
                       "INFO: count={0} first={2} curr={1} min=10 max={2} avg={1} std=7\n\n",
                       count, microseconds, microseconds + 100);
}

std::string closing(int microseconds)
{
    return fmt::format(
        "INFO: Inference timings in us: Init: 5, First inference: 9, Warmup (avg): 9, Inference (avg): {}\n",
        microseconds);
}

std::string timedRun(int microseconds)
{
    return phase(9, 9000) + phase(50, microseconds) + closing(microseconds);
}

const std::string liteRtResults =
    "INFO: [tools/benchmark_litert_model.h:81] \n========== BENCHMARK RESULTS ==========\n"
    "INFO: [tools/benchmark_litert_model.h:82] Model initialization: 4.50 ms\n"
    "INFO: [tools/benchmark_litert_model.h:84] Warmup (first):       9.10 ms\n"
    "INFO: [tools/benchmark_litert_model.h:88] Inference (avg):      0.46 ms (50 runs)\n"
    "INFO: [tools/benchmark_litert_model.h:96] Inference (std):      0.01\n";

const std::string perfTest = "Session creation time cost: 0.25 s\nTotal inference requests: 20\n"
                             "Average inference time cost: 12.5 ms\nP50 Latency: 0.012 s\n";

const std::string runnerLog = "62 -> Enabling 1 with event 62\n2 -> Enabling 3 with event 2\nSend Ping\n"
                              "Create inference\nInference status: success\nPMUs : [ 0 700 0 40 ]\n"
                              "Cycle counter: 9000\n";

const std::string procTimes =
    "0:00:01.000000000 7 0x1 TRACE GST_TRACER :0:: proctime, element=(string)a, time=(string)0:00:00.002000000;\n"
    "0:00:01.040000000 7 0x1 TRACE GST_TRACER :0:: proctime, element=(string)a, time=(string)0:00:00.004000000;\n";

} // namespace

/// The logs of benchmarks, runners and tracers.
class TestToolLogs : public QObject {
    Q_OBJECT

private slots:
    void casesGiveTheirFigures_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("metric");
        QTest::addColumn<QList<double>>("values");
        const auto add = [](const char* file, const char* metric, const QList<double>& values) {
            QTest::addRow("%s %s", file, metric) << file << metric << values;
        };
        add("bm_three_runs_no_banner.log", "wall_time_mean", {64.2, 38.75, 21.3});
        add("bm_three_runs_no_banner.log", "wall_time_max", {66.9, 40.1, 22.8});
        add("bm_percentiles.log", "wall_time_p50", {6.102});
        add("bm_percentiles.log", "wall_time_p95", {7.015});
        add("bm_delegate_took_nothing.log", "wall_time_mean", {71.3});
        add("bm_thread_sweep.log", "wall_time_mean", {48, 26.5, 17.25});
        add("bm_performance_options.log", "wall_time_mean", {12.25, 29.7005});
        add("tidl_network_cycles.log", "network_cycles", {4'100'500});
        add("tidl_network_cycles.log", "layer_cycle_sum", {250'000});
        add("zephyr_pmu.log", "npu_total_cycles", {251'900});
        add("inference_runner.log", "npu_total_cycles", {1'904'500});
        add("inference_runner.log", "npu_axi0_rd_data_beat_received", {210'400});
        add("inference_runner.log", "npu_axi1_rd_data_beat_received", {51'200});
        add("inference_runner.log", "npu_active_cycles", {1'890'000});
        add("inference_runner.log", "npu_idle_cycles", {14'500});
        add("litert_benchmark.log", "samples", {60});
        add("litert_benchmark.log", "wall_time_mean", {4.41});
        add("litert_benchmark.log", "wall_time_p50", {4.36});
        add("litert_benchmark.log", "wall_time_p95", {4.88});
        add("litert_benchmark.log", "load_time", {7.31});
        add("onnxruntime_perf_test.log", "samples", {20});
        add("onnxruntime_perf_test.log", "wall_time_mean", {24.5});
        add("onnxruntime_perf_test.log", "wall_time_p50", {24.2});
        add("onnxruntime_perf_test.log", "wall_time_p95", {28.1});
        add("onnxruntime_perf_test.log", "load_time", {221.4});
    }

    void casesGiveTheirFigures()
    {
        REQUIRE_SHARED_DATA();
        QFETCH(QString, file);
        QFETCH(QString, metric);
        QFETCH(QList<double>, values);
        const auto clean = readFile(sharedFile("cases/" + file.toStdString()));
        for (const auto* prefix :
             {"", "[12:30:01.250] ", "01-31 12:30:01.250   812   812 I tflite  : ", "I/tflite  (  812): "}) {
            std::string text;
            for (const auto line : lines(clean))
                text.append(prefix).append(line).append("\r\n");
            const auto results = resultsOfText(text);
            QCOMPARE(std::ssize(results), values.size());
            for (int index = 0; const auto& result : results) {
                CHECK_NEAR(numberOf(result->metrics, metric.toStdString()), values[index++], 1e-9);
                QVERIFY2(result->status == RunStatus::Complete && !contains(findingIds(*result), "log-"),
                         findingIds(*result).c_str());
            }
        }
    }

    void casesAnswerTheirQuestions()
    {
        REQUIRE_SHARED_DATA();
        const auto unnamed = resultsOfCase("bm_three_runs_no_banner.log");
        QCOMPARE(checkBudget(parseBudget("wall_time_mean<=25"), unnamed, {}).size(), 2U);
        CHECK_TEXT(unnamed.at(2)->target, "benchmark_model, run 3");
        CHECK_CONTAINS(messageOf(unnamed.at(2), "unknown-delegate"), "does not say");

        const auto sweep = resultsOfCase("bm_thread_sweep.log");
        CHECK_TEXT(sweep.at(0)->target, "benchmark_model, 1 thread");
        CHECK_TEXT(sweep.at(2)->target, "benchmark_model, 4 threads");
        CHECK_CONTAINS(resultsOfCase("bm_performance_options.log").at(0)->target, "cpu w/ 2 threads (xnnpack)");

        const auto idle = resultsOfCase("bm_delegate_took_nothing.log").at(0);
        QVERIFY(idle->placement == Placement::Cpu);
        CHECK_CONTAINS(messageOf(idle, "nothing-delegated"), "0 of 58 nodes");
        QVERIFY(resultsOfCase("tidl_network_cycles.log").at(0)->finding("layers-miss-total"sv));

        const auto profile = resultsOfCase("bm_profile_tabs_became_spaces.log").at(0);
        CHECK_TEXT(profile->layers.at(3).type, "Convolution (NHWC, QC8) DWConv");
        for (std::size_t index = 1; const double time : {0.12, 1.4, 0.66, 0.22})
            CHECK_NEAR(numberOf(profile->layers.at(index++).metrics, "time"), time, 1e-9);

        const auto pipeline = resultsOfCase("gstshark_proctime.log").at(0)->pipeline;
        CHECK_TEXT(pipeline->elements.at(1).name, "tensorfilter0");
        CHECK_NEAR(numberOf(pipeline->elements[0].metrics, "latency"), 2, 1e-9);
        CHECK_NEAR(numberOf(pipeline->elements[1].metrics, "latency"), 11.5, 1e-9);
        CHECK_NEAR(numberOf(pipeline->elements[1].metrics, "frames"), 3, 0);
    }

    void weightsBesideAModelAreCounted()
    {
        REQUIRE_SHARED_DATA();
        const auto file = sharedFile("cases/external.onnx");
        const auto result = analyse(describeModelFile(file));
        CHECK_NEAR(numberOf(result->metrics, "model_size"), 156, 0);
        CHECK_NEAR(numberOf(result->metrics, "external_weight_size"), 32'768, 0);
        QVERIFY(!result->finding("weights-missing"sv));

        // Without a stated length, the tensor's shape gives the size.
        auto bytes = readFile(file);
        bytes.replace(bytes.find("length"), 6, "remark");
        const Scratch scratch;
        const auto alone = analyse(describeModelFile(scratch.write("alone.onnx", bytes)));
        CHECK_NEAR(numberOf(alone->metrics, "external_weight_size"), 32'768, 0);
        CHECK_CONTAINS(messageOf(alone, "weights-missing"), "external.onnx.data");
    }

    void runsAreFoundWhateverWasFilteredOut()
    {
        const std::string banner = "INFO: STARTING!\n";
        const std::string graph = "INFO: Graph: [a.tflite]\n";
        for (const auto& text :
             {timedRun(2000) + timedRun(3000), closing(2000) + closing(3000),
              joined({graph, timedRun(2000), graph, timedRun(3000)}, ""), timedRun(2000) + banner + timedRun(3000),
              phase(9, 9000) + phase(50, 2000) + phase(9, 9000) + phase(50, 3000),
              timedRun(2000) + timedRun(3000) + "INFO: Created TensorFlow Lite XNNPACK delegate for CPU.\n"}) {
            const auto results = resultsOfText(text);
            QCOMPARE(results.size(), 2U);
            CHECK_NEAR(numberOf(results[0]->metrics, "wall_time_mean"), 2, 0);
            CHECK_NEAR(numberOf(results[1]->metrics, "wall_time_mean"), 3, 0);
        }
        const auto two = resultsOfText(graph + timedRun(2000) + "INFO: Num threads: [4]\n" + graph
                                       + "Applied GPU delegate.\n" + timedRun(3000));
        QVERIFY(two.at(0)->placement == Placement::Cpu && two.at(1)->placement == Placement::Gpu);
        CHECK_TEXT(two[1]->target, "benchmark_model, 4 threads, GPU delegate");
    }

    void aWarmUpIsNeverTheResult()
    {
        QVERIFY(resultsOfText(phase(9, 9000)).at(0)->status == RunStatus::Failed);
        const auto lost = resultsOfText(phase(9, 9000) + closing(2000)).at(0);
        CHECK_NEAR(numberOf(lost->metrics, "wall_time_mean"), 2, 0);
        QVERIFY(!lost->metrics["wall_time_max"sv]);
        const auto same = resultsOfText("count=1 curr=9000\ncount=5 curr=2000(all same) p5=2000 median=2000 p95=2000\n"
                                        + closing(2000));
        QCOMPARE(same.size(), 1U);
        CHECK_NEAR(numberOf(same[0]->metrics, "samples"), 5, 0);
        CHECK_NEAR(numberOf(same[0]->metrics, "wall_time_p95"), 2, 0);
    }

    void pastedLogsKeepTheirFigures()
    {
        const auto unended = "count=50 first=2100 curr=2000 min=10 max=2100 avg=2000 std=7\n" + closing(2000);
        const auto whole = resultsOfText(std::string(trimmed(unended))).at(0);
        CHECK_NEAR(numberOf(whole->metrics, "wall_time_mean"), 2, 0);
        QVERIFY(!whole->finding("log-cut-off"sv));

        const auto open = resultsOfText(std::string(trimmed(phase(9, 9000) + phase(50, 2000)))).at(0);
        CHECK_NEAR(numberOf(open->metrics, "wall_time_mean"), 2, 0);
        QVERIFY(!open->metrics["wall_time_stddev"sv] && open->finding("log-cut-off"sv));

        const auto copied = QByteArray::fromStdString(perfTest).replace(" ", "\xC2\xA0").toStdString();
        CHECK_NEAR(numberOf(resultsOfText(copied).at(0)->metrics, "wall_time_p50"), 12, 1e-9);
    }

    void aSummaryOfOptionsDoesNotRepeatItsRuns()
    {
        const auto results =
            resultsOfText("INFO: STARTING!\nINFO: Graph: [a.tflite]\n" + timedRun(2000)
                          + "\n==============Summary of All Runs w/ Different Performance Options==============\n"
                            "INFO: cpu w/ 1 threads: count=50 first=2100 curr=2000 min=10 max=2100 avg=2000 std=7\n"
                            "INFO:      gpu-default: count=50 first=3100 curr=3000 min=10 max=3100 avg=3000 std=7\n"
                            "INFO:   dsp w/ hexagon:  failed!\n");
        QCOMPARE(results.size(), 3U);
        CHECK_NEAR(numberOf(results[0]->metrics, "load_time"), 0.005, 1e-12);
        QVERIFY(results[1]->placement == Placement::Gpu && results[2]->status == RunStatus::Failed);
    }

    void liteRtsNativeLogKeepsItsDigits()
    {
        const auto result =
            resultsOfText(
                "INFO: STARTING!\nINFO: [tools/x.cc:137] Loading model from: /data/net.tflite\n"
                "VERBOSE: Replacing 4 out of 4 node(s) with delegate (LITERT_CL) node, yielding 1 partitions.\n"
                + phase(9, 9000) + phase(50, 464) + liteRtResults
                + "====== Run Order ======\n\t[node type]\t[avg ms]\t[%]\t[times called]\t[Name]\n"
                  "\tAllocateTensors\t0.291\t0.02%\t0\tAllocateTensors/0\n\tLITERT_CL\t0.4\t99%\t1\t[a]:4\n"
                  "====== Top by Computation Time ======\n")
                .at(0);
        CHECK_TEXT(result->name, "net");
        QVERIFY(result->placement == Placement::Gpu);
        CHECK_NEAR(numberOf(result->metrics, "wall_time_mean"), 0.464, 1e-12);
        CHECK_NEAR(numberOf(result->metrics, "load_time"), 4.5, 0);
        CHECK_NEAR(numberOf(result->metrics, "unattributed_time"), 0.064, 1e-9);
        QCOMPARE(resultsOfText(liteRtResults + liteRtResults).size(), 2U);
    }

    void perfTestsOfEveryAgeAreRead()
    {
        const auto results = resultsOfText(
            perfTest
            + "Session creation time cost:0.5 s\nAverage inference time cost:7 ms\nP50 Latency is 6e-03sec\n"
              "$ ./onnxruntime_perf_test -e cuda -r 5 models/net.onnx\n"
              "Session creation time cost: 0.5 s\nAverage inference time cost total: 3.25 ms\n"
              "Setting intra_op_num_threads to 2\nRun failed:no input\n");
        QCOMPARE(results.size(), 4U);
        QVERIFY(results[0]->placement == Placement::Delegate);
        CHECK_NEAR(numberOf(results[1]->metrics, "wall_time_p50"), 6, 1e-9);
        QVERIFY(results[2]->name == "net" && results[2]->placement == Placement::Gpu);
        CHECK_NEAR(numberOf(results[2]->metrics, "wall_time_mean"), 3.25, 0);
        CHECK_CONTAINS(messageOf(results[3], "logged-failure"), "Line 12");
    }

    void aRunnersCountsKeepTheirPlaces()
    {
        const auto results = resultsOfText(runnerLog + "Inference status: success\nPMUs : [ 0 900 0 60 ]\n"
                                           + "Cycle counter: 9200\n# ./interpreter_runner -n b_vela.tflite -C\n"
                                           + "Detected: cat, confidence:70\nCycle counter: 500\n"
                                           + "Send Ping\nInference status: error\n");
        QCOMPARE(results.size(), 3U);
        CHECK_NEAR(numberOf(results[0]->metrics, "npu_axi1_rd_data_beat_received"), 800, 0);
        CHECK_NEAR(numberOf(results[0]->metrics, "npu_idle_cycles"), 50, 0);
        CHECK_NEAR(numberOf(results[0]->metrics, "npu_time"), 0.0091, 1e-12);
        CHECK_TEXT(results[1]->name, "b_vela");
        CHECK_NEAR(numberOf(results[1]->metrics, "npu_total_cycles"), 500, 0);
        CHECK_CONTAINS(messageOf(results[2], "logged-failure"), "status: error");
        CHECK_CONTAINS(messageOf(resultsOfText("Create inference\nInference status: ok\n").at(0), "no-counts"),
                       "--cycles");
        QVERIFY(!resultsOfText("macs_per_cc:7\n" + runnerLog).at(0)->metrics["npu_time"sv]);
    }

    void pmuReportsWithoutNamesAreAveraged()
    {
        const auto counters = [](int count) {
            return fmt::format("ethosu_pmu_cntr0 : {}\nethosu_pmu_cntr1 : 0\nethosu_pmu_cntr2 : 0\n"
                               "ethosu_pmu_cntr3 : 0\n",
                               count);
        };
        const std::string first = "ethosu_pmu_cycle_cntr : 1000\n";
        const std::string second = "ethosu_pmu_cycle_cntr : 1020\n";
        for (const auto& text : {joined({first, counters(10), second, counters(20)}, ""),
                                 joined({counters(10), first, counters(20), second}, "")}) {
            const auto result = resultsOfText(text).at(0);
            CHECK_NEAR(numberOf(result->metrics, "npu_total_cycles"), 1010, 0);
            CHECK_NEAR(numberOf(result->metrics, "npu_unnamed_counter_0"), 15, 0);
            QVERIFY(result->finding("events-unknown"sv) && !result->finding("log-cut-off"sv));
        }
        QVERIFY(resultsOfText(first + "ethosu_pmu_cntr0 : 5\n").at(0)->finding("log-cut-off"sv));
        QVERIFY(resultsOfText("NPU Inferences : 1\n" + first + counters(1)).at(0)->finding("log-cut-off"sv));
    }

    void procTimesAreOfOnePipelineAndOfWholeRecords()
    {
        const auto cut = resultsOfText(procTimes + procTimes.substr(0, 100)).at(0);
        CHECK_NEAR(numberOf(cut->pipeline->elements.at(0).metrics, "latency"), 3, 1e-9);
        CHECK_NEAR(numberOf(cut->metrics, "fps"), 25, 1e-9);
        CHECK_CONTAINS(messageOf(cut, "log-damaged"), "Line 3");
        auto other = procTimes;
        other.replace(other.find(" 7 "), 3, " 8 ");
        const Scratch scratch;
        CHECK_TEXT(openPaths({scratch.write("two.log", procTimes + other)}).problems.at(0).code, "mixed-log");
    }

    void aCutNeverGivesAnotherFigure()
    {
        const auto percentiles = phase(9, 9000) + "count=5 first=9 curr=9 min=1 max=9 avg=5 std=1 median=4 p95=8000\n";
        for (const auto& [text, metric, value] : {std::tuple{liteRtResults, "wall_time_mean", 0.46},
                                                  {liteRtResults, "samples", 50.0},
                                                  {perfTest, "wall_time_mean", 12.5},
                                                  {perfTest, "wall_time_p50", 12.0},
                                                  {percentiles, "wall_time_p95", 8.0},
                                                  {runnerLog, "npu_total_cycles", 9000.0},
                                                  {runnerLog, "npu_idle_cycles", 40.0}}) {
            const std::string name = metric;
            CHECK_NEAR(numberOf(resultsOfText(text).at(0)->metrics, name), value, 1e-9);
            for (std::size_t length = 1; length < text.size(); ++length) {
                for (const auto& result : resultsOfText(text.substr(0, length)))
                    QVERIFY2(!result->metrics[name] || std::abs(*result->metrics[name] - value) < 1e-9,
                             text.substr(0, length).c_str());
            }
        }
    }
};

QTEST_GUILESS_MAIN(TestToolLogs)
#include "tst_tool_logs.moc"
