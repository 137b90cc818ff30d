#include "core/events/protocol.h"
#include "core/events/sha256.h"
#include "tests/support/rig.h"

#include <fstream>

using namespace npuscope;
using namespace npuscope::test;
namespace fs = std::filesystem;

namespace {

constexpr int keptEntries = protocol::boardCacheEntries;

Path store(Board& board, const std::string& content)
{
    return board.agent().upload(content, sha256(content), "model", {});
}

Path storeAndRelease(Board& board, const std::string& content)
{
    auto path = store(board, content);
    board.agent().call(Event("release"));
    return path;
}

void storeEdits(Board& board, int first, int count)
{
    for (int edit = first; edit < first + count; ++edit)
        storeAndRelease(board, "edit " + std::to_string(edit));
}

/// In place, and without changing the size or the date.
void damage(const Path& file)
{
    const auto time = fs::last_write_time(file);
    std::fstream(file, std::ios::in | std::ios::out | std::ios::binary) << "####";
    fs::last_write_time(file, time);
}

} // namespace

/// The files that the agent stores on a board.
class TestBoardCache : public QObject {
    Q_OBJECT

private slots:
    void theLeastRecentlyUsedGoFirst()
    {
        const Rig rig;
        auto board = rig.connect();
        const auto favourite = storeAndRelease(board, "favourite");
        const auto forgotten = storeAndRelease(board, "forgotten");
        const auto folder = favourite.parent_path();
        const auto notOurs = folder / "0123456789abcdef0123.tflite";
        writeFile(notOurs, "somebody's model");
        storeEdits(board, 0, 15);
        storeAndRelease(board, "favourite");
        storeEdits(board, 15, 15);
        QVERIFY(fs::exists(favourite) && !fs::exists(forgotten));
        QVERIFY(fs::remove(notOurs));
        QCOMPARE(std::ssize(filesUnder(folder)), keptEntries + 1);
    }

    void aClockThatWentBackChangesNoOrder()
    {
        const Rig rig;
        auto board = rig.connect();
        storeEdits(board, 0, keptEntries + 1);
        for (const auto& file : filesUnder(rig.board.home() / ".cache/npuscope"))
            fs::last_write_time(file, fs::last_write_time(file) + std::chrono::hours(1000));
        const auto afterReboot = storeAndRelease(board, "after the reboot");
        storeEdits(board, 100, 2);
        QVERIFY(fs::exists(afterReboot));
    }

    void theSizeIsBounded()
    {
        const Rig rig;
        auto board = rig.connect();
        std::vector<Path> large;
        for (const auto* content : {"first", "second", "third"}) {
            // Sparse, so that it takes no space.
            large.push_back(storeAndRelease(board, content));
            fs::resize_file(large.back(), protocol::boardCacheBytes * 2 / 5);
        }
        store(board, "small");
        QVERIFY(!fs::exists(large[0]) && fs::exists(large[1]) && fs::exists(large[2]));
    }

    void nothingInUseIsRemoved()
    {
        const Rig rig;
        auto board = rig.connect();
        auto other = rig.connect();
        other.agent().whileWaiting = [&] { board.agent().idle(); };
        const auto own = store(board, "in use here");
        const Path folder = board.agent().uploadFolder({{"a", "part a"}, {"sub/b", "part b"}}, {});
        for (int edit = 0; edit < 30; ++edit)
            store(board, "taking turns " + std::to_string(edit));
        storeEdits(other, 0, 30);
        CHECK_TEXT(readFile(own), "in use here");
        CHECK_TEXT(readFile(folder / "sub/b"), "part b");
        QCOMPARE(std::ssize(filesUnder(own.parent_path())), 1 + 2 * 2 + 30 + keptEntries + 1);

        board.agent().call(Event("unlock"));
        storeEdits(other, 30, 1);
        QVERIFY(!fs::exists(own) && !fs::exists(folder));
        QCOMPARE(std::ssize(filesUnder(own.parent_path())), keptEntries + 1);
    }

    void aLongJobKeepsOnlyItsLatestModels()
    {
        Rig rig;
        rig.settings = {.runs = 1, .warmup = 0, .passes = {PassKind::Latency}};
        const Scratch files;
        std::vector<Path> edits;
        edits.reserve(keptEntries + 3);
        for (int edit = 0; edit < keptEntries + 3; ++edit)
            edits.push_back(
                files.write(std::to_string(edit) + ".tflite", readFile(compiledSample()) + std::string(edit, ' ')));
        for (const auto& result : rig.measure(edits))
            QCOMPARE(result->status, RunStatus::Complete);
        QCOMPARE(std::ssize(filesUnder(rig.board.home() / ".cache/npuscope/models")), keptEntries + 1);
    }

    void aDamagedModelIsReplaced()
    {
        const Rig rig;
        rig.measureOne(compiledSample());
        const auto stored = filesUnder(rig.board.home() / ".cache/npuscope/models").at(0);
        damage(stored);
        QCOMPARE(rig.measureOne(compiledSample())->status, RunStatus::Complete);
        QVERIFY(readFile(stored) == readFile(compiledSample()));
    }

    void aDamagedFolderIsRebuilt()
    {
        const Rig rig;
        auto board = rig.connect();
        const std::vector<std::pair<std::string, std::string>> files{
            {"in place", "first"}, {"sub/replaced", "second"}, {"removed", "third"}};
        const Path folder = board.agent().uploadFolder(files, {});
        damage(folder / "in place");
        writeFile(folder / "sub/replaced", "SECOND");
        fs::remove(folder / "removed");
        writeFile(folder / "sub/stale.pyc", "");
        CHECK_TEXT(board.agent().uploadFolder(files, {}), folder.string());
        QCOMPARE(filesUnder(folder).size(), files.size());
        for (const auto& [name, content] : files)
            CHECK_TEXT(readFile(folder / name), content);
    }

    void aKilledAgentsTemporaryFilesGoAndNoOthers()
    {
        const Rig rig;
        auto board = rig.connect();
        auto other = rig.connect();
        const Path cache = board.agent().cacheFolder();
        const Path living = other.agent().call(Event("work_folder"))["path"].text();
        // No process id is this large.
        const std::vector dead{cache / "npuscope-work-99999999/model.tflite",
                               cache / "npuscope-profile-99999999_2026-01-01_10-00-00.json"};
        const std::vector users{cache / "work-99999999/notes", cache / "trace-of-mine"};
        for (const auto& files : {dead, users}) {
            makeFolder(files[0].parent_path());
            for (const auto& file : files)
                writeFile(file, "");
        }
        board.agent().call(Event("release"));
        QVERIFY(!fs::exists(dead[0].parent_path()) && !fs::exists(dead[1]));
        QVERIFY(fs::exists(living) && fs::exists(users[0]) && fs::exists(users[1]));
    }

    void aReadErrorIsNotTheEndOfAFile()
    {
        // It is a regular file, and reading the unmapped address 0 gives an input/output error.
        Board host({.address = "local"}, {}, {});
        CHECK_TEXT(failureCode([&] { host.agent().download("/proc/self/mem", {}); }), "board-file");
    }
};

QTEST_GUILESS_MAIN(TestBoardCache)
#include "tst_board_cache.moc"
