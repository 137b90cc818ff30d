#include "tests/boards/ti/zoo.h"
#include "tests/support/rig.h"
#include "tests/support/window_driver.h"
#include "ui/widgets/figure_view.h"

#include <QComboBox>
#include <QDialog>
#include <QListWidget>

using namespace npuscope;
using namespace npuscope::test;

class TestTwoBoards : public QObject {
    Q_OBJECT

private slots:
    void measuresAZooFolderBesideAnImx93()
    {
        REQUIRE_SHARED_DATA();
        const std::string name = "ONR-CL-6360-depth";
        const TestBoard nxp;
        const TestBoard ti({.soc = Soc::Tda4vm});
        ti.shareProcessorLoad();
        ti.startDemo();
        const auto expected = zoo::fastdepth(ti.file("/opt/model_zoo/" + name));
        const Scratch workspace;
        WindowDriver user(workspace.path());
        auto& library = user.window.workbench().library();

        // The i.MX 93 measures until Stop, and so all the while that the other board does.
        user.addBoard(nxp.address(), "Stand-in i.MX 93");
        user.click("Trust and Connect");
        user.drop({compiledSample()});
        library.edit([](Workspace& edited) { edited.settings = {.untilStopped = true, .rate = 50}; });
        user.click("Run");
        user.waitFor("samples",
                     [&] { return library.selectedResult() && library.selectedResult()->metrics["samples"sv]; });
        const auto onNxp = library.selectedResult()->name;
        library.edit([](Workspace& edited) { edited.settings = {}; });

        user.addBoard(ti.address(), "Stand-in TDA4VM");
        user.click("Trust and Connect");
        user.chooseFromMenu("Add models", "Add from the Board…");
        auto* found = user.find<QDialog>("Models on the board")->findChild<QListWidget*>();
        user.waitFor("the zoo", [&] { return found->count() == 1; });
        found->item(0)->setCheckState(Qt::Checked);
        user.click("Add");
        user.clickListItem("Models", 1);
        auto* question = user.find<QDialog>("Stop the board's demo?");
        CHECK_CONTAINS(user.textIn(question), "may share the C7x");
        CHECK_CONTAINS(WindowDriver::textIn(question), "resets camera formats");
        user.snapshot("stop-demo", question);
        user.click("Stop It While Measuring");
        user.waitFor("the zoo model",
                     [&] { return library.resultFor(name) && library.resultFor(name)->status != RunStatus::Running; });
        QCOMPARE(library.resultFor(onNxp)->status, RunStatus::Running);
        user.click("Stop");
        user.settle();
        QVERIFY(ti.isDemoRunning());

        user.snapshot("two-boards");
        CHECK_TEXT(user.cell("Models table", onNxp, "Target").text, "Stand-in i.MX 93");
        CHECK_TEXT(user.cell("Models table", name, "Target").text, "Stand-in TDA4VM");
        for (const auto& model : {onNxp, name}) {
            CHECK_TEXT(user.cell("Models table", model, "Origin").text, "measured");
            QVERIFY(user.cell("Models table", model, "NPU time").number);
        }

        user.openTab("layers");
        user.snapshot("ti-layers");
        std::multiset<std::pair<std::string, double>> shown;
        const auto& table = user.find<TableView>("Layers table")->table();
        const auto cycles = std::ranges::find(table.columns, "Cycles", &Column::title) - table.columns.begin();
        for (const auto& row : table.rows) {
            if (row.cells[1].text == "NPU")
                shown.emplace(after(row.cells[0].tooltip, "\n").value_or(""), row.cells.at(cycles).number.value_or(0));
        }
        QCOMPARE(shown.size(), expected.size());
        for (const auto& layer : expected)
            QVERIFY2(shown.contains({layer.name, layer.cycles}), layer.name.c_str());
        user.click("Top 5");
        QCOMPARE(table.rows.size(), 5U);
        user.click("Subgraphs");
        CHECK_TEXT(user.cell("Layers table", "Subgraph 0", "Copy in").text, "0.120");

        user.openTab("memory");
        user.snapshot("ti-memory");
        CHECK_CONTAINS(user.find<FigureView>("DDR by layer")->figure().subtitle, "System-wide");
        user.openTab("system");
        user.snapshot("ti-system");
        QVERIFY(!user.find<FigureView>("Load")->figure().isEmpty());
        user.click("Watch");
        user.waitFor("the watch", [&] {
            return library.selectedResult()->source == RunSource::System
                && library.selectedResult()->metrics["c7x_load"sv];
        });
        user.click("Watch");
        user.settle();
        QCOMPARE(library.selectedResult()->status, RunStatus::Complete);
        CHECK_TEXT(user.find<FigureView>("Load")->figure().legend.at(1).label, "C7x core 1");
    }
};

QTEST_MAIN(TestTwoBoards)
#include "tst_two_boards.moc"
