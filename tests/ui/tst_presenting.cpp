#include "core/session/replay.h"
#include "tests/support/rig.h"
#include "tests/support/window_driver.h"
#include "ui/preferences.h"
#include "ui/presentation.h"

#include <QApplication>
#include <QDialog>
#include <QLabel>
#include <QListWidget>
#include <fmt/format.h>

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// Every text of a deck, its charts' values included, as python-pptx reads it. A slide is a line.
std::string deckText(const Path& deck)
{
    return runProgram({NPUSCOPE_DEPS "/python/bin/python", "-c", R"(import pptx, sys
for slide in pptx.Presentation(sys.argv[1]).slides:
    texts = [slide.shapes.title.text]
    for shape in slide.shapes:
        if shape.has_text_frame:
            texts.append(shape.text_frame.text)
        elif getattr(shape, "has_table", False):
            texts += [cell.text for row in shape.table.rows for cell in row.cells]
        elif getattr(shape, "has_chart", False):
            texts += [f"{value:.3f}" for series in shape.chart.plots[0].series for value in series.values if value]
    print("|".join(texts).replace("\n", " ").replace("\xa0", " ") + "|")
)",
                       deck})
        .output;
}

Path copyOfExample(const Scratch& files)
{
    std::filesystem::copy(NPUSCOPE_SOURCE "/resources/examples/driver-monitor", files / "workspace",
                          std::filesystem::copy_options::recursive);
    return files / "workspace";
}

} // namespace

class TestPresenting : public QObject {
    Q_OBJECT

private slots:
    void theExamplesDeckHasTheWindowsNumbers()
    {
        const Scratch files;
        WindowDriver user(preferences::exampleWorkspace());
        user.openTab("findings");
        user.click("On the frame");
        user.snapshot("findings");
        user.click("Show outside-models");
        user.settle();
        QCOMPARE(user.window.workbench().library().workspace().currentView, ViewKind::Frame);
        user.chooseFromMenu("Export", "Make a Deck…");
        user.snapshot("deck-dialog", user.find<QDialog>());
        user.click("With an appendix");
        user.click("Save…");
        user.chooseFile(files / "deck.pptx");

        const auto text = deckText(files / "deck.pptx");
        QVERIFY2(text.starts_with("How fast the application runs on the i.MX 93|"), text.c_str());
        CHECK_CONTAINS(text, "\nThe 30 FPS target is missed: the application runs at 16.7 FPS|");
        CHECK_CONTAINS(text, "|" + user.cell("Frame table", "Not attributed", "Time").text + "|");
        user.openTab("overview");
        for (const auto& row : user.find<TableView>("Models table")->table().rows) {
            for (const auto& cell : row.cells)
                CHECK_CONTAINS(text, cell.number ? "|" + cell.text + "|" : "|");
        }
        for (const auto* stallAsTraffic : {"105,760", "38,515", "AXI0/AXI1", "reads mostly", "DDR"})
            QVERIFY2(!contains(text, stallAsTraffic), stallAsTraffic);

        QCOMPARE(
            runCli({"report", preferences::exampleWorkspace(), "--format", "pptx", "-o", files / "cli.pptx"}).status,
            0);
        CHECK_TEXT(deckText(files / "cli.pptx"), text);
    }

    void aTracesDeckHasTheWindowsNumbers()
    {
        const Scratch files;
        std::filesystem::copy(NPUSCOPE_SOURCE "/tests/data/format-1/workspace", files / "workspace",
                              std::filesystem::copy_options::recursive);
        WindowDriver user(files / "workspace");
        user.settle();
        user.chooseFromMenu("Export", "Make a Deck…");
        user.snapshot("deck-dialog-targets", user.find<QDialog>());
        user.click("Save…");
        user.chooseFile(files / "deck.pptx");
        const auto text = deckText(files / "deck.pptx");
        QVERIFY(std::ranges::count(text, '\n') <= 8);

        const auto& library = user.window.workbench().library();
        const auto frame = library.frame();
        CHECK_CONTAINS(text, fmt::format("|{:.1f} FPS", numberOf(frame.metrics, "fps")));
        CHECK_CONTAINS(text, "|" + briefTime(frame.metrics["model_time"sv]));
        const auto shown = library.chart(ChartKind::Frame);
        CHECK_CONTAINS(text, shown.title + "|");
        for (const auto& row : std::get<BarChart>(shown.chart).rows) {
            for (const auto& segment : row.segments)
                CHECK_CONTAINS(text, fmt::format("|{:.3f}|", segment.value));
        }
    }

    void slidesAreDroppedReorderedAndRetitledForGood()
    {
        const Scratch files;
        const auto workspace = copyOfExample(files);
        const auto titles = [&](const std::vector<std::string>& options = {}) {
            std::vector<std::string> words{"report", workspace, "--format", "markdown", "--brief"};
            words.insert(words.end(), options.begin(), options.end());
            return runCli(words);
        };
        {
            WindowDriver user(workspace);
            user.settle();
            user.chooseFromMenu("Export", "Make a Deck…");
            QCOMPARE(user.find<QListWidget>("Slides")->count(), 6);
            user.find<QListWidget>("Slides")->item(5)->setCheckState(Qt::Unchecked);
            user.find<QListWidget>("Slides")->setCurrentRow(3);
            user.click("Earlier");
            user.find<QListWidget>("Slides")->setCurrentRow(1);
            user.type("Slide title", "We are at 17 FPS");
            user.snapshot("deck-dialog-edited", user.find<QDialog>());
            user.click("Save…");
            user.chooseFile(files / "deck.pptx");
            user.waitFor("the workspace to be saved", [&] { return !loadWorkspace(workspace).deck.titles.empty(); });
        }
        const auto text = deckText(files / "deck.pptx");
        QCOMPARE(std::ranges::count(text, '\n'), 5);
        CHECK_CONTAINS(text, "\nWe are at 17 FPS|");
        QVERIFY(text.find("\nFace Landmark is the slowest") < text.find("\nModels take"));
        CHECK_CONTAINS(titles().output, "## We are at 17 FPS\n");
        QVERIFY(!contains(titles().output, "The figures rest on"));
        QCOMPARE(Json::parse(readFile(workspace / "workspace.json"))["format"].integer(), 1);

        auto faster = loadWorkspace(workspace);
        faster.frame = faster.frame.value_or(FrameDescription{});
        faster.frame->fps = 20;
        saveWorkspace(faster);
        const auto stale = titles();
        CHECK_CONTAINS(stale.output, "## The 30 FPS target is missed: the application runs at 20.0 FPS\n");
        CHECK_CONTAINS(stale.errors, "\"We are at 17 FPS\" was written for other results");

        WindowDriver user(workspace);
        user.settle();
        user.chooseFromMenu("Export", "Make a Deck…");
        user.find<QListWidget>("Slides")->setCurrentRow(1);
        CHECK_CONTAINS(user.textIn(user.find<QDialog>()), "We are at 17 FPS");
        user.snapshot("deck-dialog-stale", user.find<QDialog>());
        user.click("Reset");
        QVERIFY(user.window.workbench().library().workspace().deck.titles.empty());
    }

    void aTemplateIsCheckedUsedAndRemembered()
    {
        const Scratch files;
        const auto python = NPUSCOPE_DEPS "/python/bin/python";
        QCOMPARE(
            runProgram({python, "-c", "import pptx, sys; pptx.Presentation().save(sys.argv[1])", files / "ours.pptx"})
                .status,
            0);
        WindowDriver user(copyOfExample(files));
        user.settle();
        user.chooseFromMenu("Export", "Make a Deck…");
        user.click("Choose Template…");
        user.chooseFile(files / "ours.pptx");
        user.snapshot("deck-dialog-template", user.find<QDialog>("Make a deck"));
        user.click("Save…");
        user.chooseFile(files / "deck.pptx");
        const auto width = runProgram(
            {python, "-c", "import pptx, sys; print(pptx.Presentation(sys.argv[1]).slide_width)", files / "deck.pptx"});
        CHECK_TEXT(width.output, "9144000\n");

        files.write("ours.pptx", "no longer a template");
        user.chooseFromMenu("Export", "Make a Deck…");
        user.click("Save…");
        CHECK_CONTAINS(user.find<QLabel>("Complaint")->text().toStdString(), "ours.pptx");
        user.click("No Template");
        user.click("Save…");
        user.chooseFile(files / "plain.pptx");
        CHECK_CONTAINS(deckText(files / "plain.pptx"), "16.7 FPS");
    }

    void presentFollowsTheBriefDeckAsItChanges()
    {
        const Scratch files;
        WindowDriver user(copyOfExample(files));
        user.settle();
        auto& library = user.window.workbench().library();
        user.click("Present");
        auto* show = user.find<Presentation>("Presentation");
        show->resize(1280, 720);
        CHECK_TEXT(show->pageLabel(), "1 / 5");
        CHECK_CONTAINS(show->slide().figure.title, "missed: the application runs at 16.7 FPS");
        user.snapshot("present-verdict", show);

        library.setWhatIfChanges(nullptr, {{.stage = "BlazeFace", .milliseconds = 10}});
        user.waitFor("the what-if", [&] { return show->pageLabel() == "1 / 6"; });
        for (int page = 1; page < 5; ++page)
            QTest::keyClick(show, Qt::Key_Right);
        CHECK_TEXT(show->slide().figure.title, "If BlazeFace took 10.0 ms, the rate would go from 16.7 to 14.7 FPS");
        user.snapshot("present-what-if", show);
        QTest::keyClick(show, Qt::Key_Escape);
    }

    void everyFormatIsWrittenAndAFailureKeepsTheOldFile()
    {
        const Scratch files;
        const auto example = preferences::exampleWorkspace();
        for (const auto* format : {"markdown", "xlsx", "pdf", "trace"})
            QCOMPARE(runCli({"report", example, "--format", format, "-o", files / format}).status, 0);
        CHECK_CONTAINS(runProgram({"pdftotext", files / "pdf", "-"}).output, "16.7 FPS");
        CHECK_CONTAINS(readFile(files / "markdown"), "| BlazeFace | *1.710* |");
        const auto old = files.write("old.pptx", "old");
        const auto refused = runCli({"report", example, "--format", "pptx", "--slides", "axi", "-o", old});
        QCOMPARE(refused.status, 2);
        CHECK_TEXT(readFile(old), "old");
        QCOMPARE(runCli({"report", example, "--budget", "fps>=30"}).status, 3);
        QCOMPARE(runCli({"report", example, "--budget", "wall_time_mean<=3.2", "--budget", "fps>=16"}).status, 0);
    }

    void runsAreRenamedAndDeleted()
    {
        const Scratch workspace;
        std::filesystem::copy(NPUSCOPE_SOURCE "/tests/data/format-1/workspace", workspace.path(),
                              std::filesystem::copy_options::recursive);
        {
            WindowDriver user(workspace.path());
            user.settle();
            const auto press = [&](const char* list, Qt::Key key) {
                user.window.activateWindow();
                user.waitFor("the window", [&] { return QApplication::activeWindow() == &user.window; });
                user.find<QWidget>(list)->setFocus();
                QTest::keyClick(user.find<QWidget>(list), key);
            };
            user.clickListItem("Models", 0);
            press("Models", Qt::Key_F2);
            user.type("Name", "BlazeFace");
            user.click("Rename");
            CHECK_CONTAINS(user.textIn(user.find<QDialog>()), "already");
            user.type("Name", "=1+1");
            user.click("Rename");
            user.settle();
            CHECK_TEXT(openResult(workspace / "runs/face_detector.npus")->name, "=1+1");
            press("History", Qt::Key_Delete);
            user.click("Delete");
            user.settle();
        }
        CHECK_TEXT(loadWorkspace(workspace.path()).frame->stages.at(0).model, "=1+1");
        QVERIFY(!std::filesystem::exists(workspace / "runs/face_detector.npus"));
        QCOMPARE(openResult(workspace / ".deleted")->status, RunStatus::Complete);
    }

    void openingARunAgainKeepsWhatWasAddedToIt()
    {
        const Scratch workspace;
        const Path original = NPUSCOPE_SOURCE "/tests/data/format-1/workspace/runs/face_detector.npus";
        for (const bool isFirstTime : {true, false}) {
            Library library(loadWorkspace(workspace.path()));
            library.addPaths({original});
            QTRY_VERIFY(!library.isLoading());
            if (isFirstTime) {
                library.edit(
                    [&](Workspace& edited) { edited.whatIf = {{.stage = library.results().at(0)->name, .every = 2}}; });
                library.rename(library.results().at(0)->name, "mine");
            }
            QTRY_VERIFY(!library.isLoading());
            CHECK_TEXT(library.results().at(0)->name, "mine");
            CHECK_TEXT(library.workspace().whatIf.at(0).stage, "mine");
        }
        CHECK_TEXT(openResult(workspace / "runs")->name, "mine");
        QCOMPARE(filesUnder(workspace / "runs").size(), 1U);
    }

    void presentsAndReplaysWithoutTheBoard()
    {
        const Scratch workspace;
        {
            Rig rig;
            rig.settings = {.seconds = 2, .rate = 50};
            auto request = rig.request({compiledSample()});
            request.folder = workspace / "runs";
            auto board = rig.connect();
            measure(board, request, rig.context);
        }
        const auto file = filesUnder(workspace / "runs").at(0);
        Replay replay(readFile(file));
        QVERIFY(replay.advanceTo(1200));
        QVERIFY(analyse(replay.run(), true)->metrics["samples"sv].orZero() <= 60);
        const auto events = Json::parse(runCli({"report", file, "--format", "trace"}).output)["traceEvents"].items();
        QVERIFY(std::ranges::count(events, "X", [](const Json& event) { return event["ph"].text(); }) > 20);

        WindowDriver user(workspace.path());
        user.settle();
        user.clickListItem("Models", 0);
        auto& library = user.window.workbench().library();
        const auto original = library.selectedResult();
        user.click("Present");
        auto* show = user.find<Presentation>("Presentation");
        show->resize(1280, 720);
        CHECK_CONTAINS(show->slide().figure.title, "that 30 FPS allows");
        CHECK_TEXT(show->pageLabel(), "1 / 4");
        QTest::keyClick(show, Qt::Key_Down);
        QTest::keyClick(show, Qt::Key_Right);
        CHECK_CONTAINS(show->slide().figure.title, "median");
        QTest::keyClick(show, Qt::Key_R);
        user.waitFor("the replay", [&] {
            return show->slide().figure.footer.starts_with("Replay")
                && library.selectedResult()->metrics["samples"sv].orZero() > 20;
        });
        user.snapshot("present-replay", show);
        user.waitFor("its end", [&] { return library.selectedResult() == original; });
        QTest::keyClick(show, Qt::Key_Right);
        CHECK_TEXT(show->slide().figure.title, library.chart(ChartKind::Layers).title);
        user.snapshot("present-layers", show);
        QTest::keyClick(show, Qt::Key_Return);
        CHECK_CONTAINS(show->problem().toStdString(), "no model to measure");
        user.snapshot("present-problem", show);
        QTest::keyClick(show, Qt::Key_Left);
        QVERIFY(show->problem().isEmpty());

        QTest::keyClick(show, Qt::Key_R);
        user.waitFor("a second replay", [&] { return library.selectedResult()->isReplay; });
        library.append(original->id, {toEvent(Experiment{.whatChanged = "noted meanwhile"})});
        user.waitFor("its end", [&] { return !user.window.workbench().replayer().isPlaying(); });
        user.settle();
        CHECK_TEXT(library.selectedResult()->experiment.whatChanged, "noted meanwhile");
        QTest::keyClick(show, Qt::Key_Escape);
        QCOMPARE(filesUnder(workspace / "runs").size(), 1U);
    }
};

QTEST_MAIN(TestPresenting)
#include "tst_presenting.moc"
