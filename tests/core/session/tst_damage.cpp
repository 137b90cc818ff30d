#include "core/events/limits.h"
#include "core/session/output_guard.h"
#include "core/session/replay.h"
#include "core/session/run_file.h"
#include "tests/support/support.h"

#include <fcntl.h>

using namespace npuscope;
using namespace npuscope::test;

namespace {

/// Five latency samples of 1 ms and five of 3 ms, in two processes, and then a pass whose 50 ms are no latency.
std::vector<std::string> storedEvents()
{
    std::vector<std::string> events{encode(runHeader("net", RunSource::Board, "board"))};
    for (const auto& [kind, nanoseconds] :
         {std::pair{"latency", 1'000'000}, {"latency", 3'000'000}, {"nodes", 50'000'000}}) {
        events.push_back(encode(Event("pass", {{"kind", kind}})));
        events.push_back(encode(Event("text", {}, "a warning\nof two lines\n")));
        for (int sample = 0; sample < 5; ++sample)
            events.push_back(encode(Event("samples", {{"ns", Json::Array{nanoseconds}}})));
        events.push_back(encode(Event("done", {{"outcome", "ok"}})));
    }
    events.push_back(encode(endEvent()));
    events.push_back(encode(Event("renamed", {{"name", "renamed net"}})));
    return events;
}

constexpr std::size_t firstText = 2;
constexpr std::size_t firstSamples = 3;
constexpr std::size_t nodesPass = 17;

std::string fileOf(const std::vector<std::string>& events)
{
    return joined(events, "");
}

} // namespace

/// Run files that a disk or a person has harmed, and what keeps them from further harm.
class TestDamage : public QObject {
    Q_OBJECT

private slots:
    void oneDamagedEventCostsOnlyItself_data()
    {
        QTest::addColumn<std::size_t>("index");
        QTest::addColumn<QByteArray>("replacement");
        QTest::addColumn<double>("samples");
        const auto text = QByteArray::fromStdString(storedEvents()[firstText]);
        const auto samples = QByteArray::fromStdString(storedEvents()[firstSamples]);
        QTest::newRow("garbled") << firstSamples << QByteArray("{\"type\":\"samples\",\"ns\":[1#00]}\n") << 9.0;
        QTest::newRow("no event") << firstSamples << QByteArray("<<<<<<< HEAD\n") << 9.0;
        QTest::newRow("line end lost") << firstSamples << samples.chopped(4) << 9.0;
        QTest::newRow("over the line limit") << firstSamples << QByteArray(limits::lineBytes + 9, 'x') << 9.0;
        QTest::newRow("size too small") << firstText << QByteArray(text).replace(":23", ":13") << 10.0;
        QTest::newRow("size too large") << firstText << QByteArray(text).replace(":23", ":93") << 10.0;
        QTest::newRow("size past the end") << firstText << QByteArray(text).replace(":23", ":9999923") << 10.0;
        QTest::newRow("unreadable content")
            << firstText << QByteArray::fromStdString(encode(Event("tracer_records", {}, "x"))) << 10.0;
    }

    void oneDamagedEventCostsOnlyItself()
    {
        QFETCH(std::size_t, index);
        QFETCH(QByteArray, replacement);
        QFETCH(double, samples);
        auto events = storedEvents();
        events[index] = replacement.toStdString();
        const Scratch folder;
        const auto result = analyse(readRunFile(folder.write("net.npus", fileOf(events))));
        QCOMPARE(numberOf(result->metrics, "samples"), samples);
        QCOMPARE(numberOf(result->metrics, "wall_time_max"), 3.0);
        CHECK_TEXT(result->name, "renamed net");
        QCOMPARE(result->status, RunStatus::Partial);
        QVERIFY(result->finding("damaged-run"sv));
        CHECK_CONTAINS(result->finding("damaged-run"sv)->message, "damaged after event " + std::to_string(index) + ".");

        Replay replay(fileOf(events));
        QVERIFY(!replay.advanceTo(1e9));
        QCOMPARE(numberOf(analyse(replay.run())->metrics, "samples"), samples);
    }

    void samplesOfALostPassAreNotTakenForLatency()
    {
        auto garbled = storedEvents();
        garbled[nodesPass][12] = '"';
        auto zeroed = storedEvents();
        for (const auto index : {nodesPass - 1, nodesPass})
            std::ranges::fill(zeroed[index], '\0');
        for (const auto& events : {garbled, zeroed}) {
            const auto result = analyse(readRun(fileOf(events)));
            QCOMPARE(numberOf(result->metrics, "samples"), 10.0);
            QCOMPARE(numberOf(result->metrics, "wall_time_max"), 3.0);
            CHECK_CONTAINS(result->finding("damaged-run"sv)->message, "but for 7 whose pass is unknown");
        }
    }

    void aCutIsNoDamage()
    {
        const auto bytes = fileOf(storedEvents());
        for (auto cut = bytes.find('\n') + 1; cut <= bytes.size(); ++cut)
            QVERIFY2(readRun(bytes.substr(0, cut)).problems.empty(), std::to_string(cut).c_str());
    }

    void aNoteKeepsEveryByteOfADamagedRun()
    {
        auto events = storedEvents();
        events[firstSamples] = "damaged\n";
        const auto bytes = fileOf(events);
        const Scratch folder;
        const auto note = toEvent(Experiment{"smaller input"});
        for (const auto& halfEvent : {"", "{\"type\":\"sam", "{\"type\":\"text\",\"bytes\":40}\nhalf of\nit"}) {
            const auto file = folder.write("net.npus", bytes + halfEvent);
            CHECK_TEXT(appendToRunFile(file, {note}).experiment.whatChanged, "smaller input");
            CHECK_TEXT(readFile(file), bytes + encode(note));
        }
    }

    void aReadErrorIsNotTheEndOfTheFile()
    {
        // The first page of a process is not mapped, so reading it fails with EIO.
        const Path failing = "/proc/self/mem";
        const Descriptor file(open(failing.c_str(), O_RDONLY | O_CLOEXEC));
        QVERIFY(file && !file.tryReadUpTo(16));
        CHECK_TEXT(failureCode([&] { file.readUpTo(16); }), "cannot-read");
        CHECK_TEXT(failureCode([&] { readFile(failing); }), "cannot-read");
        CHECK_TEXT(failureCode([&] { readRunFile(failing); }), "cannot-read");
        CHECK_TEXT(failureCode([&] { appendToRunFile(failing, {}); }), "cannot-read");
    }

    void aRunPastALimitNamesTheLimit()
    {
        const Event records("tracer_records", {{"pads", Json::Array{Json::Object{{"count", limits::samples + 1}}}}},
                            std::string(2 * limits::samples + 2, '\0'));
        const auto run =
            readRun(encode(runHeader("pipeline", RunSource::Pipeline, "board")) + encode(records) + encode(endEvent()));
        QCOMPARE(run.problems.size(), 1U);
        CHECK_CONTAINS(run.problems[0].cause, "limit of 10 million");
        QVERIFY(!contains(run.problems[0].message(), "damaged"));
    }

    void aRunIsIdentifiedByItsPresentName()
    {
        const Scratch folder;
        auto events = storedEvents();
        events.push_back(encode(Event("vela_file", {{"kind", "console"}}, std::string(100'000, 'x'))));
        CHECK_TEXT(identifyRunFile(folder.write("renamed.npus", fileOf(events))).name, "renamed net");
        events.resize(nodesPass);
        CHECK_TEXT(identifyRunFile(folder.write("cut.npus", fileOf(events))).name, "net");
        CHECK_TEXT(identifyRunFile(folder.write("other.json", R"({"id": "a"})")).id, "");
    }

    void noOutputReplacesAnInputOrARun()
    {
        const Scratch folder;
        const auto log = folder.write("board.log", "text");
        std::filesystem::create_symlink(log, folder / "soft.txt");
        std::filesystem::create_hard_link(log, folder / "hard.txt");
        const auto codeFor = [&](const Path& output) {
            return failureCode([&] { checkOutputIsNoInput(output, {log}); });
        };
        for (const auto& output : {log, folder / "./board.log", folder / "soft.txt", folder / "hard.txt",
                                   folder.write("other.npus", fileOf(storedEvents()))})
            CHECK_TEXT(codeFor(output), "output-is-input");
        for (const auto& output : {folder / "new.txt", folder.write("earlier report.txt", "text"), Path("/dev/null")})
            CHECK_TEXT(codeFor(output), "nothing thrown");
    }
};

QTEST_GUILESS_MAIN(TestDamage)
#include "tst_damage.moc"
