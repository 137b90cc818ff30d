#include "core/text/shell_words.h"
#include "tests/support/rig.h"
#include "tests/support/window_driver.h"
#include "ui/widgets/figure_view.h"

#include <fmt/format.h>

#include <QAction>
#include <QDialog>
#include <QLabel>

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// It needs a variable, which a run file does not keep.
std::string scriptThatDecodesFor(int milliseconds)
{
    return fmt::format(R"(import os, time
import npuscope

def decode_boxes():
    time.sleep({} / 1000)

def track():
    time.sleep(0.008)

for _ in range(int(os.environ["FRAMES"])):
    npuscope.frame()
    with npuscope.model("detector.tflite"):
        time.sleep(0.01)
    decode_boxes()
    track()
)",
                       milliseconds);
}

std::string labelText(WindowDriver& user, const char* name)
{
    return user.find<QLabel>(name)->text().toStdString();
}

void chooseTraceAgain(WindowDriver& user)
{
    for (auto* action : user.window.findChildren<QAction*>()) {
        if (action->text() == "Trace &Again")
            action->trigger();
    }
}

} // namespace

class TestTraceAgain : public QObject {
    Q_OBJECT

private slots:
    void init() { useFreshHome(); }

    void provesAFixAndSurvivesABrokenOne()
    {
        const TestBoard board;
        const Scratch files;
        const Scratch workspace;
        WindowDriver user(workspace.path());
        auto& library = user.window.workbench().library();
        auto& bench = user.window.workbench().bench();
        user.addBoard(board.address(), "Stand-in board");
        user.click("Trust and Connect");
        user.settle();
        const Launch launch{.name = "app.py",
                            .text = shellQuoted(files.write("app.py", scriptThatDecodesFor(120)).string()),
                            .interpreter = shellQuoted(NPUSCOPE_DEPS "/python/bin/python"),
                            .environment = {"FRAMES=30"},
                            .seconds = 100};
        library.consent().grant(activeSetting(launch));
        library.edit([&](Workspace& edited) { edited.launches = {launch}; });
        bench.trace(launch);
        user.settle();
        const auto first = library.frameTrace();
        QVERIFY(first && first->status == RunStatus::Complete);
        user.snapshot("trace-first");
        user.click("What if");
        user.type("Time of detector", "1");
        user.settle();
        QVERIFY(library.report().whatIf);
        user.click("Frame bar");

        files.write("app.py", scriptThatDecodesFor(4));
        bench.chooseBoard(bench.boards().front().displayName());
        user.settle();
        user.click("Trace again");
        user.settle();
        const auto second = library.frameTrace();
        QVERIFY(second != first);
        CHECK_TEXT(second->target, "Stand-in board");
        CHECK_CONTAINS(labelText(user, "Trace verdict"), "Faster: ");
        QVERIFY(!library.report().whatIf);
        QCOMPARE(library.whatIfChanges(first).size(), 1U);
        user.snapshot("trace-again");

        user.click("Before and after");
        const auto figure = user.find<FigureView>("Comparison")->figure();
        CHECK_CONTAINS(figure.title, "Faster: ");
        CHECK_TEXT(std::get<BarChart>(figure.chart).rows.at(2).label, "decode_boxes");
        CHECK_TEXT(library.chart(ChartKind::BeforeAfter).title, figure.title);
        QVERIFY(library.workspace().baselineRun.empty());
        user.snapshot("before-after");
        user.click("Function changes");
        QVERIFY(user.cell("Changes table", "decode_boxes in app.py", "Delta").number < 0.0);
        user.snapshot("before-after-functions");

        files.write("app.py", "def broken(:\n");
        library.takeFrameFrom(first->id);
        chooseTraceAgain(user);
        user.settle();
        QCOMPARE(library.traces().size(), 3U);
        CHECK_CONTAINS(labelText(user, "Trace failure"), "SyntaxError");
        QCOMPARE(library.frameTrace(), first);
        QVERIFY(library.report().whatIf && !library.report().advice.empty());
        QVERIFY(std::ranges::count(library.report().results, first) == 1);
        user.snapshot("trace-failed");

        files.write("app.py", scriptThatDecodesFor(120));
        user.click("Trace again");
        user.settle();
        CHECK_CONTAINS(labelText(user, "Trace verdict"), "Slower: ");
        QVERIFY(!library.failedTrace());
    }

    void startsNothingWithoutAProfileOrConsent()
    {
        const Scratch files;
        const Scratch workspace;
        WindowDriver user(workspace.path());
        auto& library = user.window.workbench().library();
        const Launch launch{.name = "touch", .text = "touch " + shellQuoted((files / "ran").string())};
        library.consent().grant(activeSetting(launch));
        user.window.workbench().bench().trace(launch);
        user.settle();
        QVERIFY(std::filesystem::remove(files / "ran"));
        CHECK_TEXT(labelText(user, "Trace verdict"), "The trace failed");
        CHECK_CONTAINS(std::get<NoChart>(user.find<FigureView>("Frames")->figure().chart).advice, "made no frames");
        user.snapshot("trace-failed-alone");

        auto profile = launch;
        profile.text += " other";
        library.edit([&](Workspace& edited) { edited.launches = {profile}; });
        user.click("Trace again");
        CHECK_CONTAINS(labelText(user, "Notice"), "no profile with the command of touch");

        profile = launch;
        profile.environment = {"NEVER=typed"};
        library.edit([&](Workspace& edited) { edited.launches = {profile}; });
        user.click("Trace again");
        user.find<QDialog>()->reject();
        user.settle();
        QVERIFY(!std::filesystem::exists(files / "ran"));
        QCOMPARE(library.traces().size(), 1U);
    }
};

QTEST_MAIN(TestTraceAgain)
#include "tst_trace_again.moc"
