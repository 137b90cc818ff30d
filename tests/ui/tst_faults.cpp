#include "core/session/run_file.h"
#include "tests/boards/cable.h"
#include "tests/support/rig.h"
#include "tests/support/window_driver.h"

#include <QDialog>
#include <QElapsedTimer>
#include <QLabel>

#include <sys/resource.h>

#include <csignal>
#include <fstream>
#include <random>
#include <set>

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// From NPUSCOPE_SEED, so that other moments can be tried and a failure repeated.
int randomBetween(int least, int most)
{
    static std::mt19937 random(qEnvironmentVariableIntValue("NPUSCOPE_SEED"));
    return std::uniform_int_distribution(least, most)(random);
}

/// As a full disk does, it makes writes past that size fail.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t bytes)
    {
        static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
        getrlimit(RLIMIT_FSIZE, &m_usual);
        const rlimit limit{bytes, m_usual.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    ~FileSizeLimit() { setrlimit(RLIMIT_FSIZE, &m_usual); }

private:
    rlimit m_usual{};
};

/// A window on a board, with two models ticked.
struct Desk {
    explicit Desk(Server server = Server::Dropbear)
        : board({.server = server})
    {
        user.drop({compiledSample(), workspace.write("second.tflite", readFile(compiledSample()))});
        library.edit(
            [](Workspace& edited) { edited.settings = {.seconds = 2.5, .rate = 200, .passes = {PassKind::Latency}}; });
    }

    TestBoard board;
    Cable cable{board.port()};
    Scratch workspace;
    WindowDriver user{workspace.path()};
    Library& library = user.window.workbench().library();

    void connect()
    {
        user.addBoard(cable.address(), "Board");
        user.click("Trust and Connect");
        user.settle();
    }

    /// Puts a shell command between the agent and its SSH channel, while the file `misbehave` exists.
    void filterAgent(const std::string& filter) const
    {
        const auto script = board.home() / "launcher";
        writeFile(script, "if [ -e misbehave ]; then " + filter + "; else exec \"$@\"; fi\n");
        writeFile(board.home() / "misbehave", "");
        board.setEnvironment("NPUSCOPE_LAUNCHER", "sh " + script.string());
    }

    ResultPtr first() const { return library.resultFor("face_detector_vela"); }

    void runUntilSamples(double count)
    {
        user.click("Run");
        user.waitFor("samples", [&] { return first() && first()->metrics["samples"sv].orZero() >= count; });
    }

    void checkNothingRuns() const { QTRY_VERIFY_WITH_TIMEOUT(board.agentProcesses().empty(), 30'000); }

    void checkReconnectContinues()
    {
        std::filesystem::remove(board.home() / "misbehave");
        CHECK_TEXT(user.find<QAbstractButton>("Connect")->text().toStdString(), "Reconnect");
        library.edit([](Workspace& edited) { edited.settings = {.runs = 10, .passes = {PassKind::Latency}}; });
        user.click("Connect");
        user.settle();
        for (const auto* name : {"face_detector_vela", "second"})
            QVERIFY2(library.resultFor(name) && library.resultFor(name)->status == RunStatus::Complete,
                     user.textIn(&user.window).c_str());
    }
};

} // namespace

class TestFaults : public QObject {
    Q_OBJECT

private slots:
    void init() { useFreshHome(); }

    void duringARun_data()
    {
        QTest::addColumn<QString>("fault");
        QTest::addColumn<bool>("isOpenSsh");
        for (const auto* fault : {"cut", "frozen", "server restarted", "agent killed", "workspace full", "garbage"}) {
            QTest::addRow("%s, Dropbear", fault) << fault << false;
            if (fault == std::string("cut") || fault == std::string("server restarted"))
                QTest::addRow("%s, OpenSSH", fault) << fault << true;
        }
    }

    void duringARun()
    {
        QFETCH(QString, fault);
        QFETCH(bool, isOpenSsh);
        Desk desk(isOpenSsh ? Server::OpenSsh : Server::Dropbear);
        if (fault == "garbage")
            desk.filterAgent("(until [ -e now ]; do sleep 0.02; done; head -c 99999 /dev/urandom) & exec \"$@\"");
        desk.connect();
        desk.runUntilSamples(randomBetween(5, 200));
        const double shown = *desk.first()->metrics["samples"sv];

        std::optional<FileSizeLimit> fullDisk;
        if (fault == "cut")
            desk.cable.cut();
        if (fault == "frozen")
            desk.cable.freeze();
        if (fault == "server restarted")
            desk.board.restart();
        if (fault == "agent killed")
            kill(std::ranges::min(desk.board.agentProcesses()), SIGKILL);
        if (fault == "workspace full")
            fullDisk.emplace(std::filesystem::file_size(desk.library.fileOf(desk.first()->id))
                             + randomBetween(0, 2000));
        if (fault == "garbage")
            writeFile(desk.board.home() / "now", "");
        desk.user.openTab("layers");
        fullDisk.reset();

        CHECK_CONTAINS(desk.user.find<QLabel>("Notice")->text().toStdString(),
                       fault == "frozen"               ? "silent for 8 s"
                           : fault == "workspace full" ? "cannot be written"
                           : fault == "garbage"        ? "not npuscope's protocol"
                                                       : "connection");
        const auto stored = openResult(desk.library.fileOf(desk.first()->id));
        for (const auto& result : {desk.first(), stored})
            QCOMPARE(result->status, RunStatus::Partial);
        QVERIFY(numberOf(stored->metrics, "samples") >= shown);
        QCOMPARE(numberOf(stored->metrics, "samples"), numberOf(desk.first()->metrics, "samples"));
        QVERIFY(!desk.library.resultFor("second"));
        desk.checkNothingRuns();
        desk.checkReconnectContinues();
    }

    void anInterruptedUploadLeavesNothing()
    {
        Desk desk;
        desk.connect();
        desk.cable.cut(randomBetween(20'000, 100'000));
        desk.user.click("Run");
        desk.user.settle();
        QVERIFY(desk.first()->finding("connection-lost"sv));
        desk.checkNothingRuns();
        QVERIFY(filesUnder(desk.board.home() / ".cache/npuscope/models").empty());
        desk.checkReconnectContinues();
    }

    void aBoardThatNeverStopsIsLeft()
    {
        Desk desk;
        desk.filterAgent("\"$@\" | sed -u '/\"outcome\":\"stopped\"/d'");
        desk.connect();
        desk.runUntilSamples(randomBetween(5, 200));
        desk.user.click("Stop");
        desk.user.settle();
        QCOMPARE(desk.first()->status, RunStatus::Partial);
        CHECK_CONTAINS(desk.first()->findings.at(0).message, "did not stop");
        desk.checkNothingRuns();
    }

    void aFullBoardSaysSo()
    {
        Rig rig;
        rig.board.setEnvironment("NPUSCOPE_LAUNCHER",
                                 "prlimit --fsize=" + std::to_string(randomBetween(1000, 100'000)));
        const auto result = rig.measureOne(compiledSample());
        checkFails(result, "upload-failed");
        QVERIFY(filesUnder(rig.board.home() / ".cache/npuscope/models").empty());
        rig.board.setEnvironment("NPUSCOPE_LAUNCHER", "");
        QCOMPARE(rig.measureOne(compiledSample())->status, RunStatus::Complete);
    }

    void aCacheWhereNothingCanRunIsPassedOver()
    {
        // As on a noexec mount, no file there becomes executable.
        const Rig rig;
        const Scratch tools;
        const auto chmod =
            tools.write("chmod", "#!/bin/sh\ncase $2 in */noexec/*) ;; *) exec /bin/chmod \"$@\";; esac\n");
        std::filesystem::permissions(chmod, std::filesystem::perms::owner_all);
        rig.board.setEnvironment("PATH", tools.path().string() + ":/usr/bin:/bin");
        rig.board.setEnvironment("NPUSCOPE_CACHE", rig.board.home() / "noexec");
        CHECK_TEXT(rig.connect().agent().cacheFolder(), (rig.board.home() / ".cache/npuscope").string());
    }

    void aKilledAppLosesNoSample()
    {
        const TestBoard board;
        const Scratch workspace;
        QProcess app;
        app.start(NPUSCOPE_PROGRAMS "/npuscope-cli",
                  {"run", "--board", board.address().c_str(), "--accept-new-host-key", "--until-stopped", "--rate",
                   "200", "--out", (workspace / "runs").c_str(), compiledSample().c_str()});
        const double wanted = randomBetween(5, 200);
        const auto stored = [&] {
            const auto files = filesUnder(workspace / "runs");
            return files.empty() || std::filesystem::is_empty(files[0])
                ? 0
                : openResult(files[0])->metrics["samples"sv].orZero();
        };
        QTRY_VERIFY_WITH_TIMEOUT(stored() >= wanted, 60'000);
        // Rewriting the file now would cut it off from its writer.
        CHECK_TEXT(failureCode([&] { appendToRunFile(filesUnder(workspace / "runs")[0], {}); }), "run-in-use");
        app.kill();
        app.waitForFinished();

        WindowDriver user(workspace.path());
        user.settle();
        QVERIFY(user.cell("Models table", "face_detector_vela", "Mean").number);
        CHECK_TEXT(user.cell("Models table", "face_detector_vela", "Origin").text, "measured, partial");
        QVERIFY(stored() >= wanted);
        QTRY_VERIFY(board.agentProcesses().empty());
    }

    void twoCopiesShareAWorkspace()
    {
        const Scratch workspace;
        {
            Library one(loadWorkspace(workspace.path()));
            Library other(loadWorkspace(workspace.path()));
            one.addModel({"/a.tflite"});
            one.addModel({"/gone.tflite"});
            one.edit([](Workspace& edited) { edited.settings.runs = 7; });
            QTRY_VERIFY(isWorkspace(workspace.path()));
            other.addModel({"/b.tflite"});
            other.edit([](Workspace& edited) { edited.boards.push_back({.address = "root@x"}); });
            QTRY_COMPARE(loadWorkspace(workspace.path()).models.size(), 3U);
            one.removeModel("gone");
            other.edit([](Workspace& edited) { edited.models.at(0).ticked = false; });
        }
        const auto merged = loadWorkspace(workspace.path());
        std::set<std::string> names;
        for (const auto& model : merged.models)
            names.insert(model.name + (model.ticked ? "" : " unticked"));
        QVERIFY(names == std::set<std::string>({"a", "b unticked"}));
        QCOMPARE(merged.boards.size(), 1U);
        QCOMPARE(merged.settings.runs, 7);
    }

    void anotherAccountWaitsToo()
    {
        Desk desk;
        desk.connect();
        Rig other;
        other.config = desk.board.config();
        other.config.environment = {"NPUSCOPE_CACHE=" + (desk.board.home() / "other user").string()};
        auto connection = other.connect();
        connection.agent().call(Event("lock", {{"board_wide", true}}));
        desk.user.click("Run");
        desk.user.waitFor("the notice", [&] {
            return desk.user.find<QLabel>("Status")->text().startsWith("1 of 2 · Waiting: someone else");
        });
        QVERIFY(!desk.first());
        connection.agent().call(Event("unlock"));
        desk.user.settle();
        QCOMPARE(desk.first()->status, RunStatus::Complete);
    }
};

QTEST_MAIN(TestFaults)
#include "tst_faults.moc"
