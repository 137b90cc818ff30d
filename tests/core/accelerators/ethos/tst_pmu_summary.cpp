#include "core/analysis/application/frame.h"
#include "core/figures/memory_figures.h"
#include "core/session/open_path.h"
#include "core/store/workspace.h"
#include "core/writers/report.h"
#include "tests/support/support.h"

#include <QStringEncoder>

using namespace npuscope;
using namespace npuscope::test;

namespace {

Results open(const Path& path, const SuppliedFacts& options = {})
{
    Results results;
    for (const auto& opened : openPaths({path}, options).runs)
        results.push_back(analyse(opened.run));
    return results;
}

Path reportFile()
{
    return sharedFile("background/imx93-pmu-report.txt");
}

/// The report without any figure that its author derived.
std::string rawFiguresOnly()
{
    const auto text = readFile(reportFile());
    std::string kept;
    for (const auto line : lines(std::string_view(text).substr(0, text.find("3. KEY FINDINGS")))) {
        const bool isDerived = std::ranges::any_of(
            std::array{"Utilization", "Ratio", "NPU Time", "Overhead", "Character", "TOTAL", "overhead"},
            [&](const char* word) { return contains(line, word); });
        if (!isDerived)
            kept += std::string(line.substr(
                        0, contains(line, "(x1)") ? line.find('|', line.find('|') + 1) : std::string_view::npos))
                + "\n";
    }
    return kept;
}

void checkFrame(const FrameTime& frame)
{
    QCOMPARE(numberOf(frame.metrics, "npu_total_cycles"), 7'997'273.0);
    CHECK_NEAR(numberOf(frame.metrics, "host_overhead"), 1.39, 0.005);
    CHECK_NEAR(numberOf(frame.metrics, "model_time"), 9.39, 0.005);
    CHECK_NEAR(numberOf(frame.metrics, "model_share"), 15.7, 0.05);
    CHECK_NEAR(numberOf(frame.metrics, "unattributed_time"), 50.5, 0.05);
    QCOMPARE(numberOf(frame.metrics, "fps"), 16.7);
    QCOMPARE(frame.metrics["unattributed_time"sv].origin(), Origin::Entered);
    CHECK_TEXT(frame.description.source, "camera");
}

} // namespace

class TestPmuSummary : public QObject {
    Q_OBJECT

private slots:
    void rawCountsGiveTheReportsFigures()
    {
        REQUIRE_SHARED_DATA();
        const Scratch scratch;
        const auto results = open(scratch.write("raw.txt", rawFiguresOnly()));
        QCOMPARE(results.size(), 3U);
        const std::vector<std::array<double, 5>> expected{
            {99.29, 2.75, 1.325, 0.385, 22.5}, {99.64, 1.07, 2.615, 0.565, 17.8}, {99.54, 2.92, 2.029, 0.221, 9.8}};
        for (std::size_t i = 0; i < results.size(); ++i) {
            const auto& metrics = results[i]->metrics;
            CHECK_NEAR(numberOf(metrics, "npu_busy_share"), expected[i][0], 0.005);
            CHECK_NEAR(numberOf(metrics, "axi_read_ratio"), expected[i][1], 0.005);
            CHECK_NEAR(numberOf(metrics, "npu_time"), expected[i][2], 0.0005);
            CHECK_NEAR(numberOf(metrics, "host_overhead"), expected[i][3], 0.0005);
            CHECK_NEAR(numberOf(metrics, "host_overhead_share"), expected[i][4], 0.05);
            QCOMPARE(numberOf(metrics, "samples"), 10.0);
            QCOMPARE(metrics["npu_busy_share"sv].origin(), Origin::Entered);
            QVERIFY(metrics["npu_time"sv].restsOnAssumedClock());
            QVERIFY(!metrics["wall_time_p95"sv]);
            QVERIFY(results[i]->finding("counters-inconsistent"sv));
            QCOMPARE(results[i]->limit, Limit::Unknown);
        }
        CHECK_NEAR(numberOf(results[2]->metrics, "cycles_per_input_pixel"), 495, 0.5);
        CHECK_NEAR(numberOf(results[1]->metrics, "cycles_per_input_pixel"), 71, 0.5);
        checkFrame(analyseFrame(defaultFrame(results), results));
    }

    void everyViewOfInconsistentCountsSaysSo()
    {
        REQUIRE_SHARED_DATA();
        const auto results = open(reportFile());
        for (const auto& figure : {axiRatioFigure(results), trafficFigure(results)}) {
            CHECK_CONTAINS(figure.warning, "Counters inconsistent");
            QVERIFY(!contains(figure.title, "DDR") && !contains(figure.title, "SRAM"));
        }
        for (const auto write : {writeText, writeJson, writeCsv})
            CHECK_CONTAINS(write({results}), "counters-inconsistent");
    }

    void statingTheEventsRelabelsTheCounts()
    {
        REQUIRE_SHARED_DATA();
        const auto result = open(reportFile(), {.events = {{3, 4, 1, 2}}, .clockHz = 800e6}).at(0);
        QCOMPARE(numberOf(result->metrics, "npu_cc_stalled_on_blockdep"), 105'760.0);
        QVERIFY(!result->metrics["axi_read_ratio"sv]);
        QVERIFY(!result->finding("counters-inconsistent"sv));
        CHECK_NEAR(numberOf(result->metrics, "npu_busy_share"), 99.28, 0.005);
        CHECK_NEAR(numberOf(result->metrics, "npu_time"), 1.656, 0.0005);
        QVERIFY(!result->metrics["npu_time"sv].restsOnAssumedClock());
    }

    void theExampleWorkspaceHasTheTrueNames()
    {
        const Path folder = NPUSCOPE_SOURCE "/resources/examples/driver-monitor";
        const auto results = open(folder);
        QCOMPARE(results.size(), 3U);
        for (const auto& result : results) {
            QCOMPARE(result->origin(), Origin::Entered);
            QVERIFY(result->metrics["npu_cc_stalled_on_shram_reconfig"sv]);
            QVERIFY(!result->metrics["axi1_read_bytes"sv]);
            QVERIFY(!result->finding("counters-inconsistent"sv));
        }
        QVERIFY(axiRatioFigure(results).isEmpty());
        checkFrame(analyseFrame(loadWorkspace(folder).frame.value_or(FrameDescription{}), results));
    }

    void readsTheFileAsPeopleSaveIt_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        const auto text = QString::fromStdString(hasSharedData() ? readFile(reportFile()) : "");
        QTest::newRow("CRLF and a BOM") << "\xEF\xBB\xBF" + QString(text).replace("\n", "\r\n").toUtf8();
        QTest::newRow("UTF-16") << QByteArray(
            QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(text));
        QTest::newRow("colours") << QString(text).replace("Cycle Counter:", "\x1b[1;32mCycle Counter:\x1b[0m").toUtf8();
        QTest::newRow("a CPU clock too")
            << QString(text).replace("  Date:", "  CPU: 2x Cortex-A55 @ 1.7 GHz\n  Date:").toUtf8();
        QTest::newRow("no grouping") << QString(text)
                                            .replace(
                                                QRegularExpression("(\\d),(?=\\d{3}\\s)|(\\d),(?=\\d{3},\\d{3}\\s)"),
                                                "\\1\\2")
                                            .toUtf8();
        QTest::newRow("decimal commas") << QString(text)
                                               .replace(QRegularExpression("(\\d)\\.(\\d+ (ms|FPS))"), "\\1,\\2")
                                               .replace("1,324,925", "1.324.925")
                                               .toUtf8();
    }

    void readsTheFileAsPeopleSaveIt()
    {
        REQUIRE_SHARED_DATA();
        QFETCH(QByteArray, bytes);
        const Scratch scratch;
        const auto results = open(scratch.write("summary", bytes.toStdString()));
        checkFrame(analyseFrame(defaultFrame(results), results));
    }

    void aModelMayRunOnHalfTheFrames()
    {
        const Scratch scratch;
        const auto results = open(scratch.write(
            "s.txt",
            "NPU at 800 MHz\nMODEL 1: Net\n Wall Time: 2 ms\n Cycle Counter: 1,000,000\n Eye (x0.5) | 500,000 |\n"));
        const auto frame = analyseFrame(defaultFrame(results), results);
        QCOMPARE(numberOf(frame.metrics, "model_time"), 1.0);
        QCOMPARE(numberOf(frame.metrics, "npu_time"), 0.625);
    }

    void aBadNumberNamesItsLine()
    {
        const Scratch scratch;
        const auto opened =
            openPaths({scratch.write("s.txt", "MODEL 1: Net\n Wall Time: 2 ms\n Cycle Counter: 1,32x4\n")});
        QVERIFY(opened.runs.empty());
        CHECK_CONTAINS(opened.problems.at(0).cause, "Line 3");
    }
};

QTEST_GUILESS_MAIN(TestPmuSummary)
#include "tst_pmu_summary.moc"
