#include "tests/boards/npu_model.h"
#include "tests/support/rig.h"
#include "tests/support/window_driver.h"
#include "ui/preferences.h"
#include "ui/widgets/flame_view.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QHeaderView>
#include <QLabel>
#include <QListWidget>
#include <QTabBar>

using namespace npuscope;
using namespace npuscope::test;

namespace {

const std::vector<std::string> faces{"face_detection_ptq_vela", "face_landmark_ptq_vela", "iris_landmark_ptq_vela"};

void connectTo(WindowDriver& user, const TestBoard& board)
{
    user.addBoard(board.address(), "Stand-in board");
    CHECK_CONTAINS(user.textIn(user.find<QDialog>("Trust this board?")), "SHA256:");
    user.snapshot("host-key", user.find<QDialog>());
    user.click("Trust and Connect");
}

void addFaceModels(WindowDriver& user, const TestBoard& board, const Scratch& files)
{
    files.write("folder/" + faces[1] + ".tflite", readFile(faceModel(faces[1])));
    user.drop({faceModel(faces[0]), files / "folder"});
    user.chooseFromMenu("Add models", "Add from the Board…");
    auto* found = user.find<QDialog>()->findChild<QListWidget*>();
    user.waitFor("the board's models", [&] { return found->count() == 1; });
    CHECK_CONTAINS(found->item(0)->text().toStdString(), (board.home() / faces[2]).string());
    found->item(0)->setCheckState(Qt::Checked);
    user.snapshot("board-models", user.find<QDialog>());
    user.click("Add");
    user.settle();
}

void exploreOverview(WindowDriver& user)
{
    user.snapshot("overview");
    user.click("All");
    for (const auto& name : faces) {
        const auto cycles = static_cast<double>(standin::totalCycles(streamOf(faceModel(name))));
        CHECK_NEAR(user.cell("Models table", name, "NPU cycles").number.value_or(0) / cycles, 1, 0.01);
        QCOMPARE(user.cell("Models table", name, "Runs").number, 50.0);
        CHECK_TEXT(user.cell("Models table", name, "Nodes on NPU").text, "1 of 4");
        CHECK_TEXT(user.cell("Models table", name, "Origin").text, "measured");
        for (const auto* column :
             {"Mean", "Std dev",    "p50",          "p95",       "Min",       "Max",       "FPS ceiling",
              "Load", "First run",  "Active",       "Idle",      "NPU busy",  "MAC use",   "NPU time",
              "Host", "Host share", "Cycles/pixel", "AXI0 read", "AXI1 read", "AXI0/AXI1", "File size"})
            QVERIFY2(user.cell("Models table", name, column).number, column);
    }
    user.click("NPU");
    auto* table = user.find<TableView>("Models table");
    auto* header = table->horizontalHeader();
    for (int click = 0; click < 2; ++click)
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionViewportPosition(1) + 20, 10});
    QVERIFY(std::ranges::is_sorted(table->table().rows, std::greater(),
                                   [](const Row& row) { return row.cells[1].number; }));
    user.snapshot("overview-npu");

    // Picking a row selects that model in every view.
    const auto picked = table->table().rows[1].cells[0].text;
    QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->visualRect(table->model()->index(1, 0)).center());
    user.settle();
    CHECK_CONTAINS(user.find<FigureView>("Samples")->figure().title, picked);
    CHECK_TEXT(user.find<QListWidget>("Models")->currentItem()->text().toStdString(), picked);
    user.click("Chart");
    user.snapshot("overview-chart");
}

void exploreLayers(WindowDriver& user)
{
    user.openTab("layers");
    user.snapshot("layers");
    auto* flame = user.find<FlameView>();
    auto* table = user.find<TableView>("Layers table");
    const auto selectedLayer = [&] {
        return table->table().rows.at(table->selectionModel()->selectedRows().value(0).row()).cells[0].text;
    };
    user.type("Search layers", "^quant");
    CHECK_CONTAINS(user.find<QLabel>("Matches")->text().toStdString(), "0 found");
    user.click(".*");
    CHECK_CONTAINS(user.find<QLabel>("Matches")->text().toStdString(), "1 found");
    QTest::keyClick(user.find<QLineEdit>("Search layers"), Qt::Key_Return);
    // The selected model was picked by its measured time, so it may be any of the three.
    const auto& shape = user.window.workbench().library().selectedResult()->model->inputs.at(0).shape;
    CHECK_TEXT(selectedLayer(), fmt::format("#0 QUANTIZE {}×{}×3", shape.at(1), shape.at(2)));
    QTest::keyClick(flame, Qt::Key_Escape);
    QVERIFY(user.find<QLineEdit>("Search layers")->text().isEmpty());

    QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->visualRect(table->model()->index(0, 0)).center());
    CHECK_TEXT(
        flame->navigator().chart().items[flame->navigator().span(flame->navigator().selection().value()).item].label,
        user.window.workbench().library().selectedResult()->layers.at(std::stoul(table->table().rows[0].key)).label);
    QTest::keyClick(flame, Qt::Key_2);
    CHECK_CONTAINS(flame->figure().subtitle, "heaviest first");
}

void describeFrame(WindowDriver& user)
{
    user.openTab("frame");
    user.type("Observed FPS", "16,7");
    user.type("Calls", "2");
    user.type("Every", "2");
    user.chooseFromMenu("Add", "Other Stage");
    user.type("Stage name", "drawing <b>");
    user.type("Stage time", "7.5");
    user.settle();
    user.snapshot("frame-editor");
    user.click("Time per frame");
    user.snapshot("frame");

    double models = 0;
    for (const auto& name : faces)
        models += numberOf(user.window.workbench().library().resultFor(name)->metrics, "wall_time_mean");
    CHECK_NEAR(user.cell("Frame table", "All models", "Time").number.value_or(0), models, 1e-9);
    CHECK_NEAR(user.cell("Frame table", "Not attributed", "Time").number.value_or(0), 1000 / 16.7 - models - 7.5, 1e-9);
    const auto& stages = user.window.workbench().library().frameDescription().stages;
    QVERIFY(stages.at(2).calls == 2 && stages.at(2).every == 2);
}

} // namespace

class TestWindow : public QObject {
    Q_OBJECT

private slots:
    void init() { useFreshHome(); }

    void theMainJob()
    {
        REQUIRE_SHARED_DATA();
        const TestBoard board({Server::OpenSsh});
        writeFile(board.home() / (faces[2] + ".tflite"), readFile(faceModel(faces[2])));
        const Scratch files;
        std::optional<WindowDriver> session(files / "workspace");
        auto& user = *session;
        user.settle();
        user.snapshot("empty");

        connectTo(user, board);
        user.settle();
        CHECK_TEXT(user.find<QLabel>("Board state")->text().toStdString(),
                   "i.MX 93 · BSP 6.6.36 · TFLite 2.23.0 · NPU 1 GHz · 48 °C");

        addFaceModels(user, board, files);
        user.clickListItem("Models", 0);
        user.settle();
        const auto details = user.textIn(user.find<QWidget>("Details"));
        for (const auto* fact :
             {"201 kB", "[1, 128, 128, 3] float32", "[1, 896, 16] float32", "1 on the NPU, 3 on the CPU"})
            CHECK_CONTAINS(details, fact);
        CHECK_TEXT(user.cell("Nodes table", "ethos-u", "On").text, "NPU");
        QCOMPARE(user.find<TableView>("Models table")->table().rows.size(), 1U);

        user.clickListItem("Models", 0, true);
        user.click("Run");
        user.settle();
        QCOMPARE(user.find<TableView>("Models table")->table().rows.size(), 3U);
        QCOMPARE(filesUnder(files / "workspace/runs").size(), 3U);

        exploreOverview(user);
        exploreLayers(user);
        user.openTab("memory");
        user.snapshot("memory");
        const auto ratios = std::get<BarChart>(user.find<FigureView>("AXI ratio")->figure().chart);
        QCOMPARE(ratios.rows.size(), 3U);
        QCOMPARE(ratios.marker.value().value, 1.0);
        QCOMPARE(user.cell("Memory table", faces[0], "DDR read").number,
                 16 * user.cell("Memory table", faces[0], "AXI1 read").number.value());
        describeFrame(user);

        user.chooseFromMenu("Export", "Copy “Frame time”");
        QCOMPARE(QApplication::clipboard()->image().size(), QSize(1920, 1080));
        user.chooseFromMenu("Export", "Export “Frame time”…");
        user.click("Save…");
        user.chooseFile(files / "frame.png");
        QCOMPARE(QImage((files / "frame.png").c_str()), QApplication::clipboard()->image());

        const auto before = user.find<TableView>("Frame table")->table();
        session.reset();
        QTRY_VERIFY(board.agentProcesses().empty());
        auto& later = session.emplace(files / "workspace");
        later.settle();
        QVERIFY(later.find<TableView>("Frame table")->table() == before);
        QCOMPARE(later.find<QComboBox>("Board")->currentText(), "Stand-in board");
        QCOMPARE(later.find<QListWidget>("Models")->item(0)->checkState(), Qt::Unchecked);
        later.click("Connect");
        later.settle();
        CHECK_CONTAINS(later.find<QLabel>("Board state")->text().toStdString(), "i.MX 93");
    }

    void aRunUntilStopGrowsAndIsKept()
    {
        const TestBoard board;
        const Scratch files;
        WindowDriver user(files.path());
        connectTo(user, board);
        user.drop({compiledSample()});
        user.click("Options…");
        QTest::keyClick(user.find<QComboBox>("Length"), Qt::Key_End);
        user.type("Pace", "200");
        user.type("Events", "40,62,nonsense");
        user.click("Save");
        CHECK_CONTAINS(user.find<QLabel>("Complaint")->text().toStdString(), "\"nonsense\" is not");
        user.type("Events", "bus");
        user.snapshot("options", user.find<QDialog>());
        user.click("Save");
        user.click("Run");

        const auto pointsShown = [&] {
            const auto* chart = std::get_if<LineChart>(&user.find<FigureView>("Samples")->figure().chart);
            return chart ? chart->points.size() : 0;
        };
        user.waitFor("samples", [&] { return pointsShown() > 0; });
        const auto first = pointsShown();
        user.waitFor("more samples", [&] { return pointsShown() > first + 50; });
        user.snapshot("live");
        user.click("Stop");
        user.settle();
        const auto kept = openResult(files / "runs");
        QCOMPARE(kept->status, RunStatus::Complete);
        QVERIFY(numberOf(kept->metrics, "samples") > 50);
    }

    void aPasswordIsAskedForAndAChangedKeyRefused()
    {
        TestBoard board({Server::Dropbear, Login::Password});
        const Scratch files;
        WindowDriver user(files.path());
        const auto logIn = [&] {
            QTest::keyClicks(user.find<QDialog>("Log in")->findChild<QLineEdit*>(), TestBoard::password);
            user.snapshot("password", user.find<QDialog>());
            user.click("Log In");
            user.settle();
            CHECK_CONTAINS(user.find<QLabel>("Board state")->text().toStdString(), "i.MX 93");
        };
        connectTo(user, board);
        logIn();
        user.window.workbench().bench().disconnectCurrent();
        board.reflash();
        user.click("Connect");
        user.snapshot("changed-key", user.find<QDialog>("The host key has changed"));
        QTest::keyClick(user.find<QDialog>("The host key has changed"), Qt::Key_Return);
        CHECK_CONTAINS(user.find<QLabel>("Notice")->text().toStdString(), "has changed");
        user.settle();
        user.snapshot("notice");
        user.click("Connect");
        user.click("Replace the Key");
        logIn();

        user.click("Connect");
        user.snapshot("board-details", user.find<QDialog>());
        user.click("Run Self-Test");
        user.snapshot("self-test", user.find<QDialog>("Self-test passed"));
        user.click("Save for a Bug Report…");
        user.chooseFile(files / "self-test.txt");
        for (const auto& file : filesUnder(files.path()))
            QVERIFY(!contains(readFile(file), "horse"));
    }

    void closingDuringARunOrAQuestionLeavesNothingBehind()
    {
        const TestBoard board;
        const Scratch files;
        {
            WindowDriver user(files / "asking");
            user.addBoard(board.address(), "Board");
            user.find<QDialog>("Trust this board?");
        }
        {
            WindowDriver user(files / "running");
            connectTo(user, board);
            user.drop({compiledSample()});
            user.window.workbench().library().edit([](Workspace& workspace) { workspace.settings.seconds = 3600; });
            user.click("Run");
            user.waitFor("samples", [&] { return !user.find<FigureView>("Samples")->figure().isEmpty(); });
        }
        QCOMPARE(openResult(files / "running/runs")->status, RunStatus::Partial);
        QTRY_VERIFY(board.agentProcesses().empty());
    }

    void badFilesAndImportsAreExplained()
    {
        REQUIRE_SHARED_DATA();
        const Scratch files;
        WindowDriver user(files / "workspace");
        user.drop({files.write("<b>broken.tflite", "oops"), files.write("photo.jpg", "x")});
        CHECK_CONTAINS(user.textIn(user.find<QWidget>("Details")), "<b>broken.tflite is not a TFLite model");
        CHECK_CONTAINS(user.find<QLabel>("Notice")->text().toStdString(), "photo.jpg is not a kind of file");
        user.snapshot("bad-file");
        user.click("Dismiss");

        user.drop({sharedFile("background/imx93-pmu-report.txt")});
        CHECK_TEXT(user.cell("Models table", "BlazeFace", "AXI0/AXI1").text, "2.75");
        CHECK_CONTAINS(user.textIn(user.find<QWidget>("Overview")), "Counters inconsistent");
        user.snapshot("summary");
        user.openTab("memory");
        user.snapshot("summary-memory");
        user.openTab("frame");
        CHECK_CONTAINS(user.find<FigureView>("Frame time")->figure().title, "9.39 ms of a 59.9 ms frame (15.7 %)");

        user.openTab("overview");
        user.click("State the events or clock…");
        user.type("PMU events", "3,4,1,2");
        user.type("NPU clock", "800");
        user.snapshot("state", user.find<QDialog>());
        user.click("Apply");
        user.settle();
        QCOMPARE(std::ranges::count(user.find<TableView>("Models table")->table().columns, "AXI0/AXI1", &Column::title),
                 0);
        CHECK_TEXT(user.cell("Models table", "BlazeFace", "NPU time").text, "1.656");
        const auto report = runCli({"report", files / "workspace"});
        QVERIFY2(report.status == 0, report.errors.c_str());
        CHECK_CONTAINS(report.output, "1.656");
        QVERIFY(!contains(report.output, "inconsistent"));
    }

    void anUncompiledModelIsEstimatedThenMeasuredAndOpened()
    {
        REQUIRE_SHARED_DATA();
        const TestBoard board;
        const Scratch files;
        WindowDriver user(files.path());
        QTest::keyClick(user.find<QComboBox>("Board"), Qt::Key_Down);
        user.drop({sampleModel("face_detector"), sampleModel("face_landmarks"), sampleModel("iris_landmarks")});
        user.click("Run");
        user.settle();
        CHECK_TEXT(user.cell("Models table", "face_detector", "Origin").text, "predicted");
        QCOMPARE(user.cell("Models table", "face_detector", "Predicted").origin, Origin::Estimated);
        user.snapshot("estimate-overview");
        for (const auto& [tab, chart] : {std::pair{"layers", "Flame chart"},
                                         {"memory", "AXI ratio"},
                                         {"frame", "Frame time"},
                                         {"efficiency", "Roofline"}}) {
            user.openTab(tab);
            CHECK_CONTAINS(user.find<FigureView>(chart)->figure().footer, "Vela 5.2.0 (Python core)");
            CHECK_CONTAINS(user.find<FigureView>(chart)->figure().footer, "estimated");
            user.snapshot(std::string("estimate-") + tab);
        }

        connectTo(user, board);
        user.settle();
        user.click("Full");
        user.click("Run");
        user.settle();
        QVERIFY(!user.find<FigureView>("Stalls")->figure().isEmpty());
        user.snapshot("efficiency");
        user.click("Counters");
        QVERIFY(user.cell("Counters table", "MAC_STALLED_BY_IB", "Per inference").number > 0);
        user.snapshot("counters");
        user.openTab("vela");
        CHECK_CONTAINS(user.cell("Vela table", "QUANTIZE", "Vela's reason").text, "quantization parameters");
        user.snapshot("vela");
        user.click("Estimate by layer");
        QCOMPARE(user.cell("Vela table", "#1 CONV_2D", "Vela cycles").origin, Origin::Estimated);
        user.openTab("layers");
        QCOMPARE(user.find<FlameView>()->navigator().chart().rows.size(), 4U);
        CHECK_TEXT(user.cell("Layers table", "#2 DEPTHWISE_CONV_2D", "Origin").text, "sampled");
        user.snapshot("named-layers");
        QTest::keyClick(user.find<QComboBox>("Colour"), Qt::Key_End);
        CHECK_TEXT(user.find<FlameView>()->figure().legend.at(0).label, "MAC use under 5 %");
        for (int step = 0; step < 3; ++step)
            QTest::keyClick(user.find<FlameView>(), Qt::Key_W);
        user.snapshot("zoomed-layers");
        user.openTab("overview");
        user.snapshot("mixed-overview");
    }

    void pointingAtTheOriginalNamesTheLayersForGood()
    {
        const TestBoard board;
        const Scratch files;
        WindowDriver user(files.path());
        connectTo(user, board);
        user.drop({compiledSample()});
        user.click("Run");
        user.openTab("layers");
        user.click("Name the layers…");
        user.chooseFile(sampleModel("iris_landmarks"));
        CHECK_CONTAINS(user.find<QLabel>("Notice")->text().toStdString(), "does not give the command stream that ran");
        user.click("Name the layers…");
        user.chooseFile(sampleModel("face_detector"));
        user.settle();
        CHECK_CONTAINS(user.cell("Layers table", "#1 CONV_2D", "Layer").tooltip, "stem");
        QVERIFY(openResult(files / "runs")->finding("streams-match"sv));
    }

    void everyViewIsShownAndSaved()
    {
        const Scratch files;
        std::filesystem::copy(NPUSCOPE_SOURCE "/tests/data/format-1/workspace", files.path(),
                              std::filesystem::copy_options::recursive);
        WindowDriver user(files.path());
        user.settle();
        user.window.workbench().library().selectModel("face_detector");
        QCOMPARE(user.find<QTabBar>("Places")->count(), 5);
        for (const auto& name : viewNames()) {
            user.openTab(name);
            const auto* pages = user.window.findChild<QTabBar*>("Pages");
            CHECK_TEXT(pages->tabData(pages->currentIndex()).toString().toStdString(), name);
            CHECK_TEXT(viewName(user.window.workbench().library().workspace().currentView), name);
            user.snapshot("view-" + name);
        }
    }

    void theExampleWorkspaceOpensOnItsFrame()
    {
        WindowDriver user(preferences::exampleWorkspace());
        user.settle();
        user.snapshot("example");
        CHECK_TEXT(user.cell("Frame table", "All models", "NPU cycles").text, "7,997,273");
        CHECK_TEXT(user.cell("Frame table", "Not attributed", "Origin").text, "entered");
    }
};

QTEST_MAIN(TestWindow)
#include "tst_window.moc"
