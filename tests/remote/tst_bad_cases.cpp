#include "core/session/open_path.h"
#include "tests/support/rig.h"

#include <csignal>

#include <unistd.h>

using namespace npuscope;
using namespace npuscope::test;

/// Each bad case gets a message, shows no result that looks good, and lets the other models run.
class TestBadCases : public QObject {
    Q_OBJECT

private slots:
    void runtimeFaults_data()
    {
        QTest::addColumn<QString>("fault");
        QTest::addColumn<QString>("id");
        QTest::newRow("crash") << "crash"
                               << "runtime-crash";
        QTest::newRow("hang") << "hang"
                              << "runtime-hang";
        QTest::newRow("timeout") << "timeout"
                                 << "npu-timeout";
        QTest::newRow("NPU error, older kernel") << "zeros"
                                                 << "npu-error";
        QTest::newRow("NPU error, newer kernel") << "stale"
                                                 << "npu-error";
    }

    void runtimeFaults()
    {
        REQUIRE_SHARED_DATA();
        QFETCH(QString, fault);
        QFETCH(QString, id);
        Rig rig;
        rig.board.setEnvironment("STAND_IN_FAULT", fault.toStdString());
        rig.board.setEnvironment("STAND_IN_FAULT_WORDS", std::to_string(streamOf(compiledSample()).words));
        // Latency alone was asked for; the NPU's failure must show even so.
        rig.settings.passes = {PassKind::Latency};
        rig.settings.timeoutSeconds = fault == "hang" ? 3 : 0;
        for (const bool interleaved : {false, true}) {
            rig.settings.interleaved = interleaved;
            const auto results = rig.measure({compiledSample(), faceModel("face_detection_ptq_vela")});
            checkFails(results.at(0), id.toStdString());
            QCOMPARE(results.at(1)->status, RunStatus::Complete);
            QCOMPARE(numberOf(results[1]->metrics, "samples"), 20.0);
        }
        QTRY_VERIFY(rig.board.agentProcesses().empty());
    }

    void aCrashCostsNoFinishedSample()
    {
        Rig rig;
        rig.board.setEnvironment("STAND_IN_FAULT", "crash-later");
        rig.settings = {.runs = 500, .warmup = 1};
        const auto result = rig.measureOne(compiledSample());
        QCOMPARE(result->status, RunStatus::Partial);
        CHECK_CONTAINS(result->finding("runtime-crash"sv)->message, "segmentation fault");
        // Two processes are tried. Each gets through twelve inferences, the first two of them untimed.
        QCOMPARE(numberOf(result->metrics, "samples"), 20.0);
    }

    void badFiles()
    {
        REQUIRE_SHARED_DATA();
        const Rig rig;
        const Scratch files;
        const auto whole = readFile(compiledSample());
        const auto results = rig.measure(
            {files.write("text.tflite", "hello"), files.write("cut.tflite", whole.substr(0, whole.size() / 2)),
             files / "absent.tflite", sharedFile("data/formats/models/person_detect_vela.tflite"),
             faceModel("vela-2022-11/face_detection_ptq_vela"), compiledSample()});
        const std::array ids{"not-a-model", "damaged-model", "cannot-read", "other-npu", "old-vela-model"};
        for (std::size_t i = 0; i < ids.size(); ++i)
            checkFails(results.at(i), ids[i]);
        QCOMPARE(results.back()->status, RunStatus::Complete);
    }

    void npuObstacles_data()
    {
        QTest::addColumn<QString>("id");
        for (const auto* id : {"no-device", "no-permission", "other-firmware", "no-delegate"})
            QTest::newRow(id) << id;
    }

    void npuObstacles()
    {
        QFETCH(QString, id);
        const Rig rig;
        if (id == "no-device") {
            rig.board.remove("/dev/ethosu0");
        } else if (id == "no-delegate") {
            rig.board.remove("/usr/lib/libethosu_delegate.so");
        } else if (id == "other-firmware") {
            rig.board.write("/sys/class/remoteproc/remoteproc0/state", "running\n");
            rig.board.write("/sys/class/remoteproc/remoteproc0/firmware", "rpmsg_pingpong.elf\n");
        } else {
            std::filesystem::permissions(rig.board.file("/dev/ethosu0"), std::filesystem::perms::none);
            // Root ignores permissions unless it gives up that power.
            if (geteuid() == 0)
                rig.board.setEnvironment("NPUSCOPE_LAUNCHER", "setpriv --bounding-set=-dac_override --inh-caps=-all");
        }
        CHECK_TEXT(rig.connect().probe({}).obstacles.at(0).code, id.toStdString());
        const auto results = rig.measure({compiledSample(), sampleModel("face_detector")});
        checkFails(results.at(0), id.toStdString());
        QCOMPARE(results.at(1)->status, RunStatus::Complete);
        QCOMPARE(results[1]->placement, Placement::Cpu);
        CHECK_CONTAINS(results[1]->finding(id.toStdString())->message, "measured on the CPU instead");
    }

    void theNpusOwnFirmwareIsNoObstacle()
    {
        const Rig rig;
        rig.board.write("/sys/class/remoteproc/remoteproc0/state", "running\n");
        rig.board.write("/sys/class/remoteproc/remoteproc0/firmware", "ethosu_firmware\n");
        QVERIFY(rig.connect().probe({}).obstacles.empty());
    }

    void noRuntime()
    {
        Rig rig;
        rig.board.remove("/usr/lib");
        rig.board.remove("/dev/ethosu0");
        CHECK_TEXT(rig.connect().probe({}).obstacles.back().code, "no-runtime");
        CHECK_TEXT(rig.measureOne(sampleModel("face_detector"))->findings.at(0).id, "no-runtime");
        rig.config.delegate = "/nowhere/libvx_delegate.so";
        checkFails(rig.measureOne(sampleModel("face_detector")), "delegate-load");
    }

    void aLostAgentLeavesAPartialRun()
    {
        Rig rig;
        rig.settings.runs = 5'000'000;
        rig.context.onResult = [&](const ResultPtr& result, const Path&) {
            if (result->status == RunStatus::Running && result->metrics["samples"sv].orZero() >= 20) {
                if (const auto ids = rig.board.agentProcesses(); !ids.empty())
                    kill(std::ranges::min(ids), SIGKILL);
            }
        };
        CHECK_TEXT(failureCode([&] { rig.measure({compiledSample()}); }), "connection-lost");
        const auto kept = openResult(rig.out.path());
        QCOMPARE(kept->status, RunStatus::Partial);
        QVERIFY(numberOf(kept->metrics, "samples") >= 20);
        QVERIFY(kept->finding("connection-lost"sv));
        QTRY_VERIFY(rig.board.agentProcesses().empty());
    }

    void aSecondUserWaitsForTheFirst()
    {
        Rig rig;
        auto first = rig.connect();
        first.agent().call(Event("lock", {{"board_wide", true}}));
        int waits = 0;
        rig.context.onProgress = [&](const Progress& progress) {
            if (progress.step.starts_with("Waiting") && ++waits == 3)
                first.agent().call(Event("unlock"));
        };
        QCOMPARE(rig.measureOne(compiledSample())->status, RunStatus::Complete);
        QCOMPARE(waits, 3);
    }
};

QTEST_GUILESS_MAIN(TestBadCases)
#include "tst_bad_cases.moc"
