#include "core/session/open_path.h"

#include "core/accelerators/ethos/mlia.h"
#include "core/accelerators/ethos/vela_folder.h"
#include "core/model/model_reader.h"
#include "core/model/tflite_reader.h"
#include "core/readers/tool_output.h"
#include "core/session/gst_latency_file.h"
#include "core/session/log_file.h"
#include "core/store/model_files.h"
#include "core/store/model_source.h"
#include "core/store/run_file.h"
#include "core/text/input_text.h"
#include "core/text/strings.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace npuscope {
namespace {

namespace fs = std::filesystem;

/// The other half of a log whose two streams were saved as NAME.stdout and NAME.stderr, or .out and .err.
std::optional<Path> otherStream(Path path)
{
    static const std::map<Path, Path> partners{
        {".stdout", ".stderr"}, {".stderr", ".stdout"}, {".out", ".err"}, {".err", ".out"}};
    const auto partner = partners.find(path.extension());
    std::error_code error;
    if (partner == partners.end() || !fs::is_regular_file(path.replace_extension(partner->second), error))
        return std::nullopt;
    return path;
}

bool isStandardOutput(const Path& stream)
{
    return stream.string().ends_with("out");
}

Problem refusalOf(const Path& path)
{
    const auto name = path.filename().string();
    if (name.ends_with("_debug.xml") || name.ends_with(".layer_info.txt") || name.ends_with("_netLog.txt"))
        return {"unknown-file", path.string() + " names layers, but holds no result.",
                "Open a run or a log, and give this file with --layer-info."};
    if (name == "result.yaml")
        return {"unknown-file", path.string() + " has the times of an emulation on a PC, which say nothing of a board.",
                "Measure the model's folder on a board."};
    std::error_code error;
    return {"unknown-file",
            path.string() + (fs::is_empty(path, error) ? " is empty." : " is not a kind of file that npuscope reads."),
            "Give a run file (.npus), a model, or the output of one of the tools that docs/formats.md lists."};
}

/// How much of a compilation a run's file tells: its per-layer rows, its console, or its summary and all beside it.
int velaFileRank(const OpenedRun& item)
{
    if (item.importedEvents.empty() || !item.run.compilation.summary)
        return 0;
    return item.run.target == "Vela output" ? 3 : item.run.compilation.console.empty() ? 1 : 2;
}

/// Vela's console output is saved under any name, so only its figures show which compilation it belongs to.
void dropRepeatedEstimates(std::vector<OpenedRun>& runs)
{
    const auto cyclesOf = [](const OpenedRun& item) {
        return item.run.compilation.summary->metrics["total_cycles"].orZero();
    };
    std::map<std::pair<Path, std::string>, std::vector<std::pair<int, double>>> estimates;
    for (const auto& item : runs) {
        if (velaFileRank(item) > 0)
            estimates[{item.file.parent_path(), item.run.name}].emplace_back(velaFileRank(item), cyclesOf(item));
    }
    std::erase_if(runs, [&](const OpenedRun& item) {
        const int rank = velaFileRank(item);
        return rank > 0
            && std::ranges::any_of(estimates[{item.file.parent_path(), item.run.name}], [&](const auto& other) {
                   return other.first > rank && std::abs(other.second - cyclesOf(item)) <= 1 + 0.001 * other.second;
               });
    });
}

class Opener {
public:
    Opener(const Stated& stated, const OpenOptions& options)
        : m_stated(stated)
        , m_options(options)
    {
    }

    Opened opened;

    void open(const Path& path)
    {
        std::error_code error;
        if (!fs::is_directory(path, error)) {
            if (!tryFile(path))
                opened.problems.push_back(refusalOf(path));
            return;
        }
        const auto models = modelsUnder(path);
        opened.models.insert(opened.models.end(), models.begin(), models.end());
        bool found = !models.empty();
        for (const auto& file : isModelFolder(path) ? std::vector<Path>{} : filesUnder(path))
            found |= mayHoldResults(file) && tryFile(file);
        if (!found)
            opened.problems.push_back(
                {"empty-folder", path.string() + " holds no runs, models or logs.", "Check the folder."});
    }

private:
    /// Reading every video and archive in a dropped folder would take minutes, and its manuals quote logs.
    static bool mayHoldResults(const Path& file)
    {
        static const std::set<std::string> extensions{".npus", ".txt", ".log",  ".stdout", ".stderr",
                                                      ".out",  ".err", ".json", ".csv"};
        return extensions.contains(lowered(file.extension().string()));
    }

    /// False if it was seen before.
    bool markSeen(const Path& path) { return m_seen.insert(fs::absolute(path).lexically_normal()).second; }

    /// False when the file is of no known kind.
    bool tryFile(const Path& path)
    {
        if (!markSeen(path))
            return true;
        try {
            if (const auto summary = velaSummaryBeside(path))
                return tryFile(*summary);
            return readKnown(path);
        } catch (const Failure& failure) {
            auto problem = failure.problem();
            if (!contains(problem.cause, path.stem().string()))
                problem.cause = path.string() + ": " + problem.cause;
            opened.problems.push_back(std::move(problem));
            return true;
        }
    }

    bool readKnown(const Path& path)
    {
        // A model is opened again by whoever needs it, and a pipe gives its bytes only once.
        if (std::error_code error; hasModelExtension(path.string()) && fs::is_other(path, error)) {
            opened.models.push_back(path);
            return true;
        }
        InputFile file(path);
        const auto start = file.start(64);
        if (looksLikeRunFile(start)) {
            readRunIn(file);
            return true;
        }
        if (looksLikeTfLite(start) || looksLikeOnnx(start) || hasModelExtension(path.string())) {
            opened.models.push_back(path);
            return true;
        }
        if (auto events = path.extension() == ".npus" ? std::nullopt : importTracerFile(path)) {
            add(path, std::move(*events));
            return true;
        }
        const auto kind = skimLog(file);
        if (kind == LogKind::Unknown)
            return false;
        return readInPieces(file, kind) || readWhole(path, importedText(file.whole()));
    }

    void readRunIn(InputFile& file)
    {
        const auto& path = file.path();
        if (file.isStream()) {
            keep({path, readRun(file.whole())});
            return;
        }
        if (m_options.model) {
            if (const auto other = identifyRunFile(path); !other.id.empty() && other.name != *m_options.model) {
                Run run{.id = other.id,
                        .name = other.name,
                        .started = other.started,
                        .source = sourceNamed(other.source),
                        .target = other.target};
                opened.runs.push_back({.file = path, .run = std::move(run), .isPassedOver = true});
                return;
            }
        }
        keep({path, readRunFile(path)});
    }

    /// False when the file has to be read whole.
    bool readInPieces(InputFile& file, LogKind kind)
    {
        const auto& path = file.path();
        if (kind == LogKind::Other)
            return false;
        const auto other = kind == LogKind::Delegate ? otherStream(path) : std::nullopt;
        if (other && isStandardOutput(*other))
            return false;
        if (other)
            markSeen(*other);
        return addLog(path, file, kind, other ? importedText(readFile(*other)) : "");
    }

    /// The run is named after `path`, which may be the companion's. False when `file` has to be read whole.
    bool addLog(const Path& path, InputFile& file, LogKind kind, const std::string& companion)
    {
        if (looksLikeBenchmarkLog(companion))
            return false;
        auto log = importLogFile(file, {kind, path.stem(), companion, m_options.runsFolder});
        if (log)
            keep({.file = path, .run = std::move(log->run), .storedAs = log->runFile});
        return log.has_value();
    }

    bool readWhole(const Path& path, const std::string& text)
    {
        if (looksLikeMlia(text))
            return addAll(path, importMlia(path.filename(), text));
        if (looksLikeVelaSummary(text))
            return addAll(path, {importVelaOutput(path)});
        if (looksLikePmuSummary(text))
            return addAll(path, importPmuSummary(text));
        if (looksLikeTidlText(text) && (contains(text, "Layer Cycles") || !looksLikeBenchmarkLog(text)))
            return addAll(path, {importTidlLog(path.stem(), text)});
        if (looksLikeBenchmarkLog(text) && !otherStream(path))
            return addAll(path, importBenchmarkLog(path.stem(), text));
        // A script that compiles a model and then runs it prints Vela's estimate before the counts.
        if (readDelegateText(text).readings == 0 && addAll(path, importToolOutput(path.stem(), text)))
            return true;
        if (!looksLikeDelegateText(text) && !looksLikeBenchmarkLog(text))
            return false;
        readBothStreams(path, text);
        return true;
    }

    /// False without any.
    bool addAll(const Path& path, std::vector<RunEvents> runs)
    {
        for (auto& events : runs)
            add(path, std::move(events));
        return !runs.empty();
    }

    void readBothStreams(const Path& path, std::string text)
    {
        std::string companion;
        if (const auto other = otherStream(path)) {
            markSeen(*other);
            InputFile file(*other);
            if (isStandardOutput(*other) && skimLog(file) == LogKind::Delegate
                && addLog(path, file, LogKind::Delegate, text))
                return;
            companion = importedText(readFile(*other));
            if (isStandardOutput(*other))
                std::swap(text, companion);
        }
        if (looksLikeBenchmarkLog(companion) || looksLikeBenchmarkLog(text))
            addAll(path, importBenchmarkLog(path.stem(), companion + "\n" + text));
        else
            add(path, importDelegateLog(path.stem().string(), text, companion));
    }

    void add(const Path& path, RunEvents events)
    {
        auto run = fold(events);
        keep({path, std::move(run), std::move(events)});
    }

    void keep(OpenedRun item)
    {
        checkStated(item.run, m_stated);
        fold(item.run, toEvent(m_stated));
        opened.runs.push_back(std::move(item));
    }

    const Stated& m_stated;
    const OpenOptions& m_options;
    std::set<Path> m_seen;
};

} // namespace

Run describeModelFile(const Path& path)
{
    return fold(
        {runHeader(ModelSource{path}.name(), RunSource::Model, "Model file"), toEvent(readModelAt(path)), endEvent()});
}

Opened openPaths(const std::vector<Path>& paths, const Stated& stated, const OpenOptions& options)
{
    Opener opener(stated, options);
    for (const auto& path : paths)
        opener.open(path);
    dropRepeatedEstimates(opener.opened.runs);
    return std::move(opener.opened);
}

} // namespace npuscope
