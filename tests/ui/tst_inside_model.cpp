#include "tests/support/rig.h"
#include "tests/support/window_driver.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/flame_view.h"
#include "ui/widgets/graph_view.h"

#include <QLabel>
#include <QScrollArea>

using namespace npuscope;
using namespace npuscope::test;

namespace {

std::vector<std::string> selectedRows(WindowDriver& user)
{
    auto* table = user.find<TableView>("Layers table");
    const auto rows = table->selectionModel()->selectedRows();
    std::vector<std::string> labels;
    labels.reserve(rows.size());
    for (const auto& row : rows)
        labels.push_back(table->table().rows.at(row.row()).cells[0].text);
    return labels;
}

std::string selectedSpan(WindowDriver& user)
{
    const auto& navigator = user.find<FlameView>()->navigator();
    const auto place = navigator.selection();
    return place ? navigator.chart().items[navigator.span(*place).item].label : "none";
}

std::string inspected(WindowDriver& user)
{
    return user.find<QLabel>("Inspected")->text().remove(QChar(0x200B)).toStdString();
}

} // namespace

class TestInsideModel : public QObject {
    Q_OBJECT

    Scratch m_runs;

    void open(WindowDriver& user)
    {
        if (filesUnder(m_runs.path()).empty())
            runCli({"estimate", "--target", "imx93", faceModel("face_landmark_ptq"), "--out", m_runs.path()});
        user.window.resize(1280, 720);
        user.drop({m_runs.path()});
        user.settle();
    }

private slots:
    void tableChartAndInspectorShareOneSelection()
    {
        REQUIRE_SHARED_DATA();
        const Scratch files;
        WindowDriver user(files.path());
        open(user);
        user.openTab("layers");
        user.snapshot("inside-flame");
        user.clickRow("Layers table", "#1 CONV_2D");
        CHECK_TEXT(selectedSpan(user), "#1 CONV_2D 96×96×16");
        CHECK_TEXT(inspected(user), "#1 CONV_2D 96×96×16");
        user.snapshot("inside-inspector");

        user.click("#2 PRELU 96×96×16");
        CHECK_TEXT(selectedSpan(user), "#2 PRELU 96×96×16");
        CHECK_TEXT(joined(selectedRows(user), ", "), "#2 PRELU 96×96×16");
        auto* table = user.find<TableView>("Layers table");
        const auto row = table->visualRect(table->selectionModel()->selectedRows().at(0));
        QVERIFY(table->viewport()->rect().contains(row.center()));
        QVERIFY(table->viewport()->grab().toImage().pixelColor(row.topLeft() + QPoint(2, 2)) != currentTheme().panel);

        auto* flame = user.find<FlameView>();
        QTest::keyClick(flame, Qt::Key_Right);
        CHECK_TEXT(joined(selectedRows(user), ", "), selectedSpan(user));
        CHECK_TEXT(inspected(user), selectedSpan(user));
        QTest::keyClick(flame, Qt::Key_Escape);
        QVERIFY(selectedRows(user).empty());
        CHECK_CONTAINS(user.textIn(user.find<QScrollArea>("Details")), "PRELU takes over half");
    }

    void aFindingShowsTheLayersThatItNames()
    {
        REQUIRE_SHARED_DATA();
        const Scratch files;
        WindowDriver user(files.path());
        open(user);
        user.openTab("findings");
        user.click("Show costly-operator-type");
        user.settle();
        user.snapshot("inside-finding");
        QCOMPARE(selectedRows(user).size(), 23U);
        CHECK_TEXT(inspected(user), "23 PRELU layers");
        const auto& navigator = user.find<FlameView>()->navigator();
        CHECK_NEAR(navigator.matchedShare(), 0.538, 0.001);

        user.clickRow("Layers table", "#2 PRELU");
        CHECK_TEXT(joined(selectedRows(user), ", "), "#2 PRELU 96×96×16");
        CHECK_TEXT(selectedSpan(user), "#2 PRELU 96×96×16");
        QVERIFY(navigator.matches().empty());
    }

    void typesAreATableAChartAndAGrouping()
    {
        REQUIRE_SHARED_DATA();
        const Scratch files;
        WindowDriver user(files.path());
        open(user);
        user.openTab("operators");
        CHECK_TEXT(user.cell("Layers table", "PRELU", "Count").text, "23");
        user.clickChart("Operator types", "ADD");
        CHECK_TEXT(joined(selectedRows(user), ", "), "ADD");
        CHECK_TEXT(inspected(user), "20 ADD layers");
        user.snapshot("inside-operators");

        user.openTab("layers");
        QCOMPARE(selectedRows(user).size(), 20U);
        user.click("‹ Whole model");
        user.click("By type");
        auto* flame = user.find<FlameView>();
        QTest::mouseClick(flame, Qt::LeftButton, {}, flame->rectOf({1, 0}).center().toPoint());
        CHECK_TEXT(selectedSpan(user), "23 × PRELU");
        QCOMPARE(selectedRows(user).size(), 23U);
        user.snapshot("inside-by-type");
    }

    void theGraphSharesTheSelection()
    {
        REQUIRE_SHARED_DATA();
        const Scratch files;
        WindowDriver user(files.path());
        open(user);
        user.openTab("graph");
        auto* graph = user.find<GraphView>();
        const auto waitForLayout = [&] {
            user.waitFor("the layout", [&] { return graph->graphLayout() && !graph->isLayingOut(); });
        };
        waitForLayout();
        user.snapshot("inside-graph");
        CHECK_CONTAINS(graph->figure().subtitle, "Predicted 2.89 ms*; Vela's own 4.50 ms = 4.42 ms in 99 operators");
        const auto foldedCards = graph->graphLayout()->graph.cards.size();
        QTest::mouseClick(graph, Qt::LeftButton, {}, graph->rectOfNode(2).center().toPoint());
        CHECK_TEXT(inspected(user), "8 layers");
        waitForLayout();
        QCOMPARE(graph->graphLayout()->graph.cards.size(), foldedCards);
        user.click("Fold repeats");
        user.click("Next heaviest");
        CHECK_TEXT(inspected(user), "#1 CONV_2D 96×96×16");
        waitForLayout();
        QTest::mouseClick(graph, Qt::LeftButton, {}, graph->rectOfNode(2).center().toPoint());
        CHECK_TEXT(inspected(user), "#2 PRELU 96×96×16");
        user.snapshot("inside-graph-selected");
        user.openTab("layers");
        CHECK_TEXT(selectedSpan(user), "#2 PRELU 96×96×16");

        user.clickRow("Layers table", "#16 PRELU");
        user.openTab("graph");
        waitForLayout();
        QCOMPARE(graph->markedNodes(), std::vector{16});
        QVERIFY(graph->rect().contains(graph->rectOfNode(16).center().toPoint()));
        user.click("Table");
        CHECK_TEXT(joined(selectedRows(user), ", "), "#16 PRELU 48×48×32");
        user.type("Search layers", "prelu 96");
        CHECK_CONTAINS(user.find<QLabel>("Matches")->text().toStdString(), "3 found");
    }

    void searchFindsATensorByItsName()
    {
        REQUIRE_SHARED_DATA();
        const Scratch files;
        WindowDriver user(files.path());
        open(user);
        user.openTab("layers");
        const auto name = user.window.workbench().library().selectedResult()->sourceModel->nodes.at(1).name;
        user.type("Search layers", toQt(name));
        QTest::keyClick(user.find<QLineEdit>("Search layers"), Qt::Key_Return);
        CHECK_TEXT(inspected(user), "#1 CONV_2D 96×96×16");
    }
};

QTEST_MAIN(TestInsideModel)
#include "tst_inside_model.moc"
