#include "core/analysis/application/chosen_frame.h"
#include "core/analysis/application/functions.h"
#include "core/analysis/pipeline/pipeline.h"
#include "core/figures/pipeline_figures.h"
#include "core/readers/gst_description.h"
#include "core/session/analyse.h"
#include "core/session/fold.h"
#include "core/session/make_report.h"
#include "core/store/active_settings.h"
#include "remote/jobs/trace_job.h"
#include "tests/support/gstreamer.h"
#include "tests/support/rig.h"

#include <fmt/format.h>

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// The system's own, which has PyGObject.
constexpr const char* python = "/usr/bin/python3";

constexpr const char* prelude = R"(import gi, sys, time
gi.require_version("Gst", "1.0")
from gi.repository import GLib, GObject, Gst
Gst.init(None)
def play(description):
    pipeline = Gst.parse_launch(description)
    pipeline.set_state(Gst.State.PLAYING)
    return pipeline
def finish(pipeline):
    pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, Gst.MessageType.EOS | Gst.MessageType.ERROR)
    pipeline.set_state(Gst.State.NULL)
CAMERA = "videotestsrc is-live=true num-buffers=12 ! video/x-raw,framerate=5/1,width=64,height=48 ! appsink name=sink"
)";

/// Identities with the factory names, class names and `model` property of NNStreamer's and TI's elements.
constexpr const char* vendorElements = R"(
identity = type(Gst.ElementFactory.make("identity", "parent"))
for factory, name in (("tensor_filter", "GstTensorFilter"), ("tidlinferer", "GstTIDLInferer"),
                      ("tidlpostproc", "GstTIDLPostProc")):
    element = type(name, (identity,), {"__gtype_name__": name, "model": GObject.Property(type=str)})
    Gst.Element.register(None, factory, 0, element)
)";

ResultPtr traceOn(const Rig& rig, const Launch& launch)
{
    auto board = rig.connect();
    return trace(board, {launch, rig.out.path()}, rig.context).result;
}

ResultPtr traceScript(const Rig& rig, const std::string& script, Launch::Kind kind = Launch::Kind::Application)
{
    writeFile(rig.board.home() / "app.py", prelude + script);
    return traceOn(rig, {.kind = kind, .text = "app.py", .interpreter = python, .seconds = 60});
}

ResultPtr tracePipeline(const Rig& rig, const std::string& afterCamera)
{
    return traceOn(
        rig,
        {.kind = Launch::Kind::Pipeline,
         .text = "videotestsrc is-live=true num-buffers=60 ! video/x-raw,framerate=30/1,width=64,height=48 ! "
             + afterCamera,
         .seconds = 60});
}

const PipelineElement& elementOf(const ResultPtr& result, const std::string& name)
{
    const auto& elements = result->pipeline->elements;
    return elements.at(
        static_cast<std::size_t>(std::ranges::find(elements, name, &PipelineElement::name) - elements.begin()));
}

std::string messagesOf(const ResultPtr& result)
{
    std::string text;
    for (const auto& finding : result->findings)
        text += finding.message + "\n";
    return text;
}

std::string modelsIn(std::string_view command)
{
    std::vector<std::string> parts;
    for (const auto& element : modelElementsInCommand(command))
        parts.push_back(fmt::format("{}|{}|{}", element.name, element.modelPath, element.model));
    return joined(parts, " ");
}

} // namespace

class TestGstreamerApplications : public QObject {
    Q_OBJECT

private slots:
    void readsModelsFromADescription()
    {
        CHECK_TEXT(modelsIn("a name=x!tensor_filter framework=tensorflow-lite model=/m/face.tflite name=f!b name=y"),
                   "f|/m/face.tflite|face");
        CHECK_TEXT(modelsIn(R"(tensor_filter model = "/m/a ! b.tflite" t. ! tensor_filter model=/m/c\ d.tflite)"),
                   "|/m/a ! b.tflite|a ! b |/m/c d.tflite|c d");
        CHECK_TEXT(modelsIn("tensor_filter model=init.pb,predict.pb"), "|init.pb,predict.pb|init");
        CHECK_TEXT(modelsIn("tiovxdlpreproc model=/zoo/a ! tidlinferer target=1 model=/zoo/ONR-yolox-0.5/ ! "
                            "tidlpostproc model=/zoo/a"),
                   "|/zoo/ONR-yolox-0.5/|ONR-yolox-0.5");
        CHECK_TEXT(modelsIn("sh -c 'gst-launch-1.0 a ! tensor_filter model=m.tflite ! b'"), "|m.tflite|m");
        CHECK_TEXT(modelsIn("tensor_filter name=late ! other model=m.tflite"), "late||");
        CHECK_TEXT(modelsIn("demo model=m.tflite \"open"), "");
    }

    void tracesAShellScriptAroundGstLaunch()
    {
        REQUIRE_GSTREAMER();
        const Scratch files;
        const auto script = files.write("run.sh", R"(echo own words
gst-launch-1.0 -q videotestsrc is-live=true num-buffers=40 ! video/x-raw,framerate=20/1,width=64,height=48 ! \
    videorate ! video/x-raw,framerate=10/1 ! queue name=handover ! identity name=slow sleep-time=20000 ! fakesink
)");
        const auto outcome =
            runCli({"trace", "--board", "local", "--out", files / "runs", "--gst-tracer", "--", "sh", script});
        QCOMPARE(outcome.status, 0);
        CHECK_TEXT(outcome.output, "own words\n");
        const auto run =
            Json::parse(runCli({"report", files / "runs", "--format", "json"}).output)["runs"].items().at(0);
        CHECK_TEXT(run["source"].text(), "pipeline");
        CHECK_TEXT(run["frame_source"].text(), "camera");
        QCOMPARE(numberOf(metricsFromJson(run["metrics"]), "source_fps"), 20.0);
        CHECK_CONTAINS(run["findings"].dump(), "slow takes");

        const std::vector<std::string> start{"trace", "--board", "local", "--out", files / "runs", "--gst-tracer"};
        const auto with = [&](std::vector<std::string> words) {
            words.insert(words.begin(), start.begin(), start.end());
            return runCli(words);
        };
        QCOMPARE(with({"--gst", "fakesrc ! fakesink"}).status, 2);
        QCOMPARE(with({"--frame-at", "step", "--", "true"}).status, 2);
        CHECK_CONTAINS(with({"--", "true"}).errors, "[no-tracer]");
        const auto failed = with({"--", "sh", "-c", "exit 7"});
        QCOMPARE(failed.status, 7);
        CHECK_CONTAINS(failed.errors, "[program-failed]");
        QVERIFY(!contains(failed.errors, "[no-tracer]"));
    }

    void aStoredCommandIsAnApplicationToThoseWhoDoNotKnowItsKind()
    {
        const Launch launch{.name = "demo", .kind = Launch::Kind::GstCommand, .text = "a.py", .interpreter = "python3"};
        QVERIFY(launchFromJson(toJson(launch)) == launch);
        auto application = launch;
        application.kind = Launch::Kind::Application;
        QVERIFY(launchFromJson(toJson(launch).set("kind", "unknown")) == application);

        auto other = launch;
        other.interpreter = "other";
        for (const auto& changed : {application, other})
            QVERIFY(fingerprintOf(activeSetting(changed), "/") != fingerprintOf(activeSetting(launch), "/"));
    }

    void tiesElementsToTheModelsOfAnApplication()
    {
        REQUIRE_GSTREAMER();
        const Rig rig;
        const auto script = std::string(vendorElements) + R"py(
finish(play("""videotestsrc num-buffers=20 ! video/x-raw,width=64,height=48 !
    tensor_filter model=/opt/first.tflite ! tensor_filter name=named model="/opt/my models/second.tflite" !
    tensor_filter model=/opt/third.tflite sleep-time=30000 ! tidlinferer model=/opt/model_zoo/ONR-OD-8200/ !
    tidlpostproc name=post model=/opt/model_zoo/ONR-OD-8200 ! fakesink
"""))
)py";
        CHECK_CONTAINS(messagesOf(traceScript(rig, script)), "--gst-tracer");
        const auto result = traceScript(rig, script, Launch::Kind::GstCommand);
        QVERIFY2(result->status == RunStatus::Complete, (messagesOf(result) + result->vendorLog).c_str());
        CHECK_TEXT(result->frameSource, "file");
        std::vector<std::string> models;
        for (const auto& element : result->pipeline->elements)
            models.push_back(element.model);
        CHECK_TEXT(joined(models, " "), "first second third ONR-OD-8200");
        CHECK_TEXT(elementOf(result, "named").modelPath, "/opt/my models/second.tflite");
        CHECK_CONTAINS(messagesOf(result), "(third) is the bottleneck");

        Metrics alone;
        alone.set(metric::wallTimeMean, Value::measured(2.5));
        const auto bench = analyse(fold({runHeader("third", RunSource::Report, ""), givenEvent(alone), endEvent()}));
        const auto report = makeReport({.results = {result, bench}});
        CHECK_CONTAINS(report.advice.at(0).nextStep, "Alone, third takes 2.5");
        CHECK_CONTAINS(writeText(report), "Alone ms");
        std::vector<std::string> times;
        const auto json = Json::parse(writeJson(report));
        for (const auto& element : json["runs"].items().at(0)["elements"].items()) {
            if (const auto time = metricsFromJson(element["metrics"])[metric::benchTime])
                times.push_back(fmt::format("{} {}", element["model"].text(), *time));
        }
        CHECK_TEXT(joined(times, ","), "third 2.5");
    }

    void guessesNoModel()
    {
        const auto modelsOf = [](const std::string& text, const std::vector<std::string>& names) {
            auto run = fold({runHeader("pipeline", RunSource::Pipeline, "")});
            run.launched.launch.text = text;
            for (const auto& name : names)
                run.pipeline.pads.push_back({.element = name, .pad = "src", .records = {{100, 10}, {200, 10}}});
            const auto result = analyse(run);
            std::string models;
            for (const auto& name : names)
                models += "[" + elementOf(result, name).model + "]";
            return models;
        };
        const std::string two = "tensor_filter model=a.tflite ! tensor_filter model=b.tflite";
        CHECK_TEXT(modelsOf(two, {"tensorfilter10", "tensorfilter9"}), "[b][a]");
        CHECK_TEXT(modelsOf(two, {"tensorfilter1"}), "[]");
        CHECK_TEXT(modelsOf("tensor_filter model=a.tflite", {"tensorfilter0", "tensorfilter1"}), "[][]");
        CHECK_TEXT(modelsOf("tensor_filter name=f model=a.tflite tensor_filter name=f model=b.tflite", {"f"}), "[]");
    }

    void waitingOnAnAppsinkIsCapture_data()
    {
        QTest::addColumn<QString>("script");
        const QString loop = "pipeline = play(CAMERA)\nsink = pipeline.get_by_name('sink')\n"
                             "while not sink.get_property('eos') or not seen:\n"
                             "    if %1:\n        seen += 1\n        time.sleep(0.01)\n"
                             "assert seen == 12, seen\nfinish(pipeline)\n";
        const QString gstApp = "gi.require_version('GstApp', '1.0')\nfrom gi.repository import GstApp\n";
        QTest::newRow("signal") << loop.arg("sink.emit('pull-sample')");
        QTest::newRow("polled signal") << loop.arg("sink.emit('try-pull-sample', 20 * Gst.MSECOND)");
        QTest::newRow("method") << gstApp + loop.arg("sink.pull_sample()");
        QTest::newRow("polled method") << gstApp + loop.arg("sink.try_pull_sample(timeout=20 * Gst.MSECOND)");
        QTest::newRow("callback") << R"(def on_sample(sink, samples):
    samples.append(sink.emit("pull-sample").get_buffer().pts)
    time.sleep(0.01)
    return Gst.FlowReturn.OK
def never(sink):
    sys.exit(3)
pipeline = Gst.parse_launch(CAMERA + " emit-signals=true")
sink, samples = pipeline.get_by_name("sink"), []
sink.connect("new-sample", on_sample, samples)
sink.connect("new-sample", never)
assert sink.disconnect_by_func(never) == 1
pipeline.set_state(Gst.State.PLAYING)
finish(pipeline)
assert len(samples) == 12
)";
    }

    void waitingOnAnAppsinkIsCapture()
    {
        QFETCH(QString, script);
        REQUIRE_GSTREAMER();
        const Rig rig;
        const auto result = traceScript(rig, "seen = 0\n" + script.toStdString());
        QVERIFY2(result->status == RunStatus::Complete, (messagesOf(result) + result->vendorLog).c_str());
        CHECK_TEXT(result->frameSource, "camera");
        QCOMPARE(numberOf(result->metrics, "source_fps"), 5.0);
        QCOMPARE(numberOf(result->metrics, "frames"), 11.0);
        const auto frame = tracedFrame(result, {}, 30, {});
        CHECK_TEXT(frame.stages.at(0).name, "Capture wait");
        const double rest = numberOf(frame.metrics, "unattributed_time");
        QVERIFY(rest >= 10 && rest < numberOf(frame.stages.at(0).metrics, "time"));
        for (const auto& thread : otherThreadsFunctions(*result->application)) {
            for (const auto& function : thread.functions)
                QVERIFY(numberOf(function.metrics, "share") <= 100.001);
        }
        const auto advice = makeReport({.results = {result}}).advice;
        const auto missed =
            std::ranges::find_if(advice, [](const Advice& one) { return one.id == finding::budgetMissed; });
        QVERIFY(missed != advice.end());
        CHECK_CONTAINS(missed->nextStep, "The camera gives only 5 FPS");
    }

    void anAppsinkBehindAFileIsNoCamera()
    {
        REQUIRE_GSTREAMER();
        const Rig rig;
        const auto result = traceScript(rig, R"(pipeline = play(CAMERA.replace("is-live=true", "") + " sync=false")
while pipeline.get_by_name("sink").emit("pull-sample"):
    pass
finish(pipeline)
)");
        CHECK_TEXT(result->frameSource, "file");
    }

    void aBranchBehindALeakyQueueHasItsOwnRate()
    {
        REQUIRE_GSTREAMER();
        const Rig rig;
        for (const std::string leak : {"downstream", "upstream"}) {
            // The branch ends in a valve, so only the other one reaches a sink.
            const auto result = tracePipeline(
                rig,
                "tee name=t ! queue ! identity name=quick ! fakesink t. ! queue name=drop max-size-buffers=2 leaky="
                    + leak
                    + " ! identity name=slow sleep-time=120000 ! valve drop=true drop-mode=1 ! fakesink async=false");
            QVERIFY2(elementOf(result, "slow").leakyQueue, messagesOf(result).c_str());
            CHECK_TEXT(elementOf(result, "slow").leakyQueue.value().name, "drop");
            QVERIFY(!elementOf(result, "quick").leakyQueue);
            const double branchFps = numberOf(result->metrics, "branch_fps");
            QVERIFY(branchFps < 8.4 && numberOf(result->metrics, "fps") > branchFps);
            const auto rate = fmt::format("at {:.1f} FPS", branchFps);
            CHECK_CONTAINS(messagesOf(result), "slow is the bottleneck of its branch, " + rate);
            CHECK_CONTAINS(pacingFigure(result).title, "leaky drop");
            CHECK_CONTAINS(std::get<BarChart>(threadsFigure(result).chart).rows.back().endLabel, rate);
            const auto advice = makeReport({.results = {result}}).advice.at(0);
            CHECK_TEXT(advice.title, "slow limits its branch");
            CHECK_CONTAINS(advice.evidence, rate);
            const double room = 1000 / branchFps - 1000 / elementOf(result, "slow").leakyQueue.value().inputFps;
            QVERIFY(*advice.gain <= room + 1e-6);
        }
    }

    void aQueueThatFillsUpIsNotLeaky()
    {
        REQUIRE_GSTREAMER();
        const Rig rig;
        const auto result = tracePipeline(rig, "queue ! identity name=slow sleep-time=50000 ! fakesink");
        QVERIFY(!elementOf(result, "slow").leakyQueue && !result->metrics[metric::branchFps]);
    }

    void aLeakyBranchHidesNoOtherBottleneck()
    {
        REQUIRE_GSTREAMER();
        const Rig rig;
        const auto result = tracePipeline(rig,
                                          "identity name=trunk sleep-time=50000 ! queue leaky=2 max-size-buffers=1 ! "
                                          "identity name=slow sleep-time=200000 ! fakesink");
        CHECK_CONTAINS(messagesOf(result), "slow is the bottleneck of its branch");
        CHECK_CONTAINS(messagesOf(result), "trunk is the bottleneck at");
    }
};

QTEST_GUILESS_MAIN(TestGstreamerApplications)
#include "tst_gstreamer_applications.moc"
