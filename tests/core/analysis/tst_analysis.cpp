#include "core/accelerators/ethos/chip.h"
#include "core/accelerators/ethos/counters.h"
#include "core/analysis/model/utilization.h"
#include "core/figures/frame_figure.h"
#include "core/figures/tables.h"
#include "core/text/numbers.h"
#include "core/writers/report.h"
#include "tests/support/support.h"

#include <numeric>

using namespace npuscope;
using namespace npuscope::test;

namespace {

ResultPtr timed(const std::string& name, const std::vector<double>& milliseconds)
{
    Json::Array nanoseconds;
    for (const double time : milliseconds)
        nanoseconds.emplace_back(time * 1e6);
    return analyse(fold({runHeader(name, RunSource::Board, "board"), Event("pass", {{"kind", "latency"}}),
                         Event("samples", {{"ns", nanoseconds}}), Event("pass", {{"kind", "nodes"}}),
                         Event("samples", {{"ns", Json::Array{999'000'000}}}), endEvent()}));
}

Metrics metricsOf(const std::map<std::string, double>& numbers)
{
    Metrics metrics;
    for (const auto& [name, number] : numbers)
        metrics.set(name, Value::measured(number));
    return metrics;
}

std::string limitOnImx93(const Metrics& metrics)
{
    return limitName(judgeLimit(metrics, imx93().npu));
}

} // namespace

class TestAnalysis : public QObject {
    Q_OBJECT

private slots:
    void arithmeticKeepsOriginsAndReasons()
    {
        const Value entered(2, Origin::Entered);
        QCOMPARE((Value(6, Origin::Sampled) / entered).origin(), Origin::Entered);
        QCOMPARE((Value(6, Origin::Sampled) * 3).origin(), Origin::Sampled);
        CHECK_TEXT((entered + Value::unavailable("no clock")).reason(), "no clock");
        QVERIFY(!(entered / 0));
        const auto time = Value::measured(5) / Value::assumedClock(1e9).asConversionFactor();
        QVERIFY(time.restsOnAssumedClock());
        QCOMPARE(time.origin(), Origin::Measured);
    }

    void latencyComesFromTheLatencyPassAlone()
    {
        const auto metrics = timed("net", {4, 1, 3, 2, 10})->metrics;
        QCOMPARE(numberOf(metrics, "samples"), 5.0);
        QCOMPARE(numberOf(metrics, "wall_time_mean"), 4.0);
        QCOMPARE(numberOf(metrics, "wall_time_p50"), 3.0);
        CHECK_NEAR(numberOf(metrics, "wall_time_p95"), 8.8, 1e-9);
        QCOMPARE(numberOf(metrics, "wall_time_min"), 1.0);
        QCOMPARE(numberOf(metrics, "wall_time_max"), 10.0);
        CHECK_NEAR(numberOf(metrics, "wall_time_stddev"), std::sqrt(12.5), 1e-9);
        QCOMPARE(numberOf(metrics, "inferences_per_second"), 250.0);
        CHECK_CONTAINS(metrics["npu_time"sv].reason(), "did not run on an NPU");
    }

    void aSpikeSurvivesTheReductionOfALongRun()
    {
        std::vector<double> times(50'000, 1);
        times[31'234] = 80;
        times[5] = 0.9;
        const auto shape = timed("net", times)->latency;
        QVERIFY(shape.series.size() <= 800);
        QVERIFY(std::ranges::any_of(shape.series, [](Point point) { return point.x == 31'235 && point.y == 80; }));
        QCOMPARE(shape.outliers, 1U);
        QCOMPARE(std::accumulate(shape.bins.begin(), shape.bins.end(), 0.0), 49'999.0);
    }

    void aFramesPartsAddUp()
    {
        const auto description = frameFromJson(Json::parse(
            R"({"fps": 20, "stages": [{"model": "a"}, {"model": "b", "calls": 2, "every": 2}, {"name": "drawing", "ms": 7.5, "every": 3}]})"));
        const auto frame = analyseFrame(description, {timed("a", {4}), timed("b", {3})});
        QCOMPARE(numberOf(frame.metrics, "model_time"), 7.0);
        QCOMPARE(frame.metrics["model_time"sv].origin(), Origin::Measured);
        QCOMPARE(numberOf(frame.stages[2].metrics, "time"), 2.5);
        QCOMPARE(numberOf(frame.stages[2].metrics, "share"), 5.0);
        QCOMPARE(numberOf(frame.metrics, "unattributed_time"), 40.5);

        const auto chart = std::get<BarChart>(frameFigure(frame).chart);
        const auto& parts = chart.rows.at(0).segments;
        QCOMPARE(std::accumulate(parts.begin(), parts.end(), 0.0,
                                 [](double sum, const BarSegment& part) { return sum + part.value; }),
                 50.0);
        CHECK_NEAR(chart.marker.value_or(Marker{}).value, 33.33, 0.01);
    }

    void anOverfullFrameIsFlaggedNotClamped()
    {
        const auto frame = analyseFrame({.fps = 100, .stages = {{.model = "a", .calls = 3}}}, {timed("a", {4})});
        QCOMPARE(numberOf(frame.metrics, "unattributed_time"), -2.0);
        CHECK_TEXT(frame.findings.at(0).id, "frame-overfull");
        CHECK_CONTAINS(frameFigure(frame).warning, "2.00 ms longer");
    }

    void aMissingModelIsNotZero()
    {
        const auto frame = analyseFrame({.fps = 10, .stages = {{.model = "a"}, {.model = "typo"}}}, {timed("a", {4})});
        QVERIFY(!frame.metrics["model_time"sv]);
        QVERIFY(!frame.metrics["unattributed_time"sv]);
        CHECK_CONTAINS(frame.findings.at(0).message, "\"typo\"");
    }

    void badFrameFilesAreRefused()
    {
        for (const auto* text : {R"({})", R"({"fps": 0, "stages": []})", R"({"fps": "16,7", "stages": []})",
                                 R"({"stages": [{"model": "a", "cals": 2}]})", R"({"stages": [{"name": "x"}]})",
                                 R"({"stages": [{"model": "a", "every": 1.5}]})", R"({"source": "usb", "stages": []})"})
            CHECK_TEXT(failureCode([&] { frameFromJson(Json::parse(text)); }), "bad-frame");
    }

    void theLimitIsNeverJudgedFromTheRatio()
    {
        CHECK_TEXT(limitOnImx93(metricsOf({{"axi_read_ratio", 9}})), "");
        CHECK_TEXT(
            limitOnImx93(metricsOf(
                {{"axi_read_ratio", 9}, {"mac_utilization", 9}, {"ddr_utilization", 85}, {"sram_utilization", 20}})),
            "DDR-bound");
        CHECK_TEXT(
            limitOnImx93(metricsOf(
                {{"axi_read_ratio", 0.1}, {"mac_utilization", 70}, {"ddr_utilization", 30}, {"sram_utilization", 2}})),
            "compute-bound");
        CHECK_TEXT(limitOnImx93(metricsOf({{"mac_utilization", 9}, {"ddr_utilization", 20}, {"sram_utilization", 20}})),
                   "under-used");
    }

    void namesStayTextInSpreadsheets()
    {
        const Results results{timed("=1+1", {1}), timed("a,\"b\"\nc", {1})};
        const auto csv = writeCsv({results});
        CHECK_CONTAINS(csv, "\r\n'=1+1,board,complete,run,'=1+1,wall_time_mean,1,ms,measured,\r\n");
        CHECK_CONTAINS(csv, "\r\n\"a,\"\"b\"\" c\",board,");
        CHECK_CONTAINS(csv, ",npu_time,,ms,unavailable,the model did not run on an NPU\r\n");
        CHECK_CONTAINS(clipboardText(modelsTable(results, ColumnSet::Summary)), "\n'=1+1\t1.000\t");
    }

    void numbersAreSpeltForPeople()
    {
        CHECK_TEXT(formatNumber(-1324925.26, 1), "-1,324,925.3");
        CHECK_TEXT(formatNumber(-0.0001, 2), "0.00");
        CHECK_TEXT(formatBrief(0.385), "0.385");
        CHECK_TEXT(formatBrief(9.996), "10.0");
        CHECK_TEXT(formatBytes(999'999), "1.00 MB");
        CHECK_TEXT(formatFrequency(800e6), "800 MHz");
    }
};

QTEST_GUILESS_MAIN(TestAnalysis)
#include "tst_analysis.moc"
