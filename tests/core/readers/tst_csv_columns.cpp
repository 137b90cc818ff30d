#include "core/session/open_path.h"
#include "core/text/csv.h"
#include "tests/support/support.h"

#include <fmt/format.h>

#include <algorithm>

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// All the figures and names that a file gives, and apart from them all that is said about its columns.
struct Reading {
    std::string figures;
    std::string complaints;
};

Reading readingOf(const std::string& text)
{
    const Scratch scratch;
    const auto opened = openPaths({scratch.write("table.csv", text)});
    Reading reading;
    for (const auto& problem : opened.problems)
        reading.complaints += problem.cause;
    const auto add = [&](const std::string& name, const Metrics& metrics) {
        reading.figures += name + "\n";
        for (const auto& metric : metrics)
            reading.figures += metric.value ? fmt::format("{} {:.10g}\n", metric.name, *metric.value) : "";
    };
    for (const auto& item : opened.runs) {
        const auto result = analyse(item.run);
        add(result->name, result->metrics);
        for (const auto& layer : result->layers)
            add(layer.name + layer.type, layer.metrics);
        for (const auto& finding : result->findings) {
            if (finding.id == "column-unknown" || contains(finding.id, "damaged"))
                reading.complaints += finding.message;
        }
    }
    return reading;
}

/// The lines before the header, the table's cells, and the lines after its last row.
struct Sheet {
    std::string above;
    std::vector<CsvRow> rows;
    std::string below;

    explicit Sheet(const std::string& text)
    {
        for (const auto line : lines(text)) {
            auto cells = splitCsvLine(line);
            if (cells.size() < 3 || !below.empty()) {
                (rows.empty() ? above : below).append(line).append("\n");
                continue;
            }
            cells.resize(std::max(cells.size(), rows.empty() ? 0 : rows[0].size()));
            rows.push_back(std::move(cells));
        }
    }

    std::string text() const
    {
        auto all = above;
        for (const auto& row : rows)
            all += fmt::format("{}\n", fmt::join(row, ","));
        return all + below;
    }
};

const std::string opProfileCsv =
    "====== Run Order ======\nnode type, first, avg_ms, %, cdf%, mem KB, times called, name\n"
    "CONV_2D, 0.3, 0.25, 50%, 50%, 0, 2, [a]:0\nSUM, 0.5, 0.5, 50%, 100%, 0, 1, [Sum]\n"
    "====== Top by Computation Time ======\n";

const std::string cycleTable = "Layer,Layer Cycles,kernelOnlyCycles,coreLoopCycles,LayerSetupCycles,DDRBWReadInBytes,"
                               "DDRBWWriteInBytes\n1,900,800,810,20,64,32\n2,500,400,410,20,16,8\n";

std::string sampleText(const QString& source)
{
    const auto text = source.toStdString();
    return contains(text, "\n") ? text : readFile(sharedFile("data/" + text));
}

} // namespace

/// Every CSV that opens, after a person has worked on it.
class TestCsvColumns : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("source");
        QTest::newRow("op profile") << opProfileCsv.c_str();
        QTest::newRow("layer cycles") << cycleTable.c_str();
        for (const auto* file :
             {"formats/vela/arm-3.5.0/kws_ref_model_summary_Ethos_U65_High_End.csv",
              "formats/vela/arm-5.2.0/kws_ref_model_summary_Ethos_U65_High_End.csv",
              "formats/vela/arm-5.2.0/kws_ref_model_per-layer.csv",
              "formats/vela/arm-4.5.0/kws_ref_model_per-layer.csv", "tidl/baselines/optiflow_camera_am62a.csv",
              "tidl/baselines/tiovx_apps_video_am62a.csv",
              "tidl/models/fastdepth/artifacts/tempDir/424_tidl_net/perfsim.csv"})
            QTest::newRow(file) << file;
    }

    void orderCaseAndTotalsChangeNothing()
    {
        REQUIRE_SHARED_DATA();
        QFETCH_GLOBAL(QString, source);
        const Sheet clean(sampleText(source));
        const auto expected = readingOf(sampleText(source));
        QVERIFY(!expected.figures.empty());
        CHECK_TEXT(expected.complaints, "");

        std::vector<Sheet> changed(6, clean);
        for (auto& row : changed[0].rows)
            std::ranges::reverse(row);
        for (auto& row : changed[1].rows)
            std::rotate(row.begin(), row.begin() + 2, row.end());
        for (auto& name : changed[2].rows[0])
            name = QString::fromStdString(name).toUpper().toStdString();
        for (auto& name : changed[3].rows[0])
            name = lowered(name);
        for (const auto& [sheet, label] : {std::pair{&changed[4], "Total"}, {&changed[5], "AVERAGE:"}})
            sheet->rows.emplace_back(clean.rows[0].size(), "7")[0] = label;
        for (const auto& sheet : changed) {
            const auto reading = readingOf(sheet.text());
            CHECK_TEXT(reading.complaints, "");
            CHECK_TEXT(reading.figures, expected.figures);
        }
    }

    void aRewordedColumnIsNamedOrNotNeeded()
    {
        REQUIRE_SHARED_DATA();
        QFETCH_GLOBAL(QString, source);
        const Sheet clean(sampleText(source));
        const auto expected = readingOf(clean.text());
        int named = 0;
        for (std::size_t column = 0; column < clean.rows[0].size(); ++column) {
            auto sheet = clean;
            sheet.rows[0][column] = "my own word";
            const auto reading = readingOf(sheet.text());
            const bool isNamed = contains(reading.complaints, "\"my own word\"");
            named += isNamed ? 1 : 0;
            QVERIFY2(isNamed || reading.figures == expected.figures,
                     (clean.rows[0][column] + ": " + reading.complaints).c_str());
        }
        QVERIFY(named >= 4);
    }

    void aSummarysRewordedRowIsNamed()
    {
        const std::string block = "MODEL 1: a\nCycle Counter: 1,000\nAXI0: 5\nAXI1: 6\nActive Cycles: 900\n"
                                  "Waiting: 100\nWall Time: 1.5 ms\n";
        CHECK_CONTAINS(readingOf(block).complaints, "no row \"Idle Cycles\" for a");
        CHECK_CONTAINS(readingOf(block).complaints, "\"Waiting\"");

        const Scratch scratch;
        const auto file = scratch.write("summary.txt", block + "2,000 | Left eye (x2)\n2,000 | Total (x2)\n");
        const auto stages = openResult(file)->frame.value_or(FrameDescription{}).stages;
        QCOMPARE(stages.size(), 1U);
        CHECK_TEXT(stages[0].model, "a");
    }
};

QTEST_GUILESS_MAIN(TestCsvColumns)
#include "tst_csv_columns.moc"
