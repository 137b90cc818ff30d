#include "core/accelerators/tidl/source_model.h"
#include "core/analysis/compare/node_matching.h"
#include "core/analysis/model/layer_links.h"
#include "core/figures/graph_blocks.h"
#include "core/session/open_path.h"
#include "tests/support/made_up_graphs.h"
#include "tests/support/pythons.h"
#include "tests/support/support.h"
#include "tests/ui/scene_faults.h"
#include "tests/ui/text_recorder.h"
#include "ui/charts/figure_painter.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/graph_view.h"

#include <QRegularExpression>
#include <QSignalSpy>

#include <thread>

using namespace npuscope;
using namespace npuscope::test;

namespace {

double sizeOnCards(const GraphChart& chart, const FoldedGraph& graph)
{
    double sum = 0;
    for (const auto& card : graph.cards)
        sum += card.weight;
    return graph.cardOf.size() == chart.items.size() ? sum : NAN;
}

std::ptrdiff_t countOf(const GraphChart& chart, Meaning meaning)
{
    return std::ranges::count(chart.items, meaning, &GraphItem::meaning);
}

std::vector<int> matchesOf(const std::vector<MadeUpOperator>& before, const std::vector<MadeUpOperator>& after)
{
    return matchNodes(graphOf(*madeUpRun("before", before)), graphOf(*madeUpRun("after", after)));
}

/// The layers of real artifacts, with the times of TI's simulation of them.
ResultPtr simulatedTiModel(const Path& folder)
{
    const auto files = folder / "artifacts/tempDir";
    TidlArtifacts artifacts;
    for (const std::string name : {"424_tidl_net.bin.layer_info.txt", "424_tidl_net.bin_netLog.txt"})
        artifacts.descriptions[name] = readFile(files / name);
    auto result = std::make_shared<Result>(*openResult(files / "424_tidl_net/perfsim.csv"));
    for (auto& layer : result->layers) {
        layer.detail.clear();
        // The simulation numbers its layers only in their names, as in "Conv 12".
        if (const auto index = parseNumber(after(layer.name, " ").value_or("")))
            layer.metrics.set(metric::layerIndex, Value::measured(*index));
    }
    addTidlSourceModel(*result, artifacts.subgraphs());
    linkLayers(*result);
    return result;
}

bool settles(const GraphView& view)
{
    return QTest::qWaitFor([&] { return !view.isLayingOut() && view.graphLayout(); }, 120'000);
}

bool opens(GraphView& view, const ResultPtr& result)
{
    view.resize(1000, 640);
    view.show();
    view.setGraph(result);
    return settles(view);
}

bool isOnScreen(const GraphView& view, int node)
{
    return QRectF(view.rect()).contains(view.rectOfNode(node));
}

const GraphCard& cardOfNode(const GraphView& view, int node)
{
    return view.graphLayout()->graph.cards[view.graphLayout()->graph.cardOf[node]];
}

/// With NPUSCOPE_SCREENSHOTS=DIR, saves the view in both themes.
void keepPictures(GraphView& view, const std::string& name)
{
    const auto folder = qEnvironmentVariable("NPUSCOPE_SCREENSHOTS");
    if (folder.isEmpty())
        return;
    for (const auto theme : {ThemeChoice::Dark, ThemeChoice::Light}) {
        applyTheme(theme);
        view.grab().save(folder + toQt("/graph-" + name + (theme == ThemeChoice::Dark ? "-dark.png" : "-light.png")));
    }
}

} // namespace

class TestGraph : public QObject {
    Q_OBJECT

    Scratch m_files;

    /// The run file of Vela's estimate.
    Path estimated(const Path& model)
    {
        const auto folder = m_files / model.stem().string();
        if (!std::filesystem::exists(folder))
            runCli({"estimate", model, "--target", "imx93", "--out", folder});
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
            if (entry.path().extension() == ".npus")
                return entry.path();
        }
        return {};
    }

    ResultPtr resultOf(const Path& path)
    {
        if (std::filesystem::is_directory(path))
            return simulatedTiModel(path);
        if (path.extension() == ".onnx" || path.stem().string().ends_with("_vela"))
            return analyse(describeModelFile(path));
        return openResult(estimated(path));
    }

private slots:
    void initTestCase() { applyTheme(ThemeChoice::Light); }

    void theCardsAndTheRemainderAddUpHoweverItIsFolded()
    {
        const auto figure = graphFigure(madeUpRun("net", residualNetwork(20), 9));
        const auto& chart = graphChartOf(figure);
        CHECK_TEXT(figure.subtitle,
                   "120 ms (measured) = 111 ms in 61 operators + 9.00 ms (7.5 %) outside them: Between nodes");
        for (const std::size_t cards : {61, 30, 7, 1}) {
            const auto graph = foldGraph(chart, blocksForAtMost(chart, cards), GraphMedium::Slide);
            QVERIFY(graph.cards.size() <= cards + 2);
            CHECK_NEAR(sizeOnCards(chart, graph), 111, 1e-9);
        }
    }

    void repeatedBlocksFoldWithTheirCountAndTotals()
    {
        const auto figure = graphFigure(madeUpRun("net", residualNetwork(20), 9));
        const auto& chart = graphChartOf(figure);
        QVERIFY(chart.blocks == (std::vector<GraphBlock>{{1, 61, 20}}));
        const auto graph = foldGraph(chart, chart.blocks, GraphMedium::Window);
        const auto& block = graph.cards.at(2);
        CHECK_TEXT(joined({block.title, block.tag, block.amount, block.share}, "|"),
                   "20 × block of 3|#1–60|110 ms|91.7 %");
        CHECK_TEXT(block.rows.at(0).text + "|" + block.rows.at(0).amount, "20 PRELU|66.7 %");
        CHECK_TEXT(describeFolding(graph), "60 of 61 operators are folded into 1 stack");
    }

    void aSlideKeepsTheHeavyOperatorApart()
    {
        auto operators = blockNetwork(300);
        operators[150].milliseconds = 100;
        const auto figure = graphFigure(madeUpRun("net", operators));
        const auto& chart = graphChartOf(figure);
        const auto graph = foldGraph(chart, blocksForAtMost(chart, 12), GraphMedium::Slide);
        QVERIFY(graph.cards[graph.cardOf[150]].members == std::vector{150});
        QVERIFY(chart.items[150].meaning == Meaning::Hottest);
        QCOMPARE(countOf(chart, Meaning::Hottest), 1);
    }

    void fusedOperatorsShareOneCardAndOneTime()
    {
        const auto figure =
            graphFigure(madeUpRun("net", {{"CONV_2D", "a", {-1}, 3}, {"RELU", "b", {0}, 0}, {"SOFTMAX", "c", {1}, 1}}));
        const auto& chart = graphChartOf(figure);
        const auto graph = foldGraph(chart, {}, GraphMedium::Window);
        QCOMPARE(graph.cardOf[0], graph.cardOf[1]);
        const auto& card = graph.cards[graph.cardOf[0]];
        CHECK_TEXT(joined({card.title, card.share, card.rows.at(0).text, card.rows.at(0).amount}, "|"),
                   "#0 CONV_2D|75.0 %|+ #1 RELU|fused");
        CHECK_NEAR(sizeOnCards(chart, graph), 4, 1e-9);
    }

    void aGraphSaysWhatItLacks()
    {
        const auto figure = graphFigure(std::make_shared<Result>());
        CHECK_CONTAINS(std::get<NoChart>(figure.chart).advice, "does not hold its model's operators");
        const auto untimed = graphFigure(madeUpRun("net", {{"ADD", "a", {-1}, 0}, {"ADD", "b", {0}, 0}}, 3));
        CHECK_TEXT(untimed.subtitle, "3.00 ms (measured) as a whole; no time is known for any of its 2 operators");
        auto file = std::make_shared<Result>(*madeUpRun("net", residualNetwork(1)));
        file->source = RunSource::Model;
        QVERIFY(!contains(graphFigure(file).footer, "measured"));
        const auto alone = graphFigure(madeUpRun("net", residualNetwork(1)), {GraphColour::Change});
        CHECK_CONTAINS(std::get<NoChart>(alone.chart).advice, "Pin a baseline");
    }

    void nodesMatchAcrossRewrites()
    {
        const std::vector<MadeUpOperator> before{
            {"CONV_2D", "a", {-1}}, {"PRELU", "b", {0}}, {"CONV_2D", "c", {1}}, {"PRELU", "d", {2}}};
        const auto removed = matchesOf(before, {{"CONV_2D", "a", {-1}}, {"CONV_2D", "c", {0}}});
        QCOMPARE(removed, (std::vector{0, 2}));
        const auto fused = matchesOf(before, {{"CONV_2D", "b", {-1}}, {"CONV_2D", "d", {0}}});
        QCOMPARE(fused, (std::vector{0, 2}));
        auto changed = before;
        changed[1].type = changed[3].type = "RELU";
        changed[3].name = "renamed";
        QCOMPARE(matchesOf(before, changed), (std::vector{0, 1, 2, 3}));
        changed = before;
        for (auto& op : changed) {
            op.name += "_small";
            op.side = 16;
        }
        changed.push_back({"SOFTMAX", "e", {3}});
        QCOMPARE(matchesOf(before, changed), (std::vector{0, 1, 2, 3, -1}));
    }

    void theDifferenceShowsWhatWasAddedRemovedFasterAndSlower()
    {
        const auto before = madeUpRun(
            "before",
            {{"CONV_2D", "a", {-1}, 2}, {"PRELU", "b", {0}, 5}, {"CONV_2D", "c", {1}, 1}, {"MEAN", "d", {2}, 2}});
        const auto after = madeUpRun("after",
                                     {{"CONV_2D", "a", {-1}, 1},
                                      {"CONV_2D", "c", {0}, 1.5},
                                      {"MEAN", "d", {1}, 2.1},
                                      {"SOFTMAX", "e", {2}, 0.4}});
        const auto figure = graphFigure(after, {GraphColour::Change, before});
        const auto& chart = graphChartOf(figure);
        CHECK_CONTAINS(figure.title, "1 operator removed, 1 added, 1 faster, 1 slower");
        CHECK_CONTAINS(figure.subtitle, "10.0 ms → 5.00 ms; PRELU −5.00 ms");
        QVERIFY(chart.steps == (std::vector<std::vector<int>>{{0}, {4}, {1}, {2}, {3}}));
        const auto graph = foldGraph(chart, {}, GraphMedium::Window);
        CHECK_TEXT(graph.cards[graph.cardOf[0]].amount, "2.00 → 1.00 ms");
        CHECK_TEXT(graph.cards[graph.cardOf[4]].share, "−50.0 %");
        CHECK_TEXT(layoutFault(chart), "");
    }

    void anOperatorThatAbsorbsAnotherIsNotSlower()
    {
        const auto before = madeUpRun("before", {{"CONV_2D", "a", {-1}, 2}, {"PRELU", "b", {0}, 5}});
        const auto after = madeUpRun("after", {{"CONV_2D", "a", {-1}, 3}, {"RELU", "b", {0}, 0}});
        const auto figure = graphFigure(after, {GraphColour::Change, before});
        QVERIFY2(figure.title.ends_with("1 operator replaced, 1 faster"), figure.title.c_str());
        const auto graph = foldGraph(graphChartOf(figure), {}, GraphMedium::Window);
        CHECK_TEXT(graph.cards[graph.cardOf[1]].amount, "7.00 → 3.00 ms");
    }

    void aHeavyPatternIsFoldedByTheRepeatsWithinIt()
    {
        std::vector<MadeUpOperator> operators{{"QUANTIZE", "stem", {-1}}};
        for (int stage = 0; stage < 3; ++stage) {
            for (const char* type : {"CONV_2D", "PRELU", "CONV_2D", "PRELU", "MAX_POOL_2D"})
                operators.push_back({type, "", {static_cast<int>(operators.size()) - 1}});
        }
        const auto heavy = graphFigure(madeUpRun("net", operators));
        QVERIFY(graphChartOf(heavy).blocks == (std::vector<GraphBlock>{{1, 5, 2}, {6, 10, 2}, {11, 15, 2}}));
        operators[0].milliseconds = 1000;
        const auto light = graphFigure(madeUpRun("net", operators));
        QVERIFY(graphChartOf(light).blocks == (std::vector<GraphBlock>{{1, 16, 3}}));
    }

    void nothingOverlapsInTangledGraphs()
    {
        const auto first = static_cast<unsigned>(qEnvironmentVariableIntValue("NPUSCOPE_SEED"));
        for (auto seed = first; seed < first + 60; ++seed) {
            const auto fault = layoutFault(tangledChart(seed));
            QVERIFY2(fault.empty(), fmt::format("seed {}: {}", seed, fault).c_str());
        }
    }

    void theChecksFindWhatIsWrong()
    {
        const auto figure = graphFigure(madeUpRun("net", residualNetwork(1)));
        const auto good = layOutGraph(graphChartOf(figure), {}, 800, 800);
        auto layout = good;
        layout.scene.wires[0].points.push_back({layout.scene.cards[3].rect.middle(), layout.scene.height});
        layout.scene.wires[0].bounds = {0, 0, layout.scene.width, layout.scene.height};
        CHECK_CONTAINS(overlapFault(layout.scene), "a wire crosses");
        CHECK_CONTAINS(linkFault(graphChartOf(figure), layout), "nothing leads to");
        layout = good;
        layout.scene.groups.push_back({layout.scene.cards[2].rect});
        CHECK_CONTAINS(enclosureFault(layout), "another's box");
    }

    void aTensorWithManyReadersBecomesStubs()
    {
        const auto figure = graphFigure(madeUpRun("net", blockNetwork(400, 100)));
        const auto& chart = graphChartOf(figure);
        const auto layout = layOutGraph(chart, {}, 1500, 800);
        const int hub = layout.graph.cardOf[0];
        QVERIFY(std::ranges::count(layout.scene.wires, hub, &SceneWire::from) <= 4);
        CHECK_CONTAINS(layout.scene.cards[hub].texts.back().words, " readers");
        CHECK_TEXT(linkFault(chart, layout), "");
        QVERIFY(layout.scene.width > layout.scene.height);
    }

    void layoutsMayRunAtOnceAndBeStopped()
    {
        const auto chart = tangledChart(3);
        double width = 0;
        std::jthread other([&] { width = layOutGraph(chart, {}, 900, 600).scene.width; });
        const double own = layOutGraph(chart, {}, 900, 600).scene.width;
        other.join();
        QCOMPARE(width, own);
        std::stop_source stop;
        stop.request_stop();
        QVERIFY(layOutGraph(chart, {}, 900, 600, stop.get_token()).scene.cards.empty());
    }

    void realModelsAreDrawnCleanlyAndAddUp_data()
    {
        QTest::addColumn<QString>("file");
        for (const char* name : {"face_detection_ptq", "face_landmark_ptq", "iris_landmark_ptq"})
            QTest::newRow(name) << QString("data/ethos-u/models/%1.tflite").arg(name);
        for (const char* name : {"movenet_quant", "pose_landmark_lite_quant"})
            QTest::newRow(name) << QString("cases/models/%1.tflite").arg(name);
        QTest::newRow("compiled") << "data/ethos-u/models/face_landmark_ptq_vela.tflite";
        QTest::newRow("mnist") << "data/formats/models/mnist.onnx";
        QTest::newRow("fastdepth") << "data/tidl/models/fastdepth";
    }

    void realModelsAreDrawnCleanlyAndAddUp()
    {
        REQUIRE_SHARED_DATA();
        QFETCH(QString, file);
        const auto path = sharedFile(file.toStdString());
        const auto result = resultOf(path);
        const auto figure = graphFigure(result);
        const auto& chart = graphChartOf(figure);
        CHECK_TEXT(layoutFault(chart), "");
        const auto rest = graphOf(*result).remainder[chart.unit == "ms" ? metric::time : metric::opCycles];
        QVERIFY(rest.orZero() <= chart.whole / 4);
        CHECK_NEAR(sizeOnCards(chart, foldGraph(chart, chart.blocks, GraphMedium::Window)) + rest.orZero(), chart.whole,
                   1e-6 * chart.whole);

        TextRecorder page({1920, 1080});
        {
            QPainter painter(&page);
            const auto style = slideStyle(Theme::light());
            Canvas canvas{painter, style};
            paintFigure(canvas, {{}, slideSize}, figure);
        }
        QCOMPARE(page.fault(), "");

        GraphView view;
        QVERIFY(opens(view, result));
        view.resize(1600, 900);
        QVERIFY(settles(view));
        QVERIFY(view.camera().scale() >= readableGraphScale - 1e-9);
        keepPictures(view, path.stem().string());
        view.setFolded(false);
        QVERIFY(settles(view) && !view.hasFoldedBlocks());
        keepPictures(view, path.stem().string() + "-open");
    }

    void theCommandLineExportsTheGraphAndItsDifference()
    {
        const auto run = estimated(sampleModel("face_landmarks"));
        const auto svg = m_files / "graph.svg";
        CHECK_TEXT(runCli({"chart", run, "--kind", "graph", "--colour", "placement", "-o", svg}).errors, "");
        CHECK_CONTAINS(readFile(svg), ">Input<");
        CHECK_CONTAINS(readFile(svg), ">NPU<");
        const auto baseline = estimated(sampleModel("iris_landmarks"));
        QCOMPARE(runCli({"chart", run, "--kind", "graph", "--baseline", baseline, "-o", svg}).status, 0);
        // The subtitle may take two lines, which are two elements.
        const auto words = QString::fromStdString(readFile(svg)).remove(QRegularExpression("<[^>]*>")).simplified();
        CHECK_CONTAINS(words.toStdString(), "percentages are of the baseline");
        CHECK_CONTAINS(runCli({"chart", run, "--kind", "graph", "--colour", "kind", "-o", svg}).errors, "limit");

        const auto deck = m_files / "graph.pptx";
        QCOMPARE(runCli({"report", run, "--format", "pptx", "--slides", "graph", "-o", deck}).status, 0);
        const auto facts = runProgram({toolsPython, NPUSCOPE_SOURCE "/tests/support/read_office.py", deck}).output;
        CHECK_CONTAINS(facts, "text Input\n");
        QVERIFY2(!contains(facts, "FAULT") && !contains(facts, "picture"), facts.c_str());
    }

    void theViewOpensOnTheHeavyPartAndStepsThroughTheHeaviest()
    {
        auto operators = blockNetwork(600);
        operators[400].milliseconds = 50;
        operators[20].milliseconds = 40;
        GraphView view;
        const QSignalSpy picks(&view, &GraphView::nodePicked);
        QVERIFY(opens(view, madeUpRun("net", operators)));
        QVERIFY(isOnScreen(view, 400) && !isOnScreen(view, 20));
        for (const int node : {400, 20}) {
            QTest::keyClick(&view, Qt::Key_H);
            QVERIFY(settles(view));
            QCOMPARE(picks.back().at(0).toInt(), node);
            QVERIFY(isOnScreen(view, node));
        }
        keepPictures(view, "blocks");
        QTest::keyClick(&view, Qt::Key_Down);
        QVERIFY(std::ranges::count(operators.at(picks.back().at(0).toInt()).producers, 20) == 1);
        QTest::keyClick(&view, Qt::Key_Escape);
        QCOMPARE(picks.back().at(0).toInt(), -1);
        QTest::keyClick(&view, Qt::Key_0);
        QVERIFY(isOnScreen(view, 0) && isOnScreen(view, 599));
        keepPictures(view, "far");
    }

    void blocksOpenOnRequestAndForNodesShownFromOutside()
    {
        GraphView view;
        const QSignalSpy picks(&view, &GraphView::nodePicked);
        const auto result = madeUpRun("net", residualNetwork(20));
        QVERIFY(opens(view, result));
        QVERIFY(cardOfNode(view, 50).kind == GraphCard::Kind::Block);
        view.showNodes({50, 9999});
        QVERIFY(settles(view));
        QVERIFY(cardOfNode(view, 50).kind == GraphCard::Kind::Operator && isOnScreen(view, 50));
        view.setGraph(result, {GraphColour::Placement});
        QVERIFY(settles(view));
        QVERIFY(view.markedNodes() == std::vector{50} && !view.hasFoldedBlocks());
        QCOMPARE(picks.size(), 0);

        QTest::keyClick(&view, Qt::Key_Space);
        QVERIFY(settles(view));
        QVERIFY(cardOfNode(view, 50).kind == GraphCard::Kind::Block);
        QTest::mouseDClick(&view, Qt::LeftButton, {}, view.rectOfNode(50).center().toPoint());
        QVERIFY(settles(view));
        QVERIFY(!view.hasFoldedBlocks() && isOnScreen(view, 1));
        QTest::mouseClick(&view, Qt::LeftButton, {}, view.rectOfNode(1).center().toPoint());
        QCOMPARE(picks.back().at(0).toInt(), 1);
    }

    void aSearchCountsLabelsTypesAndTensors()
    {
        GraphView view;
        QVERIFY(opens(view, madeUpRun("net", residualNetwork(20), 9)));
        const auto found = view.search("prelu", false);
        QCOMPARE(found.count, 20U);
        CHECK_NEAR(found.share, 80.0 / 120, 1e-9);
        QCOMPARE(view.search("#7 ", false).count, 1U);
        QVERIFY(!view.search("(", true).isValid);
        QCOMPARE(view.search("^block1[89]/add", true).count, 2U);
        for (const int node : {60, 57, 60}) {
            view.selectNextMatch(-1);
            QCOMPARE(view.markedNodes(), std::vector{node});
        }
    }

    void aPannedPictureEqualsOnePaintedAfresh()
    {
        GraphView view;
        QVERIFY(opens(view, madeUpRun("net", blockNetwork(300))));
        QTest::keyClick(&view, Qt::Key_W);
        const auto first = view.grab().toImage();
        for (const auto key : {Qt::Key_A, Qt::Key_D, Qt::Key_D, Qt::Key_E}) {
            QTest::keyClick(&view, key);
            view.grab();
        }
        const auto panned = view.grab().toImage();
        QVERIFY(panned != first);
        view.search({}, false);
        const auto fresh = view.grab().toImage();
        int differing = 0;
        for (int y = 0; y < fresh.height(); ++y) {
            for (int x = 0; x < fresh.width(); ++x)
                differing += std::abs(qGray(fresh.pixel(x, y)) - qGray(panned.pixel(x, y))) > 80 ? 1 : 0;
        }
        QCOMPARE(differing, 0);
    }

    void aVeryLargeModelStaysFoldedAndIsDrawnOffTheWindowsThread()
    {
        GraphView view;
        view.setGraph(madeUpRun("large", blockNetwork(7000)));
        QVERIFY(view.isLayingOut() && view.figure().isEmpty());
        view.showNodes({6500});
        QVERIFY(settles(view));
        QVERIFY(!view.canFold() && view.graphLayout()->graph.cards.size() < mostUnfoldedSteps);
        QVERIFY(cardOfNode(view, 6500).kind == GraphCard::Kind::Operator);

        view.setGraph(madeUpRun("dropped", blockNetwork(1000)));
        view.setGraph(madeUpRun("small", residualNetwork(1)));
        QVERIFY(settles(view));
        QCOMPARE(view.graphLayout()->graph.cardOf.size(), 4U);
    }
};

QTEST_MAIN(TestGraph)
#include "tst_graph.moc"
