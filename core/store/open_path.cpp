#include "core/store/open_path.h"

#include "core/model/model_reader.h"
#include "core/model/tflite_reader.h"
#include "core/readers/mlia.h"
#include "core/store/layer_info.h"
#include "core/store/model_files.h"
#include "core/store/model_source.h"
#include "core/store/run_file.h"
#include "core/store/tracer_file.h"
#include "core/text/strings.h"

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

class Opener {
public:
    explicit Opener(const Stated& stated)
        : m_stated(stated)
    {
    }

    Opened opened;

    void open(const Path& path)
    {
        std::error_code error;
        if (!fs::is_directory(path, error)) {
            if (!tryFile(path))
                opened.problems.push_back(
                    {"unknown-file",
                     path.string()
                         + (fs::is_empty(path, error) ? " is empty." : " is not a kind of file that npuscope reads."),
                     "Give a run file (.npus), a model, or the output of one of the tools that docs/formats.md "
                     "lists."});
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

    /// False when the file is of no known kind.
    bool tryFile(const Path& path)
    {
        if (!m_seen.insert(fs::absolute(path).lexically_normal()).second)
            return true;
        try {
            // First, and in pieces, because a tracer log can be far larger than is good to hold.
            if (auto events = hasModelExtension(path.string()) || path.extension() == ".npus"
                    ? std::nullopt
                    : importTracerFile(path)) {
                add(path, std::move(*events));
                return true;
            }
            return readKnown(path, readFile(path));
        } catch (const Failure& failure) {
            auto problem = failure.problem();
            if (!contains(problem.cause, path.stem().string()))
                problem.cause = path.string() + ": " + problem.cause;
            opened.problems.push_back(std::move(problem));
            return true;
        }
    }

    bool readKnown(const Path& path, const std::string& bytes)
    {
        if (looksLikeRunFile(bytes)) {
            keep({path, readRun(bytes), {}});
            return true;
        }
        if (looksLikeTfLite(bytes) || looksLikeOnnx(bytes) || hasModelExtension(path.string())) {
            opened.models.push_back(path);
            return true;
        }
        const auto text = plainText(bytes);
        if (looksLikeMlia(text)) {
            for (auto& events : importMlia(path.filename(), text))
                add(path, std::move(events));
            return true;
        }
        if (looksLikeVelaSummary(text)) {
            add(path, importVelaOutput(path));
            return true;
        }
        if (looksLikePmuSummary(text)) {
            for (auto& events : importPmuSummary(text))
                add(path, std::move(events));
            return true;
        }
        if (looksLikeTidlText(text)) {
            add(path, importTidlLog(path.stem(), text));
            return true;
        }
        if (looksLikeDelegateText(text)) {
            readDelegateLog(path, text);
            return true;
        }
        return false;
    }

    void readDelegateLog(const Path& path, std::string text)
    {
        std::string companion;
        if (const auto other = otherStream(path)) {
            m_seen.insert(fs::absolute(*other).lexically_normal());
            companion = plainText(readFile(*other));
            if (other->string().ends_with("out"))
                std::swap(text, companion);
        }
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
    std::set<Path> m_seen;
};

} // namespace

Run describeModelFile(const Path& path)
{
    return fold(
        {runHeader(ModelSource{path}.name(), RunSource::Model, "Model file"), toEvent(readModelAt(path)), endEvent()});
}

Opened openPaths(const std::vector<Path>& paths, const Stated& stated)
{
    Opener opener(stated);
    for (const auto& path : paths)
        opener.open(path);
    return std::move(opener.opened);
}

} // namespace npuscope
