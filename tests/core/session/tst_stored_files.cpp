#include "core/session/open_path.h"
#include "core/store/workspace.h"
#include "core/text/csv.h"
#include "tests/support/support.h"

#include <fmt/format.h>

#include <set>

using namespace npuscope;
using namespace npuscope::test;

namespace {

Path formatOne()
{
    return NPUSCOPE_SOURCE "/tests/data/format-1";
}

std::multiset<std::string> figuresOf(const std::string& csv)
{
    const CsvTable table(csv);
    std::multiset<std::string> figures;
    for (const auto& row : table.rows()) {
        std::string figure;
        for (const auto* column : {"model", "name", "metric", "unit", "origin"})
            figure.append(table.text(row, column)).append(" | ");
        figures.insert(figure + fmt::format("{:.7g}", table.number(row, "value").value_or(-1)));
    }
    return figures;
}

} // namespace

/// Files that a released version wrote. They are never rewritten: every later version must give these results.
class TestStoredFiles : public QObject {
    Q_OBJECT

private slots:
    void runsGiveTheirResults()
    {
        const auto outcome = runCli({"report", formatOne() / "workspace", "--format", "csv"});
        QCOMPARE(outcome.status, 0);
        const auto now = figuresOf(outcome.output);
        const auto expected = figuresOf(readFile(formatOne() / "results.csv"));
        QVERIFY(expected.size() > 300);
        for (const auto& figure : expected)
            QVERIFY2(now.count(figure) >= expected.count(figure), figure.c_str());

        std::set<RunSource> kinds;
        for (const auto& opened : openPaths({formatOne() / "workspace"}).runs) {
            QCOMPARE(analyse(opened.run)->status, RunStatus::Complete);
            kinds.insert(opened.run.source);
        }
        QVERIFY(kinds
                == std::set({RunSource::Board, RunSource::Estimate, RunSource::Log, RunSource::Report,
                             RunSource::System, RunSource::Application, RunSource::Pipeline}));
        QCOMPARE(openResult(formatOne() / "workspace/runs/face_detector.npus")->experiment.accuracy, 91.5);
    }

    void theWorkspaceOpensWhole()
    {
        const auto workspace = loadWorkspace(formatOne() / "workspace");
        QVERIFY(workspace.boards.at(0)
                == BoardConfig({.name = "Stand-in i.MX 93", .address = "root@imx93", .environment = {"A=b"}}));
        CHECK_TEXT(workspace.models.at(0).source.path, (workspace.folder / "models/face_detector.tflite").string());
        QVERIFY(workspace.models.at(1).source.onBoard && !workspace.models[1].ticked);
        QVERIFY(workspace.frame
                == FrameDescription({.fps = 20,
                                     .source = "camera",
                                     .stages = {{.model = "face_detector", .calls = 2, .every = 2},
                                                {.name = "drawing", .milliseconds = 7.5}}}));
        QVERIFY(workspace.launches.at(0)
                == Launch({.name = "app.py", .text = "app.py", .interpreter = "python3", .environment = {"B=c"}}));
        QVERIFY(workspace.whatIf.at(0) == StageChange({"drawing", 2}));
        QCOMPARE(workspace.settings.runs, 77);
    }
};

QTEST_GUILESS_MAIN(TestStoredFiles)
#include "tst_stored_files.moc"
