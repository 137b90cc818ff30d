#include "core/events/limits.h"
#include "core/events/sha256.h"
#include "core/session/run_file.h"
#include "core/store/workspace.h"
#include "tests/support/support.h"

#include <QCryptographicHash>

using namespace npuscope;
using namespace npuscope::test;
using namespace std::string_literals;

namespace {

std::string smallRunFile()
{
    std::string bytes =
        encode(runHeader("net", RunSource::Board, "board")) + encode(Event("pass", {{"kind", "latency"}}));
    for (int batch = 1; batch <= 3; ++batch)
        bytes += encode(Event("samples", {{"ns", Json::Array{batch * 1'000'000, batch * 1'000'000}}}))
            + encode(Event("text", {}, "raw\n\xff{"));
    return bytes + encode(endEvent());
}

} // namespace

/// Events, and the files that are made of them.
class TestEvents : public QObject {
    Q_OBJECT

private slots:
    void eventsSurviveAnySplit()
    {
        const auto payload = "a\n\0\xff{\"type\":\"x\"}\n"s;
        const auto bytes = encode(Event("text", {{"n", 7}}, payload)) + encode(Event("end"));
        for (std::size_t cut = 0; cut <= bytes.size(); ++cut) {
            EventDecoder decoder;
            std::vector<Event> events;
            for (const auto& part : {bytes.substr(0, cut), bytes.substr(cut)}) {
                decoder.feed(part);
                for (auto event = decoder.next(); event; event = decoder.next())
                    events.push_back(*event);
            }
            QCOMPARE(events.size(), 2U);
            QVERIFY(events[0].payload == payload);
            QCOMPARE(events[0]["n"].integer(), 7);
            CHECK_TEXT(events[1].type, "end");
        }
    }

    void limitsAreRefusedByName()
    {
        const auto decode = [](const std::string& bytes) {
            return failureCode([&] {
                EventDecoder decoder;
                decoder.feed(bytes);
                decoder.next();
            });
        };
        CHECK_TEXT(decode(std::string(limits::lineBytes + 1, 'x')), "line-too-long");
        CHECK_TEXT(decode("{\"type\":\"a\",\"bytes\":99999999999}\n"), "event-too-large");
        CHECK_TEXT(decode("[1]\n"), "bad-event");
        CHECK_TEXT(decode(std::string(257, '[') + std::string(257, ']') + "\n"), "bad-json");
        QVERIFY(Json::parse(std::string(256, '[') + std::string(256, ']')).isArray());
    }

    void sha256AgreesWithQtAtEveryPaddingLength()
    {
        std::string bytes;
        for (int length = 0; length < 200; ++length, bytes += static_cast<char>(length * 7)) {
            Sha256 inPieces;
            for (std::size_t offset = 0; offset < bytes.size(); offset += 37)
                inPieces.add(bytes.substr(offset, 37));
            const auto expected = QCryptographicHash::hash(QByteArray::fromStdString(bytes), QCryptographicHash::Sha256)
                                      .toHex()
                                      .toStdString();
            CHECK_TEXT(sha256(bytes), expected);
            CHECK_TEXT(inPieces.finish(), expected);
        }
    }

    void aRunCutAtAnyByteKeepsItsWholeEvents()
    {
        const auto bytes = smallRunFile();
        for (auto cut = bytes.find('\n') + 1; cut < bytes.size(); ++cut) {
            const auto kept = bytes.substr(0, cut);
            const auto result = analyse(readRun(kept));
            QCOMPARE(result->status, RunStatus::Partial);
            QCOMPARE(result->metrics["samples"sv].orZero(),
                     2.0 * static_cast<double>(QByteArray::fromStdString(kept).count("]}\n")));
        }
        const auto whole = analyse(readRun(bytes));
        QCOMPARE(whole->status, RunStatus::Complete);
        QCOMPARE(numberOf(whole->metrics, "wall_time_mean"), 2.0);
    }

    void damageInTheMiddleIsReported()
    {
        auto bytes = smallRunFile();
        bytes[bytes.find("3000000")] = '#';
        const auto result = analyse(readRun(bytes));
        QCOMPARE(numberOf(result->metrics, "samples"), 4.0);
        QVERIFY(result->finding("damaged-run"sv));
        QCOMPARE(result->status, RunStatus::Partial);
    }

    void newerFormatsAreRefused()
    {
        CHECK_TEXT(failureCode([] {
                       readRun(encode(runHeader("net", RunSource::Board, "", {{"format", runFormat + 1}})));
                   }),
                   "newer-format");
        const Scratch folder;
        folder.write("workspace.json", R"({"format": 99})");
        CHECK_TEXT(failureCode([&] { loadWorkspace(folder.path()); }), "newer-format");
    }

    void aModelsNameCannotEscapeTheRunsFolder()
    {
        const Scratch folder;
        const auto header = runHeader("../../x; rm", RunSource::Board, "");
        const RunFileWriter first(folder.path(), header);
        const RunFileWriter second(folder.path(), header);
        QVERIFY(first.path().parent_path() == folder.path());
        QVERIFY(first.path() != second.path());
        CHECK_TEXT(openResult(first.path())->name, "../../x; rm");
    }

    void aWorkspaceCanBeMoved()
    {
        const Scratch scratch;
        auto workspace = loadWorkspace(scratch / "first");
        workspace.boards = {{"Bench", "root@board", "/keys/id", {"A=b c"}, "/lib/t.so", "/lib/d.so"}};
        workspace.models = {{"inside", {workspace.modelsFolder() / "a.tflite"}},
                            {"outside", {"/data/b.tflite"}, false},
                            {"remote", {"/opt/c.tflite", true}}};
        workspace.frame = {
            .fps = 16.7,
            .source = "camera",
            .stages = {{.model = "inside", .calls = 2, .every = 3}, {.name = "drawing", .milliseconds = 7.5}}};
        workspace.settings = {.runs = 7, .rate = 30, .interleaved = true, .events = {3, 4}, .xnnpack = false};
        saveWorkspace(workspace);
        std::filesystem::rename(scratch / "first", scratch / "second");

        const auto moved = loadWorkspace(scratch / "second");
        QVERIFY(moved.boards == workspace.boards);
        QVERIFY(moved.frame == workspace.frame);
        QVERIFY(moved.settings == workspace.settings);
        CHECK_TEXT(moved.models.at(0).source.text(), (scratch / "second/models/a.tflite").string());
        CHECK_TEXT(moved.models.at(1).source.text(), "/data/b.tflite");
        CHECK_TEXT(moved.models.at(2).source.text(), "board:/opt/c.tflite");
        QVERIFY(!moved.models.at(1).ticked);
    }
};

QTEST_GUILESS_MAIN(TestEvents)
#include "tst_events.moc"
