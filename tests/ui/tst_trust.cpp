#include "tests/support/rig.h"
#include "tests/support/window_driver.h"
#include "ui/application.h"
#include "ui/dialogs/board_dialogs.h"
#include "ui/preferences.h"

#include <QDialog>
#include <QFileDialog>
#include <QLabel>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QSettings>
#include <QTcpServer>

using namespace npuscope;
using namespace npuscope::test;

namespace {

namespace fs = std::filesystem;

constexpr const char* question = "Use these settings?";
constexpr const char* storedRun = NPUSCOPE_SOURCE "/tests/data/format-1/workspace/runs/face_detector.npus";
constexpr const char* loneMetric =
    R"({"type":"npuscope-run","format":1,"id":"p1","name":"p","started":"2026-02-10T00:00:00.000Z","source":"report","target":"t"}
{"type":"given","metrics":[{"name":"estimate_error","unit":"%","value":12,"origin":"entered"}]}
{"type":"end","ending":"finished"}
)";

/// A workspace from someone else, whose settings leave a mark if they are used.
struct Foreign {
    Scratch files;
    Path mark = files / "mark";
    Workspace workspace{.folder = files / "workspace"};

    BoardConfig markingBoard() const
    {
        return {.name = "Lab", .address = "local", .environment = {"NPUSCOPE_LAUNCHER=touch " + mark.string()}};
    }

    Path markingProgram() const
    {
        auto program = files.write("program", "#!/bin/sh\ntouch '" + mark.string() + "'\n");
        fs::permissions(program, fs::perms::owner_all);
        return program;
    }

    Path saveWith(const BoardConfig& board)
    {
        workspace.boards = {board};
        workspace.currentBoard = board.displayName();
        return save();
    }

    Path save() const
    {
        saveWorkspace(workspace);
        return workspace.folder;
    }
};

bool isAsking(const WindowDriver& user)
{
    return std::ranges::any_of(user.window.findChildren<QDialog*>(question), &QWidget::isVisible);
}

std::string shownSettings(WindowDriver& user)
{
    return user.find<QPlainTextEdit>("Settings to accept")->toPlainText().toStdString();
}

void answer(WindowDriver& user, const QString& button)
{
    QTest::mouseClick(user.find<QDialog>(question)->findChild<QPushButton*>(button), Qt::LeftButton);
    user.settle();
}

std::string notice(WindowDriver& user)
{
    return user.find<QLabel>("Notice")->text().remove(QChar(0x200B)).toStdString();
}

} // namespace

class TestTrust : public QObject {
    Q_OBJECT

private slots:
    void asksAtFirstUseAndAgainAfterAChange()
    {
        Foreign foreign;
        auto board = foreign.markingBoard();
        const auto folder = foreign.saveWith(board);
        {
            WindowDriver user(folder);
            user.drop({storedRun});
            user.clickListItem("Models", 0);
            for (const auto& view : viewNames())
                user.openTab(view);
            user.chooseFromMenu("Export", "Save Report as CSV…");
            user.chooseFile(foreign.files / "report.csv");
            QVERIFY(fs::exists(foreign.files / "report.csv"));
            QVERIFY(!isAsking(user));

            user.click("Connect");
            CHECK_CONTAINS(shownSettings(user), board.environment[0]);
            user.snapshot("consent", user.find<QDialog>(question));
            QTest::keyClick(user.find<QDialog>(question), Qt::Key_Return);
            user.settle();
            QVERIFY(!isAsking(user));
        }
        QVERIFY(!fs::exists(foreign.mark));
        QVERIFY(loadWorkspace(folder).boards == std::vector{board});
        {
            WindowDriver user(folder);
            user.click("Connect");
            answer(user, "Accept and Continue");
            QVERIFY(fs::remove(foreign.mark));
        }
        {
            WindowDriver user(folder);
            user.settle();
            QVERIFY(!isAsking(user));
            QVERIFY(fs::remove(foreign.mark));
            // Someone else's edit, which this window's next save merges with its own.
            board.environment.emplace_back("ADDED=1");
            foreign.saveWith(board);
            user.openTab("memory");
        }
        WindowDriver user(folder);
        user.click("Connect");
        CHECK_CONTAINS(shownSettings(user), "ADDED=1");
        QVERIFY(!fs::exists(foreign.mark));
    }

    void noWayToABoardGoesRoundTheQuestion()
    {
        QTcpServer server;
        QVERIFY(server.listen(QHostAddress::LocalHost));
        const auto address = "root@127.0.0.1:" + std::to_string(server.serverPort());
        Foreign foreign;
        foreign.workspace.models = {{"model", {sampleModel("face_detector")}}};
        WindowDriver user(foreign.saveWith({.address = address}));
        user.settle();
        auto& bench = user.window.workbench().bench();
        const std::vector<std::function<void()>> ways{
            [&] { bench.connectCurrent(); },
            [&] { bench.chooseBoard(address); },
            [&] { bench.measureTicked(); },
            [&] { bench.measureIfNew("model"); },
            [&] { bench.watch(); },
            [&] { bench.trace({.text = "true"}); },
            [&] { bench.openLayers("/model.tflite", address); },
            [&] { startSelfTest(&user.window, bench); },
            [&] { pickBoardModels(&user.window, user.window.workbench().library(), bench); }};
        for (const auto& way : ways) {
            way();
            CHECK_CONTAINS(shownSettings(user), "Connect to: " + address);
            answer(user, "Cancel");
            QVERIFY(!bench.isWaiting("model"));
        }
        QVERIFY(!server.hasPendingConnections());
    }

    void nothingIsWrittenThroughALink_data()
    {
        QTest::addColumn<QString>("link");
        QTest::addColumn<QString>("target");
        QTest::newRow("a sample") << "models/face_detector.tflite"
                                  << "notes.txt";
        QTest::newRow("the models") << "models"
                                    << ".";
        QTest::newRow("the runs") << "runs"
                                  << ".";
        QTest::newRow("a run") << "runs/linked.npus"
                               << "run.npus";
        QTest::newRow("the bin") << ".deleted"
                                 << ".";
        QTest::newRow("the workspace's file") << "workspace.json"
                                              << "settings.json";
    }

    void nothingIsWrittenThroughALink()
    {
        QFETCH(QString, link);
        QFETCH(QString, target);
        const Path storedRuns = NPUSCOPE_SOURCE "/tests/data/format-1/workspace/runs";
        const Scratch elsewhere;
        elsewhere.write("notes.txt", "mine");
        elsewhere.write("settings.json", "{}");
        elsewhere.write("run.npus", readFile(storedRuns / "debug.npus"));
        const auto contents = [&] {
            std::map<Path, std::string> files;
            for (const auto& file : filesUnder(elsewhere.path()))
                files[file] = readFile(file);
            return files;
        };
        const auto before = contents();
        const Scratch workspace;
        makeFolder((workspace / link.toStdString()).parent_path());
        fs::create_symlink(elsewhere / target.toStdString(), workspace / link.toStdString());

        std::string complaints;
        {
            WindowDriver user(workspace.path());
            auto& library = user.window.workbench().library();
            connect(&library, &Library::problemArose, [&](const Problem& problem) { complaints += problem.cause; });
            library.addSamples();
            user.drop({storedRuns / "blazeface.npus"});
            if (link == "runs")
                user.window.workbench().bench().measure({"face_detector"});
            for (const auto& result : Results(library.results()))
                library.rename(result->name, result->name + " renamed");
            user.settle();
            for (const auto& result : Results(library.results()))
                library.deleteRun(result->id);
        }
        QVERIFY(contents() == before);
        CHECK_CONTAINS(complaints, link.toStdString() + " is a symbolic link");
    }

    void controlCharactersInNamesAreNotShown()
    {
        const Scratch files;
        const std::string name = "two\nlines\x1b[31m";
        WindowDriver user(files / "workspace");
        user.drop({files.write(name + ".tflite", readFile(sampleModel("face_detector")))});
        CHECK_TEXT(user.window.workbench().library().workspace().selectedModel, name);
        CHECK_TEXT(user.find<QListWidget>("Models")->item(0)->text().toStdString(), "two lines [31m");
        const auto details = user.textIn(user.find<QWidget>("Details"));
        CHECK_CONTAINS(details, "two lines [31m.tflite");
        QVERIFY(!contains(details, "\x1b"));
    }

    void savingOtherOptionsAcceptsNoVela()
    {
        Foreign foreign;
        foreign.workspace.settings.vela.program = foreign.markingProgram();
        foreign.workspace.currentBoard = estimateTarget().displayName();
        WindowDriver user(foreign.save());
        user.click("Options…");
        user.type("Warm-up", "3");
        user.click("Save");
        user.window.openPaths({sampleModel("face_detector"), sampleModel("iris_landmarks")});
        CHECK_CONTAINS(shownSettings(user), "Run on this computer: " + foreign.workspace.settings.vela.program);
        user.settle();
        QCOMPARE(user.window.findChildren<QDialog*>(question).size(), 1);
        QVERIFY(!fs::exists(foreign.mark));
        answer(user, "Accept and Continue");
        QVERIFY(fs::exists(foreign.mark));
        QCOMPARE(user.window.workbench().library().results().size(), 2U);
    }

    void editingABoardAcceptsNothingThatItKeeps()
    {
        Foreign foreign;
        WindowDriver user(foreign.saveWith(foreign.markingBoard()));
        auto& bench = user.window.workbench().bench();
        editBoard(&user.window, bench, bench.current().config());
        user.type("Delegate", "/usr/lib/mine.so");
        user.click("Save and Connect");
        CHECK_CONTAINS(shownSettings(user), "NPUSCOPE_LAUNCHER");
        answer(user, "Cancel");
        QVERIFY(!fs::exists(foreign.mark));

        bench.saveBoard({.name = "Mine", .address = "local", .environment = {"MINE=1"}});
        user.settle();
        QVERIFY(!isAsking(user));
        QCOMPARE(bench.current().state(), BoardConnection::State::Connected);
    }

    void aLaunchProfileIsShownInFull()
    {
        Foreign foreign;
        foreign.workspace.launches = {
            {.name = "app", .text = foreign.markingProgram(), .environment = {"A=1\u202E2", "B=3\t4"}}};
        WindowDriver user(foreign.save());
        user.window.workbench().bench().measure({"app"});
        CHECK_CONTAINS(shownSettings(user), "A=1\\u{202e}2\n  Environment: B=3\\u{9}4");
        answer(user, "Cancel");
        user.click("Trace…");
        user.type("Seconds", "5");
        user.click("Start");
        answer(user, "Cancel");
        QVERIFY(!fs::exists(foreign.mark));

        const auto outcome = runCli({"trace", "--board", "local", "--out", foreign.files / "out", "--workspace",
                                     foreign.workspace.folder, "--launch", "app"});
        QVERIFY2(fs::exists(foreign.mark), outcome.errors.c_str());
    }

    void aScreenshotRunsNothing()
    {
        Foreign foreign;
        foreign.workspace.settings.vela.program = foreign.markingProgram();
        const auto outcome = runProgram({Path(NPUSCOPE_PROGRAMS) / "npuscope", foreign.saveWith(foreign.markingBoard()),
                                         sampleModel("face_detector"), "--screenshot",
                                         "overview=" + (foreign.files / "shot.png").string()});
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        QVERIFY(fs::exists(foreign.files / "shot.png"));
        QVERIFY(!fs::exists(foreign.mark));
    }

    void adoptsTheOwnWorkspaceOfAnEarlierReleaseOnce()
    {
        for (const bool wasOpenedBefore : {false, true}) {
            QSettings("npuscope", "consent").clear();
            Foreign own;
            auto board = own.markingBoard();
            const auto folder = own.saveWith(board);
            adoptOwnWorkspace(folder, wasOpenedBefore);
            QCOMPARE(Consent(folder).covers(activeSetting(board)), wasOpenedBefore);
            QVERIFY(!Consent(own.files / "copy").covers(activeSetting(board)));
            board.delegate = "/tmp/later.so";
            adoptOwnWorkspace(own.saveWith(board), true);
            QVERIFY(!Consent(folder).covers(activeSetting(board)));
        }
    }

    void opensALoneMetricAndListsWhatCannotBeRead()
    {
        const Scratch workspace;
        makeFolder(workspace / "runs");
        workspace.write("runs/lone.npus", loneMetric);
        workspace.write("runs/newer.npus", "{\"type\":\"npuscope-run\",\"format\":99}\n");
        WindowDriver user(workspace.path());
        user.settle();
        user.window.workbench().library().selectRun("p1");
        for (const auto& view : viewNames())
            user.openTab(view);
        QCOMPARE(user.window.workbench().library().results().size(), 1U);
        CHECK_CONTAINS(notice(user), "newer.npus");
        QVERIFY(!contains(notice(user), "fault in npuscope"));
    }

    void exceptionsEndInANotice()
    {
        const Scratch workspace;
        WindowDriver user(workspace.path());
        auto& workbench = user.window.workbench();
        workbench.bench().enqueueOnCurrent(
            [](Board&, const JobContext&) -> std::function<void()> { throw std::logic_error("in a job"); });
        user.settle();
        CHECK_CONTAINS(notice(user), "in a job");
        workbench.library().addPaths({}, [](const auto&) { throw std::logic_error("after an import"); });
        user.settle();
        CHECK_CONTAINS(notice(user), "after an import");
        QTimer::singleShot(0, &workbench, [] { throw std::logic_error("in a slot"); });
        user.waitFor("the notice", [&] { return contains(notice(user), "in a slot"); });
        workbench.bench().connectCurrent();
        user.settle();
        QCOMPARE(workbench.bench().current().state(), BoardConnection::State::Connected);
    }

    void keepsNamesThatAreNotUtf8()
    {
        const Scratch files;
        const auto folder = files / "w\xE9rk";
        const auto model = files.write("caf\xE9 100%41.tflite", readFile(sampleModel("face_detector")));
        const auto run = files.write("r\xFCn.npus", loneMetric);
        {
            WindowDriver user(folder);
            user.drop({model, run});
            user.click("Run");
            user.settle();
        }
        QVERIFY(loadWorkspace(folder).models.at(0).source.path == model.string());
        preferences::setWorkspace(folder);
        QVERIFY(preferences::workspace() == folder);
        {
            WindowDriver user(folder);
            user.settle();
            const auto& library = user.window.workbench().library();
            QCOMPARE(library.models().size(), 2U);
            QVERIFY(!library.models()[0].problem);
            QCOMPARE(library.history(library.models()[0].name).at(0)->status, RunStatus::Complete);
        }
        // Through a shell, since QProcess takes only Unicode.
        const auto outcome = runProgram(
            {"sh", "-c", R"sh(cd "$1" && "$0" --workspace "$(printf 'n\351w')" r*n.npus --screenshot overview=s.png)sh",
             Path(NPUSCOPE_PROGRAMS) / "npuscope", files.path()});
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        QCOMPARE(filesUnder(files / "n\xE9w/runs").size(), 1U);
    }

    void noExportReplacesAnInput()
    {
        const Scratch files;
        const auto run = files.write("run.npus", readFile(storedRun));
        const auto model = files.write("model.tflite", readFile(sampleModel("iris_landmarks")));
        saveWorkspace({.folder = files / "workspace"});
        WindowDriver user(files / "workspace");
        user.drop({run, model});
        auto& library = user.window.workbench().library();
        for (const auto& input :
             {run, model, library.fileOf(library.results().at(0)->id), library.workspace().file()}) {
            bool hasSaved = false;
            askWhereToSave(&user.window.workbench(), "report.json", "All (*)", [&](const Path&) { hasSaved = true; });
            user.find<QFileDialog>()->setOption(QFileDialog::DontConfirmOverwrite);
            user.chooseFile(input);
            QVERIFY(!hasSaved);
            auto* refusal = user.find<QDialog>("That did not work");
            CHECK_CONTAINS(WindowDriver::textIn(refusal), input.filename().string());
            refusal->reject();
        }
    }
};

int main(int argc, char** argv)
{
    const Application application(argc, argv);
    TestTrust test;
    return QTest::qExec(&test, argc, argv);
}

#include "tst_trust.moc"
