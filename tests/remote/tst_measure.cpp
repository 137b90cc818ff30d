#include "core/session/open_path.h"
#include "remote/jobs/self_test_job.h"
#include "tests/boards/npu_model.h"
#include "tests/support/pythons.h"
#include "tests/support/rig.h"

#include <QElapsedTimer>

#include <set>

using namespace npuscope;
using namespace npuscope::test;

namespace {

Run onlyRun(const Rig& rig)
{
    return std::move(openPaths({rig.out.path()}).runs.at(0).run);
}

std::vector<std::size_t> latencySizes(const Run& run)
{
    std::vector<std::size_t> sizes;
    for (const auto& pass : run.passes) {
        if (pass.kind == PassKind::Latency)
            sizes.push_back(pass.nanoseconds.size());
    }
    return sizes;
}

std::string typesOfNodes(const Result& result)
{
    std::vector<std::string> types;
    for (const auto& layer : result.layers) {
        if (layer.level == Layer::Level::Node)
            types.push_back(layer.type + ":" + std::string(placementName(layer.placement)));
    }
    return joined(types, " ");
}

QString withoutNumbers(const std::string& text)
{
    return QString::fromStdString(text).replace(QRegularExpression("\\b\\d+\\b"), "N");
}

} // namespace

/// Measuring when all goes well.
class TestMeasure : public QObject {
    Q_OBJECT

private slots:
    void measuresACompiledModel_data()
    {
        QTest::addColumn<BoardSpec>("spec");
        QTest::newRow("OpenSSH") << BoardSpec{Server::OpenSsh};
        QTest::newRow("Dropbear") << BoardSpec{Server::Dropbear};
        QTest::newRow("aarch64") << BoardSpec{.isAarch64 = true};
    }

    void measuresACompiledModel()
    {
        QFETCH(BoardSpec, spec);
        Rig rig(spec);
        rig.settings.runs = 22;
        const auto result = rig.measureOne(compiledSample());
        CHECK_TEXT(findingIds(*result), "layers-sampled layers-unnamed");
        QCOMPARE(result->status, RunStatus::Complete);
        CHECK_TEXT(result->board.machine, spec.isAarch64 ? "aarch64" : NPUSCOPE_HOST_MACHINE);
        QCOMPARE(latencySizes(onlyRun(rig)), (std::vector<std::size_t>{5, 5, 4, 4, 4}));

        const auto& metrics = result->metrics;
        const auto stream = streamOf(compiledSample());
        const auto cycles = standin::totalCycles(stream);
        const auto weights = static_cast<std::uint64_t>(numberOf(metrics, "model_weight_memory"));
        CHECK_NEAR(numberOf(metrics, "npu_total_cycles") / static_cast<double>(cycles), 1, 0.01);
        for (const auto& [name, event] : std::map<std::string, int>{{"npu_axi0_rd_data_beat_received", 40},
                                                                    {"npu_axi1_rd_data_beat_received", 62},
                                                                    {"npu_active_cycles", 5},
                                                                    {"npu_idle_cycles", 2},
                                                                    {"npu_axi0_wr_data_beat_written", 45},
                                                                    {"npu_axi1_wr_data_beat_written", 67}})
            CHECK_NEAR(numberOf(metrics, name) / static_cast<double>(standin::countOf(event, stream, weights, cycles)),
                       1, 0.01);
        QCOMPARE(numberOf(metrics, "npu_time"), numberOf(metrics, "npu_total_cycles") / 1e6);
        QVERIFY(numberOf(metrics, "host_overhead") > 0);
        QVERIFY(numberOf(metrics, "load_time") > 0 && numberOf(metrics, "first_inference_time") > 0);

        CHECK_NEAR(numberOf(metrics, "layer_cycle_sum") / static_cast<double>(cycles - standin::setUpCycles), 1, 0.01);
        CHECK_TEXT(typesOfNodes(*result), "QUANTIZE:CPU ethos-u:NPU DEQUANTIZE:CPU DEQUANTIZE:CPU");
        double shares = 0;
        for (const auto& layer : result->layers)
            shares += layer.parent == 0 ? numberOf(layer.metrics, "share") : 0;
        CHECK_NEAR(shares, 100, 1e-6);
        QVERIFY(toJson(openResult(rig.out.path())->metrics) == toJson(metrics));
    }

    void theStandInPrintsWhatTheRealDelegateDid()
    {
        REQUIRE_SHARED_DATA();
        Rig rig;
        rig.settings = {.warmup = 0, .passes = {PassKind::Counters}, .events = {40, 62, 5, 2}, .xnnpack = false};
        rig.measure({faceModel("face_detection_ptq_vela")});
        const auto log = onlyRun(rig).passes.at(0).log;
        const auto captured = [](const char* name) {
            return readFile(sharedFile("data/ethos-u/delegate-output/") / name);
        };
        CHECK_CONTAINS(log, captured("counters.stderr"));
        QVERIFY(withoutNumbers(captured("counters.stdout"))
                    .startsWith(withoutNumbers(log.substr(log.find("Ethos_u PMUs")))));
    }

    void theStandInWorksUnderPython()
    {
        const Scratch board;
        makeFolder(board / "dev");
        board.write("dev/ethosu0", "");
        const auto script = board.write("app.py", R"(import sys
from ai_edge_litert.interpreter import Interpreter, load_delegate

delegate = load_delegate(sys.argv[1], {"enable_cycle_counter": "true"})
interpreter = Interpreter(sys.argv[2], experimental_delegates=[delegate])
interpreter.allocate_tensors()
interpreter.invoke()
interpreter.invoke()
)");
        const auto outcome = runProgram({"env", "NPUSCOPE_SYSROOT=" + board.path().string(), toolsPython, script,
                                         NPUSCOPE_STAND_IN, compiledSample()});
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        CHECK_CONTAINS(outcome.errors, "1 nodes delegated out of 4 nodes with 1 partitions");
        QCOMPARE(withoutNumbers(outcome.output), "Ethos-u cycle counter: N\nEthos-u cycle counter: N\n");
        CHECK_NEAR(parseNumber(words(lines(outcome.output).at(1)).back()).value_or(0)
                       / static_cast<double>(standin::totalCycles(streamOf(compiledSample()))),
                   1, 0.01);
    }

    void severalOperatorsInOneNodeAreSummed()
    {
        REQUIRE_SHARED_DATA();
        const auto model = faceModel("face_detection_two_op");
        const auto result = Rig().measureOne(model);
        QCOMPARE(result->status, RunStatus::Complete);
        const auto cycles = standin::totalCycles(streamOf(model, 0)) + standin::totalCycles(streamOf(model, 1));
        CHECK_NEAR(numberOf(result->metrics, "npu_total_cycles") / static_cast<double>(cycles), 1, 0.005);
        QCOMPARE(numberOf(result->metrics, "npu_node_count"), 2.0);
    }

    void theClockIsReadOrMarkedAsAssumed()
    {
        const Rig rig;
        rig.board.write("/sys/kernel/debug/clk/ml_root/clk_rate", "800000000\n");
        const auto read = rig.measureOne(compiledSample());
        QCOMPARE(numberOf(read->metrics, "npu_time"), numberOf(read->metrics, "npu_total_cycles") / 0.8e6);
        QVERIFY(!read->metrics["npu_time"sv].restsOnAssumedClock());

        rig.board.remove("/sys/kernel/debug");
        const auto assumed = rig.measureOne(compiledSample());
        QVERIFY(assumed->metrics["host_overhead"sv].restsOnAssumedClock());
        QVERIFY(assumed->finding("clock-assumed"sv));
    }

    void agentAndModelAreUploadedOnce()
    {
        Rig rig;
        std::set<std::string> uploads;
        rig.context.onProgress = [&](const Progress& progress) {
            if (progress.step.starts_with("Uploading") && progress.fraction)
                uploads.insert(progress.step);
        };
        rig.settings.passes = {PassKind::Latency};
        const auto copy = rig.out.write("it's a $copy.tflite", readFile(compiledSample()));
        rig.measure({compiledSample()});
        QCOMPARE(uploads, (std::set<std::string>{"Uploading face_detector_vela.tflite", "Uploading the agent"}));
        uploads.clear();
        QCOMPARE(rig.measureOne(copy)->status, RunStatus::Complete);
        QVERIFY(uploads.empty());
        QCOMPARE(filesUnder(rig.board.home() / ".cache/npuscope/models").size(), 1U);
    }

    void aStoppedUploadLeavesNothing()
    {
        Rig rig({Server::OpenSsh});
        auto board = rig.connect();
        std::string bytes;
        bytes.resize(20'000'000, 'x');
        const std::string wrongHash(64, 'a');
        std::stop_source stop;
        const JobContext impatient{stop.get_token(), [&](const Progress& progress) {
                                       if (progress.fraction > 0.5)
                                           stop.request_stop();
                                   }};
        CHECK_TEXT(failureCode([&] { board.agent().upload(bytes, wrongHash, "big", impatient); }), "cancelled");
        CHECK_TEXT(failureCode([&] { board.agent().upload("abc", wrongHash, "small", {}); }), "upload-failed");
        QVERIFY(filesUnder(rig.board.home() / ".cache/npuscope/models").empty());
    }

    void modelsOnTheBoardAreFoundAndMeasuredInPlace()
    {
        const Rig rig;
        rig.board.write("/opt/demo/my net.tflite", readFile(compiledSample()));
        const auto found = rig.connect().findModels();
        QCOMPARE(found.size(), 1U);
        CHECK_TEXT(found[0].path, "/opt/demo/my net.tflite");
        const auto results = rig.measure({"board:/opt/none.tflite", "board:" + found[0].path});
        CHECK_TEXT(findingIds(*results.at(0)), "board-file");
        QCOMPARE(results.at(1)->status, RunStatus::Complete);
        QVERIFY(filesUnder(rig.board.home() / ".cache/npuscope/models").empty());
    }

    void stopKeepsWhatArrived()
    {
        Rig rig;
        std::stop_source stop;
        double seenLive = 0;
        rig.settings.runs = 5'000'000;
        rig.context.stop = stop.get_token();
        rig.context.onResult = [&](const ResultPtr& result, const Path&) {
            if (result->status == RunStatus::Running && (seenLive = result->metrics["samples"sv].orZero()) >= 30)
                stop.request_stop();
        };
        const auto results = rig.measure({compiledSample(), sampleModel("face_detector")});
        QCOMPARE(results.size(), 1U);
        QCOMPARE(results[0]->status, RunStatus::Partial);
        QVERIFY(results[0]->finding("npu-unchecked"sv));
        QVERIFY(numberOf(openResult(rig.out.path())->metrics, "samples") >= seenLive);
        QTRY_VERIFY(rig.board.agentProcesses().empty());
    }

    void untilStopIsPacedAndInterleaved()
    {
        Rig rig;
        std::stop_source stop;
        QElapsedTimer sinceFirstSample;
        rig.settings = {.untilStopped = true, .rate = 20};
        rig.context.stop = stop.get_token();
        rig.context.onProgress = [&](const Progress& progress) {
            if (progress.step.ends_with("latency") && !sinceFirstSample.isValid())
                sinceFirstSample.start();
        };
        rig.context.onResult = [&](const ResultPtr& result, const Path&) {
            if (result->metrics["samples"sv].orZero() >= 11)
                stop.request_stop();
        };
        const auto results =
            rig.measure({compiledSample(), rig.out.write("second.tflite", readFile(compiledSample()))});
        // Eleven rounds at 20 a second cannot take less than half a second.
        QVERIFY(sinceFirstSample.elapsed() >= 500);
        CHECK_NEAR(numberOf(results.at(0)->metrics, "samples"), numberOf(results.at(1)->metrics, "samples"), 1);
        for (const auto& result : results) {
            QCOMPARE(result->status, RunStatus::Complete);
            QVERIFY(result->finding("interleaved"sv));
            QVERIFY(result->metrics["npu_total_cycles"sv]);
        }
    }

    void measuresForATime()
    {
        Rig rig;
        rig.settings = {.seconds = 0.5, .rate = 50, .passes = {PassKind::Latency}};
        const auto samples = numberOf(rig.measureOne(compiledSample())->metrics, "samples");
        QVERIFY(samples >= 5 && samples <= 30);
        QCOMPARE(latencySizes(onlyRun(rig)).size(), 5U);
    }

    void aSlowPaceHoldsAcrossProcesses()
    {
        Rig rig;
        rig.settings = {.seconds = 1, .rate = 2, .passes = {PassKind::Latency}};
        QElapsedTimer timer;
        timer.start();
        QCOMPARE(numberOf(rig.measureOne(compiledSample())->metrics, "samples"), 2.0);
        QVERIFY(timer.elapsed() >= 1000);
    }

    void thisComputerMeasuresOnTheCpuAndSaysSo()
    {
        const Scratch out;
        Board local({.address = "local"}, {}, {});
        const auto run = [&](const Path& model, bool xnnpack) {
            return measure(local, {{{"m", {model}}}, {.runs = 5, .threads = 2, .xnnpack = xnnpack}, out.path()}, {})
                .at(0);
        };
        const auto with = run(sampleModel("iris_landmarks"), true);
        QCOMPARE(with->status, RunStatus::Complete);
        CHECK_CONTAINS(with->finding("cpu-only"sv)->message, "2 threads and XNNPACK on");
        CHECK_CONTAINS(with->vendorLog, "XNNPACK delegate for CPU");
        QCOMPARE(with->layers.size(), with->model->nodes.size() + 2);
        CHECK_TEXT(with->layers.at(2).name, "stem");
        QVERIFY(!with->metrics["npu_time"sv]);
        QVERIFY(with->latency.pace && with->latency.pace->serial > 0 && with->latency.pace->parallel > 0);
        QVERIFY(!contains(run(sampleModel("iris_landmarks"), false)->vendorLog, "XNNPACK"));
        CHECK_TEXT(findingIds(*run(compiledSample(), true)), "no-npu");
    }

    void anotherVendorsDelegateCanBeNamed()
    {
        Rig rig;
        rig.board.remove("/proc/device-tree");
        rig.board.remove("/sys/devices");
        rig.board.remove("/dev/ethosu0");
        std::filesystem::rename(rig.board.file("/usr/lib/libethosu_delegate.so"),
                                rig.config.delegate = rig.board.file("/usr/lib/libvx_delegate.so"));
        rig.settings.passes = {PassKind::Latency};
        rig.board.setEnvironment("STAND_IN_TAKES", "17");
        const auto pooling = rig.measureOne(sampleModel("face_detector"));
        QCOMPARE(pooling->placement, Placement::Npu);
        QCOMPARE(numberOf(pooling->metrics, "npu_node_count"), 3.0);

        rig.board.setEnvironment("STAND_IN_TAKES", "none");
        const auto nothing = rig.measureOne(sampleModel("face_detector"));
        QCOMPARE(nothing->placement, Placement::Cpu);
        QVERIFY(nothing->finding("nothing-offloaded"sv));
    }

    void theSelfTestPassesOnAHealthyBoardOnly()
    {
        Rig rig;
        rig.config.environment = {"TOKEN=hunter2"};
        auto board = rig.connect();
        const auto test = runSelfTest(board, {});
        QVERIFY2(std::ranges::count(test.checks, Check::Verdict::Passed, &Check::verdict) == 4,
                 describeChecks(test.checks).c_str());
        CHECK_CONTAINS(test.report, "Ethos_u PMUs : [ ");
        for (const auto* secret : {"hunter2", "127.0.0.1", "c0ffee42"})
            QVERIFY2(!contains(test.report, secret), secret);

        rig.board.remove("/sys/kernel/debug");
        rig.board.write("/sys/devices/platform/imx93-lpm/mode", "System is in LD mode with DDR 625 MTS!\n");
        Result slow = *rig.measureOne(compiledSample());
        QCOMPARE(numberOf(slow.metrics, "npu_clock"), 500e6);
        slow.metrics.set("wall_time_mean"sv, Value::measured(0.5 * numberOf(slow.metrics, "npu_time")));
        slow.metrics.set("npu_active_cycles"sv, Value::measured(1000));
        slow.metrics.set("axi1_read_bytes"sv, Value::measured(1000));
        QCOMPARE(std::ranges::count(checkHealth(slow), Check::Verdict::Failed, &Check::verdict), 3);
    }
};

QTEST_GUILESS_MAIN(TestMeasure)
#include "tst_measure.moc"
