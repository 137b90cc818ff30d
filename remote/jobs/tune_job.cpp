#include "remote/jobs/tune_job.h"

#include "core/text/strings.h"
#include "remote/jobs/compiler_pool.h"
#include "remote/jobs/estimate_job.h"
#include "remote/jobs/input_sets.h"
#include "remote/jobs/own_input.h"
#include "remote/jobs/variant_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <set>
#include <utility>

namespace npuscope {
namespace {

/// One model on its way through the job.
struct TunedModel {
    NamedModel named;
    /// Why no variant can be made of it.
    std::optional<Problem> refusal;
    std::string bytes;
    ModelInfo info;
    VariantPlan plan;
};

void checkIsRewritable(const ModelPackage& package)
{
    const auto& model = package.model();
    if (model.format != ModelFormat::TfLite)
        throw BadInput("not-tflite", model.fileName + " is an ONNX model, and only TFLite models can be rewritten.",
                       "Convert it to TFLite, or change it where it is trained and compare the two runs.");
    if (model.isCompiled() || package.layout().artifacts)
        throw BadInput("already-compiled", model.fileName + " is compiled already, so its layers cannot be changed.",
                       "Give the original model.");
}

/// A prediction takes no input, so nothing else would refuse a wrong one.
void checkOwnInputsFit(const ModelInfo& model, const RunSettings& settings)
{
    if (settings.inputFiles.size() > model.inputs.size())
        throw BadInput("input-mismatch", model.fileName + " has fewer inputs than were given.",
                       "Give one file for each input, in order.");
    for (const auto& set : inputSetsOf(settings.inputFiles)) {
        for (std::size_t index = 0; index < set.files.size(); ++index)
            readInputFile(set.files[index], model.inputs[index]);
    }
}

void checkKeptOutputsExist(const std::list<TunedModel>& models, const std::vector<std::string>& kept)
{
    std::vector<TensorInfo> outputs;
    for (const auto& model : models)
        outputs.insert(outputs.end(), model.info.outputs.begin(), model.info.outputs.end());
    for (const auto& name : kept) {
        if (outputs.empty()
            || std::ranges::any_of(outputs, [&](const TensorInfo& output) { return isOutputNamed(output, name); }))
            continue;
        std::vector<std::string> names;
        std::ranges::transform(outputs, std::back_inserter(names), &TensorInfo::name);
        throw BadInput("no-such-output", printable("No output is called \"" + name + "\"."),
                       printable("Choose among " + joined(names, ", ") + "."));
    }
}

class TuneJob {
public:
    TuneJob(Board& board, const TuneRequest& request, const JobContext& context)
        : m_board(board)
        , m_request(request)
        , m_context(context)
        , m_stepContext(context)
    {
        m_stepContext.onProgress = [this](const Progress& progress) { report(progress); };
    }

    TuneOutcome run()
    {
        try {
            m_board.readFacts();
            for (const auto& named : m_request.runs.models)
                read(named);
            checkKeptOutputsExist(m_models, m_request.changes.keptOutputs);
            // Compiling takes longer the more weights there are, and the short ones then fill the cores' last gaps.
            m_models.sort(
                [](const TunedModel& left, const TunedModel& right) { return left.bytes.size() > right.bytes.size(); });
            for (auto& model : m_models)
                makeVariants(model);
            m_pool.emplace(std::move(m_compilations));
            for (auto& model : m_models)
                tuneModel(model);
        } catch (const Cancelled&) {
            // What has been recorded stands.
        }
        return std::move(m_outcome);
    }

private:
    void report(Progress progress) const
    {
        const auto total = static_cast<double>(std::max<std::size_t>(m_totalSteps, 1));
        if (m_totalSteps > 0) {
            progress.detail = joined({progress.detail, fmt::format("{} of {}", m_step + 1, m_totalSteps)}, "; ");
            progress.fraction = (static_cast<double>(m_step) + progress.fraction.value_or(0)) / total;
        }
        m_context.onProgress(progress);
    }

    void read(const NamedModel& named)
    {
        throwIfStopped(m_context.stop);
        auto& model = m_models.emplace_back(TunedModel{named});
        try {
            if (named.source.onBoard && m_board.config().isEstimate())
                throw BadInput("board-file",
                               named.source.text() + " is on a board, and an estimate is made on this computer.",
                               "Copy the model here.");
            const ModelPackage package(named.source, m_board.agent(), m_context);
            checkIsRewritable(package);
            checkOwnInputsFit(package.model(), m_request.runs.settings);
            model.bytes = package.bytes();
            model.info = package.model();
        } catch (const ConnectionLost&) {
            throw;
        } catch (const Cancelled&) {
            throw;
        } catch (const Failure& failure) {
            model.refusal = failure.problem();
        }
    }

    Path fileOf(const PlannedVariant& planned) const { return m_request.variantsFolder / planned.variant.fileName; }

    /// A link could lead to any file of the user's.
    bool mustNotReplace(const Path& file) const
    {
        std::error_code error;
        return std::filesystem::is_symlink(file, error)
            || std::ranges::any_of(m_request.runs.models, [&](const NamedModel& model) {
                   return !model.source.onBoard && std::filesystem::equivalent(file, model.source.path, error);
               });
    }

    /// Names differ in more than the characters that a file name keeps, and a variant may itself be among the models.
    std::string freeFileName(const std::string& wanted)
    {
        const auto isTaken = [&](const std::string& name) {
            const auto file = m_request.variantsFolder / name;
            return m_fileNames.contains(name) || mustNotReplace(file) || mustNotReplace(compiledPathOf(file));
        };
        auto name = wanted;
        for (int number = 2; isTaken(name); ++number)
            name = std::string(wanted).insert(wanted.find('.'), fmt::format("-{}", number));
        m_fileNames.insert(name);
        return name;
    }

    static Path compiledPathOf(const Path& file) { return file.parent_path() / compiledFileName(file.stem()); }

    RunSettings settingsFor(const PlannedVariant& planned) const
    {
        auto settings = m_request.runs.settings;
        if (planned.compiler)
            settings.vela = planned.compiler->settings;
        // Its outputs mean nothing, and its inputs may be smaller.
        if (planned.variant.needs == Needs::Retraining)
            settings.inputFiles.clear();
        return settings;
    }

    /// Gives the next step its place in the pool, if this computer compiles for it.
    void addStep(PendingCompilation compilation)
    {
        // A board that is this computer must not be measured beside its compilers.
        const bool isMeasuredHere = m_board.config().isLocal() && !m_board.config().isEstimate();
        if (!isMeasuredHere && compilation.backend->compilesOnThisComputer(m_board, compilation.settings)) {
            m_placeInPool[m_totalSteps] = m_compilations.size();
            m_compilations.push_back(std::move(compilation));
        }
        ++m_totalSteps;
    }

    void makeVariants(TunedModel& model)
    {
        if (model.refusal)
            return;
        throwIfStopped(m_context.stop);
        m_context.onProgress({"Making variants of " + model.named.name});
        const auto& settings = m_request.runs.settings;
        const auto& backend = m_board.config().isEstimate() ? estimatingBackend() : backendFor(model.info, m_board);
        model.plan = planVariants(model.named.name, model.bytes, model.info, m_request.changes,
                                  backend.otherCompilers(m_board, settings));
        addStep({&backend, [&bytes = model.bytes] { return bytes; }, model.info.fileName, settings});
        for (auto& planned : model.plan.variants) {
            planned.variant.fileName = freeFileName(planned.variant.fileName);
            makeFolder(m_request.variantsFolder);
            writeFile(fileOf(planned), std::exchange(planned.bytes, {}));
            addStep({&backend, [file = fileOf(planned)] { return readFile(file); }, planned.variant.fileName,
                     settingsFor(planned)});
        }
    }

    void awaitCompilation(const std::string& name)
    {
        constexpr std::chrono::milliseconds pollPeriod(20);
        throwIfStopped(m_context.stop);
        const auto place = m_placeInPool.find(m_step);
        if (place == m_placeInPool.end() || !m_pool)
            return;
        report({"Compiling " + name});
        while (!m_pool->waitFor(place->second, pollPeriod)) {
            throwIfStopped(m_context.stop);
            m_board.agent().idle();
        }
    }

    ResultPtr record(NamedModel named, RunSettings settings)
    {
        auto request = m_request.runs;
        request.models = {std::move(named)};
        request.settings = std::move(settings);
        const auto results = m_board.config().isEstimate() ? estimate(m_board, request, m_stepContext)
                                                           : measure(m_board, request, m_stepContext);
        m_outcome.results.insert(m_outcome.results.end(), results.begin(), results.end());
        throwIfStopped(m_context.stop);
        ++m_step;
        return results.back();
    }

    void recordRefusal(const TunedModel& model, const Problem& refusal)
    {
        const auto& config = m_board.config();
        const auto source = config.isEstimate() ? RunSource::Estimate : RunSource::Board;
        Recorder recorder(m_request.runs.folder, runHeader(model.named.name, source, config.displayName()), m_context);
        recorder.record(problemEvent(BadInput(refusal)));
        m_outcome.results.push_back(recorder.finish(false));
    }

    void keepFiles(const Result& result, const Path& file, bool isRewritten)
    {
        auto& files = m_outcome.files[result.id];
        if (isRewritten)
            files.rewritten = file;
        if (const auto compiled = compiledFileOf(result)) {
            files.compiled = compiledPathOf(file);
            makeFolder(m_request.variantsFolder);
            writeFile(files.compiled, *compiled);
        }
    }

    /// The other compiler that a board has shown to be fastest, by more than noise and with the same outputs.
    std::optional<CompilerChoice> provenCompiler(const TunedModel& model, const Result& original) const
    {
        const auto tunings = tuningsOf(m_outcome.results);
        const auto* tuning = tuningFor(original, tunings);
        for (const auto& priced : tuning ? tuning->variants : std::vector<PricedVariant>{}) {
            if (priced.saving().orZero() <= 0 || priced.isWithinNoise
                || !priced.variant.areOutputsEqual.value_or(false))
                continue;
            for (const auto& planned : model.plan.variants) {
                if (planned.compiler && planned.variant.fileName == priced.variant.fileName)
                    return planned.compiler;
            }
        }
        return std::nullopt;
    }

    void tuneVariant(const TunedModel& model, PlannedVariant& planned, const Result& original, VariantCheck& check)
    {
        auto& variant = planned.variant;
        variant.originalRun = original.id;
        if (const auto compiler = variant.id == variant_id::combined ? provenCompiler(model, original) : std::nullopt) {
            planned.compiler = compiler;
            variant.change += " + " + compiler->name;
        }
        const auto name = variant.runName();
        awaitCompilation(name);
        if (variant.needs != Needs::Retraining) {
            report({"Checking the outputs of " + name});
            check.check(planned, fileOf(planned));
        }
        const auto result = record({name, {fileOf(planned)}, {toEvent(variant)}}, settingsFor(planned));
        keepFiles(*result, fileOf(planned), true);
    }

    void tuneModel(TunedModel& model)
    {
        if (model.refusal) {
            recordRefusal(model, *model.refusal);
            return;
        }
        auto named = model.named;
        for (const auto& refused : model.plan.refused)
            named.marks.push_back(toEvent(refused));
        awaitCompilation(named.name);
        const auto original = record(named, m_request.runs.settings);
        keepFiles(*original, m_request.variantsFolder / freeFileName(safeFileName(named.name) + ".tflite"), false);

        VariantCheck check(m_board, named.source, model.info, m_request.runs.settings, m_stepContext);
        for (auto& planned : model.plan.variants) {
            if (original->headlineTime())
                tuneVariant(model, planned, *original, check);
            else
                ++m_step;
        }
    }

    Board& m_board;
    const TuneRequest& m_request;
    const JobContext& m_context;
    /// Reports a step's progress as a part of the whole.
    JobContext m_stepContext;
    /// A list, because the compilations point into it.
    std::list<TunedModel> m_models;
    std::set<std::string> m_fileNames;
    /// A step is the run of an original or of a variant.
    std::size_t m_step = 0;
    std::size_t m_totalSteps = 0;
    std::map<std::size_t, std::size_t> m_placeInPool;
    std::vector<PendingCompilation> m_compilations;
    TuneOutcome m_outcome;
    std::optional<CompilerPool> m_pool;
};

} // namespace

TuneOutcome tune(Board& board, const TuneRequest& request, const JobContext& context)
{
    auto bounded = request;
    auto& settings = bounded.runs.settings;
    settings.untilStopped = false;
    settings.interleaved = false;
    settings.signature.clear();
    settings.shapes.clear();
    settings.dimensions.clear();
    return TuneJob(board, bounded, context).run();
}

std::optional<std::string> compiledFileOf(const Result& result)
{
    if (!result.model || !result.model->isCompiled())
        return std::nullopt;
    return estimatingBackend().compiledEarlier(result.model->hash);
}

std::string compiledFileName(const std::string& stem)
{
    return stem + "_" + lowered(modelCompiler().name) + ".tflite";
}

} // namespace npuscope
