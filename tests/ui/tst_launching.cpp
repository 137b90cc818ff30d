#include "core/text/shell_words.h"
#include "tests/support/rig.h"
#include "tests/support/window_driver.h"
#include "ui/charts/theme.h"

#include <QDesktopServices>
#include <QDialog>
#include <QListWidget>
#include <QPlainTextEdit>

using namespace npuscope;
using namespace npuscope::test;
namespace fs = std::filesystem;

namespace {

void connectTo(WindowDriver& user, const TestBoard& board)
{
    user.addBoard(board.address(), "Stand-in board");
    user.click("Trust and Connect");
    user.settle();
}

/// Boards' images have a python3 with OpenCV and TFLite.
void installPython(const TestBoard& board)
{
    board.write("/usr/bin/python3", "#!/bin/sh\nexec " + shellQuoted(NPUSCOPE_DEPS "/python/bin/python") + " \"$@\"\n");
    fs::permissions(board.file("/usr/bin/python3"), fs::perms::owner_all);
}

void pickOnBoard(WindowDriver& user, const QString& name)
{
    auto* list = user.find<QListWidget>("Files on the board");
    user.waitFor(name.toStdString(), [&] { return !list->findItems(name, Qt::MatchExactly).empty(); });
    user.clickListItem("Files on the board", list->row(list->findItems(name, Qt::MatchExactly).front()));
}

std::string fieldText(WindowDriver& user, const QString& name)
{
    return user.find<QLineEdit>(name)->text().toStdString();
}

/// Does what the example's comments say: puts the code after a colon in the next line's place, or removes that line.
std::string withFixesApplied(const std::string& source)
{
    std::string fixed;
    bool dropsLine = false;
    for (const auto line : lines(source)) {
        const auto comment = line.find("# ");
        if (std::exchange(dropsLine, contains(line, "The fix is")))
            continue;
        if (!dropsLine)
            fixed += std::string(line) + "\n";
        else if (const auto code = after(line, ": ").value(); code != "remove the next line.")
            fixed += std::string(comment, ' ') + std::string(code) + "\n";
    }
    return fixed;
}

std::string slowFunctions(const Library& library)
{
    std::vector<std::string> names;
    for (const auto& function : library.frame().functions)
        names.push_back(function.name);
    return joined(names, " ");
}

} // namespace

/// The ways to say what to trace: a script on the board, an upload, and the example.
class TestLaunching : public QObject {
    Q_OBJECT

public slots:
    void noteOpened(const QUrl& url) { m_opened = url; }

private slots:
    void browsesTheBoard()
    {
        const TestBoard board;
        board.write("/opt/my app/run me.py", "import os\nprint('in', os.path.basename(os.getcwd()))\n");
        board.write("/opt/my app/models/detector.tflite", "");
        const Scratch workspace;
        WindowDriver user(workspace.path());
        connectTo(user, board);
        user.click("Trace…");
        user.click("Browse the Board…");
        user.settle();
        CHECK_TEXT(fieldText(user, "Folder on the board"), board.home().string());
        const auto enter = [&](const QString& path) {
            user.type("Folder on the board", path);
            QTest::keyClick(user.find<QLineEdit>("Folder on the board"), Qt::Key_Return);
            user.settle();
        };
        enter("/opt/absent");
        CHECK_CONTAINS(WindowDriver::textIn(user.find<QDialog>("Browse the board")), "/opt/absent cannot be listed");
        QCOMPARE(user.window.workbench().bench().current().state(), BoardConnection::State::Connected);
        enter("/opt/my app/models");
        user.click("Up");
        pickOnBoard(user, "models/");
        user.click("Choose");
        CHECK_TEXT(fieldText(user, "In the folder"), "/opt/my app/models");
        CHECK_TEXT(fieldText(user, "Command"), "");

        user.click("Browse the Board…");
        user.settle();
        enter("/opt");
        pickOnBoard(user, "my app/");
        QTest::keyClick(user.find<QListWidget>("Files on the board"), Qt::Key_Return);
        pickOnBoard(user, "run me.py");
        user.snapshot("browse-board", user.find<QDialog>("Browse the board"));
        user.click("Choose");
        CHECK_TEXT(fieldText(user, "In the folder"), "/opt/my app");
        CHECK_TEXT(fieldText(user, "Command"), "'run me.py'");
        user.click("Start");
        user.settle();
        CHECK_CONTAINS(user.window.workbench().library().selectedResult()->vendorLog, "in my app");
    }

    void uploadsWhatIsThereAtEachTrace()
    {
        const TestBoard board;
        const Scratch workspace;
        const Scratch app;
        app.write("main.py", "import words\nprint(words.WORD)\n");
        app.write("words.py", "WORD = 'before'\n");
        WindowDriver user(workspace.path());
        const auto& library = user.window.workbench().library();
        connectTo(user, board);
        user.click("Trace…");
        user.type("Command", "main.py");
        user.type("Upload", toQt((app / "absent").string()));
        user.click("Start");
        CHECK_CONTAINS(WindowDriver::textIn(user.find<QDialog>("Trace")), "absent cannot be uploaded");
        user.click("Cancel");

        user.click("Trace…");
        user.click("Upload a Folder…");
        user.chooseFile(app.path());
        CHECK_TEXT(fieldText(user, "Command"), "main.py");
        user.snapshot("upload-folder", user.find<QDialog>("Trace"));
        user.click("Start");
        user.settle();
        CHECK_CONTAINS(library.selectedResult()->vendorLog, "before");
        app.write("words.py", "WORD = 'edited'\n");
        user.click("Trace…");
        user.click("Start");
        user.settle();
        CHECK_CONTAINS(library.results().back()->vendorLog, "edited");
        QCOMPARE(library.workspace().launches.size(), 1U);

        user.click("Trace…");
        user.click("Upload a Script…");
        user.chooseFile(app.write("alone.py", "import os\nprint(os.listdir())\n"));
        user.click("Start");
        user.settle();
        CHECK_CONTAINS(library.results().back()->vendorLog, "['alone.py']");
    }

    void theExampleIsTracedEditedAndTracedAgain_data()
    {
        QTest::addColumn<bool>("isLocal");
        QTest::newRow("this computer") << true;
        QTest::newRow("a board") << false;
    }

    void theExampleIsTracedEditedAndTracedAgain()
    {
        QFETCH(bool, isLocal);
        const TestBoard board;
        installPython(board);
        const Scratch workspace;
        WindowDriver user(workspace.path());
        const auto& library = user.window.workbench().library();
        if (!isLocal)
            connectTo(user, board);
        user.openTab("frame");
        user.snapshot("frame-before-tracing");
        user.click("Trace the Example");
        user.settle();
        for (const auto* name : {"decode_boxes", "brighten", "report"})
            CHECK_CONTAINS(slowFunctions(library), name);
        const auto before = library.selectedResult();
        const auto fileOnBoard = library.frame().functions.at(0).file;
        user.snapshot("example-traced");

        const auto script = workspace / "face-app/app.py";
        QDesktopServices::setUrlHandler("file", this, "noteOpened");
        user.click("Open in Editor");
        QDesktopServices::unsetUrlHandler("file");
        CHECK_TEXT(m_opened.toLocalFile().toStdString(), script.string());

        const auto fixed = withFixesApplied(readFile(script));
        QVERIFY(!contains(fixed, "time.sleep") && contains(fixed, "    return cv2.LUT"));
        writeFile(script, fixed);
        user.click("Trace…");
        user.snapshot("example-profile", user.find<QDialog>("Trace"));
        user.click("Trace the Example");
        user.settle();
        const auto later = library.results().back();
        QVERIFY2(later != before && later->status == RunStatus::Complete, findingIds(*later).c_str());
        CHECK_TEXT(readFile(script), fixed);
        QCOMPARE(library.workspace().launches.size(), 1U);
        CHECK_TEXT(library.frame().functions.at(0).file, fileOnBoard);
        user.snapshot("example-fixed");
    }

    void anExampleThatCameWithTheWorkspaceNeedsConsent()
    {
        const Scratch workspace;
        makeFolder(workspace / "face-app");
        workspace.write("face-app/app.py", "print('not the example')\n");
        WindowDriver user(workspace.path());
        user.openTab("frame");
        user.click("Trace the Example");
        CHECK_CONTAINS(user.find<QPlainTextEdit>("Settings to accept")->toPlainText().toStdString(),
                       "Send to the board: " + fs::canonical(workspace / "face-app").string());
        user.click("Cancel");
        user.settle();
        QVERIFY(user.window.workbench().library().results().empty());
    }

private:
    QUrl m_opened;
};

QTEST_MAIN(TestLaunching)
#include "tst_launching.moc"
