#include "core/events/protocol.h"
#include "core/events/sha256.h"
#include "tests/boards/cable.h"
#include "tests/support/rig.h"

#include <QStandardPaths>

using namespace npuscope;
using namespace npuscope::test;
using namespace std::chrono_literals;

namespace {

namespace fs = std::filesystem;

/// A board behind a cable, logged in to, with no agent yet.
struct Wired {
    TestBoard board{{Server::OpenSsh}};
    Cable cable{board.port()};
    std::unique_ptr<Link> link = openSshLink(SshAddress::parse(cable.address()),
                                             {.prompts = {.trustHostKey = [](const HostKey&) { return true; }}}, {});
};

std::string messageOf(const std::function<void()>& action)
{
    try {
        action();
        return "nothing thrown";
    } catch (const Failure& failure) {
        return failure.problem().code + ": " + failure.what();
    }
}

std::set<std::string> agentsOn(const TestBoard& board)
{
    std::set<std::string> names;
    for (const auto& file : filesUnder(board.home() / ".cache/npuscope")) {
        if (file.filename().string().starts_with("agent-"))
            names.insert(file.filename());
    }
    return names;
}

/// Leaves the board nothing but these programs of BusyBox's.
void useBusyBox(const TestBoard& board, bool hasSha256sum)
{
    const auto folder = board.home() / "busybox";
    makeFolder(folder);
    const Path busybox = QStandardPaths::findExecutable("busybox").toStdString();
    for (const auto name : words("cat chmod grep ls mkdir mv printf rm sed sh sleep touch uname wc"))
        fs::create_symlink(busybox, folder / name);
    if (hasSha256sum)
        fs::create_symlink(busybox, folder / "sha256sum");
    board.setEnvironment("PATH", folder);
}

void addShells()
{
    QTest::addColumn<bool>("isBusyBox");
    QTest::addColumn<bool>("hasSha256sum");
    QTest::newRow("this computer's sh") << false << true;
    QTest::newRow("BusyBox") << true << true;
    QTest::newRow("BusyBox without sha256sum") << true << false;
}

} // namespace

/// Getting the agent and models onto a board, and keeping in touch with it.
class TestAgentLink : public QObject {
    Q_OBJECT

private slots:
    void init() { useFreshHome(); }

    void theAgentsUploadMayTakeAnyTimeWhileItMoves()
    {
        Wired wired;
        wired.cable.throttle(fs::file_size(NPUSCOPE_HOST_AGENT) / 5);
        std::vector<double> fractions;
        const JobContext context{.onProgress = [&](const Progress& step) { fractions.push_back(*step.fraction); }};
        CHECK_TEXT(messageOf([&] { startAgent(*wired.link, {}, context, 3s); }), "nothing thrown");
        QVERIFY(std::ranges::any_of(fractions, [](double fraction) { return fraction > 0.1 && fraction < 0.9; }));
    }

    void aLinkThatFailsDuringTheAgentsUploadIsBlamed()
    {
        Wired frozen;
        frozen.cable.freeze(100'000);
        CHECK_CONTAINS(messageOf([&] { startAgent(*frozen.link, {}, {}, 2s); }),
                       "connection-lost: The upload of the agent stood still for 2 s");
        Wired cut;
        cut.cable.cut(100'000);
        CHECK_CONTAINS(messageOf([&] { startAgent(*cut.link, {}, {}); }),
                       "connection-lost: The connection to the board ended during the upload");
        QTRY_COMPARE(filesUnder(cut.board.home() / ".cache/npuscope").size(), 1U);
    }

    void aBoardWithoutRoomForTheAgentSaysSo()
    {
        const Rig rig;
        rig.board.write("/usr/bin/cat", "#!/bin/sh\nexec /bin/cat >/dev/full\n");
        fs::permissions(rig.board.file("/usr/bin/cat"), fs::perms::owner_all);
        const auto message = messageOf([&] { rig.connect(); });
        CHECK_CONTAINS(message, "upload-failed: The agent could not be stored");
        CHECK_CONTAINS(message, "No space left");
    }

    void aModelsUploadKeepsPaceWithTheLink()
    {
        Wired wired;
        AgentClient agent(startAgent(*wired.link, {}, {}));
        const auto before = wired.cable.sentBytes();
        const std::string model(8'000'000, 'x');
        wired.cable.throttle(200'000);
        std::stop_source stop;
        double shownBytes = 0;
        const JobContext context{stop.get_token(), [&](const Progress& step) {
                                     shownBytes = *step.fraction * static_cast<double>(model.size());
                                     if (shownBytes > 200'000)
                                         stop.request_stop();
                                 }};
        CHECK_TEXT(failureCode([&] { agent.upload(model, sha256(model), "m", context); }), "cancelled");
        QVERIFY(shownBytes <= static_cast<double>(wired.cable.sentBytes() - before));
        QVERIFY(agent.call(Event("facts")).has("machine"));
        QVERIFY(wired.cable.sentBytes() - before < 1'000'000);

        wired.cable.throttle(SIZE_MAX);
        wired.cable.freeze(4'000'000);
        const auto message = messageOf([&] { agent.upload(model, sha256(model), "m", {}); });
        CHECK_CONTAINS(message, "connection-lost: The upload of m broke off after");
        CHECK_CONTAINS(message, "silent for 8 s");
    }

    void theHostsOwnWorkIsNobodysSilence()
    {
        const Rig rig({Server::OpenSsh});
        auto remote = rig.connect();
        Board local({.address = "local"}, {}, {});
        const auto content = std::string(6'000'000, 'x');
        const Event request("get", {{"path", rig.out.write("large", content).string()}});
        std::size_t remoteBytes = 0;
        std::size_t localBytes = 0;
        // Both agents are in the middle of an answer while the host is busy for longer than either end's patience.
        const auto message = messageOf([&] {
            remote.agent().call(request, {}, [&](const Event& outer) {
                if (std::exchange(remoteBytes, remoteBytes + outer.payload.size()) > 0)
                    return;
                local.agent().call(request, {}, [&](const Event& inner) {
                    if (std::exchange(localBytes, localBytes + inner.payload.size()) == 0)
                        std::this_thread::sleep_for(protocol::agentPatience + 1s);
                });
            });
            remote.readFacts();
            local.readFacts();
        });
        CHECK_TEXT(message, "nothing thrown");
        QCOMPARE(remoteBytes, content.size());
        QCOMPARE(localBytes, content.size());
    }

    void aDamagedAgentIsReplaced_data() { addShells(); }
    void aDamagedAgentIsReplaced()
    {
        QFETCH(bool, isBusyBox);
        QFETCH(bool, hasSha256sum);
        const Rig rig;
        if (isBusyBox)
            useBusyBox(rig.board, hasSha256sum);
        rig.connect();
        const auto file = rig.board.home() / ".cache/npuscope" / *agentsOn(rig.board).begin();
        const auto whole = readFile(file);
        // With its last byte changed it still starts, so that only its hash can tell.
        auto damaged = hasSha256sum ? whole : std::string(whole.size(), '\0');
        damaged.back() = static_cast<char>(~whole.back());
        writeFile(file, damaged);
        fs::permissions(file, fs::perms::owner_all);
        CHECK_TEXT(messageOf([&] { rig.connect(); }), "nothing thrown");
        QVERIFY(readFile(file) == whole);

        rig.board.setEnvironment("NPUSCOPE_LAUNCHER", "/nowhere/launcher");
        CHECK_TEXT(failureCode([&] { rig.connect(); }), "agent-start");
    }

    void oldAgentsGoUnlessTheyRun_data() { addShells(); }
    void oldAgentsGoUnlessTheyRun()
    {
        QFETCH(bool, isBusyBox);
        QFETCH(bool, hasSha256sum);
        const Rig rig;
        if (isBusyBox)
            useBusyBox(rig.board, hasSha256sum);
        const auto cache = rig.board.home() / ".cache/npuscope";
        makeFolder(cache);
        auto time = fs::file_time_type::clock::now();
        for (const auto* name : {"agent-latest", "agent-older", "agent-running", "agent-oldest"}) {
            fs::copy_file(NPUSCOPE_HOST_AGENT, cache / name);
            fs::last_write_time(cache / name, time -= 1h);
        }
        const auto link = openLocalLink();
        const auto running = link->start("exec " + joinWords({cache / "agent-running", cache}));
        std::string greeting;
        QTRY_VERIFY(contains(greeting += running->read(10ms), "npuscope-agent"));
        rig.connect();
        const auto left = agentsOn(rig.board);
        QCOMPARE(left.size(), 3U);
        QVERIFY(left.contains("agent-latest") && left.contains("agent-running"));
    }
};

QTEST_GUILESS_MAIN(TestAgentLink)
#include "tst_agent_link.moc"
