#include "core/model/rewrite/rewrites.h"

#include <algorithm>
#include <array>
#include <bit>
#include <set>

namespace npuscope {
namespace {

/// An operator that can apply an activation to its own output, and where its options say which.
struct FusingOperator {
    std::string_view type;
    int optionsKind = 0;
    std::string_view layout;
    int activationSlot = 0;
};

constexpr std::array fusingOperators{
    FusingOperator{"CONV_2D", 1, "1441441", 3},
    FusingOperator{"DEPTHWISE_CONV_2D", 2, "1444144", 4},
    FusingOperator{"FULLY_CONNECTED", 8, "11111o", 0},
    FusingOperator{"ADD", 11, "11", 0},
    FusingOperator{"MUL", 21, "1", 0},
    FusingOperator{"SUB", 28, "11", 0},
};

/// One use of an activation.
struct ActivationSite {
    std::string name;
    /// The operator that writes its output, and for swish the LOGISTIC before that.
    std::size_t op = 0;
    std::optional<std::size_t> gate;
    int input = 0;
};

class ActivationFinder {
public:
    explicit ActivationFinder(const EditableModel& model)
        : m_model(model)
        , m_readers(model.countReaders())
        , m_writers(model.findWriters())
    {
    }

    std::vector<ActivationSite> findAll() const
    {
        std::vector<ActivationSite> sites;
        for (std::size_t index = 0; index < m_model.operators.size(); ++index) {
            const auto& op = m_model.operators[index];
            if (op.outputs.size() != 1 || op.inputs.empty() || std::ranges::count(op.inputs, -1) > 0)
                continue;
            auto site = swishAt(index);
            if (isCostlyActivation(op.type))
                site = ActivationSite{op.type, index, {}, op.inputs[0]};
            // A PRELU's slopes may broadcast its input to a larger shape, which no other activation does.
            if (site && m_model.tensors[site->input].shape == m_model.tensors[op.outputs[0]].shape)
                sites.push_back(std::move(*site));
        }
        return sites;
    }

    /// The operator before the activation, if nothing else reads its output.
    std::optional<std::size_t> soleSourceOf(const ActivationSite& site) const
    {
        if (m_writers[site.input] < 0 || m_readers[site.input] != (site.gate ? 2 : 1))
            return std::nullopt;
        return m_writers[site.input];
    }

private:
    std::optional<ActivationSite> swishAt(std::size_t index) const
    {
        const auto& op = m_model.operators[index];
        if (op.type != "MUL" || op.inputs.size() != 2)
            return std::nullopt;
        for (const std::size_t side : {0, 1}) {
            const int gate = m_writers[op.inputs[side]];
            const int input = op.inputs[1 - side];
            if (gate >= 0 && m_readers[op.inputs[side]] == 1 && m_model.operators[gate].type == "LOGISTIC"
                && m_model.operators[gate].inputs == std::vector{input})
                return ActivationSite{std::string(swishActivation), index, gate, input};
        }
        return std::nullopt;
    }

    const EditableModel& m_model;
    std::vector<int> m_readers;
    std::vector<int> m_writers;
};

/// False if `source` cannot apply one, or applies one already.
bool fuseReluInto(EditableOperator& source, int output)
{
    constexpr int reluFunction = 1;
    const auto* kind = std::ranges::find(fusingOperators, source.type, &FusingOperator::type);
    if (kind == fusingOperators.end() || source.outputs.size() != 1 || source.editedOptions
        || source.storedOptions().scalar<std::int8_t>(kind->activationSlot) != 0)
        return false;
    source.editedOptions = EditedOptions{kind->optionsKind, kind->layout, {{kind->activationSlot, reluFunction}}};
    source.outputs = {output};
    return true;
}

EditableOperator cheapOperator(CheapActivation activation, int input, int output, const std::string& tensorType)
{
    constexpr int reluCode = 19;
    constexpr int leakyReluCode = 98;
    constexpr int leakyReluOptions = 75;
    constexpr float usualSlope = 0.1F;
    // A runtime picks its kernel by the version: the second added 8-bit tensors, and RELU's third 16-bit ones.
    EditableOperator op{.inputs = {input}, .outputs = {output}, .version = tensorType.starts_with("float") ? 1 : 2};
    if (activation == CheapActivation::LeakyRelu) {
        op.type = "LEAKY_RELU";
        op.code = leakyReluCode;
        op.editedOptions = EditedOptions{leakyReluOptions, "4", {{0, std::bit_cast<std::uint32_t>(usualSlope)}}};
        return op;
    }
    op.type = "RELU";
    op.code = reluCode;
    if (tensorType == "int16")
        op.version = 3;
    return op;
}

} // namespace

bool isCostlyActivation(std::string_view operatorType)
{
    static const std::set<std::string_view> types{"PRELU", "HARD_SWISH", "GELU", "ELU", "LEAKY_RELU"};
    return types.contains(operatorType);
}

std::vector<std::string> costlyActivationsOf(const EditableModel& model)
{
    std::vector<std::string> names;
    for (const auto& site : ActivationFinder(model).findAll()) {
        if (std::ranges::count(names, site.name) == 0)
            names.push_back(site.name);
    }
    return names;
}

void replaceActivation(EditableModel& model, std::string_view activation, CheapActivation replacement)
{
    const ActivationFinder finder(model);
    auto sites = finder.findAll();
    std::erase_if(sites, [&](const ActivationSite& site) { return site.name != activation; });
    if (sites.empty())
        throw cannotRewrite("It has no " + std::string(activation) + ".");

    std::set<std::size_t> removed;
    for (const auto& site : sites) {
        const int output = model.operators[site.op].outputs[0];
        const auto source = replacement == CheapActivation::FusedRelu ? finder.soleSourceOf(site) : std::nullopt;
        if (source && !removed.contains(*source) && fuseReluInto(model.operators[*source], output))
            removed.insert(site.op);
        else
            model.operators[site.op] = cheapOperator(replacement, site.input, output, model.tensors[output].type);
        if (site.gate)
            removed.insert(*site.gate);
    }
    std::vector<EditableOperator> remaining;
    for (std::size_t index = 0; index < model.operators.size(); ++index) {
        if (!removed.contains(index))
            remaining.push_back(std::move(model.operators[index]));
    }
    model.operators = std::move(remaining);
}

} // namespace npuscope
