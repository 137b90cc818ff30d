#include "core/model/rewrite/editable_model.h"

#include "core/model/rewrite/tflite_slots.h"
#include "core/model/tflite_names.h"
#include "core/text/layer_name.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace npuscope {
namespace {

Failure indexOutOfRange()
{
    return cannotRewrite("The file is damaged: it refers to a part that it does not have.");
}

const FlatTable& tableAt(const std::vector<FlatTable>& tables, std::size_t index)
{
    if (index >= tables.size())
        throw indexOutOfRange();
    return tables[index];
}

void refusePlannedModel(const FlatTable& root)
{
    for (const auto& entry : root.tables(tflite_slot::model::metadata)) {
        const auto name = entry.bytes(tflite_slot::metadata::name);
        if (name == "OfflineMemoryAllocation")
            throw cannotRewrite("It holds a plan of its tensors' memory, which a change would make wrong.");
        if (name == "model_control_dependencies")
            throw cannotRewrite("It holds an order of its operators, which a change would make wrong.");
    }
}

class MainSubgraphReader {
public:
    MainSubgraphReader(std::string_view file, const FlatTable& root)
        : m_file(file)
        , m_buffers(root.tables(tflite_slot::model::buffers))
        , m_codes(root.tables(tflite_slot::model::operatorCodes))
        , m_integersLeft(file.size())
    {
    }

    EditableTensor readTensor(const FlatTable& stored)
    {
        namespace slot = tflite_slot::tensor;
        const auto scales = stored.table(slot::quantization).bytes(tflite_slot::quantization::scale, sizeof(float));
        EditableTensor tensor{.stored = stored,
                              .name = stored.bytes(slot::name),
                              .type = tensorTypeName(stored.scalar<std::int8_t>(slot::type)),
                              .shape = integers(stored, slot::shape),
                              .hasOneScale = scales.size() == sizeof(float),
                              .data = dataOf(stored.scalar<std::uint32_t>(slot::buffer))};
        tensor.isConstant = !tensor.data.empty() || stored.scalar<std::uint32_t>(slot::externalBuffer) != 0;
        return tensor;
    }

    EditableOperator readOperator(const FlatTable& stored, std::size_t tensorCount)
    {
        const auto& code = tableAt(m_codes, stored.scalar<std::uint32_t>(tflite_slot::op::codeIndex));
        const int builtin = std::max<int>(code.scalar<std::int8_t>(tflite_slot::code::shortCode),
                                          code.scalar<std::int32_t>(tflite_slot::code::builtinCode));
        return {.stored = stored,
                .type = builtinOperatorName(builtin),
                .inputs = tensorIndexes(stored, tflite_slot::op::inputs, -1, tensorCount),
                .outputs = tensorIndexes(stored, tflite_slot::op::outputs, 0, tensorCount)};
    }

    std::vector<int> tensorIndexes(const FlatTable& table, int slot, int lowest, std::size_t tensorCount)
    {
        auto indexes = integers(table, slot);
        for (const int index : indexes) {
            if (index < lowest || std::cmp_greater_equal(index, tensorCount))
                throw indexOutOfRange();
        }
        return indexes;
    }

private:
    /// Tables may share their lists, so a small file could otherwise fill the memory.
    std::vector<int> integers(const FlatTable& table, int slot)
    {
        auto values = table.integers(slot);
        if (values.size() > m_integersLeft)
            throw cannotRewrite("The file is damaged: its lists are longer than it is.");
        m_integersLeft -= values.size();
        return values;
    }

    std::string_view dataOf(std::uint32_t index) const
    {
        if (index == 0)
            return {};
        const auto& buffer = tableAt(m_buffers, index);
        const auto offset = buffer.scalar<std::uint64_t>(tflite_slot::buffer::offset);
        if (offset <= 1)
            return buffer.bytes(tflite_slot::buffer::data);
        const auto size = buffer.scalar<std::uint64_t>(tflite_slot::buffer::size);
        if (offset > m_file.size() || size > m_file.size() - offset)
            throw cannotRewrite("The file is cut off: some of its weights lie beyond its end.");
        return m_file.substr(offset, size);
    }

    std::string_view m_file;
    std::vector<FlatTable> m_buffers;
    std::vector<FlatTable> m_codes;
    std::size_t m_integersLeft;
};

} // namespace

FlatTable EditableOperator::storedOptions() const
{
    return stored.table(tflite_slot::op::options);
}

EditableModel::EditableModel(std::string_view bytes)
    : file(bytes)
{
    namespace slot = tflite_slot::subgraph;
    const auto root = FlatTable::rootOf(file);
    refusePlannedModel(root);
    const auto subgraphs = root.tables(tflite_slot::model::subgraphs);
    const auto& graph = tableAt(subgraphs, 0);
    MainSubgraphReader reader(file, root);
    std::ranges::transform(graph.tables(slot::tensors), std::back_inserter(tensors),
                           [&](const FlatTable& stored) { return reader.readTensor(stored); });
    std::ranges::transform(graph.tables(slot::operators), std::back_inserter(operators),
                           [&](const FlatTable& stored) { return reader.readOperator(stored, tensors.size()); });
    inputs = reader.tensorIndexes(graph, slot::inputs, 0, tensors.size());
    outputs = reader.tensorIndexes(graph, slot::outputs, 0, tensors.size());
}

int EditableModel::addConstant(const std::vector<int>& values)
{
    tensors.push_back(
        {.type = "int32", .shape = {static_cast<int>(values.size())}, .isConstant = true, .addedValues = values});
    return static_cast<int>(tensors.size()) - 1;
}

std::vector<int> EditableModel::countReaders() const
{
    std::vector<int> counts(tensors.size());
    for (const auto& op : operators) {
        for (const int input : op.inputs) {
            if (input >= 0)
                ++counts[input];
        }
    }
    for (const int output : outputs)
        ++counts[output];
    return counts;
}

std::vector<int> EditableModel::findWriters() const
{
    std::vector<int> writers(tensors.size(), -1);
    for (std::size_t index = 0; index < operators.size(); ++index) {
        for (const int output : operators[index].outputs)
            writers[output] = static_cast<int>(index);
    }
    return writers;
}

std::string EditableModel::describeOperator(std::size_t index) const
{
    const auto& op = operators[index];
    const auto name = op.outputs.empty() ? "" : briefLayerName(printable(tensors[op.outputs.front()].name));
    return fmt::format("{} ({})", op.type, joined({fmt::format("operator {}", index), name}, ", "));
}

} // namespace npuscope
