#include "core/analysis/model/layer_tree.h"
#include "core/store/model_files.h"
#include "core/writers/report.h"
#include "remote/jobs/self_test_job.h"
#include "remote/jobs/watch_job.h"
#include "tests/boards/ti/zoo.h"
#include "tests/support/rig.h"

#include <csignal>
#include <thread>

using namespace npuscope;
using namespace npuscope::test;
namespace c7x = standin::c7x;

namespace {

std::vector<Layer> layersAt(const Result& result, Layer::Level level)
{
    std::vector<Layer> layers;
    std::ranges::copy_if(result.layers, std::back_inserter(layers),
                         [&](const Layer& layer) { return layer.level == level; });
    return layers;
}

void checkLayers(const Result& result, const zoo::Layers& expected)
{
    QVERIFY2(result.status == RunStatus::Complete, writeText({{std::make_shared<Result>(result)}}).c_str());
    const auto layers = layersAt(result, Layer::Level::Layer);
    QCOMPARE(layers.size(), expected.size());
    for (std::size_t index = 0; index < layers.size(); ++index) {
        CHECK_TEXT(layers[index].name, expected[index].name);
        CHECK_CONTAINS(expected[index].type, layers[index].type + "Layer");
        QCOMPARE(numberOf(layers[index].metrics, "op_cycles"), static_cast<double>(expected[index].cycles));
        QCOMPARE(numberOf(layers[index].metrics, "mac_count"), static_cast<double>(expected[index].macs));
        CHECK_TEXT(result.layers[layers[index].parent].name, "Subgraph " + std::to_string(expected[index].subgraph));
    }
    double sum = 0;
    for (const auto index : rankedParts(result.layers))
        sum += numberOf(result.layers[index].metrics, "time");
    CHECK_NEAR(sum, numberOf(result.metrics, "wall_time_mean"), 1e-9);
    CHECK_NEAR(numberOf(result.layers[rankedParts(result.layers).back()].metrics, "cumulative_share"), 100, 1e-6);
}

const SystemTrack& trackOf(const Result& result, SystemSeries::Kind kind, const std::string& name)
{
    for (const auto& track : result.system) {
        if (track.series.kind == kind && track.series.name == name)
            return track;
    }
    throw std::runtime_error("no series called " + name);
}

/// The one of the agent's processes that has loaded TI's runtime.
int workerAmong(const std::vector<int>& ids)
{
    for (const int id : ids) {
        if (contains(readFile("/proc/" + std::to_string(id) + "/maps"), "libvx_tidl_rt"))
            return id;
    }
    throw std::runtime_error("no worker");
}

} // namespace

class TestTi : public QObject {
    Q_OBJECT

private slots:
    void init() { REQUIRE_SHARED_DATA(); }

    void probesTheBoard()
    {
        const Rig rig({.soc = Soc::Am62a});
        zoo::fastdepth(rig.board.file("/opt/model_zoo/ONR-SS-0000-depth.v1"));
        rig.board.startDemo();
        auto board = rig.connect();
        const auto probe = board.probe(rig.context);
        CHECK_TEXT(probe.board.soc, "AM62A");
        CHECK_TEXT(probe.board.describeRelease(), "SDK 11.0.0");
        QCOMPARE(*probe.board.npuClockHz, 850e6);
        QVERIFY(!probe.board.npuClockHz.restsOnAssumedClock());
        CHECK_TEXT(probe.runtime.providerAbi, "struct");
        QCOMPARE(probe.obstacles.size(), 1U);
        CHECK_CONTAINS(probe.obstacles[0].cause, "edgeai-gui-app (process 812)");
        const auto models = board.findModels();
        QCOMPARE(models.size(), 1U);
        CHECK_TEXT(ModelSource{models[0].path}.name(), "ONR-SS-0000-depth.v1");
        QVERIFY(rig.board.isDemoRunning() && !rig.board.hasRunInitScript());

        rig.board.remove("/usr/bin/k3conf");
        const auto clock = board.probe(rig.context).board.npuClockHz;
        QVERIFY(clock.restsOnAssumedClock());
        QCOMPARE(*clock, 850e6);
    }

    void measuresWithEachAbi_data()
    {
        QTest::addColumn<int>("abi");
        QTest::addColumn<bool>("isAarch64");
        QTest::newRow("old struct") << int(TidlAbi::OldStruct) << false;
        QTest::newRow("struct") << int(TidlAbi::Struct) << false;
        QTest::newRow("key-value") << int(TidlAbi::KeyValue) << false;
        QTest::newRow("aarch64") << int(TidlAbi::Struct) << true;
    }

    void measuresWithEachAbi()
    {
        QFETCH(int, abi);
        QFETCH(bool, isAarch64);
        Rig rig({.isAarch64 = isAarch64, .soc = Soc::Tda4vm, .tidlAbi = TidlAbi(abi)});
        rig.settings.runs = isAarch64 ? 2 : 70;
        const Scratch files;
        const auto expected = zoo::twoSubgraphs(files / "it's a model", onnxModel());
        const auto result = rig.measureOne(files / "it's a model");
        checkLayers(*result, expected);

        const auto& metrics = result->metrics;
        QCOMPARE(numberOf(metrics, "npu_total_cycles") - numberOf(metrics, "layer_cycle_sum"),
                 2.0 * c7x::footerExcessCycles);
        CHECK_NEAR(numberOf(metrics, "npu_time"), numberOf(metrics, "npu_total_cycles") / 1e6, 1e-9);
        QCOMPARE(numberOf(metrics, "system_ddr_bytes"), double(c7x::inferenceReadBytes + c7x::inferenceWriteBytes));
        CHECK_NEAR(numberOf(metrics, "copy_in_time"), 2 * 0.12, 1e-6);
        if (TidlAbi(abi) == TidlAbi::OldStruct)
            QVERIFY(!metrics["copy_out_time"sv]);
        else
            CHECK_NEAR(numberOf(metrics, "copy_out_time"), 2 * 0.08, 1e-6);
        CHECK_CONTAINS(metrics["axi_read_ratio"sv].reason(), "C7x");
        QCOMPARE(numberOf(metrics, "npu_node_count"), 10.0);
        QVERIFY(std::ranges::count(layersAt(*result, Layer::Level::Node), Placement::Cpu, &Layer::placement) > 0);
        CHECK_TEXT(describeTensors(result->model->inputs), "[1, 1, 28, 28] float32");
        CHECK_TEXT(result->layers.back().name, "Arm-side handling");
        QTRY_VERIFY(rig.board.agentProcesses().empty());
    }

    void readsRealArtifactsOnTheBoardOrRaw()
    {
        const Rig rig({.soc = Soc::Am62a});
        const Scratch files;
        const auto midas = zoo::midas(rig.board.file("/opt/model_zoo/ONR-OD-8200-x"));
        const auto fastdepth = zoo::fastdepth(files / "raw", {.hasParamYaml = false});
        const auto results = rig.measure({"board:/opt/model_zoo/ONR-OD-8200-x/", files / "raw"});
        checkLayers(*results.at(0), midas);
        checkLayers(*results.at(1), fastdepth);
        CHECK_NEAR(numberOf(results[0]->metrics, "npu_time"), numberOf(results[0]->metrics, "npu_total_cycles") / 850e3,
                   1e-9);
        QCOMPARE(numberOf(results[0]->metrics, "published_time"), 8.87);
        QVERIFY(!results[1]->metrics["published_time"sv]);
        const auto text = writeText({{results[0]}});
        CHECK_CONTAINS(text, "Model ONR-OD-8200-x 28x28 on AM62A: session");
        CHECK_CONTAINS(text, "Measured: model time, layer cycles, copy times, DDR traffic");
        CHECK_CONTAINS(text, "pipeline, accuracy.");
        QVERIFY(!contains(text, "TDA4VM"));
    }

    void runsTfLiteThroughPython()
    {
        const Rig rig({.soc = Soc::Tda4vm});
        const Scratch files;
        const auto expected = zoo::tflite(files / "TFL-CL-1", sampleModel("iris_landmarks"));
        const auto result = rig.measureOne(files / "TFL-CL-1");
        checkLayers(*result, expected);
        CHECK_CONTAINS(result->runtime.describe(), "through Python 3.");
        CHECK_NEAR(numberOf(result->metrics, "copy_out_time"), 0.08, 1e-6);
        auto board = rig.connect();
        QVERIFY(allHold(runSelfTest(board, rig.context).checks));
    }

    void measuresOnTheArmCoresAndSaysSo()
    {
        Rig rig({.soc = Soc::Tda4vm});
        const Scratch files;
        const auto plain = rig.measureOne(onnxModel());
        QCOMPARE(plain->placement, Placement::Cpu);
        CHECK_CONTAINS(plain->finding("no-artifacts"sv)->message, "SDK 11.0.0 and the TDA4VM");
        CHECK_CONTAINS(plain->finding("cpu-only"sv)->message, "Arm cores");
        zoo::fastdepth(files / "zoo");
        rig.settings.useNpu = false;
        const auto asked = rig.measureOne(files / "zoo");
        QVERIFY(asked->status == RunStatus::Complete && asked->placement == Placement::Cpu
                && !asked->metrics["npu_time"sv]);
    }

    void faultsAreNoC7xResult_data()
    {
        QTest::addColumn<QString>("fault");
        QTest::addColumn<QString>("id");
        QTest::addColumn<bool>("isTfLite");
        for (const bool isTfLite : {false, true}) {
            for (const auto& [fault, id] : {std::pair{"vx-error", "vx-error"},
                                            {"abort", "runtime-crash"},
                                            {"hang", "runtime-hang"},
                                            {"stamp", "artifacts-version"},
                                            {"no network", "missing-artifacts"},
                                            {"no io", "missing-artifacts"},
                                            {"no-memory", "c7x-set-up"},
                                            {"no nodes", "missing-artifacts"},
                                            {"no artifacts", "missing-artifacts"},
                                            {"none allowed", "nothing-offloaded"}})
                QTest::addRow("%s, %s", fault, isTfLite ? "TFLite" : "ONNX") << fault << id << isTfLite;
        }
    }

    void faultsAreNoC7xResult()
    {
        QFETCH(QString, fault);
        QFETCH(QString, id);
        QFETCH(bool, isTfLite);
        Rig rig({.soc = Soc::Tda4vm});
        const Scratch files;
        zoo::fastdepth(rig.board.file("/opt/model_zoo/stock"));
        const zoo::Options options{.stamp = fault == "stamp" ? 0x20240401 : c7x::firmwareStamp};
        if (isTfLite)
            zoo::tflite(files / "m", sampleModel("iris_landmarks"), options);
        else
            zoo::twoSubgraphs(files / "m", onnxModel(), options);
        for (const auto& file : filesUnder(files / "m/artifacts")) {
            if (fault == "no artifacts"
                || file.string().ends_with(fault == "no network"     ? "_net.bin"
                                               : fault == "no nodes" ? "Node.txt"
                                                                     : "?"))
                std::filesystem::remove(file);
        }
        for (const auto& file : filesUnder(files / "m/artifacts")) {
            if (fault == "no io" && file.string().ends_with("_io_1.bin"))
                std::filesystem::remove(file);
        }
        if (fault == "none allowed")
            files.write("m/artifacts/allowedNode.txt", "0\n");
        rig.board.setEnvironment("STAND_IN_FAULT", fault.toStdString());
        rig.settings.timeoutSeconds = fault == "hang" ? 3 : 0;
        const auto result = rig.measureOne(files / "m");
        checkFails(result, id.toStdString());
        if (fault == "no-memory")
            CHECK_CONTAINS(result->findings.at(0).message, "vx_app_arm_remote_log");
        QVERIFY(result->layers.empty() && !result->metrics["npu_total_cycles"sv]);
        QTRY_VERIFY(rig.board.agentProcesses().empty());
    }

    void theLayersPassLeavesTmpAsItWas_data()
    {
        QTest::addColumn<QString>("ending");
        QTest::addColumn<bool>("isTfLite");
        for (const auto* ending : {"complete", "stopped", "worker killed", "agent killed", "host gone"})
            QTest::newRow(ending) << ending << false;
        QTest::newRow("TFLite") << "complete" << true;
    }

    void theLayersPassLeavesTmpAsItWas()
    {
        QFETCH(QString, ending);
        QFETCH(bool, isTfLite);
        Rig rig({.soc = Soc::Tda4vm});
        rig.settings = {.runs = 100, .passes = {PassKind::Layers}};
        const Scratch files;
        if (isTfLite)
            zoo::tflite(files / "m", sampleModel("iris_landmarks"));
        else
            zoo::twoSubgraphs(files / "m", onnxModel());
        // At this clock the pass lasts long enough to be caught in the middle.
        rig.board.setC7xClock(ending == "complete" ? c7x::tda4vmHz : c7x::tda4vmHz / 100);
        rig.board.write("/tmp/tidl_trace_subgraph_0_perf.csv", "the user's own");
        rig.board.write("/tmp/tidl_trace_other_perf.csv", "the user's own");
        const auto before = filesUnder(rig.board.file("/tmp"));

        std::stop_source stop;
        rig.context.stop = stop.get_token();
        bool hasSeenTables = false;
        int agent = 0;
        rig.context.onProgress = [&](const Progress&) {
            const auto ids = rig.board.agentProcesses();
            if (ids.size() == 1)
                agent = ids[0];
            if (ending == "complete" || !std::filesystem::exists(rig.board.file("/tmp/tidl_trace_subgraph_1_perf.csv"))
                || std::exchange(hasSeenTables, true))
                return;
            if (ending == "host gone")
                throw Failure("gone", "", "");
            if (ending == "stopped")
                stop.request_stop();
            else if (agent > 0)
                kill(ending == "agent killed" ? agent : workerAmong(ids), SIGKILL);
        };
        auto status = RunStatus::Partial;
        failureCode([&] { status = rig.measureOne(files / "m")->status; });
        QVERIFY(ending == "complete" ? status == RunStatus::Complete : hasSeenTables);
        QTRY_VERIFY_WITH_TIMEOUT(rig.board.agentProcesses().empty(), 15'000);
        QCOMPARE(filesUnder(rig.board.file("/tmp")), before);
        for (const auto& file : before)
            CHECK_TEXT(readFile(file), "the user's own");
    }

    void stopsTheDemoOnlyWhenAsked()
    {
        Rig rig({.soc = Soc::Tda4vm});
        const Scratch files;
        zoo::twoSubgraphs(files / "m", onnxModel());
        rig.board.startDemo();
        CHECK_CONTAINS(findingIds(*rig.measureOne(files / "m")), "c7x-in-use");
        QVERIFY(!contains(rig.board.systemctlCalls(), "stop") && !rig.board.hasRunInitScript());

        rig.context.mayStopDemo = [] { return true; };
        QVERIFY(!rig.measureOne(files / "m")->finding("c7x-in-use"sv));
        CHECK_CONTAINS(rig.board.systemctlCalls(), "stop edgeai-init.service");
        QVERIFY(rig.board.isDemoRunning() && rig.board.hasRunInitScript());

        // The host goes away in the middle.
        rig.context.onResult = [&](const ResultPtr&, const Path&) {
            if (!rig.board.isDemoRunning())
                throw std::runtime_error("gone");
        };
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, rig.measureOne(files / "m"));
        QTRY_VERIFY(rig.board.isDemoRunning());
    }

    void noticesADemoOutsideSystemd()
    {
        Rig rig({.soc = Soc::Tda4vm});
        const Scratch files;
        zoo::twoSubgraphs(files / "m", onnxModel());
        const auto sysroot = "NPUSCOPE_SYSROOT=" + rig.board.file("/").string();
        QCOMPARE(runProgram({"env", sysroot, rig.board.file("/usr/bin/edgeai-demo"), "launch"}).status, 0);
        rig.context.mayStopDemo = [] { return true; };
        const auto result = rig.measureOne(files / "m");
        CHECK_CONTAINS(findingIds(*result), "c7x-in-use");
        CHECK_CONTAINS(result->finding("c7x-in-use"sv)->message, "outside systemd: edgeai-gui-app (process 812)");
        QVERIFY(!rig.board.hasRunInitScript());
    }

    void takesTheOptimisationLevelFromConfigYaml()
    {
        const Scratch files;
        zoo::twoSubgraphs(files / "m", onnxModel());
        QVERIFY(!readModelFolder(files / "m").optimisationLevel);
        for (const auto* text : {"session:\n  onnxruntime:graph_optimization_level: 0\n",
                                 "session:\n  runtime_settings:\n    onnxruntime:graph_optimization_level: 0\n"}) {
            files.write("m/config.yaml", text);
            QCOMPARE(readModelFolder(files / "m").optimisationLevel, 0);
        }
        files.write("m/config.yaml", "another: [program's");
        QVERIFY(!readModelFolder(files / "m").optimisationLevel);
    }

    void imagingLoadsCountIdleTime()
    {
        const Rig rig({.soc = Soc::Tda4vm});
        auto board = rig.connect();
        const auto result = watchSystem(board, 4, rig.out.path(), rig.context);
        // A job counts for the sample in which it ends, so a mean over few jobs is a little off.
        for (const auto& [name, load] : {std::pair{"LDC", 2.5}, {"VISS", 12.5}, {"MSC0", 7.0}, {"SDE", 20.0}})
            CHECK_NEAR(trackOf(*result, SystemSeries::Kind::Load, name).mean, load, 1);
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, trackOf(*result, SystemSeries::Kind::Load, "DOF"));
    }

    void watchesTheSystem()
    {
        using Kind = SystemSeries::Kind;
        const Rig rig({.soc = Soc::Tda4vm});
        rig.board.shareProcessorLoad();
        rig.board.startDemo();
        auto board = rig.connect();
        const auto result = watchSystem(board, 1.5, rig.out.path(), rig.context);
        QCOMPARE(result->status, RunStatus::Complete);
        CHECK_NEAR(trackOf(*result, Kind::Load, "C7x core 1").mean, 29.05, 1e-9);
        QVERIFY(trackOf(*result, Kind::Load, "Arm").series.points.size() > 2);
        QCOMPARE(trackOf(*result, Kind::Temperature, "c7x-thermal").highest, 54.75);
        QCOMPARE(trackOf(*result, Kind::Clock, "Arm").mean, 1400.0);
        QCOMPARE(numberOf(result->metrics, "system_ddr_bandwidth"), 1455.0 + 332);
        QCOMPARE(openResult(rig.out.path())->system.size(), result->system.size());
    }

    void warnsWhenClocksChange()
    {
        Rig rig({.soc = Soc::Tda4vm});
        const Scratch files;
        zoo::twoSubgraphs(files / "m", onnxModel());
        rig.settings = {.seconds = 2, .passes = {PassKind::Latency}};
        QVERIFY(!rig.measureOne(files / "m")->finding("clock-changed"sv));
        CHECK_NEAR(numberOf(rig.measureOne(files / "m")->metrics, "c7x_load"), 87.08, 1e-9);
        bool hasChanged = false;
        rig.context.onResult = [&](const ResultPtr& result, const Path&) {
            if (!result->system.empty() && result->system[0].series.points.back().x > 0.6
                && !std::exchange(hasChanged, true)) {
                rig.board.setC7xClock(500'000'000);
                rig.board.write("/sys/devices/system/cpu/cpufreq/policy0/scaling_cur_freq", "800000\n");
            }
        };
        const auto result = rig.measureOne(files / "m");
        CHECK_CONTAINS(findingIds(*result), "clock-changed");
        CHECK_CONTAINS(result->finding("clock-changed"sv)->message, "between 800 MHz and 1.4 GHz");
        CHECK_CONTAINS(result->finding("clock-changed"sv)->message, "from 1 GHz to 500 MHz");
    }
};

QTEST_GUILESS_MAIN(TestTi)
#include "tst_ti.moc"
