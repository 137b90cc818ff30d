#include "core/analysis/application/chosen_frame.h"
#include "core/analysis/pipeline/pipeline.h"
#include "core/run/passwords.h"
#include "core/text/shell_words.h"
#include "remote/jobs/trace_job.h"
#include "tests/support/gstreamer.h"
#include "tests/support/rig.h"

#include <csignal>

using namespace npuscope;
using namespace npuscope::test;

namespace {

constexpr const char* python = NPUSCOPE_DEPS "/python/bin/python";

/// Gives a script `frames()`, which captures from a clip.
constexpr const char* prelude = R"(import cv2, numpy, os, signal, sys, time
writer = cv2.VideoWriter("clip.avi", cv2.VideoWriter_fourcc(*"MJPG"), 25, (64, 48))
for _ in range(300):
    writer.write(numpy.zeros((48, 64, 3), "uint8"))
writer.release()
def frames(count):
    capture = cv2.VideoCapture("clip.avi")
    for _ in range(count):
        yield capture.read()[1]
)";

struct Traced : TraceOutcome {
    std::string output;
};

Traced traceOn(const Rig& rig, const Launch& launch)
{
    auto board = rig.connect();
    std::string output;
    const auto outcome =
        trace(board,
              {launch, rig.out.path(), [&](bool isError, const std::string& bytes) { output += isError ? "" : bytes; }},
              rig.context);
    return {outcome, output};
}

Traced traceScript(const Rig& rig, const std::string& script, Launch launch = {.seconds = 0})
{
    writeFile(rig.board.home() / "my app.py", prelude + script);
    launch.interpreter = shellQuoted(python);
    launch.text = "'my app.py'";
    return traceOn(rig, launch);
}

double stageTime(const FrameTime& frame, const std::string& name)
{
    const auto stage = std::ranges::find(frame.stages, name, &StageTime::name);
    return stage == frame.stages.end() ? std::nan("") : numberOf(stage->metrics, "time");
}

bool isRunning(const std::string& id)
{
    return kill(static_cast<pid_t>(parseCount(id).value()), 0) == 0;
}

} // namespace

class TestTracing : public QObject {
    Q_OBJECT

private slots:
    void findsPlantedDelaysInTheirStages()
    {
        const Rig rig;
        const auto traced = traceScript(rig, R"(import npuscope
big = numpy.zeros((1500, 1500, 3), "uint8")
own = {"Preprocessing": 0, "Drawing": 0}
for number, frame in enumerate(frames(21)):
    with npuscope.stage("first"):
        time.sleep(0.02)
        start = time.perf_counter()
        cv2.GaussianBlur(big, (15, 15), 0)
        own["Preprocessing"] += (time.perf_counter() - start) * (number < 20)
    time.sleep(0.04)
    start = time.perf_counter()
    for _ in range(10):
        cv2.circle(big, (750, 750), 700, (1, 2, 3), -1)
    own["Drawing"] += (time.perf_counter() - start) * (number < 20)
    with npuscope.stage("last"):
        time.sleep(0.08)
print(own["Preprocessing"] * 50, own["Drawing"] * 50)
)");
        QVERIFY2(traced.result->status == RunStatus::Complete, findingIds(*traced.result).c_str());
        QCOMPARE(numberOf(traced.result->metrics, "frames"), 20.0);
        const auto frame = tracedFrame(traced.result, {}, 30, {});
        const auto own = words(traced.output);
        CHECK_NEAR(stageTime(frame, "Preprocessing") / parseNumber(own.at(0)).value(), 1, 0.1);
        CHECK_NEAR(stageTime(frame, "Drawing") / parseNumber(own.at(1)).value(), 1, 0.1);
        // A sleep is never short, and on a busy machine seldom twice as long.
        for (const auto& [time, planted] : {std::pair{stageTime(frame, "first"), 20},
                                            {numberOf(frame.metrics, "unattributed_time"), 40},
                                            {stageTime(frame, "last"), 80}})
            CHECK_NEAR(time, 1.45 * planted, 0.45 * planted);
        CHECK_TEXT(frame.remainderName, "Python, not attributed");
        CHECK_CONTAINS(frame.describeRate(), "file");
    }

    void tracesTheExampleApplication()
    {
        const std::string example = NPUSCOPE_SOURCE "/resources/examples/face-app/app.py";
        const Rig rig;
        const auto traced = traceOn(
            rig, {.text = joinWords({python, example, "--models", NPUSCOPE_SAMPLES, "--frames", "61"}), .seconds = 0});
        QCOMPARE(traced.exitStatus, 0);
        const auto& profile = *traced.result->application;
        QCOMPARE(profile.groups.size(), 2U);
        CHECK_TEXT(profile.groups[0].label, "face_detector + face_landmarks + iris_landmarks");
        for (const auto& frame : profile.frames)
            QVERIFY(frame.remainder() >= 0 && std::ranges::min(frame.stageTimes) >= 0);
        const auto faces = tracedFrame(traced.result, {.group = profile.groups[0].label}, 30, {});
        QCOMPARE(numberOf(std::ranges::find(faces.stages, "iris_landmarks", &StageTime::name)->metrics, "calls"), 2.0);
        QVERIFY(numberOf(std::ranges::find(faces.stages, "Drawing", &StageTime::name)->metrics, "calls") >= 468);
        QVERIFY(profile.log.calls.size() < 30 * profile.frames.size());
        QCOMPARE(numberOf(openResult(rig.out.path())->metrics, "fps"), numberOf(traced.result->metrics, "fps"));
    }

    void usesTheProfileAndFillsInTheDisplay()
    {
        const Rig rig;
        rig.board.write("/run/user/0/wayland-1", "");
        const auto traced = traceScript(
            rig, "def step(): pass\nfor _ in range(6): step()\nprint(os.environ['WAYLAND_DISPLAY'], os.environ['A'])",
            {.environment = {"A=$b 'c'"}, .frameStart = "step", .seconds = 0});
        CHECK_TEXT(traced.output, "wayland-1 $b 'c'\n");
        QCOMPARE(numberOf(traced.result->metrics, "frames"), 5.0);
        QVERIFY(!contains(readFile(filesUnder(rig.out.path()).at(0)), "A=$b"));
        CHECK_CONTAINS(findingIds(*traceOn(rig, {.text = "true", .folder = "/no such folder"}).result), "cannot-start");
        CHECK_TEXT(findingIds(*traceOn(rig, {.text = "no-such-program"}).result), "cannot-start");
    }

    void badApplications_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("id");
        QTest::addColumn<bool>("keepsFrames");
        const QString work = "for _ in frames(10): pass\n";
        QTest::newRow("exception") << work + "raise ValueError('oops')"
                                   << "program-failed" << true;
        QTest::newRow("crash") << work + "os.kill(os.getpid(), signal.SIGSEGV)"
                               << "program-crashed" << true;
        QTest::newRow("daemon") << work
                + "if os.fork() == 0:\n os.setsid()\n if os.fork() == 0: print(os.getpid()); time.sleep(99)\n "
                  "os._exit(0)\ntime.sleep(0.3)"
                                << "processes-ended" << true;
        QTest::newRow("ignores SIGINT") << work + "signal.signal(signal.SIGINT, signal.SIG_IGN)\ntime.sleep(99)"
                                        << "program-killed" << true;
        QTest::newRow("flood") << work + "for _ in range(400): sys.stderr.write('x' * 100000)"
                               << "output-flood" << true;
        QTest::newRow("no frames") << "pass"
                                   << "no-frames" << false;
        QTest::newRow("no camera") << "cv2.VideoCapture('/dev/video63').read()"
                                   << "camera-missing" << false;
        QTest::newRow("no display") << work + "cv2.imshow('a', numpy.zeros((2, 2)))"
                                    << "no-display" << true;
    }

    void badApplications()
    {
        QFETCH(QString, script);
        QFETCH(QString, id);
        QFETCH(bool, keepsFrames);
        const Rig rig;
        const auto traced = traceScript(rig, "print(os.getpid())\n" + script.toStdString(),
                                        {.seconds = id == "program-killed" ? 5.0 : 0});
        CHECK_CONTAINS(findingIds(*traced.result), id.toStdString());
        QCOMPARE(numberOf(traced.result->metrics, "frames") >= 8, keepsFrames);
        QVERIFY(!words(traced.output).empty());
        for (const auto process : words(traced.output))
            QVERIFY(!isRunning(std::string(process)));
    }

    void outputAndExitStatusAreTheApplicationsOwn()
    {
        const Scratch files;
        const auto script =
            files.write("a.py", std::string(prelude) + "for _ in frames(5): pass\nprint(sys.argv[1:])\nsys.exit(7)");
        const auto outcome = runCli({"trace", "--board", "local", "--out", files / "runs", "--cwd", files.path(), "--",
                                     python, script, "--out", "a 'b'"});
        CHECK_TEXT(outcome.output, "['--out', \"a 'b'\"]\n");
        QCOMPARE(outcome.status, 7);
        const auto report = Json::parse(
            runCli({"report", files / "runs", "--format", "json", "--what-if", "capture wait:ms=0"}).output);
        CHECK_TEXT(report["frame"]["source"].text(), "file");
        QCOMPARE(metricsFromJson(report["what_if"]["metrics"])["fps"sv].origin(), Origin::Estimated);
    }

    void tracesAPipeline()
    {
        REQUIRE_GSTREAMER();
        const Rig rig;
        const auto result =
            traceOn(
                rig,
                {.kind = Launch::Kind::Pipeline,
                 .text =
                     "gst-launch-1.0 videotestsrc is-live=true ! 'video/x-raw, framerate=30/1' ! identity name=quick ! "
                     "tee name=t ! queue ! fakesink t. ! queue ! identity name=slow sleep-time=80000 ! fakesink",
                 .seconds = 3})
                .result;
        QVERIFY2(result->status == RunStatus::Complete, findingIds(*result).c_str());
        CHECK_TEXT(result->frameSource, "camera");
        CHECK_TEXT(result->pipeline->elements.at(result->pipeline->costliestElement.value()).name, "slow");
        QVERIFY(numberOf(result->metrics, "fps") < 12.6);
        QCOMPARE(numberOf(result->metrics, "source_fps"), 30.0);
    }

    void badPipelines()
    {
        const Rig rig;
        const auto unparsed = traceOn(rig, {.kind = Launch::Kind::Pipeline, .text = "videotestsrc ! ! nothing"}).result;
        CHECK_TEXT(findingIds(*unparsed), "bad-pipeline");
        const auto untraced = traceOn(rig,
                                      {.kind = Launch::Kind::Pipeline,
                                       .text = "videotestsrc num-buffers=5 ! identity ! fakesink",
                                       .environment = {"GST_TRACERS=absent"}})
                                  .result;
        CHECK_TEXT(findingIds(*untraced), "no-tracer");
        CHECK_CONTAINS(untraced->findings.at(0).message, "1.26.2");
        QCOMPARE(untraced->status, RunStatus::Failed);
    }

    void masksPasswordsAndNothingElse()
    {
        const PasswordMask passwords;
        for (const auto& [text, masked] : std::vector<std::pair<std::string, std::string>>{
                 {"rtsp://admin:secret@cam/1", "rtsp://admin:***@cam/1"},
                 {"a rtsp://me@corp:p@s:s@cam:554/x@y b", "a rtsp://me@corp:***@cam:554/x@y b"},
                 {"rtsp://u:a/b@cam,http://v:1234@h", "rtsp://u:***@cam,http://v:***@h"},
                 {"http://h/v?user=u&Password=abc&x=1", "http://h/v?user=u&Password=***&x=1"},
                 {"rtspsrc user-pw=\"a b\" ! x", "rtspsrc user-pw=\"***\" ! x"}})
            CHECK_TEXT(passwords.mask(text), masked);
        for (const std::string text : {"http://host:8080/a@b", "rtsp://user@cam:554/1", "rtsp://[::1]:554/a@b",
                                       "http://host:80 me@corp", "file:///a:b@c", "://", "password=", "x://u:"})
            CHECK_TEXT(passwords.mask(text), text);
    }

    void keepsPasswordsOutOfTheRunFile()
    {
        const Rig rig;
        writeFile(rig.board.home() / "app.py",
                  "import os, sys, time\n"
                  "url = sys.argv[1]\n"
                  "print(url[:15], end='', flush=True)\n"
                  "time.sleep(0.2)\n"
                  "print(url[15:], os.environ['CAMERA'], 'alone: ' + os.environ['CAMERA'][9:-4])\n"
                  "print('rtsp://u:' + 'third' + 'Secret@cam', end='', file=sys.stderr)\n");
        const auto traced = traceOn(rig,
                                    {.text = joinWords({"app.py", "rtsp://u:first' Secret@cam/1"}),
                                     .interpreter = shellQuoted(python),
                                     .environment = {"CAMERA=http://u:secondSecret@cam"},
                                     .seconds = 0});
        CHECK_CONTAINS(traced.output, "rtsp://u:first' Secret@cam/1 http://u:secondSecret@cam alone: secondSecret");
        CHECK_CONTAINS(traced.result->vendorLog, "rtsp://u:***@cam");
        traceOn(rig, {.text = "rtsp://u:fourthSecret@cam", .seconds = 0});
        traceOn(rig,
                {.kind = Launch::Kind::Pipeline,
                 .text = "nosuchsrc location=rtsp://u:fifthSecret@cam user-pw=sixthSecret ! fakesink",
                 .seconds = 0});
        const auto files = filesUnder(rig.out.path());
        QCOMPARE(files.size(), 3U);
        for (const auto& file : files) {
            const auto stored = file.filename().string() + readFile(file);
            CHECK_CONTAINS(stored, "rtsp://u:***@cam");
            QVERIFY2(!contains(stored, "Secret") && !contains(stored, "u:first"), file.c_str());
        }
    }

    void tracesAnEdgeAiConfig()
    {
        REQUIRE_GSTREAMER();
        const Rig rig({.soc = Soc::Tda4vm});
        rig.board.write("/opt/edgeai-gst-apps/apps_python/app_edgeai.py", R"py(import os, subprocess, sys
assert sys.argv[1:3] == ["-n", "-v"] and "flows" in open(sys.argv[3]).read() and os.environ["SOC"] == "j721e"
subprocess.run("gst-launch-1.0 -q videotestsrc is-live=true num-buffers=20 ! identity ! fakesink".split())
print("[UTILS] [yolox] Time for 'dl-inference':  4.50 ms (avg  4.50 ms)")
)py");
        const Scratch files;
        const auto config = files.write(
            "detect.yaml",
            "inputs: {a: {source: /dev/video2, framerate: 30}, b: {source: x.mp4}}\nflows: {f: [a, m, o]}\n");
        const auto result = traceOn(rig, {.kind = Launch::Kind::EdgeAiConfig, .text = config, .seconds = 0}).result;
        QVERIFY2(result->status == RunStatus::Complete, result->vendorLog.c_str());
        CHECK_TEXT(result->frameSource, "camera");
        QCOMPARE(numberOf(result->metrics, "inference_time"), 4.5);
        QVERIFY(numberOf(result->metrics, "fps") < 100);
        CHECK_TEXT(
            findingIds(
                *traceOn(rig, {.kind = Launch::Kind::EdgeAiConfig, .text = files.write("b.yaml", "a: 1")}).result),
            "bad-config");
    }
};

QTEST_GUILESS_MAIN(TestTracing)
#include "tst_tracing.moc"
