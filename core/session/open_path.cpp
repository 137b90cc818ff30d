#include "core/session/open_path.h"

#include "core/accelerators/accelerator.h"
#include "core/model/model_reader.h"
#include "core/model/tflite_reader.h"
#include "core/session/fold.h"
#include "core/session/run_file.h"
#include "core/session/tool_output_file.h"
#include "core/store/model_files.h"
#include "core/store/model_source.h"
#include "core/text/strings.h"
#include "core/text/text_decoder.h"

#include <array>
#include <fstream>
#include <set>

namespace npuscope {
namespace {

namespace fs = std::filesystem;

/// UTF-8 text has no zero bytes, so such a file is binary, or UTF-16 that lacks its byte-order mark.
bool hasZeroBytesWithoutMark(const Path& path)
{
    std::array<char, 256> buffer{};
    std::ifstream file(path, std::ios::binary);
    file.read(buffer.data(), buffer.size());
    const std::string_view start(buffer.data(), static_cast<std::size_t>(file.gcount()));
    return !TextDecoder(start).hasByteOrderMark() && start.find('\0') != std::string_view::npos;
}

Problem unknownFileProblem(const Path& path)
{
    for (const auto* family : acceleratorFamilies()) {
        if (auto problem = family->explainUselessFile(path))
            return std::move(*problem);
    }
    std::error_code error;
    Problem problem{finding::unknownFile,
                    path.string()
                        + (fs::is_empty(path, error) ? " is empty." : " is not a kind of file that npuscope reads."),
                    "Give a run file (.npus), a model, or the output of benchmark_model, LiteRT's benchmark, ONNX "
                    "Runtime's profiler or perf test, GStreamer's latency or proctime tracer, Vela, MLIA, an Ethos-U "
                    "delegate or runner, or TIDL. docs/formats.md has the whole list."};
    if (fs::is_regular_file(path, error) && hasZeroBytesWithoutMark(path)) {
        problem.cause += " It holds zero bytes, so it is binary, or UTF-16 without a byte-order mark.";
        problem.remedy += " If it is text, save it as UTF-8.";
    }
    return problem;
}

/// Only these are tried in a folder. Reading its videos and archives would take minutes, and its manuals quote logs.
bool hasExtensionOfResults(const Path& file)
{
    static const std::set<std::string> extensions{".npus", ".txt", ".log",  ".stdout", ".stderr",
                                                  ".out",  ".err", ".json", ".csv"};
    return extensions.contains(lowered(file.extension().string()));
}

/// Collects the runs, models and problems of any number of paths, and reads no file twice.
class Opener {
public:
    Opener(const SuppliedFacts& supplied, const OpenOptions& options)
        : m_supplied(supplied)
        , m_options(options)
    {
    }

    void open(const Path& path)
    {
        if (std::error_code error; fs::is_directory(path, error))
            openFolder(path);
        else if (!openFile(path))
            m_opened.problems.push_back(unknownFileProblem(path));
    }

    Opened take() { return std::move(m_opened); }

private:
    void openFolder(const Path& folder)
    {
        const auto models = modelsUnder(folder);
        m_opened.models.insert(m_opened.models.end(), models.begin(), models.end());
        bool hasKnownFile = !models.empty();
        if (!isModelFolder(folder)) {
            for (const auto& file : filesUnder(folder)) {
                if (hasExtensionOfResults(file) && openFile(file))
                    hasKnownFile = true;
            }
        }
        if (!hasKnownFile)
            m_opened.problems.push_back(
                {"empty-folder", folder.string() + " holds no runs, models or logs.", "Check the folder."});
    }

    /// Returns false if the path was marked before.
    bool markAsRead(const Path& path) { return m_readPaths.insert(fs::absolute(path).lexically_normal()).second; }

    /// Returns false when the file is of no known kind. A known file that fails to open is recorded as a problem.
    bool openFile(const Path& path)
    {
        if (!markAsRead(path))
            return true;
        try {
            // Some tools write a set of files, which opens as a whole through its main one.
            for (const auto* family : acceleratorFamilies()) {
                if (const auto mainFile = family->mainFileOf(path))
                    return openFile(*mainFile);
            }
            return openByContent(path);
        } catch (const Failure& failure) {
            auto problem = failure.problem();
            if (!contains(problem.cause, path.stem().string()))
                problem.cause = path.string() + ": " + problem.cause;
            m_opened.problems.push_back(std::move(problem));
            return true;
        }
    }

    /// Returns false when the file is of no known kind.
    bool openByContent(const Path& path)
    {
        // A model is read later by whoever needs it. A pipe gives its bytes only once, so it is left untouched here.
        if (std::error_code error; hasModelExtension(path.string()) && fs::is_other(path, error)) {
            m_opened.models.push_back(path);
            return true;
        }
        InputFile file(path);
        const auto start = file.start(64);
        if (looksLikeRunFile(start)) {
            openRunFile(file);
            return true;
        }
        if (looksLikeTfLite(start) || looksLikeOnnx(start) || hasModelExtension(path.string())) {
            m_opened.models.push_back(path);
            return true;
        }
        return importToolOutput(file,
                                {.runsFolder = m_options.runsFolder,
                                 .onOtherStream = [this](const Path& other) { markAsRead(other); },
                                 .onRun = [this](OpenedRun run) { addRun(std::move(run)); }});
    }

    void openRunFile(InputFile& file)
    {
        const auto& path = file.path();
        if (file.isStream())
            addRun({path, readRun(file.whole())});
        else if (auto header = headerIfOfOtherModel(path))
            m_opened.runs.push_back({.file = path, .run = std::move(*header), .isPassedOver = true});
        else
            addRun({path, readRunFile(path)});
    }

    /// A run with only what identifies it, if one model is wanted and the run file is of another.
    std::optional<Run> headerIfOfOtherModel(const Path& path) const
    {
        if (!m_options.model)
            return std::nullopt;
        const auto identity = identifyRunFile(path);
        if (identity.id.empty() || identity.name == *m_options.model)
            return std::nullopt;
        return Run{.id = identity.id,
                   .name = identity.name,
                   .started = identity.started,
                   .source = sourceNamed(identity.source),
                   .target = identity.target};
    }

    void addRun(OpenedRun opened)
    {
        checkSuppliedFacts(opened.run, m_supplied);
        fold(opened.run, toEvent(m_supplied));
        m_opened.runs.push_back(std::move(opened));
    }

    const SuppliedFacts& m_supplied;
    const OpenOptions& m_options;
    std::set<Path> m_readPaths;
    Opened m_opened;
};

} // namespace

Run describeModelFile(const Path& path)
{
    const auto model = readModelAt(path);
    std::vector events{runHeader(ModelSource{path}.name(), RunSource::Model, "Model file"), toEvent(model)};
    for (const auto& file : model.weightFiles) {
        if (std::error_code error; fs::is_regular_file(path, error) && !fs::exists(path.parent_path() / file, error))
            events.push_back(noteEvent({"weights-missing",
                                        "The model keeps weights in " + printable(file) + ", which is not beside it.",
                                        "Copy that file too."}));
    }
    events.push_back(endEvent());
    return fold(events);
}

Opened openPaths(const std::vector<Path>& paths, const SuppliedFacts& supplied, const OpenOptions& options)
{
    Opener opener(supplied, options);
    for (const auto& path : paths)
        opener.open(path);
    auto opened = opener.take();
    for (const auto* family : acceleratorFamilies())
        family->dropRepeatedRuns(opened.runs);
    return opened;
}

} // namespace npuscope
