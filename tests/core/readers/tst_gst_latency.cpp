#include "core/analysis/pipeline/pipeline.h"
#include "core/figures/pipeline_figures.h"
#include "core/readers/gst_latency_reader.h"
#include "core/session/gst_latency_file.h"
#include "tests/support/gstreamer.h"
#include "tests/support/support.h"

#include <fmt/format.h>

#include <QRegularExpression>

using namespace npuscope;
using namespace npuscope::test;

namespace {

constexpr std::int64_t millisecond = 1'000'000;

std::string record(const std::string& element, std::int64_t time, std::int64_t timestamp,
                   const std::string& pad = "src")
{
    return fmt::format("element-latency, element-id=(string)0x1, element=(string){}, src=(string){}, "
                       "time=(guint64){}, ts=(guint64){};",
                       element, pad, time, timestamp);
}

/// Elements with their ms inside, one after another, at 25 frames a second.
std::string chainLog(const std::vector<std::pair<std::string, int>>& chain, int frames = 20,
                     const std::string& prefix = "", const std::string& lineEnd = "\n")
{
    std::string text;
    for (int frame = 1; frame <= frames; ++frame) {
        auto now = 40 * millisecond * frame;
        for (const auto& [name, time] : chain) {
            now += time * millisecond + 1;
            text.append(prefix).append(record(name, time * millisecond + 1, now)).append(lineEnd);
        }
    }
    return text;
}

ResultPtr analyseTrace(std::string_view log, const std::string& output = "", const std::string& errors = "",
                       bool isLive = false)
{
    auto run = fold({runHeader("pipeline", RunSource::Pipeline, "local")});
    TracerReader reader;
    reader.feed(log);
    reader.finish();
    if (const auto event = reader.take())
        fold(run, *event);
    run.launched = {.output = output, .errors = errors};
    if (!isLive)
        fold(run, endEvent());
    return analyse(run, isLive);
}

struct Traced {
    std::string log;
    Outcome outcome;

    ResultPtr result() const { return analyseTrace(log, outcome.output, outcome.errors); }
    /// With gst-launch's output; as a saved log alone; and as one whose lines have lost their threads.
    Results inEveryForm() const
    {
        const QRegularExpression prefix("^.*GST_TRACER :0:: ", QRegularExpression::MultilineOption);
        return {result(), analyseTrace(log), analyseTrace(QString::fromStdString(log).remove(prefix).toStdString())};
    }
};

Traced launch(const std::string& pipeline, const std::string& tracers = "latency(flags=pipeline+element)")
{
    const Scratch scratch;
    const auto log = scratch.write("trace.log", "");
    std::vector<std::string> command{"env",
                                     "LC_ALL=C",
                                     "GST_DEBUG=GST_TRACER:7",
                                     "GST_TRACERS=" + tracers,
                                     "GST_DEBUG_FILE=" + log.string(),
                                     "gst-launch-1.0",
                                     "-v"};
    for (const auto word : words(pipeline))
        command.emplace_back(word);
    auto outcome = runProgram(command);
    return {readFile(log), std::move(outcome)};
}

const PipelineElement& elementOf(const ResultPtr& result, const std::string& label)
{
    const auto& elements = result->pipeline->elements;
    return elements.at(std::ranges::find(elements, label, &PipelineElement::label) - elements.begin());
}

double figureOf(const ResultPtr& result, const std::string& label, std::string_view name)
{
    return numberOf(elementOf(result, label).metrics, name);
}

std::string costliestOf(const ResultPtr& result)
{
    return result->pipeline->elements.at(result->pipeline->costliestElement.value()).label;
}

std::string messageOf(const ResultPtr& result, std::string_view id)
{
    return result->finding(id) ? result->finding(id)->message : "only " + findingIds(*result);
}

const std::string smallCaps = " ! video/x-raw,width=64,height=48,framerate=30/1 ! ";

} // namespace

class TestTracer : public QObject {
    Q_OBJECT

private slots:
    void findsADelayFirstOrLastInTheChain()
    {
        REQUIRE_GSTREAMER();
        for (const std::string slow : {"first", "last"}) {
            const auto traced = launch(fmt::format(
                "videotestsrc num-buffers=12{}identity name=first sleep-time={} ! queue name=buffer max-size-buffers=2 "
                "! identity name=middle sleep-time=2000 ! identity name=last sleep-time={} ! fakesink name=end",
                smallCaps, slow == "first" ? 80'000 : 0, slow == "last" ? 80'000 : 0));
            for (const auto& result : traced.inEveryForm()) {
                CHECK_TEXT(costliestOf(result), slow);
                QVERIFY(figureOf(result, slow, "latency") >= 80);
                QVERIFY(numberOf(result->metrics, "fps") < 15);
                QVERIFY(!elementOf(result, "end").metrics["latency"sv]);
                QVERIFY(!elementOf(result, "videotestsrc0").metrics["latency"sv]);
            }
            const auto result = traced.result();
            CHECK_TEXT(roleName(elementOf(result, "buffer").role), "waiting");
            QCOMPARE(result->pipeline->threads.size(), 2U);
            QCOMPARE(numberOf(result->metrics, "source_fps"), 30.0);
            QVERIFY(numberOf(result->metrics, "end_to_end_latency") >= 80);
            CHECK_CONTAINS(messageOf(result, "rate-falls"), "FPS (file");
        }
    }

    void aTeeNeitherDoublesTheRateNorWorks()
    {
        REQUIRE_GSTREAMER();
        const auto traced = launch("videotestsrc is-live=true num-buffers=12" + smallCaps
                                   + "tee name=split_01 ! identity name=slow sleep-time=80000 ! fakesink async=false "
                                     "split_01. ! identity name=quick ! fakesink async=false");
        for (const auto& result : traced.inEveryForm()) {
            CHECK_TEXT(costliestOf(result), "slow");
            QVERIFY(figureOf(result, "split_01.src_1", "latency") >= 80);
            CHECK_TEXT(roleName(elementOf(result, "split_01.src_1").role), "waiting");
            QVERIFY(numberOf(result->metrics, "thread_time") < 1.5 * figureOf(result, "slow", "latency"));
            QVERIFY(numberOf(result->metrics, "fps") <= 12.5);
            QVERIFY(figureOf(result, "split_01.src_0", "fps") <= 12.5);
            QCOMPARE(numberOf(result->metrics, "frames"), 12.0);
        }
        CHECK_CONTAINS(threadsFigure(traced.result()).subtitle, "rate-limited");
        CHECK_CONTAINS(threadsFigure(analyseTrace(traced.log)).subtitle, "source unknown");
    }

    void saysWhyAPipelineGaveNothing()
    {
        REQUIRE_GSTREAMER();
        const auto unknown = launch("videotestsrc ! nosuch ! fakesink").result();
        CHECK_CONTAINS(messageOf(unknown, "bad-pipeline"), "nosuch");
        QVERIFY(unknown->hasBadInput && !unknown->finding("no-tracer"sv));
        CHECK_CONTAINS(messageOf(launch("videotestsrc ! !").result(), "bad-pipeline"), "syntax error");

        const auto failed = launch("videotestsrc ! identity name=flaky error-after=5 ! fakesink").result();
        CHECK_CONTAINS(messageOf(failed, "pipeline-error"), "flaky: Failed after");
        QCOMPARE(figureOf(failed, "flaky", "frames"), 4.0);

        const auto untraced = launch("videotestsrc num-buffers=3 ! identity ! fakesink", "");
        CHECK_CONTAINS(messageOf(untraced.result(), "no-tracer"), "coretracers");
        QVERIFY(analyseTrace("", untraced.outcome.output, "", true)->findings.empty());
    }

    void namesCameraTrouble()
    {
        const std::string from = "ERROR: from element /GstPipeline:pipeline0/GstV4l2Src:v4l2src0: ";
        QVERIFY(analyseTrace("", "", from + "Device '/dev/video0' is busy\n")->finding("camera-busy"sv));
        QVERIFY(analyseTrace("", "", from + "Cannot identify device '/dev/video9'.\n")->finding("camera-missing"sv));
    }

    void findsWhereTheRateFalls()
    {
        std::string log;
        for (std::int64_t frame = 1; frame <= 40; ++frame) {
            const auto now = 40 * millisecond * frame;
            log += record("scale", millisecond, now) + "\n";
            if (frame % 2 == 0)
                log += record("drop", 4 * millisecond, now + 4 * millisecond) + "\n";
        }
        const std::string caps = ".GstPad:src: caps = video/x-raw, framerate=(fraction)";
        const auto source = "/GstPipeline:p/GstV4l2Src:camera" + caps + "25/1\n";
        const auto result = analyseTrace(log, source);
        CHECK_CONTAINS(messageOf(result, "rate-falls"), "at drop, to 12.5 FPS");
        CHECK_NEAR(numberOf(result->metrics, "thread_time"), 1 + 4.0 / 2, 1e-9);
        CHECK_CONTAINS(messageOf(result, "pipeline-bottleneck"), "No thread is near");
        QVERIFY(
            !analyseTrace(log, source + "/GstPipeline:p/GstVideoRate:drop" + caps + "25/2\n")->finding("rate-falls"sv));
    }

    void takesInferenceFromTheApplication()
    {
        const auto result = analyseTrace(chainLog({{"scale", 2}}),
                                         "[WARNING] SOC env var not specified. Defaulting target to arm.\n"
                                         "[UTILS] [yolo] Time for 'dl-inference': 35.00 ms (avg 35.00 ms)\n"
                                         "[UTILS] [yolo] Time for 'dl-inference': 37.00 ms (avg 36.00 ms)\n"
                                         "[UTILS] [yolo] Time for 'dl-inference': 3");
        QCOMPARE(numberOf(result->metrics, "inference_time"), 36.0);
        CHECK_NEAR(numberOf(result->metrics, "fps"), 25, 1e-9);
        QVERIFY(!elementOf(result, "yolo").metrics["fps"sv]);
        CHECK_CONTAINS(messageOf(result, "pipeline-bottleneck"), "yolo is the bottleneck");
        QVERIFY(result->finding("arm-fallback"sv));
    }

    void readsMessyLogs()
    {
        const Scratch scratch;
        const std::string plain = "0:00:01.5 18 0xffff9c TRACE  GST_TRACER :0:: ";
        const std::string coloured =
            "0:00:01.5 \x1b[33m18\x1b[00m 0xffff9c \x1b[37mTRACE \x1b[00m GST_TRACER :0::\x1b[00m ";
        for (const auto& prefix : {std::string(), plain, coloured, "17:" + plain, "[12:00:01,250] " + plain}) {
            const auto text =
                "login: root\n" + chainLog({{"\"a\\ b\"", 3}, {"c, \x1b[31md\x1b[m", 7}}, 900, prefix, "\r\n");
            std::string wide = "\xFF\xFE";
            for (const char character : text)
                wide += {character, '\0'};
            for (const auto& bytes : {text, wide}) {
                const auto result = openResult(scratch.write("trace.log", bytes));
                CHECK_TEXT(findingIds(*result), findingIds(*analyseTrace(chainLog({{"a", 1}}))));
                QCOMPARE(figureOf(result, "a b", "frames"), 900.0);
                CHECK_NEAR(figureOf(result, "c, d", "fps"), 25, 1e-9);
                CHECK_NEAR(numberOf(result->metrics, "thread_time"), 10, 1e-3);
            }
        }
    }

    void readsTextSplitAnywhere()
    {
        const auto text = chainLog({{"a", 3}, {"b", 7}}, 3);
        for (std::size_t size = 1; size < 200; ++size) {
            TracerReader reader;
            PipelineLog log;
            for (std::size_t start = 0; start < text.size(); start += size) {
                reader.feed(std::string_view(text).substr(start, size));
                if (const auto event = reader.take())
                    foldPipeline(log, *event);
            }
            QCOMPARE(log.pads.at(1).records.size(), 3U);
            QCOMPARE(log.pads.at(1).records.back().timestamp, 130 * millisecond + 2);
        }
    }

    void neverUsesACutRecord()
    {
        const auto last = record("a", 900 * millisecond, 5000 * millisecond);
        for (auto length = last.find(',') + 1; length < last.size(); ++length) {
            const auto result = analyseTrace(chainLog({{"a", 3}}, 2) + last.substr(0, length));
            QCOMPARE(figureOf(result, "a", "frames"), 2.0);
            CHECK_CONTAINS(messageOf(result, "damaged-records"), "line 3");
        }
        QVERIFY(analyseTrace(last.substr(0, last.size() - 4) + last)->pipeline->elements.empty());
    }

    void refusesDamagedEvents()
    {
        TracerReader reader;
        reader.feed(chainLog({{"a", 3}}, 2));
        auto event = reader.take().value();
        for (const auto& payload : {event.payload.substr(1, 9), event.payload + "x", std::string(40, '\xFF')}) {
            PipelineLog log;
            event.payload = payload;
            CHECK_TEXT(failureCode([&] { foldPipeline(log, event); }), "bad-event");
        }
    }

    void refusesWhatIsPastALimit()
    {
        CHECK_TEXT(failureCode([] { TracerReader().feed(std::string(17 << 20, 'x')); }), "too-large");
        std::string log;
        for (std::size_t index = 0; index <= mostTracedPads; ++index)
            log += record(std::to_string(index), 1, 1) + "\n";
        CHECK_TEXT(failureCode([&] { TracerReader().feed(log); }), "too-large");
    }

    void readsTheLogsOfBoards()
    {
        REQUIRE_SHARED_DATA();
        const auto codec = openResult(sharedFile("data/tidl/gst_tracer/wave5_codec.log"));
        CHECK_NEAR(figureOf(codec, "v4l2h264enc0", "latency"), 7.004262, 1e-6);
        CHECK_NEAR(figureOf(codec, "v4l2h264enc0", "fps"), 2e9 / (992160910 - 927133155), 1e-6);
        CHECK_TEXT(roleName(elementOf(codec, "v4l2h264dec0").role), "waiting");
        CHECK_TEXT(failureCode([] { importTracerFile(sharedFile("data/tidl/gst_tracer/jpegenc_grep_n.log")); }),
                   "tracer-log-damaged");
        QVERIFY(!importTracerFile(sharedFile("data/tidl/gst_tracer/ti_parser_table_optiflow.txt")));
    }

    void keepsChartsShort()
    {
        std::vector<std::pair<std::string, int>> chain;
        for (int index = 0; index < 15; ++index) {
            chain.emplace_back(fmt::format("queue{}", index), 1);
            chain.emplace_back(fmt::format("stage{}", index), index + 1);
        }
        const auto result = analyseTrace(chainLog(chain));
        QCOMPARE(elementsTable(*result).rows.size(), 30U);
        CHECK_CONTAINS(std::get<BarChart>(threadsFigure(result).chart).rows.back().label, "stage14");
        CHECK_CONTAINS(threadsFigure(result).subtitle, "busiest threads of 15");
        QCOMPARE(std::get<BarChart>(pacingFigure(result).chart).rows.size(), 1U);
        CHECK_CONTAINS(std::get<NoChart>(threadsFigure(nullptr).chart).advice, "Trace");
    }
};

QTEST_GUILESS_MAIN(TestTracer)
#include "tst_gst_latency.moc"
