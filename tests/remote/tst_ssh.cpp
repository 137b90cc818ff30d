#include "remote/jobs/board.h"
#include "tests/boards/cable.h"
#include "tests/boards/test_board.h"
#include "tests/support/support.h"

#include <QTcpServer>

#include <thread>

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// Answers the prompts as told, and keeps what was asked.
struct User {
    bool trusts = true;
    std::vector<std::string> answers;
    std::vector<HostKey> keysSeen;
    std::vector<std::string> questions;

    SshOptions options()
    {
        SshOptions ssh;
        ssh.prompts.trustHostKey = [this](const HostKey& key) {
            keysSeen.push_back(key);
            return trusts;
        };
        ssh.prompts.ask = [this](const std::string& question, bool) {
            questions.push_back(question);
            return questions.size() <= answers.size() ? std::optional(answers[questions.size() - 1]) : std::nullopt;
        };
        return ssh;
    }

    /// The board's SoC, or the code of the failure.
    std::string connect(const BoardConfig& config, const JobContext& context = {})
    {
        std::string soc;
        const auto code = failureCode([&] { soc = Board(config, options(), context).probe(context).board.soc; });
        return soc.empty() ? code : soc;
    }
};

void configure(const std::string& text)
{
    makeFolder(home() / ".ssh");
    const auto folder = (home() / ".ssh").string();
    // The last lines keep the real ssh from the files of whoever runs the tests.
    writeFile(folder + "/config",
              text + "\nHost *\n User root\n BatchMode yes\n GlobalKnownHostsFile /dev/null\n UserKnownHostsFile \""
                  + folder + "/known_hosts\"\n IdentityFile \"" + folder + "/absent\"\n");
}

std::string hostEntry(const std::string& alias, int port)
{
    return "Host " + alias + "\n HostName 127.0.0.1\n Port " + std::to_string(port) + "\n";
}

bool realSshConnects(const std::string& alias)
{
    return runProgram({"ssh", "-F", home() / ".ssh/config", alias, "true"}).status == 0;
}

/// Its code is "connected" if there is none.
Problem problemOfLink(const std::string& alias, bool trusts = true)
{
    try {
        User user{.trusts = trusts};
        openSshLink(SshAddress::parse(alias), user.options(), {});
        return {"connected", "", ""};
    } catch (const Failure& failure) {
        return failure.problem();
    }
}

/// Returns the type and the public key.
std::string makeKey(const Path& file, const std::string& type)
{
    runProgram({"ssh-keygen", "-q", "-t", type, "-b", type == "rsa" ? "2048" : "256", "-N", "", "-C", "", "-f", file});
    return std::string(trimmed(readFile(file.string() + ".pub")));
}

void addServers()
{
    QTest::addColumn<Server>("server");
    QTest::newRow("OpenSSH") << Server::OpenSsh;
    QTest::newRow("Dropbear") << Server::Dropbear;
}

} // namespace

class TestSsh : public QObject {
    Q_OBJECT

private slots:
    void init() { useFreshHome(); }

    void parsesAddresses()
    {
        const auto describe = [](const char* text) {
            const auto address = SshAddress::parse(text);
            return address.user + "|" + address.host + "|" + std::to_string(address.port);
        };
        CHECK_TEXT(describe(" root@imx93:2222 "), "root|imx93|2222");
        CHECK_TEXT(describe("bench"), "|bench|0");
        CHECK_TEXT(describe("root@[::1]:22"), "root|::1|22");
        CHECK_TEXT(describe("fe80::1%usb0"), "|fe80::1%usb0|0");
        for (const auto* bad : {"", "root@", "a:b", "a:70000", "-oProxyCommand=x", "a b", "a;b", "root:secret@host"})
            CHECK_TEXT(failureCode([&] { SshAddress::parse(bad); }), "bad-address");
    }

    void aStockBoardJustWorks_data() { addServers(); }
    void aStockBoardJustWorks()
    {
        QFETCH(Server, server);
        const TestBoard board({server});
        User user;
        const auto probe = Board(board.config(), user.options(), {}).probe({});
        QVERIFY(user.questions.empty());
        CHECK_TEXT(probe.board.soc, "i.MX 93");
        CHECK_TEXT(probe.board.bsp, "6.6.36");
        CHECK_TEXT(probe.runtime.describe(), "TFLite 2.23.0");
        QCOMPARE(probe.board.temperatureCelsius.orZero(), 48.35);
        QCOMPARE(probe.board.npuClockHz.orZero(), 1e9);
        QVERIFY(!probe.board.npuClockHz.restsOnAssumedClock());
        QVERIFY(probe.obstacles.empty());
        QTRY_VERIFY(board.agentProcesses().empty());
    }

    void hostKeysAreAskedAboutOnce_data() { addServers(); }
    void hostKeysAreAskedAboutOnce()
    {
        QFETCH(Server, server);
        TestBoard board({server});
        User user{.trusts = false};
        CHECK_TEXT(user.connect(board.config()), "host-key-unknown");
        user.trusts = true;
        CHECK_TEXT(user.connect(board.config()), "i.MX 93");
        CHECK_TEXT(user.connect(board.config()), "i.MX 93");
        QCOMPARE(user.keysSeen.size(), 2U);
        QVERIFY(!user.keysSeen[1].hasChanged);
        const auto file = home() / ".config/npuscope/known_hosts";
        CHECK_CONTAINS(runProgram({"ssh-keygen", "-lf", file}).output, user.keysSeen[1].fingerprint);

        board.reflash();
        makeFolder(home() / ".ssh");
        writeFile(home() / ".ssh/config", "StrictHostKeyChecking no\n");
        user.trusts = false;
        CHECK_TEXT(user.connect(board.config()), "host-key-changed");
        user.trusts = true;
        CHECK_TEXT(user.connect(board.config()), "i.MX 93");
        QVERIFY(user.keysSeen.back().hasChanged);
        QCOMPARE(lines(readFile(file)).size(), 1U);
        QVERIFY(!std::filesystem::exists(home() / ".ssh/known_hosts"));
    }

    void theUsersOwnKnownHostsCountButAreNotWritten()
    {
        TestBoard board;
        User user;
        user.connect(board.config());
        makeFolder(home() / ".ssh");
        std::filesystem::rename(home() / ".config/npuscope/known_hosts", home() / ".ssh/known_hosts");
        QCOMPARE(runProgram({"ssh-keygen", "-H", "-f", home() / ".ssh/known_hosts"}).status, 0);
        const auto before = readFile(home() / ".ssh/known_hosts");
        CHECK_TEXT(user.connect(board.config()), "i.MX 93");
        QCOMPARE(user.keysSeen.size(), 1U);

        board.reflash();
        CHECK_TEXT(user.connect(board.config()), "i.MX 93");
        QVERIFY(user.keysSeen.back().hasChanged);
        CHECK_TEXT(user.connect(board.config()), "i.MX 93");
        QCOMPARE(user.keysSeen.size(), 2U);
        CHECK_TEXT(readFile(home() / ".ssh/known_hosts"), before);
    }

    void passwords_data() { addServers(); }
    void passwords()
    {
        QFETCH(Server, server);
        const TestBoard board({server, Login::Password});
        CHECK_TEXT(User().connect(board.config()), "login-refused");
        User user{.answers = {"wrong", TestBoard::password}};
        CHECK_TEXT(user.connect(board.config()), "i.MX 93");
        CHECK_TEXT(user.questions.at(1), "Password for root@127.0.0.1:");
        for (const auto& entry : std::filesystem::recursive_directory_iterator(home()))
            QVERIFY(!entry.is_regular_file() || !contains(readFile(entry), TestBoard::password));
    }

    void keyboardInteractive()
    {
        const TestBoard board({Server::OpenSsh, Login::Interactive});
        User user{.answers = {TestBoard::password}};
        CHECK_TEXT(user.connect(board.config()), "i.MX 93");
        CHECK_CONTAINS(user.questions.at(0), "(root@127.0.0.1) Password");
    }

    void keyFiles_data() { addServers(); }
    void keyFiles()
    {
        QFETCH(Server, server);
        const TestBoard board({server, Login::Key});
        auto config = board.config();
        CHECK_TEXT(User().connect(config), "login-refused");
        config.identityFile = board.keyFile();
        CHECK_TEXT(User().connect(config), "i.MX 93");

        QCOMPARE(runProgram({"ssh-keygen", "-p", "-N", "open sesame", "-f", board.keyFile()}).status, 0);
        CHECK_TEXT(User{.answers = {"wrong"}}.connect(config), "bad-identity");
        CHECK_TEXT(User{.answers = {"open sesame"}}.connect(config), "i.MX 93");

        makeFolder(home() / ".ssh");
        std::filesystem::copy(board.keyFile(), home() / ".ssh/id_ed25519");
        CHECK_TEXT(User{.answers = {"open sesame"}}.connect(board.config()), "i.MX 93");
    }

    void sshAgent()
    {
        const TestBoard board({Server::OpenSsh, Login::Key});
        const auto socket = home() / "agent";
        QProcess agent;
        agent.start("ssh-agent", {"-D", "-a", socket.c_str()});
        const auto stopAgent = qScopeGuard([&] {
            agent.terminate();
            agent.waitForFinished();
        });
        QTRY_VERIFY(std::filesystem::exists(socket));
        qputenv("SSH_AUTH_SOCK", socket.c_str());
        QCOMPARE(runProgram({"ssh-add", board.keyFile()}).status, 0);
        CHECK_TEXT(User().connect(board.config()), "i.MX 93");
        for (const auto* value : {"SSH_AUTH_SOCK", "$SSH_AUTH_SOCK", socket.c_str()}) {
            configure(std::string("IdentityAgent ") + value);
            CHECK_TEXT(problemOfLink(board.address()).code, "connected");
        }
        configure("IdentityAgent none");
        CHECK_TEXT(problemOfLink(board.address()).code, "login-refused");
    }

    void aliasesFromTheConfiguration()
    {
        const TestBoard board({Server::Dropbear, Login::Key});
        makeFolder(home() / ".ssh");
        std::filesystem::copy(board.keyFile(), home() / "key");
        const auto write = [&](int port) {
            writeFile(home() / ".ssh/config",
                      "Host bench\n HostName 127.0.0.1\n User root\n Port " + std::to_string(port) + "\n IdentityFile "
                          + (home() / "key").string() + "\n");
        };
        write(board.port());
        CHECK_TEXT(User().connect({.address = "bench"}), "i.MX 93");
        write(freePort());
        CHECK_TEXT(User().connect({.address = "bench:" + std::to_string(board.port())}), "i.MX 93");
    }

    void theConfigurationMeansWhatItDoesToSsh()
    {
        const TestBoard board({Server::Dropbear, Login::Key});
        std::filesystem::copy(board.keyFile(), home() / "key-imx93_evk");
        configure("Match originalhost imx93_evk\n HostName 127.0.0.1\n IdentityFile ~/key-%n\n Port "
                  + std::to_string(board.port()));
        CHECK_TEXT(User().connect({.address = "imx93_evk"}), "i.MX 93");
        configure("Prot 22");
        CHECK_CONTAINS(problemOfLink(board.address()).cause, "line 1: Bad configuration option: prot");
        configure("ProxyCommand false %C");
        CHECK_TEXT(problemOfLink(board.address()).code, "ssh-config");
    }

    void theBoardIsReachedOnlyThroughItsProxy_data()
    {
        QTest::addColumn<QString>("line");
        QTest::newRow("one jump") << "ProxyJump lab_gate";
        QTest::newRow("two jumps") << "ProxyJump lab_gate,root@inner";
        QTest::newRow("command") << "ProxyCommand ssh -F \"$HOME/.ssh/config\" -W %h:%p lab_gate";
    }

    void theBoardIsReachedOnlyThroughItsProxy()
    {
        QFETCH(QString, line);
        const TestBoard board;
        const TestBoard gate({Server::OpenSsh});
        const Cable toBoard(board.port());
        const Cable toGate(gate.port());
        const auto useGateAt = [&](int port) {
            configure(hostEntry("bench", toBoard.port()) + line.toStdString() + "\n" + hostEntry("lab_gate", port)
                      + hostEntry("inner", gate.port()) + "Host *\n StrictHostKeyChecking accept-new");
        };
        useGateAt(freePort());
        const auto problem = problemOfLink("bench");
        CHECK_TEXT(problem.code, "unreachable");
        CHECK_CONTAINS(problem.cause, "lab_gate");
        CHECK_CONTAINS(problem.cause, "Connection refused");
        QCOMPARE(toBoard.connections(), 0);

        useGateAt(toGate.port());
        CHECK_TEXT(User().connect({.address = "bench"}), "i.MX 93");
        QCOMPARE(toBoard.connections(), 1);
        QVERIFY(toGate.sentBytes() > std::filesystem::file_size(NPUSCOPE_HOST_AGENT));
        QTRY_VERIFY(board.agentProcesses().empty());
    }

    void knownHostsMeanWhatTheyDoToSsh()
    {
        TestBoard board({Server::OpenSsh});
        const auto key = makeKey(home() / "served", "ecdsa");
        const auto other = makeKey(home() / "other", "ecdsa");
        board.configureServer("HostKey " + (home() / "served").string());
        const auto name = "[127.0.0.1]:" + std::to_string(board.port());
        const auto good = name + " " + key + "\n";
        const auto file = home() / ".ssh/known_hosts";
        // The server also has an Ed25519 key, which both clients would prefer if they knew neither.
        configure(hostEntry("bench", board.port()) + "UpdateHostKeys no\n" + hostEntry("named", board.port())
                  + "HostKeyAlias evk");
        const std::vector<std::pair<std::string, std::string>> cases{
            {good, "connected"},
            {name + " ssh-ed25519 !!\n" + name + "\n" + name + " new-type AAAA\n@odd " + good + good, "connected"},
            {"  a," + name + "\t" + key + " a comment\r\n", "connected"},
            {"[127.0.0.?]:* " + key + "\n", "connected"},
            {name + " " + other + "\n" + good, "connected"},
            {good + "@revoked elsewhere " + key + "\n@revoked * " + other + "\n", "connected"},
            {good + "@revoked " + good, "host-key-revoked"},
            {"@revoked * " + key + "\n" + good, "host-key-revoked"},
            {"*,!" + name + ",!127.0.0.1 " + key + "\n", "host-key-unknown"},
            {"[127.0.0.1]:1 " + key + "\n#" + good, "host-key-unknown"},
            {name + " ssh-ed25519 AAAA\n", "host-key-unknown"},
            {name + " " + other + "\n127.0.0.1 " + key + "\n", "host-key-changed"},
            {"@cert-authority " + good, "host-key-unknown"}};
        for (const auto& [text, code] : cases) {
            writeFile(file, text);
            CHECK_TEXT(text + problemOfLink("bench", false).code, text + code);
            QVERIFY2(realSshConnects("bench") == (code == "connected"), text.c_str());
        }
        CHECK_CONTAINS(problemOfLink("bench", false).cause, "does not support host certificates");

        writeFile(file, good);
        runProgram({"ssh-keygen", "-H", "-f", file});
        writeFile(file, good + "@revoked " + readFile(file));
        CHECK_CONTAINS(problemOfLink("bench").cause, "revoked on line 2 of " + file.string());
        QVERIFY(!realSshConnects("bench"));

        writeFile(file, "evk " + key + "\n");
        CHECK_TEXT(problemOfLink("named", false).code, "connected");
        QVERIFY(realSshConnects("named"));

        board.configureServer("HostKey " + (home() / "served").string() + "\nHostKeyAlgorithms ecdsa-sha2-nistp256");
        writeFile(file, "127.0.0.1 " + key + "\n");
        CHECK_TEXT(problemOfLink("bench", false).code, "connected");
        QVERIFY(realSshConnects("bench"));
    }

    void replacingAKeyLeavesOtherHostsAlone()
    {
        const TestBoard board;
        const auto old = " " + makeKey(home() / "old", "ed25519") + "\n";
        const auto name = "[127.0.0.1]:" + std::to_string(board.port());
        const auto file = home() / ".config/npuscope/known_hosts";
        makeFolder(file.parent_path());
        writeFile(file, "# mine\nevk," + name + old + "@revoked " + name + old + name + old);
        CHECK_TEXT(problemOfLink(board.address()).code, "connected");
        const auto text = readFile(file);
        QVERIFY2(text.starts_with("# mine\nevk" + old + "@revoked " + name + old + name), text.c_str());
        QCOMPARE(lines(text).size(), 4U);
        CHECK_TEXT(problemOfLink(board.address(), false).code, "connected");
    }

    void anOldAlgorithmIsNamedAndCanBeAllowed()
    {
        TestBoard board({Server::OpenSsh});
        makeKey(home() / "rsa", "rsa");
        const auto entry =
            hostEntry("bench", board.port()) + "StrictHostKeyChecking no\nUserKnownHostsFile /dev/null\n";
        for (const auto& [keyword, name] : {std::pair<std::string, std::string>{"HostKeyAlgorithms", " ssh-rsa"},
                                            {"KexAlgorithms", " diffie-hellman-group14-sha1"},
                                            {"Ciphers", " aes128-cbc"}}) {
            board.configureServer(joined({"HostKey " + (home() / "rsa").string(), keyword + name}, "\n"));
            const auto allowance = keyword + " +" + name.substr(1);
            configure(entry);
            const auto problem = problemOfLink("bench");
            CHECK_CONTAINS(problem.message(), "only" + name + ".");
            CHECK_CONTAINS(problem.remedy, "\"" + allowance + "\" under \"Host bench\"");
            QVERIFY(!realSshConnects("bench"));
            configure(entry + allowance);
            CHECK_TEXT(problemOfLink("bench").code, "connected");
            QVERIFY(realSshConnects("bench"));
        }
        board.configureServer("Ciphers aes128-ctr\nMACs umac-64@openssh.com");
        CHECK_CONTAINS(problemOfLink("bench").message(), "only umac-64@openssh.com. npuscope supports none");
    }

    void anUnreachableBoardSaysWhy()
    {
        try {
            const Board board({.address = "root@127.0.0.1:" + std::to_string(freePort())}, {}, {});
            QFAIL("connected to nothing");
        } catch (const Failure& failure) {
            CHECK_TEXT(failure.problem().code, "unreachable");
            CHECK_CONTAINS(failure.problem().cause, "refused the connection");
        }
    }

    void connectingToASilentServerCanBeCancelled()
    {
        QTcpServer silent;
        QVERIFY(silent.listen(QHostAddress::LocalHost));
        std::stop_source stop;
        const std::jthread impatient([&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(200));
            stop.request_stop();
        });
        CHECK_TEXT(User().connect({.address = "root@127.0.0.1:" + std::to_string(silent.serverPort())},
                                  {.stop = stop.get_token()}),
                   "cancelled");
    }

    void theEnvironmentStaysText()
    {
        const TestBoard board;
        const auto cache = board.home() / "it's $(touch hacked) `x`";
        auto config = board.config();
        config.environment = {"NPUSCOPE_CACHE=" + cache.string()};
        CHECK_TEXT(Board(config, User().options(), {}).agent().cacheFolder(), cache.string());
        QVERIFY(!std::filesystem::exists(board.home() / "hacked"));
    }

    void agentsNeedNoGlibcNewerThan235()
    {
        for (const auto* agent : {NPUSCOPE_AARCH64_AGENT, NPUSCOPE_HOST_AGENT}) {
            const auto text =
                QString::fromStdString(runProgram({"readelf", "--version-info", "--dynamic", agent}).output);
            int newest = 0;
            for (auto matches = QRegularExpression("GLIBC_2\\.(\\d+)").globalMatch(text); matches.hasNext();)
                newest = std::max(newest, matches.next().captured(1).toInt());
            QVERIFY2(newest >= 17 && newest <= 35, qPrintable(text));
            QVERIFY(!text.contains("libstdc++") && !text.contains("libgcc_s"));
        }
    }
};

QTEST_GUILESS_MAIN(TestSsh)
#include "tst_ssh.moc"
