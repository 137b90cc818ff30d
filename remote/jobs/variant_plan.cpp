#include "remote/jobs/variant_plan.h"

#include "core/model/rewrite/rewrites.h"
#include "core/model/tflite_reader.h"
#include "core/store/files.h"
#include "core/text/layer_name.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace npuscope {
namespace {

/// Each takes a compilation.
constexpr std::size_t mostPricedOutputs = 12;

std::vector<QuantisedEdge> quantisedEdgesOf(const ModelInfo& original, const PlannedVariant& planned)
{
    std::vector<QuantisedEdge> edges;
    const auto add = [&](bool isInput, std::size_t index, const TensorInfo& before, const TensorInfo& now) {
        if (before.type != now.type)
            edges.push_back(
                {isInput, static_cast<int>(index), now.name, now.type, now.scale, static_cast<int>(now.zeroPoint)});
    };
    for (std::size_t index = 0; index < original.inputs.size(); ++index)
        add(true, index, original.inputs[index], planned.model.inputs.at(index));
    for (std::size_t index = 0; index < planned.outputSources.size(); ++index)
        add(false, index, original.outputs.at(planned.outputSources[index]), planned.model.outputs.at(index));
    return edges;
}

/// "int8 inputs and outputs", or as much of that as is true.
std::string describeEdges(const std::vector<QuantisedEdge>& edges)
{
    const auto inputs = std::ranges::count(edges, true, &QuantisedEdge::isInput);
    const bool haveOneType =
        !edges.empty() && std::ranges::count(edges, edges.front().type, &QuantisedEdge::type) == std::ssize(edges);
    return fmt::format("{} {}", haveOneType ? edges.front().type : "quantised",
                       joined({inputs > 0 ? "inputs" : "", inputs < std::ssize(edges) ? "outputs" : ""}, " and "));
}

class VariantPlanner {
public:
    VariantPlanner(const std::string& name, std::string_view bytes, const ModelInfo& model, const ChangeChoice& choice)
        : m_name(name)
        , m_bytes(bytes)
        , m_model(model)
        , m_choice(choice)
        , m_all(model.outputs.size(), true)
    {
        for (const auto& output : model.outputs)
            m_chosen.push_back(std::ranges::any_of(
                choice.keptOutputs, [&](const std::string& kept) { return isOutputNamed(output, kept); }));
    }

    VariantPlan plan(const std::vector<CompilerChoice>& otherCompilers)
    {
        attempt(variant_id::int8Io, "", [&] { addQuantisedEdges(); });
        attempt(variant_id::keepOutputs, "", [&] { addFewerOutputs(); });
        attempt(variant_id::activation, "", [&] { addActivations(); });
        attempt(variant_id::inputSize, "", [&] { addInputSizes(); });
        attempt(variant_id::otherCompiler, "", [&] { addCompilers(otherCompilers); });
        attempt(variant_id::combined, "", [&] { addCombined(); });
        return std::move(m_plan);
    }

private:
    void attempt(const char* id, const std::string& change, const std::function<void()>& add)
    {
        try {
            if (m_choice.wants(id))
                add();
        } catch (const Failure& failure) {
            m_plan.refused.push_back({id, change, failure.problem().cause});
        }
    }

    /// `fileTag` tells its file from the model's other variants'.
    PlannedVariant& add(Variant variant, const std::string& fileTag, std::string bytes, const std::vector<bool>& isKept)
    {
        auto stem = safeFileName(m_name) + "." + safeFileName(fileTag);
        if (const auto namesakes = m_fileStems[stem]++; namesakes > 0)
            stem += fmt::format("-{}", namesakes + 1);
        variant.fileName = stem + (variant.needs == Needs::Retraining ? ".timing-only.tflite" : ".tflite");
        variant.model = m_name;
        variant.originalHash = m_model.hash;
        PlannedVariant planned{.variant = std::move(variant), .bytes = std::move(bytes)};
        planned.model = readTfLite(planned.bytes, planned.variant.fileName);
        planned.variant.hash = planned.model.hash;
        for (std::size_t index = 0; index < isKept.size(); ++index) {
            if (isKept[index])
                planned.outputSources.push_back(index);
            else
                planned.variant.droppedOutputs.push_back(m_model.outputs[index].name);
        }
        planned.variant.quantisedEdges = quantisedEdgesOf(m_model, planned);
        return m_plan.variants.emplace_back(std::move(planned));
    }

    bool hasChosenOutputs() const { return std::ranges::count(m_chosen, true) > 0; }

    /// "output mask dropped"
    std::string describeDropping(const std::vector<bool>& isKept) const
    {
        constexpr std::size_t mostNamed = 3;
        std::vector<std::string> names;
        std::vector<std::string> numbers;
        for (std::size_t index = 0; index < isKept.size(); ++index) {
            const auto& name = m_model.outputs[index].name;
            if (isKept[index])
                continue;
            names.push_back(briefLayerName(name));
            numbers.push_back(std::to_string(index));
        }
        // A change's words tell it from the others, so names that are many, or alike, give way to positions.
        const auto isAmbiguous = [&](const std::string& name) {
            return name.empty()
                || std::ranges::count(m_model.outputs, name,
                                      [](const TensorInfo& output) { return briefLayerName(output.name); })
                > 1;
        };
        const bool usesNumbers = names.size() > mostNamed || std::ranges::any_of(names, isAmbiguous);
        const auto list = printable(joined(usesNumbers ? numbers : names, ", "));
        if (lowered(list).starts_with("output"))
            return list + " dropped";
        return fmt::format("output{} {} dropped", names.size() == 1 ? "" : "s", list);
    }

    void addQuantisedEdges()
    {
        EditableModel model(m_bytes);
        removeFloatConversions(model);
        auto& variant =
            add({.id = variant_id::int8Io, .needs = Needs::Application}, variant_id::int8Io, writeModel(model), m_all)
                .variant;
        variant.change = describeEdges(variant.quantisedEdges);
    }

    void addKeeping(EditableModel model, const std::vector<bool>& isKept, const std::string& fileTag)
    {
        const auto operators = model.operators.size();
        keepOutputs(model, isKept);
        if (model.operators.size() == operators && !hasChosenOutputs())
            throw cannotRewrite("The other outputs need every operator that it needs.");
        add({.id = variant_id::keepOutputs, .change = describeDropping(isKept), .needs = Needs::Application}, fileTag,
            writeModel(model), isKept);
    }

    void addFewerOutputs()
    {
        if (m_all.size() < 2)
            throw cannotRewrite("It has only one output.");
        const EditableModel model(m_bytes);
        if (hasChosenOutputs()) {
            addKeeping(model, m_chosen, variant_id::keepOutputs);
            return;
        }
        if (m_all.size() > mostPricedOutputs)
            throw cannotRewrite(
                fmt::format("Its {} outputs are too many to price one by one. Name those to keep.", m_all.size()));
        for (std::size_t index = 0; index < m_all.size(); ++index) {
            auto isKept = m_all;
            isKept[index] = false;
            attempt(variant_id::keepOutputs, describeDropping(isKept),
                    [&] { addKeeping(model, isKept, "without-" + briefLayerName(m_model.outputs[index].name)); });
        }
    }

    void addActivation(EditableModel model, const std::string& activation, CheapActivation replacement)
    {
        const bool isRelu = replacement == CheapActivation::FusedRelu;
        const auto change = activation + (isRelu ? " as fused ReLU" : " as LEAKY_RELU");
        attempt(variant_id::activation, change, [&] {
            replaceActivation(model, activation, replacement);
            add({.id = variant_id::activation, .change = change, .needs = Needs::Retraining, .replaced = activation},
                lowered(activation) + (isRelu ? "-as-relu" : "-as-leaky-relu"), writeModel(model), m_all);
        });
    }

    void addActivations()
    {
        const EditableModel model(m_bytes);
        const auto activations = costlyActivationsOf(model);
        if (activations.empty())
            throw cannotRewrite("It has no PRELU, LEAKY_RELU, HARD_SWISH, GELU, ELU or swish.");
        for (const auto& activation : activations) {
            addActivation(model, activation, CheapActivation::FusedRelu);
            if (activation != "LEAKY_RELU")
                addActivation(model, activation, CheapActivation::LeakyRelu);
        }
    }

    void addInputSize(EditableModel model, double factor, const std::string& fraction)
    {
        attempt(variant_id::inputSize, fraction + " of the sides", [&] {
            const auto size = scaleInputs(model, factor);
            add({.id = variant_id::inputSize, .change = "the input at " + size, .needs = Needs::Retraining},
                fmt::format("input-at-{:.0f}-percent", 100 * factor), writeModel(model), m_all);
        });
    }

    void addInputSizes()
    {
        const EditableModel model(m_bytes);
        auto& refused = m_plan.refused;
        const auto refusedBefore = refused.size();
        addInputSize(model, 0.75, "three quarters");
        addInputSize(model, 0.5, "half");
        if (refused.size() == refusedBefore + 2 && refused[refusedBefore].reason == refused.back().reason) {
            refused.pop_back();
            refused.back().change.clear();
        }
    }

    void addCompilers(const std::vector<CompilerChoice>& compilers)
    {
        if (compilers.empty())
            throw cannotRewrite("This target has no second compiler to try.");
        for (const auto& compiler : compilers)
            add({.id = variant_id::otherCompiler, .change = compiler.name},
                compiler.settings.program == "board" ? "board-compiler" : "other-compiler", std::string(m_bytes), m_all)
                .compiler = compiler;
    }

    void addCombined()
    {
        EditableModel model(m_bytes);
        const bool dropsOutputs = hasChosenOutputs() && m_chosen != m_all;
        if (dropsOutputs)
            keepOutputs(model, m_chosen);
        bool quantises = true;
        try {
            auto quantised = model;
            removeFloatConversions(quantised);
            model = std::move(quantised);
        } catch (const Failure&) {
            quantises = false;
        }
        if (!dropsOutputs && !quantises)
            throw cannotRewrite("No rewrite that needs no retraining applies.");
        // Unless it was asked for by name, a copy of another variant is left out.
        if (dropsOutputs != quantises && m_choice.ids.empty())
            throw cannotRewrite(quantises && m_all.size() > 1 && !hasChosenOutputs()
                                    ? "It would be int8-io alone, until the outputs to keep are chosen."
                                    : "Only one rewrite that needs no retraining applies.");
        auto& variant = add({.id = variant_id::combined, .needs = Needs::Application}, variant_id::combined,
                            writeModel(model), dropsOutputs ? m_chosen : m_all)
                            .variant;
        variant.change = joined(
            {quantises ? describeEdges(variant.quantisedEdges) : "", dropsOutputs ? describeDropping(m_chosen) : ""},
            " + ");
        if (dropsOutputs != quantises)
            variant.change += " (all that applies)";
    }

    const std::string& m_name;
    std::string_view m_bytes;
    const ModelInfo& m_model;
    const ChangeChoice& m_choice;
    /// For each output: true, and whether the user has named it.
    std::vector<bool> m_all;
    std::vector<bool> m_chosen;
    std::map<std::string, int> m_fileStems;
    VariantPlan m_plan;
};

} // namespace

bool ChangeChoice::wants(std::string_view id) const
{
    return ids.empty() || std::ranges::count(ids, id) > 0;
}

bool isOutputNamed(const TensorInfo& output, const std::string& name)
{
    return name == output.name || (!name.empty() && name == output.nameInSignature);
}

VariantPlan planVariants(const std::string& name, std::string_view bytes, const ModelInfo& model,
                         const ChangeChoice& choice, const std::vector<CompilerChoice>& otherCompilers)
{
    return VariantPlanner(name, bytes, model, choice).plan(otherCompilers);
}

} // namespace npuscope
