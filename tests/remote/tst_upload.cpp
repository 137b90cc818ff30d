#include "core/store/active_settings.h"
#include "core/store/upload_list.h"
#include "remote/jobs/launch_upload.h"
#include "remote/jobs/trace_job.h"
#include "tests/support/rig.h"

#include <set>

#include <sys/stat.h>

using namespace npuscope;
using namespace npuscope::test;
namespace fs = std::filesystem;

namespace {

/// Returns what the program printed.
std::string traceUpload(const Rig& rig, Launch launch)
{
    launch.seconds = 0;
    auto board = rig.connect();
    std::string output;
    trace(board, {launch, rig.out.path(), [&](bool, const std::string& bytes) { output += bytes; }}, {});
    return output;
}

/// Returns the copy's folder and the names of the files that travelled.
std::pair<Path, std::string> sendTo(Board& board, const Path& upload)
{
    std::set<std::string> names;
    const JobContext context{.onProgress = [&](const Progress& progress) {
        names.emplace(after(progress.step, "Uploading ").value_or(""));
    }};
    const auto folder = sendUpload({.upload = upload}, board.agent(), context);
    return {folder, joined({names.begin(), names.end()}, " ")};
}

std::string namesIn(const Path& upload)
{
    std::set<std::string> names;
    for (const auto& entry : listUpload(upload))
        names.insert(entry.name);
    return joined({names.begin(), names.end()}, " ");
}

Path put(const Path& file, std::string_view content)
{
    makeFolder(file.parent_path());
    writeFile(file, content);
    return file;
}

} // namespace

/// Scripts and folders from this computer that are traced on a board.
class TestUpload : public QObject {
    Q_OBJECT

private slots:
    void onlyChangesTravelAndThePathStays()
    {
        const Rig rig;
        const Scratch app;
        put(app / "app.py", "one");
        put(app / "lib/old.py", "old");
        put(app / "lib/kept.py", "kept");
        put(app / "empty.txt", "");
        makeFolder(app / "out");
        auto board = rig.connect();
        const auto [folder, names] = sendTo(board, app.path());
        CHECK_TEXT(names, "app.py empty.txt kept.py old.py");
        QVERIFY(fs::is_directory(folder / "out") && fs::is_empty(folder / "empty.txt"));
        CHECK_TEXT(sendTo(board, app.path()).second, "");

        put(app / "app.py", "two");
        fs::remove(app / "lib/old.py");
        auto later = rig.connect();
        const auto again = sendTo(later, app.path());
        QCOMPARE(again.first, folder);
        CHECK_TEXT(again.second, "app.py");
        CHECK_TEXT(readFile(folder / "app.py"), "two");
        QVERIFY(!fs::exists(folder / "lib/old.py"));
    }

    void manyFilesDoNotPushModelsOutOfTheCache()
    {
        const Rig rig;
        const Scratch app;
        for (int number = 0; number < 60; ++number)
            put(app / (std::to_string(number) + ".py"), std::to_string(number));
        auto board = rig.connect();
        const Path model = board.agent().uploadFolder({{"model", "weights"}}, {});
        board.agent().call(Event("release"));
        sendTo(board, app.path());
        board.agent().call(Event("release"));
        CHECK_TEXT(sendTo(board, app.path()).second, "");
        QVERIFY(fs::exists(model / "model"));
    }

    void whatTheProgramWritesHarmsNothing_data()
    {
        QTest::addColumn<bool>("isLocal");
        QTest::newRow("a board") << false;
        QTest::newRow("this computer") << true;
    }

    void whatTheProgramWritesHarmsNothing()
    {
        QFETCH(bool, isLocal);
        Rig rig;
        if (isLocal)
            rig.config = {.address = "local"};
        const Scratch app;
        const Scratch elsewhere;
        put(app / "data.txt", "data");
        put(app / "sub/part.txt", "part");
        put(elsewhere / "precious.txt", "precious");
        fs::permissions(put(app / "run.sh",
                            "#!/bin/sh\ncat data.txt sub/part.txt; ls; echo spoilt >> data.txt; echo > log\n"
                            "rm -r sub; ln -s \"$1\" sub; mkdir shut; echo > shut/file; chmod 500 shut\n"),
                        fs::perms::owner_all);
        const Path model = rig.connect().agent().uploadFolder({{"model", "data"}}, {});
        const Launch launch{.text = "./run.sh " + elsewhere.path().string(), .upload = app.path()};
        for (int round = 0; round < 2; ++round)
            CHECK_TEXT(traceUpload(rig, launch), "datapartdata.txt\nrun.sh\nsub\n");
        CHECK_TEXT(readFile(app / "data.txt"), "data");
        CHECK_TEXT(readFile(model / "model"), "data");
        CHECK_TEXT(namesIn(app.path()), "data.txt run.sh sub sub/part.txt");
        CHECK_TEXT(namesIn(elsewhere.path()), "precious.txt");
    }

    void leavesOutWhatIsNotTheApplication()
    {
        const Scratch app;
        for (const auto* name : {"app.py", ".env", ".git/config", "lib/__pycache__/a.pyc", "lib/a.py", "any/pyvenv.cfg",
                                 "conda/conda-meta/history", "runs/earlier.npus"})
            put(app / name, "x");
        fs::create_symlink("nowhere", app / ".#app.py");
        fs::create_symlink("lib/a.py", app / "alias.py");
        fs::create_symlink("..", app / "lib/loop");
        QCOMPARE(mkfifo((app / "pipe").c_str(), 0600), 0);
        CHECK_TEXT(namesIn(app.path()), ".env alias.py app.py lib lib/a.py runs");
    }

    void refusesBeforeConnecting()
    {
        const Scratch files;
        const auto refusal = [&](std::vector<std::string> arguments) {
            arguments.insert(
                arguments.begin(),
                {"trace", "--board", "root@127.0.0.1:" + std::to_string(freePort()), "--out", files / "out"});
            const auto outcome = runCli(arguments);
            return std::to_string(outcome.status) + " " + outcome.errors;
        };
        const auto script = put(files / "large/app.py", "");
        fs::resize_file(put(files / "large/video.avi", ""), mostUploadBytes + 1);
        for (std::size_t number = 0; number <= mostUploadEntries; ++number)
            makeFolder(files / "many" / std::to_string(number));
        makeFolder(files / "linked");
        fs::create_symlink(script, files / "linked/app.py");
        const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
            {{"--upload", files / "large", "--", "true"}, "limit of 256 MiB"},
            {{"--upload", files / "many", "--", "true"}, "limit of 5000 files"},
            {{"--upload", files / "linked", "--", "true"}, "outside the uploaded folder"},
            {{"--upload", files / "absent.py"}, "No such file"},
            {{"--upload", files / "large"}, "Say what to run"},
            {{"--upload", script, "--cwd", "/opt"}, "not in /opt"},
            {{"--upload", script, "--edgeai-config", "a.yaml"}, "takes no upload"}};
        for (const auto& [arguments, words] : cases) {
            const auto said = refusal(arguments);
            CHECK_CONTAINS(said, words);
            QVERIFY2(said.starts_with("2 "), said.c_str());
        }
    }

    void namesAreAnyBytes()
    {
        const Rig rig;
        const Scratch files;
        const auto folder = files / "my caf\xe9";
        put(folder / "in put/d\xe9j\xe0 vu.txt", "found");
        const auto script = put(folder / "m\xe9 x.sh", "#!/bin/sh\necho \"ran $0\"\n");
        fs::permissions(script, fs::perms::owner_all);
        CHECK_TEXT(traceUpload(rig, {.text = "cat 'd\xe9j\xe0 vu.txt'", .folder = "in put", .upload = folder}),
                   "found");
        // Qt cannot pass such a name to a program, so a shell finds it.
        const auto outcome =
            runProgram({"sh", "-c", R"("$0" trace --board local --out "$1/out" --upload "$1"/my*/*.sh)",
                        Path(NPUSCOPE_PROGRAMS) / "npuscope-cli", files.path()});
        QVERIFY2(outcome.output == "ran ./m\xe9 x.sh\n", outcome.errors.c_str());
    }

    void aProfileMovesWithItsWorkspaceAndNeedsConsent()
    {
        const Scratch files;
        Workspace workspace{.folder = files / "first"};
        workspace.launches = {{.name = "inside", .text = "a", .upload = files / "first/caf\xe9"},
                              {.name = "outside", .text = "a", .upload = files / "app"},
                              {.name = "none", .text = "a"}};
        saveWorkspace(workspace);
        fs::rename(files / "first", files / "second");
        const auto launches = loadWorkspace(files / "second").launches;
        QVERIFY(launches.at(0).upload == files / "second/caf\xe9");
        QVERIFY(launches.at(1) == workspace.launches[1] && launches.at(2) == workspace.launches[2]);

        makeFolder(files / "private");
        fs::create_directory_symlink(files / "private", files / "app");
        const ActiveSetting::Field sent{"Send to the board", fs::canonical(files / "private")};
        QCOMPARE(std::ranges::count(activeSetting(launches[1]).fields, sent), 1);
    }
};

QTEST_MAIN(TestUpload)
#include "tst_upload.moc"
