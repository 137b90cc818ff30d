#include "core/events/event.h"
#include "tests/support/large_models.h"
#include "tests/support/pythons.h"
#include "tests/support/support.h"

#include <sys/stat.h>

using namespace npuscope;
using namespace npuscope::test;

namespace {

using Words = std::vector<std::string>;

const Path resources = Path(NPUSCOPE_SOURCE) / "resources";

const std::string withInterpreter = R"(
try:
    from tflite_runtime.interpreter import Interpreter
except ImportError:
    from ai_edge_litert.interpreter import Interpreter
)";

struct Call {
    std::uint64_t pid, tid, start, end, busy, count;
    std::string kind, name;
};

struct Trace : Outcome {
    std::string text;
    std::vector<Call> calls;
    /// Each is a key and its text.
    Words messages;
    Words threads;

    /// Throws if a line breaks the format.
    void add(std::string_view line)
    {
        const auto fields = split(line, ' ');
        const auto number = [&](std::size_t index) { return parseCount(fields.at(index)).value(); };
        const auto from = [&](std::size_t index) { return std::string(fields.at(index).data(), line.end()); };
        if (fields.at(0) == "M")
            messages.push_back(from(2));
        else if (fields.at(0) == "T")
            threads.push_back(from(3));
        else
            calls.push_back(
                {number(1), number(2), number(3), number(4), number(5), number(6), std::string(fields.at(7)), from(8)});
    }

    /// Like "capture read clip.avi, drawing cv2.circle x468".
    std::string outline() const
    {
        Words parts;
        for (const auto& call : calls)
            parts.push_back(call.kind + " " + call.name + (call.count > 1 ? " x" + std::to_string(call.count) : ""));
        return joined(parts, ", ");
    }

    int count(std::string_view kind, std::string_view namePart = {}) const
    {
        int total = 0;
        for (const auto& call : calls)
            total += call.kind == kind && contains(call.name, namePart) ? static_cast<int>(call.count) : 0;
        return total;
    }
};

/// A folder laid out as the agent does it, with the Python that is being tested.
class Board : public Scratch {
public:
    Board()
    {
        std::filesystem::copy(resources / "board/hook", *this / "hook");
        std::filesystem::copy(resources / "marks/npuscope.py", *this / "hook");
        makeFolder(*this / "site");
    }

    /// `command` may begin with variables.
    Trace run(const Words& command) const
    {
        const auto file = write("trace", "");
        Words all{"env", "-C", path(), "PYTHONPATH=hook:site", "NPUSCOPE_TRACE=" + file.string()};
        all.insert(all.end(), command.begin(), command.end());
        Trace trace;
        static_cast<Outcome&>(trace) = runProgram(all);
        trace.text = readFile(file);
        for (const auto line : lines(trace.text))
            trace.add(line);
        return trace;
    }

    Trace python(const std::string& program, Words variables = {}) const
    {
        variables.insert(variables.end(), {interpreter(), write("app.py", program)});
        return run(variables);
    }

    static std::string interpreter()
    {
        QFETCH_GLOBAL(const QString, python);
        return python.toStdString();
    }

    static std::string interpreterWithRuntimes()
    {
        return interpreter() == newestPython ? newestPythonWithRuntimes : interpreter();
    }

    Trace pythonWithRuntimes(const std::string& program, Words variables = {}) const
    {
        variables.insert(variables.end(), {interpreterWithRuntimes(), write("app.py", withInterpreter + program)});
        return run(variables);
    }
};

const std::string withPicture = R"(
import cv2, numpy, os, sys, threading, time
picture = numpy.zeros((32, 32, 3), numpy.uint8)
def draw(times):
    for _ in range(times):
        cv2.circle(picture, (4, 4), 1, (0, 255, 0))
)";

} // namespace

#define CHECK_RAN(trace) QVERIFY2((trace).status == 0, (trace).errors.c_str())

/// The hook for Python applications, and the marks.
class TestHook : public QObject {
    Q_OBJECT

private slots:
    /// Every test runs on each. NPUSCOPE_TEST_PYTHON picks another Python that has OpenCV and LiteRT.
    void initTestCase_data()
    {
        QTest::addColumn<QString>("python");
        QTest::newRow("oldest") << oldestPython;
        QTest::newRow("tools") << qEnvironmentVariable("NPUSCOPE_TEST_PYTHON", toolsPython);
        QTest::newRow("newest") << newestPython;
    }

    void tracesTheExample()
    {
        const auto trace = Board().run({"NPUSCOPE_FRAME_AT=App.process_frame", Board::interpreterWithRuntimes(),
                                        resources / "examples/face-app/app.py", "--models",
                                        sampleModel("face_detector").parent_path(), "--frames", "33"});
        CHECK_RAN(trace);
        CHECK_CONTAINS(trace.output, "33 frames, 23 with a face");
        QCOMPARE(trace.count("capture", "read clip.avi"), 33);
        QCOMPARE(trace.count("frame"), 33);
        QCOMPARE(trace.count("model", sampleModel("face_detector").string()), 33);
        QCOMPARE(trace.count("model", "iris_landmarks"), 46);
        QCOMPARE(trace.count("drawing", "cv2.circle"), 23 * 468);
        QVERIFY(trace.calls.size() < 1000);
        QVERIFY(trace.messages.at(0).starts_with("python 3."));
        CHECK_TEXT(trace.messages.at(1), "cpu-only " + sampleModel("face_detector").string());
        QVERIFY(trace.messages.back().starts_with("source file 30 /"));
        CHECK_TEXT(joined(trace.threads, ","), "MainThread");

        std::uint64_t lastEnd = 0;
        std::uint64_t lastBoundary = 0;
        for (const auto& call : trace.calls) {
            const bool isSum = call.kind == "drawing" || call.kind == "preprocessing";
            QVERIFY(call.start >= (isSum ? lastBoundary : lastEnd));
            QVERIFY(call.start + call.busy <= call.end);
            lastEnd = std::max(lastEnd, call.end);
            lastBoundary = isSum ? lastBoundary : call.end;
        }
    }

    void leavesTheApplicationAsItIs()
    {
        const Board board;
        board.write("site/sitecustomize.py", "print('the own sitecustomize')\nmine = 1\n");
        const auto program = withPicture + R"(
import copy, inspect, pickle, signal, sitecustomize
class Holder:
    flip = cv2.flip
print(Holder().flip(picture, 1).shape, cv2.flip, cv2.flip.__name__, cv2.flip.__doc__, inspect.isbuiltin(cv2.flip))
print(pickle.loads(pickle.dumps(cv2.flip)) is copy.deepcopy(cv2.flip) is cv2.flip)
print(type(cv2.VideoCapture()), Interpreter.__mro__, inspect.signature(Interpreter), type(cv2.__loader__))
print(sitecustomize.mine, signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGPIPE), sys.getprofile())
if sys.version_info < (3, 11):
    sys.tracebacklimit = 0
try:
    Interpreter('absent.tflite')
finally:
    cv2.resize(None, (1, 1))
)";
        const auto plain = board.pythonWithRuntimes(program, {"PYTHONPATH=site"});
        const auto hooked = board.pythonWithRuntimes(program);
        const auto idle = board.pythonWithRuntimes(program, {"NPUSCOPE_TRACE="});
        CHECK_CONTAINS(plain.errors, "cv2.error");
        QCOMPARE(hooked.count("preprocessing", "cv2.flip"), 1);
        QVERIFY(idle.text.empty());
        for (const auto& trace : {hooked, idle, board.pythonWithRuntimes(program, {"NPUSCOPE_TRACE=absent/trace"})}) {
            CHECK_TEXT(trace.output, plain.output);
            CHECK_TEXT(trace.errors, plain.errors);
            QCOMPARE(trace.status, plain.status);
        }
    }

    void tiesModelsToFiles()
    {
        const Board board;
        std::filesystem::copy(sampleModel("face_detector"), board / "a b.tflite");
        board.write("site/onnxruntime.py", R"(
class InferenceSession:
    def __init__(self, path_or_bytes): pass
    def run(self, *_): pass
)");
        const auto trace = board.pythonWithRuntimes(R"(
import onnxruntime, pathlib
path = pathlib.Path('a b.tflite')
for interpreter in Interpreter(str(path)), Interpreter(model_content=path.read_bytes()):
    interpreter.allocate_tensors()
    interpreter.invoke()
if 'litert' in Interpreter.__module__:
    from ai_edge_litert.compiled_model import CompiledModel
    compiled = CompiledModel.from_file(str(path))
    compiled.run_by_index(0, compiled.create_input_buffers(0), compiled.create_output_buffers(0))
pathlib.Path('one.onnx').write_bytes(b'111')
pathlib.Path('two.onnx').write_bytes(b'222')
for content in b'111', b'333':
    onnxruntime.InferenceSession(content).run(None, {})
)");
        CHECK_RAN(trace);
        QCOMPARE(trace.count("model", (board / "a b.tflite").string()), Board::interpreter() == oldestPython ? 2 : 3);
        CHECK_CONTAINS(trace.outline(), (board / "one.onnx").string() + ", model model-3-bytes");
    }

    void timesRunAsyncUntilItsCallback()
    {
        const Board board;
        board.write("chain.onnx", onnxChain(3));
        const auto trace = board.pythonWithRuntimes(R"(
import npuscope, numpy, onnxruntime, threading, time
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 2
session = onnxruntime.InferenceSession('chain.onnx', options, ['CPUExecutionProvider'])
feed = {'t0': numpy.zeros(16, 'float32')}
def callback(outputs, done, error):
    print(outputs[0].shape, repr(error))
    done.set()
done = threading.Event()
session.run_async(None, feed, callback, done)
done.wait()
# This inference takes long enough for other work to begin beside it.
class Late:
    def __getattr__(self, name, real=session._sess):
        if name == 'run_async':
            return lambda *args: threading.Timer(0.1, real.run_async, args).start()
        return getattr(real, name)
session._sess = Late()
done = threading.Event()
session.run_async(None, feed, callback=callback, user_data=done)
with npuscope.stage('meanwhile'):
    done.wait()
)");
        CHECK_RAN(trace);
        CHECK_TEXT(trace.output, "(16,) ''\n(16,) ''\n");
        CHECK_CONTAINS(joined(trace.messages, "|"), "|cpu-only " + (board / "chain.onnx").string());
        QVERIFY(trace.calls.at(0).kind == "model" && trace.calls[0].tid == trace.calls[0].pid);
        const auto& overlapping = trace.calls.at(trace.calls.size() - 2);
        QVERIFY(overlapping.kind == "model" && overlapping.tid != overlapping.pid && overlapping.busy >= 100'000'000);
        CHECK_CONTAINS(joined(trace.threads, ","), "run_async 1");
    }

    /// The stand-ins have the modules, classes and signatures of DLR 1.10 and picamera2 0.3.
    void timesDlrAndPicamera()
    {
        const Board board;
        for (const auto* folder : {"site/dlr", "site/picamera2"})
            makeFolder(board / folder);
        board.write("site/dlr/__init__.py", "from .api import DLRModel\n");
        board.write("site/dlr/api.py", R"(
class DLRModel:
    def __init__(self, model_path, dev_type=None, dev_id=None): pass
    def run(self, input_values): return [input_values]
)");
        board.write("site/picamera2/__init__.py", "from .picamera2 import Picamera2\n");
        board.write("site/picamera2/picamera2.py", R"(
class Picamera2:
    def start(self, config=None, show_preview=False):
        self.camera_config = config
    def capture_array(self, name='main', wait=None, signal_function=None): return name
)");
        const auto trace = board.python(R"(
import dlr, picamera2
camera = picamera2.Picamera2()
camera.start({'controls': {'FrameDurationLimits': (40000, 40000)}})
print(dlr.DLRModel('/zoo/artifacts', 'cpu').run(camera.capture_array('lores')))
)");
        CHECK_TEXT(trace.output, "['lores']\n");
        CHECK_TEXT(trace.outline(), "capture capture_array picamera2, model /zoo/artifacts");
        CHECK_TEXT(trace.messages.back(), "source camera 25 picamera2");
    }

    void runsTheTfLiteRunner()
    {
        const Board board;
        const Json load = Json::Object{{"type", "load"},
                                       {"path", sampleModel("face_detector").string()},
                                       {"threads", 1},
                                       {"inputs", Json::Array{}},
                                       {"pass", "latency"}};
        const auto requests = R"({"type": "runtime"})"
                              "\n"
            + load.dump()
            + "\n"
              R"({"type": "invoke"})"
              "\n";
        const auto outcome = runProgram({"sh", "-c", R"(exec "$0" "$1" 3>&1)", Board::interpreterWithRuntimes(),
                                         resources / "board/tflite_runner.py"},
                                        requests);
        CHECK_RAN(outcome);
        CHECK_CONTAINS(outcome.output, R"({"type": "invoke", "ns": )");
        // Where there is no runtime, it must still start, and say so.
        const auto bare = runProgram(
            {"sh", "-c", R"(exec "$0" -I -S "$1" 3>&1)", Board::interpreter(), resources / "board/tflite_runner.py"},
            R"({"type": "runtime"})");
        CHECK_CONTAINS(bare.output, "no-python-runtime");
    }

    void keepsOpenCvWorking()
    {
        const auto trace = Board().python(withPicture + R"(
print(cv2.resize(picture, dsize=(4, 2)).shape, cv2.resize.__name__, cv2.resize.__doc__[:7], callable(cv2.resize))
)");
        CHECK_TEXT(trace.output + trace.errors, "(2, 4, 3) resize resize( True\n");
        CHECK_TEXT(trace.outline(), "preprocessing cv2.resize");
    }

    void writesEachSumOnceAcrossThreadsAndForks()
    {
        const auto trace = Board().python(withPicture + R"(
worker = threading.Thread(target=draw, args=(20,), name='the\nworker')
worker.start()
worker.join()
drawn = threading.Event()
threading.Thread(target=lambda: (draw(4000), drawn.set(), time.sleep(60)), name='idle', daemon=True).start()
drawn.wait()
draw(1)
if os.fork() == 0:
    draw(300)
    os._exit(0)
os.wait()
)");
        CHECK_RAN(trace);
        QCOMPARE(trace.count("drawing"), 4321);
        QCOMPARE(trace.threads.size(), 4U);
        CHECK_TEXT(trace.threads.front(), "the worker");
    }

    void keepsCallsBeforeACrash()
    {
        const auto trace = Board().python(withPicture + R"(
draw(1)
time.sleep(0.06)
draw(1)
cv2.imwrite('a.png', picture)
cv2.imread('a.png')
os.kill(os.getpid(), 9)
)");
        CHECK_TEXT(trace.outline(), "drawing cv2.circle, drawing cv2.circle, display cv2.imwrite, capture imread");
    }

    void dropsAndCountsWhenNobodyReads()
    {
        const Board board;
        QCOMPARE(mkfifo((board / "fifo").c_str(), 0600), 0);
        const auto program = R"(
import npuscope, os, signal
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
for _ in range(50000):
    npuscope.frame()
reader = os.open('fifo', os.O_RDONLY)
kept = os.read(reader, 1 << 22).count(b' frame frame\n')
npuscope.frame()
_, _, key, dropped, *_ = os.read(reader, 1 << 22).decode().split()
print(key, kept + int(dropped))
)";
        CHECK_TEXT(board.python(program, {"NPUSCOPE_TRACE=fifo"}).output, "dropped 50000\n");
    }

    void neverWritesToTheApplicationsFile()
    {
        const Board board;
        const auto trace = board.python(R"(
import npuscope, os
os.closerange(3, 100)
files = [open('own', 'a') for _ in range(10)]
npuscope.frame()
)");
        QCOMPARE(trace.count("frame"), 1);
        CHECK_TEXT(readFile(board / "own"), "");
    }

    void startsFramesAtAFunction_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<int>("frames");
        QTest::addColumn<bool>("mayProfile");
        QTest::newRow("function") << "process" << 3 << false;
        QTest::newRow("method") << "App.step" << 4 << false;
        QTest::newRow("two methods") << "step" << 8 << false;
        QTest::newRow("on a thread") << "helper.work" << 2 << false;
        QTest::newRow("never called") << "unused" << 0 << false;
        QTest::newRow("OpenCV") << "cv2.circle" << 3 << false;
        QTest::newRow("model") << "face_detector.tflite" << 0 << false;
        QTest::newRow("closure") << "inner" << 2 << true;
        QTest::newRow("generator") << "numbers" << 2 << true;
    }

    void startsFramesAtAFunction()
    {
        QFETCH(QString, name);
        QFETCH(int, frames);
        QFETCH(bool, mayProfile);
        const Board board;
        board.write("helper.py", "def work(): pass\n");
        const auto program = withPicture + R"(
import helper, inspect
def process(a, b=2, *, c=3):
    draw(1)
    return a + b + c
def unused(): pass
def numbers(): yield from range(3)
def outer(x):
    def inner(): return x
    return inner()
class Base:
    def step(self): return 1
class App(Base):
    def step(self): return super().step() + 1
for _ in range(2):
    worker = threading.Thread(target=helper.work)
    worker.start()
    worker.join()
steps = sum(App().step() for _ in range(4))
print(sum(map(process, range(3))), steps, outer(1) + outer(2), sum([*numbers(), *numbers()]))
print(inspect.signature(process))
for _ in range(300000):
    draw(0)
print(sys.getprofile())
)";
        const auto trace = board.python(program, {"NPUSCOPE_FRAME_AT=" + name.toStdString()});
        CHECK_RAN(trace);
        CHECK_CONTAINS(trace.output, std::string("18 8 3 6\n(a, b=2, *, c=3)\n") + (mayProfile ? "" : "None"));
        QCOMPARE(trace.count("frame"), frames);
    }

    void saysWhyASourceGivesNoPictures()
    {
        const Board board;
        for (const auto* folder : {"root/dev", "root/proc/812/fd"})
            makeFolder(board / folder);
        board.write("root/dev/video91", "");
        board.write("root/dev/video92", "");
        board.write("root/proc/812/comm", "viewer\n");
        std::filesystem::create_symlink("/dev/video91", board / "root/proc/812/fd/7");
        const auto program = withPicture + R"(
for source in 90, '/dev/video91', 92, 'absent.avi':
    cv2.VideoCapture(source, cv2.CAP_V4L2)
cv2.imshow('window', picture)
)";
        const auto trace = board.python(program, {"NPUSCOPE_SYSROOT=" + (board / "root").string()});
        CHECK_CONTAINS(joined(trace.messages, "|"),
                       "|camera-missing /dev/video90|camera-busy /dev/video91 viewer (process 812)"
                       "|camera-unusable /dev/video92|file-unreadable absent.avi|no-display OpenCV");
        CHECK_CONTAINS(trace.errors, "cv2.error");
    }

    void tellsCamerasFromFiles()
    {
        const Board board;
        board.write("site/cv2.py", R"(
class VideoCapture:
    def __init__(self, source): pass
    def isOpened(self): return True
    def get(self, _): return 29.97
    def read(self): return False, None
)");
        const auto trace = board.python(R"(
import cv2
cv2.VideoCapture(202)
cv2.VideoCapture('filesrc location=a.mp4 ! decodebin ! appsink')
cv2.VideoCapture('v4l2src device=/dev/video3 ! appsink')
camera = cv2.VideoCapture('rtsp://me:secret@camera.invalid/1')
camera.read()
camera.read()
)");
        CHECK_TEXT(joined({trace.messages.begin() + 1, trace.messages.end()}, "|"),
                   "source camera 29.97 /dev/video2|source file 29.97 filesrc location=a.mp4 ! decodebin ! appsink"
                   "|source camera 29.97 v4l2src device=/dev/video3 ! appsink"
                   "|source camera 29.97 rtsp://camera.invalid/1|camera-unusable rtsp://camera.invalid/1");
    }

    /// Distributions build OpenCV's classes as immutable types, as BytesIO is.
    void patchesImmutableClasses()
    {
        const Board board;
        board.write("site/cv2.py", "from io import BytesIO as VideoCapture\n");
        const auto trace = board.python("import cv2\nprint(cv2.VideoCapture(b'clip.avi').read())\n");
        CHECK_TEXT(trace.output, "b'clip.avi'\n");
        QCOMPARE(trace.count("capture", "read clip.avi"), 1);
    }

    void marksInPython()
    {
        const Board board;
        const auto program = withPicture + R"(
import npuscope
@npuscope.stage('outer')
def work():
    draw(1)
    with npuscope.stage('in\tner'), npuscope.model('/net.bin'):
        draw(1)
    return 7
npuscope.frame()
draw(1)
print(work())
)";
        CHECK_TEXT(board.python(program).outline(),
                   "frame frame, drawing cv2.circle, drawing cv2.circle, model /net.bin, stage in ner, stage outer");
        std::filesystem::copy(resources / "marks/npuscope.py", board.path());
        CHECK_TEXT(board.python(program, {"PYTHONPATH="}).outline(),
                   "frame frame, model /net.bin, stage in ner, stage outer");
        const auto alone = board.python(program, {"PYTHONPATH=", "NPUSCOPE_TRACE="});
        CHECK_TEXT(alone.output + alone.errors + alone.text, "7\n");
    }

    void marksInCpp()
    {
        const Board board;
        const auto source = board.write("app.cpp", R"(
#include <npuscope.h>
int main()
{
    errno = 0;
    for (int number = 0; number < 20000; ++number) {
        npuscope::frame();
        npuscope::Stage stage(number ? std::string(5000, 'x') : "two\nlines");
        npuscope::Model call("/net.tflite");
        if (number == 1 && !std::getenv("FLOOD"))
            break;
    }
    return errno;
})");
        const auto built = runProgram({"g++", "-std=c++11", "-O2", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I",
                                       resources / "marks", source, "-o", board / "app"});
        CHECK_RAN(built);
        const auto trace = board.run({"./app"});
        CHECK_RAN(trace);
        CHECK_TEXT(trace.outline(),
                   "frame frame, model /net.tflite, stage two lines, frame frame, model /net.tflite, stage "
                       + std::string(1000, 'x'));
        CHECK_TEXT(joined(trace.threads, ","), "app");
        QCOMPARE(runProgram({board / "app"}).status, 0);
        QCOMPARE(mkfifo((board / "fifo").c_str(), 0600), 0);
        QCOMPARE(board.run({"NPUSCOPE_TRACE=fifo", "FLOOD=1", "./app"}).status, 0);
    }
};

QTEST_GUILESS_MAIN(TestHook)
#include "tst_hook.moc"
