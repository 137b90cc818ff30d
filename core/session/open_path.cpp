#include "core/session/open_path.h"

#include "core/accelerators/accelerator.h"
#include "core/model/model_reader.h"
#include "core/model/tflite_reader.h"
#include "core/session/fold.h"
#include "core/session/gst_latency_file.h"
#include "core/session/importers.h"
#include "core/session/log_file.h"
#include "core/session/run_file.h"
#include "core/store/model_files.h"
#include "core/store/model_source.h"
#include "core/text/input_text.h"
#include "core/text/strings.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace npuscope {
namespace {

namespace fs = std::filesystem;

bool isStandardOutput(const Path& stream)
{
    return stream.string().ends_with("out");
}

Problem refusalOf(const Path& path)
{
    for (const auto* family : acceleratorFamilies()) {
        if (auto problem = family->explainUselessFile(path))
            return std::move(*problem);
    }
    std::error_code error;
    return {finding::unknownFile,
            path.string() + (fs::is_empty(path, error) ? " is empty." : " is not a kind of file that npuscope reads."),
            "Give a run file (.npus), a model, or the output of one of the tools that docs/formats.md lists."};
}

/// The first that recognises either text; null if none does.
const Importer* importerFor(std::string_view text, std::string_view otherStream = {})
{
    for (const auto& importer : importers()) {
        if (importer.recognises(text) || (importer.readsBothStreams && importer.recognises(otherStream)))
            return &importer;
    }
    return nullptr;
}

class Opener {
public:
    Opener(const SuppliedFacts& supplied, const OpenOptions& options)
        : m_supplied(supplied)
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
            for (const auto* family : acceleratorFamilies()) {
                if (const auto mainFile = family->mainFileOf(path))
                    return tryFile(*mainFile);
            }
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
        if (kind.isUnknown)
            return false;
        if (kind.importer && readInPieces(file, *kind.importer))
            return true;
        return readWhole({path, importedText(file.whole())});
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
    bool readInPieces(InputFile& file, const Importer& importer)
    {
        const auto& path = file.path();
        const auto other = importer.readsBothStreams ? otherStream(path) : std::nullopt;
        if (!other)
            return addLog(path, file, importer, "");
        if (isStandardOutput(*other))
            return false;
        markSeen(*other);
        return addLog(path, file, importer, importedText(readFile(*other)));
    }

    /// The run is named after `path`, which may be that of its errors. False when `file` has to be read whole.
    bool addLog(const Path& path, InputFile& file, const Importer& importer, const std::string& errors)
    {
        if (const auto* other = importerFor({}, errors); other && other->precedence < importer.precedence)
            return false;
        auto log = importLogFile(file, {&importer, path.stem(), errors, m_options.runsFolder});
        if (log)
            keep({.file = path, .run = std::move(log->run), .storedAs = log->runFile});
        return log.has_value();
    }

    /// False when the text is of no known kind.
    bool readWhole(ImportedText file)
    {
        const auto* importer = importerFor(file.text);
        if (!importer)
            return false;
        if (const auto other = importer->readsBothStreams ? otherStream(file.path) : std::nullopt) {
            markSeen(*other);
            if (isStandardOutput(*other) && readOutputInPieces(*other, file))
                return true;
            file.errors = importedText(readFile(*other));
            importer = importerFor(file.text, file.errors);
            if (isStandardOutput(*other))
                std::swap(file.text, file.errors);
        }
        for (auto& events : importer->import(file))
            add(file.path, std::move(events));
        return true;
    }

    /// For a log that was opened by its errors, while its output may be far larger. False when that has to be read
    /// whole.
    bool readOutputInPieces(const Path& output, const ImportedText& errors)
    {
        InputFile file(output);
        const auto* importer = skimLog(file).importer;
        return importer && importer->readsBothStreams && addLog(errors.path, file, *importer, errors.text);
    }

    void add(const Path& path, RunEvents events)
    {
        auto run = fold(events);
        keep({path, std::move(run), std::move(events)});
    }

    void keep(OpenedRun item)
    {
        checkSuppliedFacts(item.run, m_supplied);
        fold(item.run, toEvent(m_supplied));
        opened.runs.push_back(std::move(item));
    }

    const SuppliedFacts& m_supplied;
    const OpenOptions& m_options;
    std::set<Path> m_seen;
};

} // namespace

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

Run describeModelFile(const Path& path)
{
    return fold(
        {runHeader(ModelSource{path}.name(), RunSource::Model, "Model file"), toEvent(readModelAt(path)), endEvent()});
}

Opened openPaths(const std::vector<Path>& paths, const SuppliedFacts& supplied, const OpenOptions& options)
{
    Opener opener(supplied, options);
    for (const auto& path : paths)
        opener.open(path);
    for (const auto* family : acceleratorFamilies())
        family->dropRepeatedRuns(opener.opened.runs);
    return std::move(opener.opened);
}

} // namespace npuscope
