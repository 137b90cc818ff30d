#include "core/analysis/advice/advice_scope.h"
#include "core/figures/frame_figure.h"
#include "core/figures/model_overview.h"
#include "core/session/make_report.h"
#include "core/session/run_file.h"
#include "core/session/sample_scope.h"
#include "core/store/model_files.h"
#include "core/writers/selection_chart.h"
#include "tests/support/timed_run.h"
#include "tests/support/window_driver.h"
#include "ui/panels/model_row_delegate.h"
#include "ui/widgets/figure_view.h"

#include <QApplication>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QHeaderView>
#include <QListWidget>

using namespace npuscope;
using namespace npuscope::test;

namespace {

using Names = std::vector<std::string>;

constexpr const char* storedWorkspace = NPUSCOPE_SOURCE "/tests/data/format-1/workspace";

std::vector<Event> eventsOn(const std::string& target, const TimedRun& run)
{
    auto events = run.events();
    events.front().fields.set("target", target);
    return events;
}

void storeRun(const Scratch& workspace, const TimedRun& run, const std::string& target = "A")
{
    makeFolder(workspace / "runs");
    writeRunFile(workspace / "runs", eventsOn(target, run));
}

ResultPtr storedRun(const std::string& name)
{
    return openResult(Path(storedWorkspace) / "runs" / (name + ".npus"));
}

/// Copies of a sample under other names.
std::vector<Path> copiesOfSample(const Scratch& files, const Names& names)
{
    std::vector<Path> paths;
    std::ranges::transform(names, std::back_inserter(paths), [&](const std::string& name) {
        return files.write(name + ".tflite", readFile(sampleModel("face_detector")));
    });
    return paths;
}

void clickModel(WindowDriver& user, int row, Qt::KeyboardModifiers keys)
{
    auto* list = user.find<QListWidget>("Models");
    QTest::mouseClick(list->viewport(), Qt::LeftButton, keys, list->visualItemRect(list->item(row)).center());
    user.settle();
}

void pressInModels(WindowDriver& user, Qt::Key key, Qt::KeyboardModifiers keys = {})
{
    user.window.activateWindow();
    user.waitFor("the window", [&] { return QApplication::activeWindow() == &user.window; });
    user.find<QListWidget>("Models")->setFocus();
    QTest::keyClick(user.find<QListWidget>("Models"), key, keys);
}

Library& libraryOf(WindowDriver& user)
{
    return user.window.workbench().library();
}

std::string tickedIn(WindowDriver& user)
{
    std::string names;
    for (const auto& model : libraryOf(user).workspace().models)
        names += model.ticked ? model.name : "";
    return names;
}

std::string titlesOf(const Table& table)
{
    Names titles;
    std::ranges::transform(table.columns, std::back_inserter(titles), &Column::title);
    return joined(titles, "|");
}

/// As the first release left it: the samples in models/, with no mark, and in a frame that was saved with a rate.
void writeReleasedWorkspace(const Scratch& workspace)
{
    for (const std::string name : {"face_detector", "iris_landmarks"}) {
        workspace.write("models/" + name + ".tflite", readFile(sampleModel(name)));
        workspace.write("runs/" + name + ".npus", readFile(Path(storedWorkspace) / "runs" / (name + ".npus")));
    }
    workspace.write("workspace.json", R"({"format": 1, "models": [
        {"name": "face_detector", "path": "./models/face_detector.tflite", "ticked": true},
        {"name": "iris_landmarks", "path": "./models/iris_landmarks.tflite", "ticked": true}],
        "frame": {"fps": 20, "stages": [{"model": "face_detector"}, {"model": "iris_landmarks"}, {"model": "mine"}]}})");
}

} // namespace

class TestManyModels : public QObject {
    Q_OBJECT

private slots:
    void init() { useFreshHome(); }

    void targetsStandSideBySide()
    {
        const auto run = [](const char* target, const TimedRun& timed) {
            return analyse(fold(eventsOn(target, timed)));
        };
        const Results results{run("A", {.name = "one", .milliseconds = 30}),
                              run("B", {.name = "one", .milliseconds = 10}),
                              run("A", {.name = "two", .milliseconds = 5}), run("B", {.name = "two", .processes = 0}),
                              run("B", {.name = "three", .milliseconds = 2})};
        const auto table = overviewTable(results, ColumnSet::Summary, {.target = "A"});
        CHECK_TEXT(titlesOf(table), "Model|A|B|Speed-up");
        QCOMPARE(table.rows.size(), 3U);
        CHECK_TEXT(table.rows[0].key, results[0]->id);
        CHECK_TEXT(table.rows[0].cells[3].text, "3.00");
        CHECK_TEXT(table.rows[1].cells[2].text, "failed");
        QVERIFY(!table.rows[1].cells[3].number && !table.rows[2].cells[1].number);

        const auto latency = overviewTable(results, ColumnSet::All, {.target = "B"});
        QCOMPARE(latency.rows.size(), 3U);
        CHECK_TEXT(latency.rows[0].key, results[1]->id);
        CHECK_CONTAINS(titlesOf(latency), "|Target");
        QVERIFY(!contains(titlesOf(latency), "AXI") && !appliesTo(ColumnSet::Memory, results));
        QVERIFY(appliesTo(ColumnSet::Memory, {storedRun("face_detector")}));
    }

    void aBatchCountsAndGroupsItsFailures()
    {
        Batch batch;
        for (const auto* name : {"a", "b", "c", "d"})
            batch.add(name);
        CHECK_TEXT(batch.position(), "1 of 4");
        batch.note(analyse(fold(TimedRun{.name = "a"}.events())));
        QVERIFY(!batch.failures());
        for (const auto* name : {"b", "c", "stranger"})
            batch.note(analyse(fold(TimedRun{.name = name, .processes = 0}.events())));
        CHECK_TEXT(batch.position(), "4 of 4");
        QCOMPARE(batch.fraction(0.5), 0.875);
        CHECK_TEXT(
            batch.failures().value_or(Problem{}).cause,
            "2 of 4 models failed on Test board. Select one to see what to do.\nb and c: The model did not load.");
    }

    void severalModelsAreTickedMeasuredAndRemovedTogether()
    {
        const Scratch files;
        WindowDriver user(files / "workspace");
        auto paths = copiesOfSample(files, {"a1", "a2", "b1", "b2"});
        paths.push_back(files.write("c.tflite", "oops"));
        user.drop(paths);
        user.click("Tick all");
        CHECK_TEXT(tickedIn(user), "");
        user.type("Filter models", "B");
        user.click("Tick all");
        CHECK_TEXT(tickedIn(user), "b1b2");
        pressInModels(user, Qt::Key_A, Qt::ControlModifier);
        QCOMPARE(libraryOf(user).selectedModels(), Names({"b1", "b2"}));
        user.type("Filter models", "");

        clickModel(user, 4, Qt::ControlModifier);
        QVERIFY(libraryOf(user).results().empty());
        user.clickListItem("Models", 2, true);
        user.settle();
        CHECK_TEXT(tickedIn(user), "");
        QCOMPARE(libraryOf(user).selectedModels(), Names({"b1", "b2", "c"}));

        std::string steps;
        const QObject listener;
        connect(&user.window.workbench().bench(), &Bench::progressed, &listener,
                [&](const Progress& progress) { steps += progress.step; });
        pressInModels(user, Qt::Key_Return);
        user.settle();
        CHECK_CONTAINS(steps, "2 of 3 · b2");
        CHECK_CONTAINS(user.textIn(&user.window), "1 of 3 models failed");
        const auto details = user.textIn(user.find<QWidget>("Details"));
        CHECK_CONTAINS(details, "3 models selected");
        CHECK_CONTAINS(details, "One call of each of 2 takes");
        QCOMPARE(user.find<TableView>("Models table")->selectionModel()->selectedRows().size(), 3);

        pressInModels(user, Qt::Key_Delete);
        user.click("Remove");
        user.settle();
        QCOMPARE(libraryOf(user).models().size(), 2U);
        QVERIFY(filesUnder(files / "workspace/runs").empty());
    }

    void afterARemovalTheHighlightedModelIsTheSelectedOne()
    {
        const Scratch files;
        WindowDriver user(files / "workspace");
        user.drop(copiesOfSample(files, {"a", "b"}));
        pressInModels(user, Qt::Key_Delete);
        user.settle();
        QVERIFY(user.find<QListWidget>("Models")->item(0)->isSelected());
        CHECK_TEXT(libraryOf(user).workspace().selectedModel, "b");
        clickModel(user, 0, {});
        CHECK_CONTAINS(user.find<FigureView>("Samples")->figure().title, "b: median");
    }

    void aModelRemovedWhileItIsMeasuredStaysAway()
    {
        const Scratch files;
        WindowDriver user(files / "workspace");
        auto& library = libraryOf(user);
        auto& bench = user.window.workbench().bench();
        const auto paths = copiesOfSample(files, {"running", "waiting", "kept"});
        user.drop(paths);
        library.edit([](Workspace& workspace) { workspace.settings.seconds = 3600; });
        bench.measure({"running", "waiting"});
        library.edit([](Workspace& workspace) { workspace.settings.seconds = 0; });
        bench.measure({"kept"});
        user.waitFor("samples", [&] { return !user.find<FigureView>("Samples")->figure().isEmpty(); });
        library.removeModel("waiting");
        pressInModels(user, Qt::Key_Delete);
        user.click("Remove");
        user.settle();
        QCOMPARE(library.models().size(), 1U);
        QCOMPARE(library.results().size(), 1U);
        CHECK_TEXT(openResult(files / "workspace/runs")->name, "kept");
        QCOMPARE(library.results()[0]->status, RunStatus::Complete);
        CHECK_TEXT(openResult(files / "workspace/.deleted")->name, "running");

        user.drop({paths[0]});
        bench.measure({"running"});
        user.settle();
        QCOMPARE(library.history("running").size(), 1U);
    }

    void headlinesAreAboutTheSelection()
    {
        const Results results{storedRun("face_detector"), storedRun("iris_landmarks"), storedRun("two-subgraphs")};
        const auto titleOf = [&](ChartKind kind, const ResultPtr& selected) {
            return drawAboutSelection(kind, {.results = results, .selected = selected}, {selected->name}).title;
        };
        for (const auto kind :
             {ChartKind::Models, ChartKind::Traffic, ChartKind::AxiRatio, ChartKind::SystemDdr, ChartKind::Roofline}) {
            for (const auto& selected : results)
                CHECK_CONTAINS(titleOf(kind, selected), selected->name);
        }
        const auto two =
            drawAboutSelection(ChartKind::Models, {.results = results}, {"face_detector", "iris_landmarks"});
        QCOMPARE(std::get<BarChart>(two.chart).rows.size(), 2U);

        const Scratch workspace;
        std::filesystem::copy(storedWorkspace, workspace.path(), std::filesystem::copy_options::recursive);
        WindowDriver user(workspace.path());
        user.settle();
        libraryOf(user).selectModel(results[2]->name);
        user.openTab("efficiency");
        CHECK_TEXT(user.find<FigureView>("Roofline")->figure().title, results[2]->name + " has no roofline");
        libraryOf(user).selectModel("iris_landmarks");
        user.openTab("memory");
        CHECK_CONTAINS(user.find<FigureView>("Memory traffic")->figure().title, "iris_landmarks reads");
        CHECK_CONTAINS(user.find<FigureView>("AXI ratio")->figure().title, "iris_landmarks reads");
    }

    void findingsAreForTheSelectionAndRepeatsAreMerged()
    {
        const Scratch workspace;
        for (const auto* name : {"one", "two", "three"})
            storeRun(workspace, {.name = name, .spread = 0.2});
        storeRun(workspace, {.name = "steady"});
        WindowDriver user(workspace.path());
        user.openTab("findings");
        const auto shown = [&] { return user.textIn(user.find<QWidget>("Findings")); };
        clickModel(user, 1, {});
        const auto selected = libraryOf(user).workspace().selectedModel;
        CHECK_CONTAINS(shown(), selected + " has noisy times");
        QVERIFY(!user.window.findChild<QPushButton*>("Repeats of noisy"));
        user.click("On everything");
        user.settle();
        QCOMPARE(QString::fromStdString(shown()).count("has noisy times"), 1);
        QCOMPARE(user.find<QPushButton>("Repeats of noisy")->text(), "The same for 2 other models");
        user.click("Repeats of noisy");
        user.settle();
        QCOMPARE(QString::fromStdString(shown()).count("has noisy times"), 3);
    }

    void whatIfShowsTheTimeOfTheReplacingModel()
    {
        const Scratch workspace;
        storeRun(workspace, {.name = "slow", .milliseconds = 20});
        storeRun(workspace, {.name = "fast", .milliseconds = 4});
        workspace.write("workspace.json",
                        R"({"format": 1, "frame": {"fps": 10, "stages": [{"model": "slow", "calls": 2}]}})");
        WindowDriver user(workspace.path());
        user.openTab("frame");
        user.click("What if");
        const auto field = [&] { return user.find<QDoubleSpinBox>("Time of slow")->value(); };
        const auto supposed = [&] {
            return numberOf(libraryOf(user).whatIf(libraryOf(user).frame()).metrics, "model_time");
        };
        QCOMPARE(field(), 40.0);
        QTest::keyClick(user.find<QComboBox>("In place of slow"), Qt::Key_End);
        user.settle();
        QCOMPARE(field(), 8.0);
        CHECK_NEAR(supposed(), 8, 1e-6);

        const Scratch later;
        storeRun(later, {.name = "fast", .milliseconds = 3});
        user.drop({later / "runs"});
        QCOMPARE(field(), 6.0);

        user.find<QDoubleSpinBox>("Time of slow")->setValue(15);
        user.settle();
        QCOMPARE(user.find<QComboBox>("In place of slow")->currentIndex(), 0);
        CHECK_NEAR(supposed(), 15, 1e-6);
    }

    void theBuiltInSamplesAreRecognised()
    {
        for (const std::string name : {"face_detector", "face_landmarks", "iris_landmarks"})
            QVERIFY(isSampleFile(readModelAt(sampleModel(name))) && hasSampleFileName(name + ".tflite"));

        // A user's own file may have a sample's name and place.
        const Scratch workspace;
        const auto own = readFile(sampleModel("compiled/face_detector_vela"));
        const auto path = workspace.write("models/face_detector.tflite", own);
        Library library(loadWorkspace(workspace.path()));
        library.addModel({path});
        library.addSamples();
        QTRY_VERIFY(!library.isLoading());
        QVERIFY(library.samples().empty() && readFile(path) == own);
        QVERIFY(confirmedSamples({"face_detector_vela"}, {storedRun("face_detector_vela")}).empty());
    }

    void samplesStayOutOnceThereAreOtherModels()
    {
        const Scratch workspace;
        writeReleasedWorkspace(workspace);
        const auto printed = [&](const char* format, const Names& options = {}) {
            Names words{"report", workspace.path(), "--format", format};
            words.insert(words.end(), options.begin(), options.end());
            return runCli(words).output;
        };
        const auto partOf = [&](const char* key) { return Json::parse(printed("json"))[key].dump(); };
        for (const auto& text : {partOf("frame"), partOf("findings"), printed("markdown")})
            CHECK_CONTAINS(text, "landmarks");

        storeRun(workspace, {.name = "mine", .spread = 0.2});
        for (const auto& text : {partOf("frame"), partOf("findings"), printed("markdown")}) {
            CHECK_CONTAINS(text, "mine");
            QVERIFY2(!contains(text, "landmarks") && !contains(text, "detector"), text.c_str());
        }
        CHECK_CONTAINS(printed("text"), "iris_landmarks (sample)");
        CHECK_CONTAINS(printed("markdown", {"--model", "iris_landmarks"}), "landmarks");

        WindowDriver user(workspace.path());
        auto& library = libraryOf(user);
        user.settle();
        QCOMPARE(user.find<QListWidget>("Models")->item(0)->data(ModelRowDelegate::TagRole).toString(), "sample");
        CHECK_TEXT(user.cell("Models table", "face_detector", "Model").text, "face_detector (sample)");
        QCOMPARE(library.frame().stages.size(), 1U);
        library.selectModel("iris_landmarks");
        user.settle();
        QVERIFY(!library.report().adviceOnSelection.empty());
        user.snapshot("samples-set-aside");

        user.click("Remove the Samples");
        user.settle();
        QCOMPARE(library.models().size(), 1U);
        CHECK_TEXT(openResult(workspace / "runs")->name, "mine");
        QCOMPARE(library.workspace().frame.value_or(FrameDescription{}).stages.size(), 1U);
    }

    void foldingTheChartsGivesTheTableTheirHeight()
    {
        const Scratch workspace;
        for (int model = 0; model < 20; ++model)
            storeRun(workspace, {.name = "net" + std::to_string(model)});
        WindowDriver user(workspace.path());
        user.settle();
        const auto* table = user.find<TableView>("Models table");
        const int before = table->height();
        user.snapshot("twenty-with-charts");
        user.click("Lower Pane");
        QTRY_VERIFY(table->height() > before + 180);
        user.snapshot("twenty-folded");
        user.click("Lower Pane");
        QTRY_COMPARE(table->height(), before);
        QCOMPARE(user.window.size(), QSize(1280, 720));
    }

    void aFrameSaysWhenItMixesTargets()
    {
        const auto timedOn = [](const char* target, const char* name) {
            return analyse(fold(eventsOn(target, {name})));
        };
        Results results{timedOn("A", "a"), timedOn("A", "b")};
        CHECK_TEXT(frameFigure(frameOf({.results = results})).warning, "");
        results.push_back(timedOn("B", "c"));
        CHECK_TEXT(frameFigure(frameOf({.results = results})).warning,
                   "This frame adds up times from different targets: 2 models on A, c on B.");
    }

    void realModelsOnTwoTargetsFitASmallScreen()
    {
        REQUIRE_SHARED_DATA();
        const Scratch workspace;
        WindowDriver user(workspace.path());
        const auto models = sharedFile("data/formats/models");
        user.drop({faceModel("face_detection_ptq_vela"), faceModel("iris_landmark_ptq_vela"),
                   models / "model_ToyCar_quant_fullint.tflite", models / "kws_ref_model.tflite",
                   models / "mnist.onnx"});
        user.click("Run");
        user.settle();
        CHECK_CONTAINS(user.textIn(&user.window), "face_detection_ptq_vela and iris_landmark_ptq_vela: ");
        CHECK_TEXT(titlesOf(user.find<TableView>("Models table")->table()),
                   "Model|Mean|p50|p95|FPS ceiling|Load|Runs|Origin");
        QTest::keyClick(user.find<QComboBox>("Board"), Qt::Key_Down);
        user.click("Run");
        user.settle();
        auto* table = user.find<TableView>("Models table");
        QCOMPARE(table->table().rows.size(), 5U);
        CHECK_TEXT(titlesOf(table->table()), "Model|This computer|i.MX 93 (Vela estimate)|Speed-up");
        QCOMPARE(user.cell("Models table", "kws_ref_model", "Speed-up").origin, Origin::Estimated);
        libraryOf(user).selectModel("kws_ref_model");
        user.settle();
        const auto& advice = libraryOf(user).report().adviceOnSelection;
        QVERIFY(!advice.empty());
        QCOMPARE(std::ranges::count(advice, libraryOf(user).selectedResult()->id, &Advice::runId), std::ssize(advice));
        QVERIFY(table->horizontalHeader()->length() <= table->viewport()->width());
        QCOMPARE(user.window.size(), QSize(1280, 720));
        user.click("Lower Pane");
        user.snapshot("two-targets-folded");
        user.click("Lower Pane");

        // Another estimate would not fill this page.
        user.openTab("vela");
        const auto* steps = user.find<QWidget>("Next steps");
        QVERIFY(steps->findChild<QWidget*>("Connect a Board…") && !steps->findChild<QWidget*>("Estimate with Vela"));
        user.openTab("frame");
        user.click("What if");
        user.snapshot("two-targets-what-if");
    }
};

QTEST_MAIN(TestManyModels)
#include "tst_many_models.moc"
