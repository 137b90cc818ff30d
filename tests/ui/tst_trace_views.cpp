#include "core/text/shell_words.h"
#include "tests/support/gstreamer.h"
#include "tests/support/rig.h"
#include "tests/support/window_driver.h"
#include "ui/widgets/figure_view.h"
#include "ui/widgets/flame_view.h"
#include "ui/widgets/table_view.h"

#include <fmt/format.h>

#include <QDialog>

using namespace npuscope;
using namespace npuscope::test;

class TestTraceViews : public QObject {
    Q_OBJECT

private slots:
    void goesFromAFrameToAModelsLayers()
    {
        const TestBoard board;
        board.shareProcessorLoad();
        const Scratch workspace;
        WindowDriver user(workspace.path());
        auto& library = user.window.workbench().library();
        user.addBoard(board.address(), "Stand-in board");
        user.click("Trust and Connect");
        user.settle();
        library.edit([](Workspace& edited) { edited.settings.useNpu = false; });
        const std::string example = NPUSCOPE_SOURCE "/resources/examples/face-app/app.py";
        user.click("Trace…");
        user.type("Command", toQt(joinWords({example, "--models", NPUSCOPE_SAMPLES, "--frames", "60"})));
        user.type("With", toQt(shellQuoted(NPUSCOPE_DEPS "/python/bin/python")));
        user.type("Seconds", "100");
        user.snapshot("trace-dialog", user.find<QDialog>());
        user.click("Start");
        user.settle();
        CHECK_TEXT(library.workspace().launches.at(0).name, "app.py");
        auto* strip = user.find<FigureView>("Frames");
        CHECK_CONTAINS(strip->figure().title, "FPS from a file");
        user.snapshot("traced-frame");
        user.click("Functions");
        const auto slowest = user.cell("Functions table", "decode_boxes", "Slowest line").text;
        user.clickRow("Functions table", "decode_boxes");
        const auto& source = user.find<TableView>("Source table")->table().rows;
        const auto slowLine = std::ranges::find(source, true, &Row::isTotal);
        QVERIFY(slowLine != source.end());
        CHECK_TEXT("app.py:" + slowLine->key, slowest);
        CHECK_CONTAINS(slowLine->cells.back().text, "np.clip");
        user.snapshot("traced-functions");
        user.click("Frame bar");
        user.click("p95");
        CHECK_CONTAINS(user.find<FigureView>("Traced frame")->figure().subtitle, "the p95 of");

        const auto& profile = *library.selectedResult()->application;
        const auto withFace = std::find_if(profile.frames.begin() + 5, profile.frames.end(),
                                           [](const TracedFrame& frame) { return frame.group == 0; })
            - profile.frames.begin();
        user.clickChart("Frames", std::to_string(withFace));
        auto* timeline = user.find<FlameView>("Timeline chart");
        CHECK_CONTAINS(timeline->figure().title, fmt::format("Frame {} takes", withFace + 1));
        const auto& chart = timeline->navigator().chart();
        QVERIFY(timeline->navigator().isZoomed());
        QCOMPARE(chart.rows[0].size(), profile.frames.size());
        CHECK_TEXT(chart.counters.front().label, "Core 0");
        // Python with NumPy and OpenCV takes more than 20 MB.
        QVERIFY(chart.counters.back().label == "Memory" && chart.counters.back().highest > 20);
        const auto& calls = chart.rows.at(2);
        const auto iris = std::ranges::find_if(calls, [&](const FlameSpan& span) {
            return span.start > chart.rows[0][withFace].start && chart.items[span.item].label == "iris_landmarks";
        });
        timeline->repaint();
        QTest::mouseClick(timeline, Qt::LeftButton, {},
                          timeline->rectOf({2, static_cast<std::size_t>(iris - calls.begin())}).center().toPoint());
        user.snapshot("traced-timeline");
        user.click("Show Its Layers");
        user.settle();
        CHECK_CONTAINS(user.find<FigureView>("Flame chart")->figure().title, "iris_landmarks");

        user.openTab("frame");
        user.click("Mean");
        QVERIFY(!timeline->navigator().isZoomed());
        user.snapshot("traced-timeline-of-all");
        user.click("Time per frame");
        QVERIFY(user.cell("Frame table", "iris_landmarks", "Alone").number
                && user.cell("Frame table", "iris_landmarks", "A call").number);
        user.snapshot("traced-table");
        user.click("Functions");
        user.snapshot("traced-functions-with-layers");
        const auto flame =
            std::get<std::shared_ptr<const FlameChart>>(user.find<FigureView>("Functions")->figure().chart);
        QVERIFY(std::ranges::count(flame->items, "CONV_2D", &FlameItem::type) > 0);
        user.click("What if");
        user.type("Time of Drawing", "50");
        user.settle();
        const auto rows = std::get<BarChart>(user.find<FigureView>("Frame time")->figure().chart).rows;
        QVERIFY(std::ranges::any_of(rows.at(1).segments, [](const BarSegment& segment) {
            return segment.hatched && std::abs(segment.value - 50) < 1e-6;
        }));
        user.type("Time of Drawing", "0");
        user.settle();
        user.snapshot("what-if");

        REQUIRE_GSTREAMER();
        user.click("Trace…");
        user.click("A GStreamer pipeline");
        user.type("Command",
                  "videotestsrc is-live=true ! videoconvert ! queue ! identity name=slow sleep-time=60000 ! fakesink");
        user.type("Save as", "camera");
        user.type("Seconds", "3");
        user.click("Start");
        user.settle();
        QCOMPARE(library.workspace().currentView, ViewKind::Pipeline);
        user.snapshot("pipeline");
        CHECK_CONTAINS(user.find<FigureView>("Pipeline")->figure().title, "slow");

        for (const auto* pipeline :
             {"videotestsrc num-buffers=5 ! fakesink", "videotestsrc num-buffers=6 ! fakesink"}) {
            user.click("Trace…");
            user.click("A GStreamer pipeline");
            user.type("Command", pipeline);
            user.type("Save as", "");
            user.click("Start");
            user.settle();
        }
        QCOMPARE(library.workspace().launches.size(), 4U);
    }

    void offersGstreamersTracerWhenThereAreNoFrames()
    {
        REQUIRE_GSTREAMER();
        const TestBoard board;
        const Scratch workspace;
        writeFile(board.home() / "demo.py", R"(import gi
gi.require_version("Gst", "1.0")
from gi.repository import GObject, Gst
Gst.init(None)
class GstTensorFilter(type(Gst.ElementFactory.make("identity"))):
    __gtype_name__ = "GstTensorFilter"
    model = GObject.Property(type=str)
Gst.Element.register(None, "tensor_filter", 0, GstTensorFilter)
pipeline = Gst.parse_launch("videotestsrc is-live=true num-buffers=60 ! tee name=t ! queue ! videoconvert ! fakesink "
    "t. ! queue leaky=2 max-size-buffers=2 ! tensor_filter model=/opt/detector.tflite sleep-time=80000 ! fakesink")
pipeline.set_state(Gst.State.PLAYING)
pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, Gst.MessageType.EOS)
pipeline.set_state(Gst.State.NULL)
)");
        WindowDriver user(workspace.path());
        auto& library = user.window.workbench().library();
        user.addBoard(board.address(), "Stand-in board");
        user.click("Trust and Connect");
        user.settle();
        user.click("Trace…");
        user.type("Command", "demo.py");
        user.type("With", "/usr/bin/python3");
        user.click("Start");
        user.settle();
        user.snapshot("no-frames");
        user.click("Trace with GStreamer's Tracer");
        user.settle();
        QCOMPARE(library.workspace().currentView, ViewKind::Pipeline);
        CHECK_CONTAINS(user.find<FigureView>("Pipeline")->figure().title, "tensorfilter0 (detector) limits its branch");
        user.snapshot("pipeline-branch");
        QCOMPARE(library.workspace().launches.size(), 2U);
        QCOMPARE(library.workspace().launches.at(0).kind, Launch::Kind::GstCommand);

        user.click("Trace…");
        QVERIFY(user.find<QWidget>("With")->isEnabled());
        user.snapshot("trace-dialog-gstreamer", user.find<QDialog>());
    }
};

QTEST_MAIN(TestTraceViews)
#include "tst_trace_views.moc"
