#include "remote/jobs/variant_check.h"

#include "core/analysis/model/diagnosis.h"
#include "core/events/sha256.h"
#include "core/model/tensor_data.h"
#include "core/session/fold.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "remote/jobs/board_claim.h"
#include "remote/jobs/input_sets.h"
#include "remote/jobs/own_input.h"

#include <QTemporaryDir>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace npuscope {
namespace {

enum class InputPattern { Noise, Waves };

/// The inputs of a check are held as doubles, several times over.
constexpr std::size_t mostCheckedValues = std::size_t{1} << 25U;
/// Each takes a process for the original and for every variant, and a wrong rewrite shows in the first few.
constexpr std::size_t mostOwnInputs = 50;

/// Noise reaches every code of an input. A network may average it away, which it cannot do with slow waves.
std::string madeUpInput(const TensorInfo& tensor, InputPattern pattern, std::size_t seed)
{
    if (elementBytes(tensor.type) == 0 || elementCount(tensor) > mostCheckedValues)
        throw Failure("model-input", "npuscope cannot make up an input of " + describeTensors({tensor}) + ".", "");
    // Other integers are often indexes, for which only zero is sure to be valid.
    double lowest = 0;
    double range = tensor.type.starts_with("float") ? 1 : 0;
    if (tensor.type == "int8" || tensor.type == "uint8" || (tensor.type == "int16" && tensor.scale > 0)) {
        range = tensor.type == "int16" ? 65535 : 255;
        lowest = tensor.type == "uint8" ? 0 : -(range + 1) / 2;
    }
    std::minstd_rand random(static_cast<unsigned>(seed + 1));
    std::vector<double> values(elementCount(tensor));
    for (std::size_t index = 0; index < values.size(); ++index) {
        const double along = static_cast<double>(index + 1) / static_cast<double>(values.size());
        const double level = pattern == InputPattern::Noise ? static_cast<double>(random() % 1024) / 1023
                                                            : 0.5 + 0.5 * std::sin(20 * along);
        values[index] = lowest + range * level;
    }
    return encodeTensor({.type = tensor.type}, values);
}

std::string convertedTensor(const TensorInfo& from, const TensorInfo& to, const std::string& bytes)
{
    return from.type == to.type ? bytes : encodeTensor(to, decodeTensor(from, bytes));
}

std::vector<std::string> splitOutputs(const Event& outputs)
{
    std::vector<std::string> tensors;
    std::string_view bytes = outputs.payload;
    for (const auto& size : outputs["sizes"].items()) {
        tensors.emplace_back(bytes.substr(0, static_cast<std::size_t>(size.integer())));
        bytes.remove_prefix(tensors.back().size());
    }
    return tensors;
}

/// One inference in a process of its own, which some runtimes need.
std::vector<std::string> inferOnce(const MeasuredModel& model, const std::vector<std::string>& inputs, Board& board,
                                   const JobContext& context)
{
    constexpr double patienceSeconds = 300;
    auto& agent = board.agent();
    Json::Array paths;
    paths.reserve(inputs.size());
    for (const auto& bytes : inputs)
        paths.emplace_back(agent.upload(bytes, sha256(bytes), "an input", {.stop = context.stop}));
    const PlannedPass pass{PassKind::Latency, 0};
    auto entry = requestEntry(model, pass, agent.cacheFolder());
    entry.set("inputs", std::move(paths)).set("sends_outputs", true);
    const auto grace = model.execution->handlingOf(pass).graceSeconds;
    const Event request("pass",
                        {{"kind", passName(pass.kind)},
                         {"models", Json::Array{entry}},
                         {"orderly_exit", grace.has_value()},
                         {"stop_grace", grace ? Json(*grace) : Json()},
                         {"load_timeout", patienceSeconds}});

    Run scratch;
    fold(scratch, Event("pass", {{"kind", passName(pass.kind)}}));
    std::vector<std::string> outputs;
    const auto done = agent.call(request, context.stop, [&](const Event& event) {
        if (event.type == "outputs")
            outputs = splitOutputs(event);
        else if (event.type == "error" || event.type == "text")
            fold(scratch, event);
    });
    throwIfStopped(context.stop);
    scratch.passes[0].done = done;
    if (const auto problem = diagnose(scratch.passes[0]); problem && outputs.empty())
        throw Failure(*problem);
    return outputs;
}

/// Runs `step`, and gives the cause of its failure. What ends the whole job passes through.
template <typename Step>
std::optional<std::string> causeOfFailure(Step step)
{
    try {
        step();
        return std::nullopt;
    } catch (const ConnectionLost&) {
        throw;
    } catch (const Cancelled&) {
        throw;
    } catch (const Failure& failure) {
        return failure.problem().cause;
    }
}

} // namespace

VariantCheck::VariantCheck(Board& board, ModelSource source, ModelInfo model, RunSettings settings,
                           const JobContext& context)
    : m_board(board)
    , m_source(std::move(source))
    , m_model(std::move(model))
    , m_settings(std::move(settings))
    , m_context{.stop = context.stop, .onProgress = context.onProgress, .mayStopDemo = context.mayStopDemo}
{
}

std::vector<VariantCheck::Tensors> VariantCheck::makeInputs(const ModelInfo& variant) const
{
    std::vector<Tensors> sets;
    for (const auto pattern : {InputPattern::Noise, InputPattern::Waves}) {
        auto& set = sets.emplace_back();
        for (const auto& own : variant.inputs)
            set.push_back(madeUpInput(own, pattern, set.size()));
    }
    auto ownSets = inputSetsOf(m_settings.inputFiles);
    ownSets.resize(m_settings.inputFiles.empty() ? 0 : std::min(ownSets.size(), mostOwnInputs));
    for (const auto& ownSet : ownSets) {
        const auto& files = ownSet.files;
        auto set = sets.front();
        for (std::size_t index = 0; index < std::min(files.size(), set.size()); ++index) {
            const auto& original = m_model.inputs[index];
            set[index] = convertedTensor(original, variant.inputs[index], readInputFile(files[index], original));
        }
        sets.push_back(std::move(set));
    }
    return sets;
}

VariantCheck::Inferences VariantCheck::infer(const ModelSource& source, const RunSettings& settings,
                                             const std::vector<Tensors>& inputs)
{
    auto own = settings;
    own.inputFiles.clear();
    own.useNpu = own.useNpu && !m_board.config().isEstimate();
    // A model is prepared into a run, which nobody needs afterwards.
    const QTemporaryDir folder;
    if (!folder.isValid())
        throw Failure(finding::cannotWrite, "No temporary folder can be made.", "");
    const auto header = runHeader(source.name(), RunSource::Board, "", {{"settings", toJson(own)}});
    MeasuredModel model{source.name(), Recorder(folder.path().toStdString(), header, m_context)};
    prepare(model, source, m_board, m_context);
    Inferences inferences{.usedDelegate = model.execution->usesTfLiteDelegate()};
    for (const auto& set : inputs)
        inferences.outputs.push_back(inferOnce(model, set, m_board, m_context));
    return inferences;
}

void VariantCheck::judge(PlannedVariant& planned, const Inferences& own) const
{
    auto& variant = planned.variant;
    const auto where = fmt::format("on {}, {}", formatCounted(own.outputs.size(), "input"),
                                   own.usedDelegate ? "NPU against NPU" : "with TFLite on the CPU");
    for (std::size_t set = 0; set < own.outputs.size(); ++set) {
        const auto& before = m_original.outputs[set];
        const auto& now = own.outputs[set];
        if (before.size() != m_model.outputs.size() || now.size() != planned.outputSources.size()
            || std::ranges::count(before, "") > 0) {
            variant.outputCheck = "Its outputs were not checked: the runtime did not hand all of them over.";
            return;
        }
        for (std::size_t index = 0; index < now.size(); ++index) {
            const auto source = planned.outputSources[index];
            const auto& output = planned.model.outputs[index];
            if (convertedTensor(m_model.outputs[source], output, before[source]) != now[index]) {
                variant.areOutputsEqual = false;
                variant.outputCheck =
                    fmt::format("Its output {} differs from the original's {}.", printable(output.name), where);
                return;
            }
        }
    }
    // An NPU that fails may report success and leave its outputs as they were.
    if (own.usedDelegate && std::ranges::count(own.outputs, own.outputs.front()) == std::ssize(own.outputs)) {
        variant.outputCheck = "Its outputs could not be checked: the NPU gave the same for every input.";
        return;
    }
    variant.areOutputsEqual = true;
    variant.outputCheck = fmt::format("Its outputs are identical to the original's{} {}.",
                                      variant.quantisedEdges.empty() ? "" : " after quantisation,", where);
}

void VariantCheck::check(PlannedVariant& planned, const Path& file)
{
    auto& variant = planned.variant;
    const bool isOnBoard = !m_board.config().isEstimate();
    if (planned.compiler && !isOnBoard) {
        variant.outputCheck = "Only a board can run a compiled file, so its outputs were not checked.";
        return;
    }
    if (isOnBoard)
        claimBoard(m_board, m_context);
    std::vector<Tensors> inputs;
    const auto originalFailure = causeOfFailure([&] {
        // The original gets the very values that the variant's inputs can hold, so that rounding plays no part.
        inputs = makeInputs(planned.model);
        auto asOriginal = inputs;
        for (auto& set : asOriginal) {
            for (std::size_t index = 0; index < set.size(); ++index)
                set[index] = convertedTensor(planned.model.inputs[index], m_model.inputs[index], set[index]);
        }
        if (asOriginal != m_inputs) {
            m_original = infer(m_source, m_settings, asOriginal);
            m_inputs = std::move(asOriginal);
        }
    });
    auto settings = m_settings;
    if (planned.compiler)
        settings.vela = planned.compiler->settings;
    if (originalFailure) {
        variant.outputCheck = "Its outputs were not checked, since the original could not be run. " + *originalFailure;
    } else if (const auto cause = causeOfFailure([&] { judge(planned, infer({file}, settings, inputs)); })) {
        variant.areOutputsEqual = false;
        variant.outputCheck = "It does not run, although the original does. " + *cause;
    }
    if (isOnBoard)
        releaseBoard(m_board);
}

} // namespace npuscope
