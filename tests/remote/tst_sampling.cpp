#include "core/analysis/application/chosen_frame.h"
#include "core/analysis/application/functions.h"
#include "core/session/make_report.h"
#include "core/text/shell_words.h"
#include "remote/jobs/trace_job.h"
#include "tests/support/pythons.h"
#include "tests/support/rig.h"

using namespace npuscope;
using namespace npuscope::test;

namespace {

struct Sampled {
    ResultPtr result;
    FrameTime frame;
    std::string output;

    /// An empty one if there is none of that name.
    FunctionTime function(const std::string& name) const
    {
        const auto found = std::ranges::find(frame.functions, name, &FunctionTime::name);
        return found == frame.functions.end() ? FunctionTime{.lines = {{}}} : *found;
    }
};

Sampled sampleScript(const Rig& rig, const std::string& script, Launch launch = {.seconds = 0})
{
    writeFile(rig.board.home() / "my app.py", script);
    launch.interpreter = shellQuoted(launch.interpreter.empty() ? toolsPython : launch.interpreter);
    launch.text = "'my app.py'";
    auto board = rig.connect();
    Sampled sampled;
    const auto keepOutput = [&](bool, const std::string& bytes) { sampled.output += bytes; };
    sampled.result = trace(board, {launch, rig.out.path(), keepOutput}, rig.context).result;
    sampled.frame = tracedFrame(sampled.result, {}, 30, {});
    return sampled;
}

/// It needs nothing but Python, and its waits are long, so a busy machine does not change which is the longest.
constexpr const char* plainApplication = R"(import npuscope, time
def wait():
    time.sleep(0.03)
class Tracker:
    def update(self):
        return [time.sleep(0.005) for _ in range(3)]
def step():
    wait()
    Tracker().update()
for _ in range(25):
    npuscope.frame()
    step()
)";

} // namespace

class TestSampling : public QObject {
    Q_OBJECT

private slots:
    void namesThreeFaultsWithinTheirOwnClocks()
    {
        const Rig rig;
        const auto sampled = sampleScript(rig,
                                          R"(import cv2, numpy, time
from ai_edge_litert.interpreter import Interpreter
KEY = "top-level secret"
def slow_loop():
    return sum([number * number % 7 for number in range(100_000)])
def slow_numpy(values):
    return numpy.exp(numpy.sin(values)).std()
def slow_sleep():
    time.sleep(0.006)
def start_up():
    time.sleep(0.7)  # start-up secret
def draw(picture):
    cv2.circle(picture, (500, 500), 480, (1, 2, 3), -1)
start_up()
model = Interpreter(")" + sampleModel("face_detector").string()
                                              + R"(")
model.allocate_tensors()
values, picture = numpy.arange(400_000.0), numpy.zeros((1000, 1000, 3), "uint8")
own, frames, end = [0, 0, 0], 0, time.monotonic() + 10
while time.monotonic() < end:
    model.invoke()
    draw(picture)
    for index, (function, args) in enumerate([(slow_loop, ()), (slow_numpy, (values,)), (slow_sleep, ())]):
        start = time.perf_counter()
        function(*args)
        own[index] += time.perf_counter() - start
    frames += 1
model.invoke()
open("own", "w").write(" ".join(str(1000 * each / frames) for each in own))
)");
        const auto ownText = readFile(rig.board.home() / "own");
        const auto own = words(ownText);
        for (std::size_t index = 0;
             const auto& [name, line] : {std::pair{"slow_loop", 5U}, {"slow_numpy", 7U}, {"slow_sleep", 9U}}) {
            const auto function = sampled.function(name);
            const double expected = parseNumber(own.at(index++)).value();
            qInfo("%s: %.2f ms sampled, %.2f ms by its own clock", name, numberOf(function.metrics, "time"), expected);
            CHECK_NEAR(numberOf(function.metrics, "time"), expected, std::max(1.0, 0.1 * expected));
            QCOMPARE(function.lines.front().line, line);
            QCOMPARE(function.metrics["time"sv].origin(), Origin::Sampled);
        }
        CHECK_TEXT(sampled.function("slow_sleep").lines.front().text, "    time.sleep(0.006)");
        CHECK_TEXT(sampled.function("start_up").name, "");

        double total = 0;
        for (const auto& function : sampled.frame.functions)
            total += numberOf(function.metrics, "time");
        CHECK_NEAR(total / numberOf(sampled.frame.metrics, "unattributed_time"), 1, 0.01);
        for (const auto& [name, line] : {std::pair{"face_detector", 20U}, {"Drawing", 13U}}) {
            const auto stage = std::ranges::find(sampled.frame.stages, name, &StageTime::name);
            QCOMPARE(stage->callers.at(0).lines.front().line, line);
        }

        const auto stored = readFile(filesUnder(rig.out.path()).at(0));
        CHECK_CONTAINS(stored, "def slow_sleep():");
        QVERIFY(!contains(stored, "secret"));
        QVERIFY(sampled.result->finding("source-kept"sv));
        const auto reopened = makeReport({.results = {openResult(rig.out.path())}, .targetFps = 500});
        CHECK_TEXT(reopened.advice.at(0).id, "slow-function");
        CHECK_CONTAINS(reopened.advice[0].title, sampled.frame.functions[0].name + ", my app.py:");
    }

    void samplesTheOldestAndTheNewestPython_data()
    {
        QTest::addColumn<QString>("python");
        QTest::newRow("oldest") << oldestPython;
        QTest::newRow("tools") << toolsPython;
        QTest::newRow("newest") << newestPython;
    }

    void samplesTheOldestAndTheNewestPython()
    {
        QFETCH(const QString, python);
        const Rig rig;
        const auto sampled = sampleScript(rig, plainApplication, {.interpreter = python.toStdString(), .seconds = 0});
        QVERIFY2(sampled.frame.functions.size() >= 2, (findingIds(*sampled.result) + sampled.output).c_str());
        CHECK_TEXT(sampled.frame.functions[0].name, "wait");
        QCOMPARE(sampled.frame.functions[0].lines.front().line, 3U);
        CHECK_TEXT(sampled.frame.functions[1].name, "Tracker.update");
        QCOMPARE(sampled.frame.functions[1].lines.front().line, 6U);
    }

    void samplesTheFunctionAtWhichFramesStart()
    {
        const Rig rig;
        const auto sampled =
            sampleScript(rig, "import time\ndef step():\n    time.sleep(0.02)\nfor _ in range(30): step()\n",
                         {.frameStart = "step", .seconds = 0});
        CHECK_TEXT(sampled.frame.functions.at(0).name, "step");
        QCOMPARE(sampled.frame.functions[0].lines.front().line, 3U);
    }

    void showsOtherThreadsAndProcessesApart()
    {
        const Rig rig;
        const auto sampled = sampleScript(rig, R"(import multiprocessing, npuscope, threading, time
def in_thread():
    time.sleep(60)
def in_process():
    time.sleep(60)
def in_frame():
    time.sleep(0.02)
multiprocessing.get_context("fork").Process(target=in_process, daemon=True).start()
threading.Thread(target=in_thread, daemon=True).start()
for _ in range(40):
    npuscope.frame()
    in_frame()
)");
        CHECK_TEXT(sampled.frame.functions.at(0).name, "in_frame");
        CHECK_TEXT(sampled.function("in_thread").name + sampled.function("in_process").name, "");
        std::map<std::string, std::string> threadOf;
        for (const auto& [thread, functions] : otherThreadsFunctions(*sampled.result->application))
            threadOf[functions.at(0).name] = thread;
        CHECK_CONTAINS(threadOf["in_process"], " of process ");
        QVERIFY(!threadOf["in_thread"].empty() && !contains(threadOf["in_thread"], "process"));
    }

    void sendsTheApplicationNoSignal()
    {
        const Rig rig;
        const auto sampled = sampleScript(rig, R"(import ctypes, npuscope, signal
got = []
for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
    signal.signal(number, lambda number, _: got.append(number))
usleep = ctypes.CDLL(None).usleep
for _ in range(20):
    npuscope.frame()
    got += [usleep(20_000)]
print(set(got))
)");
        CHECK_TEXT(sampled.output, "{0}\n");
        QCOMPARE(sampled.frame.functions.at(0).lines.front().line, 8U);
    }

    void keepsNoSourceWithoutSampling()
    {
        const Rig rig;
        const auto sampled = sampleScript(rig, plainApplication, {.seconds = 0, .sampleRate = 0});
        QCOMPARE(numberOf(sampled.result->metrics, "frames"), 24.0);
        QVERIFY(sampled.frame.functions.empty() && !sampled.result->finding("not-sampled"sv));
        QVERIFY(!contains(readFile(filesUnder(rig.out.path()).at(0)), "Tracker"));
    }

    void goesOnAndSaysWhyWhereSamplingIsImpossible()
    {
        const Rig rig;
        makeFolder(rig.board.home() / "lean");
        writeFile(rig.board.home() / "lean/ctypes.py", "raise ImportError('not in this image')\n");
        const auto sampled = sampleScript(rig, plainApplication, {.environment = {"PYTHONPATH=lean"}, .seconds = 0});
        QCOMPARE(sampled.result->status, RunStatus::Complete);
        QCOMPARE(numberOf(sampled.result->metrics, "frames"), 24.0);
        QVERIFY(sampled.result->finding("not-sampled"sv));
        CHECK_CONTAINS(sampled.result->finding("not-sampled"sv)->message, "has no ctypes module");
    }
};

QTEST_MAIN(TestSampling)
#include "tst_sampling.moc"
