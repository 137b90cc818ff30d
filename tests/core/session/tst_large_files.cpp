#include "core/accelerators/ethos/tool_output.h"
#include "core/session/importers.h"
#include "core/session/log_file.h"
#include "core/session/open_path.h"
#include "core/session/run_file.h"
#include "core/store/workspace.h"
#include "core/text/input_text.h"
#include "core/writers/report.h"
#include "tests/support/made_up_logs.h"
#include "tests/support/support.h"
#include "tests/support/timed_run.h"

#include <random>

using namespace npuscope;
using namespace npuscope::test;

namespace {

std::string reportOf(Run run)
{
    run.id = run.started = "";
    const auto result = analyse(run);
    return writeJson({.results = {result}}) + result->vendorLog;
}

std::string withEachLine(std::string_view text, const std::string& before, const std::string& end)
{
    std::string changed;
    for (const auto line : lines(text))
        changed.append(before).append(line).append(end);
    return changed;
}

std::string asUtf16(std::string_view text, bool isBigEndian)
{
    std::string bytes = isBigEndian ? "\xFE\xFF" : "\xFF\xFE";
    for (const char character : text)
        bytes += isBigEndian ? std::string{'\0', character} : std::string{character, '\0'};
    return bytes;
}

std::vector<std::string> savedForms(const std::string& text)
{
    return {text,
            withEachLine(text, "", "\r\n"),
            withEachLine(text, "", "\r\r\n"),
            withEachLine(text, "\x1b[1;32m", "\x1b[0m\r"),
            withEachLine(text, "[12:30:01.250] ", "\n"),
            withEachLine(text, "Jan 31 12:30:01 ", "\n"),
            "\xEF\xBB\xBF" + text,
            asUtf16(withEachLine(text, "", "\r\n"), false),
            asUtf16(text, true)};
}

std::string joinedPieces(const Path& path, std::size_t pieceBytes)
{
    InputFile file(path);
    LinePieces pieces(file, pieceBytes);
    std::string text;
    for (std::string piece; pieces.next(piece);)
        text += piece;
    return text;
}

const Importer* importerCalled(const std::string& id)
{
    return &*std::ranges::find(importers(), id, &Importer::id);
}

Run importInPieces(const Path& path, const LogRequest& request)
{
    InputFile file(path);
    auto log = importLogFile(file, request);
    if (!log)
        throw std::runtime_error("The log was not read in pieces.");
    return log->runFile.empty() ? std::move(log->run) : readRunFile(log->runFile);
}

std::string repeated(int count, const std::function<std::string(int)>& part)
{
    std::string text;
    for (int number = 0; number < count; ++number)
        text += part(number);
    return text;
}

Outcome runInShell(const std::string& words, const Path& file)
{
    return runProgram({"bash", "-c", "\"$0\" " + words, Path(NPUSCOPE_PROGRAMS) / "npuscope-cli", file});
}

Path writeRun(const Scratch& folder, const TimedRun& run, const std::vector<Event>& later = {})
{
    auto events = run.events();
    events.insert(events.end(), later.begin(), later.end());
    return writeRunFile(folder.path(), events);
}

} // namespace

class TestLargeFiles : public QObject {
    Q_OBJECT

private slots:
    void piecesJoinToTheWholeText()
    {
        const Scratch folder;
        const std::vector<std::string> parts{"\n",  "\r", "\r\n", "\x1b[",  "\x1b",
                                             "0;1", "m",  "word", "[1.5] ", "12:30:01 "};
        std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp)
        for (int round = 0; round < 150; ++round) {
            const auto text = repeated(30, [&](int) { return parts[random() % parts.size()]; });
            for (const auto& bytes : {text, asUtf16(text, round % 2 == 0)}) {
                const auto file = folder.write("text", bytes);
                for (std::size_t size = 1; size < 12; ++size)
                    CHECK_TEXT(joinedPieces(file, size), importedText(bytes));
            }
        }
    }

    void piecesGiveTheFiguresOfTheWhole()
    {
        const Scratch folder;
        const auto traces = "INFO: Ethosu delegate: pmu_event0 set to 40.\n"
                            "INFO: EthosuDelegate: 2 nodes delegated out of 4 nodes with 1 partitions.\n"
            + repeated(5, [](int number) { return delegateTrace(number, 3); }) + "Ethos_u PMUs : [ 1 x ]\n";
        const auto tables = repeated(3, [](int number) { return tidlTable(number, 2) + "Sub Graph Stats 1 20 3\n"; });
        for (const auto& [kind, text] :
             {std::pair{importerCalled("delegate_counts"), traces}, {importerCalled("tidl_log"), tables}}) {
            const auto whole = kind->import({"log", text}).at(0);
            const auto clean = fold(whole);
            QCOMPARE(numberOf(analyse(clean)->metrics, "samples"), 2.0);
            QVERIFY(!analyse(clean)->layers.empty());
            const auto figuresOf = [](Run run) {
                run.passes.at(0).log.clear();
                return reportOf(std::move(run));
            };
            for (const auto& bytes : savedForms(text)) {
                const auto file = folder.write("log", bytes);
                for (const std::size_t size : {1, 2, 3, 7, 50, 333, 100'000})
                    CHECK_TEXT(figuresOf(importInPieces(file, {kind, "log", "", {}, size})), figuresOf(fold(whole)));
                CHECK_TEXT(figuresOf(importInPieces(file, {kind, "log", "", folder / "runs", 1})),
                           figuresOf(fold(whole)));
            }
        }
    }

    void aLogCutAnywhereReadsAsItDoesWhole()
    {
        const Scratch folder;
        const auto text = delegateTrace(0, 2) + delegateTrace(1, 2);
        for (auto length = text.size() / 3; length <= text.size(); ++length) {
            const auto cut = text.substr(0, length);
            CHECK_TEXT(reportOf(importInPieces(
                           folder.write("log", cut),
                           {.importer = importerCalled("delegate_counts"), .name = "log", .pieceBytes = 5})),
                       reportOf(fold(importDelegateLog("log", cut, ""))));
        }
    }

    void linesAsPrintedReadLikeThoseWithAPrefix()
    {
        const auto text = repeated(3, [](int number) { return delegateTrace(number, 20); });
        const auto jsonOf = [](const std::string& log) {
            auto run = fold(importDelegateLog("log", log, ""));
            run.passes.at(0).log.clear();
            return reportOf(std::move(run));
        };
        CHECK_TEXT(jsonOf(withEachLine(text, "app: ", " \n")), jsonOf(text));
    }

    void aLongLogKeepsItsTwoEndsAndIsStoredAsItIsRead()
    {
        const Scratch folder;
        const auto text = repeated(32'000, delegateCounts);
        folder.write("log.stderr", "INFO: Ethosu delegate: pmu_event0 set to 5.\n");
        const auto whole = reportOf(fold(importDelegateLog("log", text, readFile(folder / "log.stderr"))));
        folder.write("log.stdout", text);
        for (const auto* name : {"log.stdout", "log.stderr"}) {
            auto runs = openPaths({folder / name}, {}, {.runsFolder = folder / "runs"}).runs;
            QVERIFY(runs.at(0).importedEvents.empty());
            QVERIFY(reportOf(std::move(runs[0].run)) == whole);
            QVERIFY(reportOf(readRunFile(runs[0].storedAs)) == whole);
        }
    }

    void anotherToolsOutputFarIntoALogStillDecidesItsKind()
    {
        const Scratch folder;
        const auto file = folder.write("a.log",
                                       repeated(16'000, delegateCounts)
                                           + "Inference timings in us: Init: 1, First inference: 2, Warmup (avg): 3, "
                                             "Inference (avg): 1500\n");
        const auto runs = openPaths({file}, {}, {.runsFolder = folder / "runs"}).runs;
        QCOMPARE(numberOf(analyse(runs.at(0).run)->metrics, "wall_time_mean"), 1.5);
        QCOMPARE(filesUnder(folder / "runs").size(), 0U);
    }

    void aRefusedLogLeavesNoRunFile()
    {
        const Scratch folder;
        const auto file = folder.write("a.log",
                                       "Ethosu delegate: pmu_event0 set to 5.\n" + delegateCounts(0)
                                           + "Ethosu delegate: pmu_event0 set to 6.\n");
        CHECK_TEXT(openPaths({file}, {}, {.runsFolder = folder / "runs"}).problems.at(0).code, "mixed-log");
        QCOMPARE(filesUnder(folder / "runs").size(), 0U);
    }

    void zerosAndEndlessFilesAreRefusedByName()
    {
        const Scratch folder;
        const auto log = folder.write("a.log", delegateCounts(0));
        for (const std::string name : {"zeros.log", "zeros.npus", "zeros.tflite"}) {
            std::filesystem::resize_file(folder.write(name, ""), 1'900'000'000);
            const auto outcome = runCli({"report", folder / name});
            QCOMPARE(outcome.status, 2);
            CHECK_CONTAINS(outcome.errors, (folder / name).string() + " is l");
            CHECK_TEXT(failureCode([&] { readFile(folder / name); }), "only-zeros");
        }
        CHECK_CONTAINS(runInShell("report /dev/zero", log).errors, "Line 1 of /dev/zero is longer");
        CHECK_CONTAINS(runInShell("report /dev/stdin < <(yes 'a line of no known kind')", log).errors,
                       "/dev/stdin gave 16 MiB");
        CHECK_CONTAINS(runInShell("report \"$1\" --frame /dev/zero", log).errors, "/dev/zero gave 64 MiB");
    }

    void aPipeOpensLikeItsFile()
    {
        const Scratch folder;
        for (const auto& file : {folder.write("a.log", repeated(16'000, delegateCounts)),
                                 folder.write("b.log", tidlTable(0, 3)), writeRun(folder, {})}) {
            const auto metricsOf = [&](const std::string& given) {
                const auto outcome = runInShell("report --format json " + given, file);
                return Json::parse(outcome.output)["runs"].items().at(0)["metrics"].dump();
            };
            CHECK_TEXT(metricsOf("<(cat \"$1\")"), metricsOf("\"$1\""));
        }
    }

    void onlyTheChosenModelsRunsAreRead()
    {
        const Scratch folder;
        writeRun(folder, {.name = "a"}, {Event("renamed", {{"name", "b"}})});
        writeRun(folder, {.name = "c"}, {Event("renamed", {{"name", "a"}})});
        const auto runs = openPaths({folder.path()}, {}, {.model = "a"}).runs;
        QVERIFY(runs.at(0).isPassedOver && runs[0].run.passes.empty());
        CHECK_TEXT(runs[0].run.name, "b");
        QVERIFY(!runs.at(1).isPassedOver && !runs[1].run.passes.empty());
    }

    void theFrameAndTheBaselineStillSeeOtherModels()
    {
        const Scratch folder;
        writeRun(folder, {.name = "a", .milliseconds = 1});
        const auto pinned = writeRun(folder, {.name = "b", .milliseconds = 2});
        auto events = TimedRun{.name = "renamed", .milliseconds = 4}.events();
        events.insert(events.begin() + 1, toEvent(ModelInfo{.fileName = "c.tflite"}));
        writeRunFile(folder.path(), events);
        const Scratch other;
        const auto modelTime = [&](std::vector<std::string> words) {
            words.insert(words.begin(), {"report", folder.path(), "--model", "a", "--format", "json"});
            const auto report = Json::parse(runCli(words).output);
            for (const auto& metric : report["frame"]["metrics"].items()) {
                if (metric["name"].text() == "model_time" && report["runs"].items().size() == 1)
                    return metric["value"].number().value_or(0);
            }
            return 0.0;
        };
        const auto frame = other.write("f.json", R"({"stages": [{"model": "b"}, {"model": "c"}]})");
        CHECK_NEAR(modelTime({"--frame", frame}), 6, 1e-6);
        CHECK_NEAR(modelTime({"--target-fps", "30"}), 7, 1e-6);
        const auto unknown = other.write("g.json", R"({"stages": [{"model": "z"}]})");
        CHECK_CONTAINS(runCli({"report", folder.path(), "--model", "a", "--frame", unknown}).errors, "a, b, renamed");

        writeRunFile(folder.path(),
                     {runHeader("app", RunSource::Application, "Test board"),
                      Event("trace", {},
                            repeated(4,
                                     [](int number) {
                                         return fmt::format("C 1 1 {0}00 {0}05 5 1 capture read\n"
                                                            "C 1 1 {0}10 {0}50 40 1 model /b.tflite\n",
                                                            number + 1);
                                     })),
                      endEvent()});
        const auto frameOf = [&](std::vector<std::string> words) {
            words.insert(words.begin(), {"report", folder.path(), "--format", "json"});
            return Json::parse(runCli(words).output)["frame"].dump();
        };
        CHECK_CONTAINS(frameOf({}), "bench_time");
        CHECK_TEXT(frameOf({"--model", "a"}), frameOf({}));

        auto workspace = loadWorkspace(folder.path());
        workspace.baselineRun = identifyRunFile(pinned).id;
        saveWorkspace(workspace);
        const auto chart = other / "chart.svg";
        QCOMPARE(runCli({"chart", folder.path(), "--model", "a", "--kind", "compare", "-o", chart}).status, 0);
        CHECK_CONTAINS(readFile(chart), "a is not a variant of b");
        CHECK_CONTAINS(readFile(chart), "2.00 ms → 1.00 ms");
    }
};

QTEST_GUILESS_MAIN(TestLargeFiles)
#include "tst_large_files.moc"
