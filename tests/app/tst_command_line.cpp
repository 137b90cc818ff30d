#include "core/session/run_file.h"
#include "tests/support/rig.h"

#include <QImage>

#include <set>

using namespace npuscope;
using namespace npuscope::test;

namespace {

const Json& metricIn(const Json& owner, const std::string& name)
{
    static const Json missing;
    const auto& items = owner["metrics"].items();
    const auto found = std::ranges::find(items, name, [](const Json& item) { return item["name"].text(); });
    return found == items.end() ? missing : *found;
}

} // namespace

/// The two programs, as scripts use them.
class TestCommandLine : public QObject {
    Q_OBJECT

private slots:
    void init() { useFreshHome(); }

    void aFileNameNeedNotBeUtf8()
    {
        const Scratch files;
        const auto shell =
            runProgram({"sh", "-c", R"sh(cd "$1" && cp "$2" "$(printf 'caf\351.tflite')" &&
            "$3" run --board local caf* --runs 5 --out "$(printf 'r\351sultats')" &&
            "$3" report r*sultats -o "$(printf '\351.txt')")sh",
                        "sh", files.path(), sampleModel("face_detector"), Path(NPUSCOPE_PROGRAMS) / "npuscope-cli"});
        QVERIFY2(shell.status == 0, shell.errors.c_str());
        CHECK_CONTAINS(readFile(files / "\xE9.txt"), "caf\uFFFD (complete)");
    }

    void namesCannotDriveATerminal()
    {
        const std::string name = "a\u009B31m\u202Eb\u2066c";
        const Scratch files;
        const ModelInfo model{.fileName = name, .inputs = {{.name = name}}, .outputs = {{.name = name}}};
        const auto run =
            writeRunFile(files.path(),
                         {runHeader(name, RunSource::Board, name), toEvent(model), Event("pass", {{"kind", "latency"}}),
                          Event("samples", {{"ns", Json::Array{1000}}}), noteEvent({"n", name, name}), endEvent()});
        std::vector<std::vector<std::string>> commands{{name}, {"report", name}, {"report", "--" + name}};
        for (const auto* format : {"text", "csv", "markdown", "json", "trace"})
            commands.push_back({"report", run, "--format", format});
        for (const auto* format : {"text", "markdown", "json"})
            commands.push_back({"compare", run, run, "--format", format});
        for (const auto& command : commands) {
            const auto outcome = runCli(command);
            const auto printed = outcome.output + outcome.errors;
            CHECK_CONTAINS(printed, "31m");
            for (const auto* control : {"\u009B", "\u202E", "\u2066"})
                QVERIFY2(!contains(printed, control), printed.c_str());
        }
        const auto json = Json::parse(runCli({"report", run, "--format", "json"}).output);
        CHECK_TEXT(json["runs"].items().at(0)["model"].text(), name);
    }

    void aClosedPipeEndsAReportQuietly()
    {
        // The reader has gone before the report starts, however small that is.
        const auto reportInto = [](const std::string& options) {
            return runProgram({"bash", "-c", R"(exec 3> >(true); wait $!; "$0" report "$1" )" + options + " >&3",
                               Path(NPUSCOPE_PROGRAMS) / "npuscope-cli",
                               Path(NPUSCOPE_SOURCE) / "tests/data/format-1/workspace"});
        };
        const auto outcome = reportInto("");
        CHECK_TEXT(outcome.errors, "");
        QCOMPARE(outcome.status, 0);
        QCOMPARE(reportInto("--budget 'wall_time_mean<=0.001'").status, 3);
    }

    void noOutputReplacesAnInput()
    {
        const Scratch files;
        std::filesystem::copy(NPUSCOPE_SOURCE "/tests/data/format-1/workspace", files.path(),
                              std::filesystem::copy_options::recursive);
        const auto run = files / "runs/face_detector.npus";
        const auto frame = files.write("frame.json", R"({"stages": [{"name": "drawing", "ms": 7.5}]})");
        const auto log = files.write("board.stdout", "Ethos-u cycle counter: 1000\n");
        const auto otherStream =
            files.write("board.stderr", "INFO: EthosuDelegate: 1 nodes delegated out of 1 nodes\n");
        const auto model = files.write("model.tflite", readFile(sampleModel("face_detector")));
        std::filesystem::create_symlink(run, files / "link.png");
        for (const auto& command :
             std::vector<std::vector<std::string>>{{"report", run, "-o", run},
                                                   {"report", log, "-o", log},
                                                   {"report", log, "-o", otherStream},
                                                   {"report", model, "-o", model},
                                                   {"report", files.path(), "-o", log},
                                                   {"report", files.path(), "-o", files / "workspace.json"},
                                                   {"report", run, "--frame", frame, "-o", frame},
                                                   {"report", run, "--baseline", log, "-o", log},
                                                   {"chart", run, "-o", files / "link.png"},
                                                   {"compare", log, log, "-o", log},
                                                   {"probe", "--board", "local", "--self-test", "-o", run}}) {
            const auto before = readFile(command.back());
            const auto outcome = runCli(command);
            QVERIFY2(outcome.status == 2, joined(command, " ").c_str());
            CHECK_CONTAINS(outcome.errors, "which the output would replace");
            QVERIFY(readFile(command.back()) == before);
        }
        for (int time = 0; time < 2; ++time)
            QCOMPARE(runCli({"report", files / "runs", "-o", files / "runs/report.txt"}).status, 0);
    }

    void probeRunReportAndChart()
    {
        const TestBoard board;
        const Scratch files;
        const auto runs = (files / "runs").string();
        const auto probe = runCli(
            {"probe", "--board", board.address(), "--accept-new-host-key", "--self-test", "--out", files.path()});
        QVERIFY2(probe.status == 0, probe.errors.c_str());
        for (const auto* fact : {"i.MX 93", "6.6.36", "1 GHz (read from the board)", "48.4 °C", "TFLite 2.23.0",
                                 "passed   DDR reads cover the weights"})
            CHECK_CONTAINS(probe.output, fact);
        CHECK_CONTAINS(readFile(files / "npuscope-self-test.txt"), "Ethos-u cycle counter: ");

        const auto run = runCli({"run", "--board", board.address(), compiledSample(), "--out", runs, "--runs", "12",
                                 "--warmup", "1", "--passes", "latency,nodes,counters", "--events", "40,62,5,2"});
        QVERIFY2(run.status == 0, run.errors.c_str());
        CHECK_CONTAINS(run.errors, "face_detector_vela: counters");

        const auto frame = files.write(
            "frame.json",
            "\xEF\xBB\xBF"
            R"({"fps": 20, "source": "file", "stages": [{"model": "face_detector_vela", "calls": 2}, {"name": "drawing", "ms": 7.5}]})");
        const auto json = Json::parse(runCli({"report", runs, "--format", "json", "--frame", frame}).output);
        QCOMPARE(json["schema"].integer(), 1);
        const auto& first = json["runs"].items().at(0);
        CHECK_TEXT(first["model"].text() + " " + first["status"].text(), "face_detector_vela complete");
        QCOMPARE(metricIn(first, "samples")["value"].integer(), 12);
        for (const auto* name :
             {"wall_time_mean", "wall_time_p50", "wall_time_p95", "wall_time_min", "wall_time_max", "wall_time_stddev",
              "npu_time", "host_overhead", "npu_total_cycles", "npu_active_cycles", "npu_idle_cycles",
              "npu_axi0_rd_data_beat_received", "npu_axi1_rd_data_beat_received", "axi_read_ratio", "npu_busy_share",
              "mac_utilization", "mac_count"})
            CHECK_TEXT(metricIn(first, name)["origin"].text(name), "measured");
        CHECK_TEXT(metricIn(first, "total_cycles")["availability"].text(), "unavailable");
        QCOMPARE(first["layers"].items().size(), 4U);
        CHECK_TEXT(first["layers"].items()[1]["placement"].text(), "NPU");
        CHECK_NEAR(metricIn(json["frame"], "unattributed_time")["value"].number().value_or(0),
                   42.5 - 2 * metricIn(first, "wall_time_mean")["value"].number().value_or(0), 1e-9);

        CHECK_CONTAINS(runCli({"report", runs, "--frame", frame}).output, "Frame (20 FPS from a file)");
        QCOMPARE(runCli({"report", runs, "--format", "csv", "-o", files / "r.csv"}).status, 0);
        CHECK_CONTAINS(readFile(files / "r.csv"), ",samples,12,count,measured,");

        std::set<std::string> pictures;
        for (const auto* kind : {"models", "latency", "histogram", "layers", "axi", "traffic", "frame"}) {
            const auto chart = runCli({"chart", runs, "--kind", kind, "-o", files / "chart.png"});
            QVERIFY2(chart.status == 0 && chart.errors.empty(), chart.errors.c_str());
            QCOMPARE(QImage((files / "chart.png").c_str()).size(), QSize(1920, 1080));
            QVERIFY(pictures.insert(readFile(files / "chart.png")).second);
        }
    }

    void estimateAndNameLayers()
    {
        const TestBoard board;
        const Scratch files;
        const auto estimate = runCli({"estimate", sampleModel("face_detector"), "--target", "imx93", "--out",
                                      files / "estimate", "--vela-core", "regor"});
        QVERIFY2(estimate.status == 0, estimate.errors.c_str());
        CHECK_CONTAINS(estimate.output, "Vela 5.2.0 (Regor core)");
        const auto run =
            Json::parse(runCli({"report", files / "estimate", "--format", "json"}).output)["runs"].items().at(0);
        double cycles = 0;
        for (const auto& layer : run["layers"].items())
            cycles += metricIn(layer, "op_cycles")["value"].number().value_or(0);
        QCOMPARE(metricIn(run, "total_cycles")["value"].number(), cycles);
        QCOMPARE(run["cpu_operators"].items().size(), 3U);
        CHECK_TEXT(
            Json::parse(runCli({"report", files / "estimate", "--format", "mlia"}).output)["schema_version"].text(),
            "1.3.0");

        QCOMPARE(runCli({"run", "--board", board.address(), "--accept-new-host-key", compiledSample(), "--out",
                         files / "runs", "--runs", "5", "--events", "bus,AO_STALLED_BY_OB"})
                     .status,
                 0);
        CHECK_CONTAINS(runCli({"report", files / "runs", "--layer-info", sampleModel("face_detector")}).output,
                       "#2 DEPTHWISE_CONV_2D 64×64×24");
        const auto refused = runCli({"report", files / "runs", "--layer-info", sampleModel("face_landmarks")});
        QVERIFY(refused.status == 2 && refused.output.empty());
        for (const auto* kind : {"stalls", "roofline", "estimate"})
            QCOMPARE(runCli({"chart", files / "runs", "--layer-info", sampleModel("face_detector"), "--kind", kind,
                             "-o", files / "chart.png"})
                         .status,
                     0);
    }

    void aChangedKeyNeedsItsOwnFlag()
    {
        TestBoard board({Server::Dropbear, Login::Password});
        const Scratch files;
        const auto probe = [&](const char* flag) {
            return runCli(
                {"probe", "--board", board.address(), "--known-hosts", files / "hosts", "--password-stdin", flag},
                std::string(TestBoard::password) + "\n");
        };
        CHECK_CONTAINS(probe("--format=json").errors, "is not known yet: ssh-ed25519 SHA256:");
        QCOMPARE(probe("--accept-new-host-key").status, 0);
        CHECK_TEXT(Json::parse(probe("--format=json").output)["board"]["soc"].text(), "i.MX 93");
        board.reflash();
        const auto refused = probe("--accept-new-host-key");
        QCOMPARE(refused.status, 1);
        CHECK_CONTAINS(refused.errors, "has changed");
        QCOMPARE(probe("--replace-host-key").status, 0);
    }

    void oneBadModelDoesNotStopTheOthers()
    {
        const Scratch files;
        files.write("models/a.tflite", "not a model");
        files.write("models/b.tflite", readFile(sampleModel("face_detector")));
        const auto run = runCli({"run", "--board", "local", files / "models", "--out", files / "runs", "--runs", "3"});
        QCOMPARE(run.status, 2);
        CHECK_CONTAINS(run.errors, "a.tflite is not a TFLite model.");
        const auto report = runCli({"report", files / "runs"}).output;
        CHECK_CONTAINS(report, "a (failed)");
        CHECK_CONTAINS(report, "b (complete)");
        QCOMPARE(runCli({"run", "--board", "local", compiledSample(), "--out", files / "runs"}).status, 1);
        QCOMPARE(runCli({"chart", files / "runs", "--kind", "axi", "-o", files / "axi.png"}).status, 2);
        QVERIFY(!std::filesystem::exists(files / "axi.png"));
    }

    void anInterruptKeepsTheRun()
    {
        const Scratch files;
        QProcess process;
        process.start(NPUSCOPE_PROGRAMS "/npuscope-cli",
                      {"run", "--board", "local", sampleModel("face_detector").c_str(), "--out", files.path().c_str(),
                       "--until-stopped"});
        QTRY_VERIFY_WITH_TIMEOUT(!filesUnder(files.path()).empty()
                                     && contains(readFile(filesUnder(files.path())[0]), "\"latency\",\"events\"")
                                     && openResult(files.path())->metrics["samples"sv],
                                 60'000);
        process.terminate();
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitCode(), 0);
        QCOMPARE(openResult(files.path())->status, RunStatus::Complete);
    }

    void badUsageExitsWithTwo()
    {
        const Scratch files;
        const auto model = sampleModel("face_detector").string();
        const auto out = files.path().string();
        const std::vector<std::vector<std::string>> commands{
            {},
            {"dance"},
            {"probe"},
            {"probe", "--board", "a b"},
            {"probe", "--board", "local", "--env", "1=2"},
            {"run", "--board", "local", model},
            {"run", "--board", "local", model, "--out", out, "--runs", "0"},
            {"run", "--board", "local", model, "--out", out, "--runs", "5", "--seconds", "1"},
            {"run", "--board", "local", model, "--out", out, "--passes", "all"},
            {"run", "--board", "local", model, "--out", out, "--events", "0x82"},
            {"report"},
            {"report", out},
            {"report", out + "/absent"},
            {"report", model, "--format", "doc"},
            {"chart", model, "-o", out + "/x.gif"}};
        for (const auto& command : commands) {
            const auto outcome = runCli(command);
            QVERIFY2(outcome.status == 2 && outcome.output.empty() && !outcome.errors.empty(),
                     joined(command, " ").c_str());
        }
    }

    void aScreenshotOfANewWorkspaceShowsTheSamples()
    {
        const std::string window = NPUSCOPE_PROGRAMS "/npuscope";
        const Scratch files;
        const auto outcome =
            runProgram({window, "--workspace", files / "w", "--screenshot", "overview=" + (files / "a.png").string(),
                        "--screenshot", "frame=" + (files / "b.png").string()});
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        QCOMPARE(QImage((files / "a.png").c_str()).size(), QSize(1280, 720));
        QVERIFY(readFile(files / "a.png") != readFile(files / "b.png"));
        const auto report = runCli({"report", files / "w"}).output;
        for (const auto* name : {"face_detector", "face_landmarks", "iris_landmarks"})
            QCOMPARE(QByteArray::fromStdString(report).count(name + QByteArray(" (complete)")), 1);
        CHECK_CONTAINS(report, "i.MX 93 (Vela estimate)");
        QCOMPARE(runProgram({window, "--workspace", files / "w", "--screenshot", "nowhere=x.png"}).status, 2);
    }
};

QTEST_GUILESS_MAIN(TestCommandLine)
#include "tst_command_line.moc"
