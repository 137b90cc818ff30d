// A FlatBuffer's offsets all point forwards. So new tables are put in front of the whole of the old file, and refer to
// every old table that they do not replace. Nothing that a change leaves alone has to be understood.

#include "core/model/rewrite/editable_model.h"
#include "core/model/rewrite/tflite_slots.h"

#include <flatbuffers/flatbuffers.h>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace npuscope {
namespace {

/// The old bytes move by a multiple of this, which keeps the alignment of their buffers.
constexpr std::size_t keptAlignment = 64;
/// A FlatBuffer ends at 2 GiB, and the new tables need room too.
constexpr std::size_t mostRewrittenBytes = std::size_t{1} << 30U;

/// Something in the file that is being built, as its distance from the end.
using FlatReference = flatbuffers::uoffset_t;

class PrefixBuilder {
public:
    explicit PrefixBuilder(std::string_view file)
        : m_builder(file.size() + keptAlignment * 1024)
    {
        m_builder.ForceDefaults(true);
        m_builder.PreAlign(file.size(), keptAlignment);
        m_padding = m_builder.GetSize();
        m_builder.PushBytes(reinterpret_cast<const std::uint8_t*>(file.data()), file.size());
        m_oldStart = m_builder.GetSize();
    }

    FlatReference kept(const FlatTable& stored) const { return keptAt(stored.position()); }

    std::vector<FlatReference> kept(const std::vector<FlatTable>& stored) const
    {
        std::vector<FlatReference> references(stored.size());
        std::ranges::transform(stored, references.begin(), [this](const FlatTable& each) { return kept(each); });
        return references;
    }

    FlatReference text(std::string_view text) { return m_builder.CreateString(std::string(text)).o; }
    FlatReference integers(const std::vector<int>& values) { return m_builder.CreateVector(values).o; }

    FlatReference bufferData(const std::vector<int>& values)
    {
        constexpr std::size_t bufferAlignment = 16;
        const auto size = values.size() * sizeof(int);
        m_builder.ForceVectorAlignment(size, 1, bufferAlignment);
        return m_builder.CreateVector(reinterpret_cast<const std::uint8_t*>(values.data()), size).o;
    }

    FlatReference list(const std::vector<FlatReference>& references)
    {
        return m_builder.CreateVector(std::vector<flatbuffers::Offset<void>>(references.begin(), references.end())).o;
    }

    /// A copy of `stored` with other values in some of its fields.
    FlatReference table(const FlatTable& stored, std::string_view layout, FlatFields fields)
    {
        for (int slot = 0; slot < stored.slotCount(); ++slot) {
            if (stored.fieldPosition(slot) == 0 || fields.contains(slot))
                continue;
            if (slot >= std::ssize(layout))
                throw cannotRewrite(
                    "It uses a newer TFLite schema than npuscope knows, of which a field would be lost.");
            fields[slot] = storedField(stored, slot, layout[slot]);
        }
        const auto start = m_builder.StartTable();
        for (const auto& [slot, value] : fields)
            addField(slot, layout[slot], value);
        return m_builder.EndTable(start);
    }

    /// What was appended to the old file, such as an archive of labels, is still at the very end.
    std::string finish(FlatReference root)
    {
        m_builder.Finish(flatbuffers::Offset<void>(root), "TFL3");
        return {reinterpret_cast<const char*>(m_builder.GetBufferPointer()), m_builder.GetSize() - m_padding};
    }

private:
    FlatReference keptAt(std::size_t position) const { return static_cast<FlatReference>(m_oldStart - position); }

    std::uint64_t storedField(const FlatTable& stored, int slot, char kind) const
    {
        switch (kind) {
        case '1':
            return stored.scalar<std::uint8_t>(slot);
        case '4':
            return stored.scalar<std::uint32_t>(slot);
        case '8':
            return stored.scalar<std::uint64_t>(slot);
        default:
            return keptAt(stored.targetPosition(slot));
        }
    }

    void addField(int slot, char kind, std::uint64_t value)
    {
        const auto field = flatbuffers::FieldIndexToOffset(static_cast<flatbuffers::voffset_t>(slot));
        if (kind == '1')
            m_builder.AddElement<std::uint8_t>(field, static_cast<std::uint8_t>(value), 0);
        else if (kind == '4')
            m_builder.AddElement<std::uint32_t>(field, static_cast<std::uint32_t>(value), 0);
        else if (kind == '8')
            m_builder.AddElement<std::uint64_t>(field, value, 0);
        else
            m_builder.AddOffset(field, flatbuffers::Offset<void>(static_cast<FlatReference>(value)));
    }

    flatbuffers::FlatBufferBuilder m_builder;
    std::size_t m_padding = 0;
    std::size_t m_oldStart = 0;
};

class EditedModelWriter {
public:
    explicit EditedModelWriter(const EditableModel& model)
        : m_model(model)
        , m_root(FlatTable::rootOf(model.file))
        , m_builder(model.file)
        , m_buffers(m_builder.kept(m_root.tables(tflite_slot::model::buffers)))
        , m_codes(m_builder.kept(m_root.tables(tflite_slot::model::operatorCodes)))
    {
    }

    std::string write()
    {
        namespace slot = tflite_slot::model;
        const auto stored = m_root.tables(slot::subgraphs);
        auto subgraphs = m_builder.kept(stored);
        subgraphs.front() = writeSubgraph(stored.front());
        FlatFields fields{{slot::subgraphs, m_builder.list(subgraphs)},
                          {slot::operatorCodes, m_builder.list(m_codes)},
                          {slot::buffers, m_builder.list(m_buffers)}};
        if (const auto signatures = m_root.tables(slot::signatures); !signatures.empty())
            fields[slot::signatures] = writeEach(signatures, &EditedModelWriter::writeSignature);
        return m_builder.finish(m_builder.table(m_root, slot::layout, fields));
    }

private:
    template <typename Part>
    FlatReference writeEach(const std::vector<Part>& parts, FlatReference (EditedModelWriter::*writeOne)(const Part&))
    {
        std::vector<FlatReference> references;
        references.reserve(parts.size());
        for (const auto& part : parts)
            references.push_back((this->*writeOne)(part));
        return m_builder.list(references);
    }

    FlatReference writeSubgraph(const FlatTable& stored)
    {
        namespace slot = tflite_slot::subgraph;
        return m_builder.table(stored, slot::layout,
                               {{slot::tensors, writeEach(m_model.tensors, &EditedModelWriter::writeTensor)},
                                {slot::inputs, m_builder.integers(m_model.inputs)},
                                {slot::outputs, m_builder.integers(m_model.outputs)},
                                {slot::operators, writeEach(m_model.operators, &EditedModelWriter::writeOperator)}});
    }

    FlatReference writeConstant(const EditableTensor& tensor)
    {
        namespace slot = tflite_slot::tensor;
        constexpr int int32Type = 2;
        // The first buffer stands for none.
        if (m_buffers.empty())
            m_buffers.push_back(m_builder.table({}, tflite_slot::buffer::layout, {}));
        const auto buffer = m_buffers.size();
        m_buffers.push_back(m_builder.table({}, tflite_slot::buffer::layout,
                                            {{tflite_slot::buffer::data, m_builder.bufferData(tensor.addedValues)}}));
        return m_builder.table({}, slot::layout,
                               {{slot::shape, m_builder.integers(tensor.shape)},
                                {slot::type, int32Type},
                                {slot::buffer, buffer},
                                {slot::name, m_builder.text(fmt::format("resized_shape_{}", buffer))}});
    }

    FlatReference writeTensor(const EditableTensor& tensor)
    {
        namespace slot = tflite_slot::tensor;
        if (!tensor.stored)
            return writeConstant(tensor);
        FlatFields fields;
        if (tensor.name != tensor.stored.bytes(slot::name))
            fields[slot::name] = m_builder.text(tensor.name);
        if (tensor.shape != tensor.stored.integers(slot::shape)) {
            fields[slot::shape] = m_builder.integers(tensor.shape);
            if (auto dynamic = tensor.stored.integers(slot::shapeSignature); dynamic.size() == tensor.shape.size()) {
                std::ranges::transform(dynamic, tensor.shape, dynamic.begin(),
                                       [](int declared, int size) { return declared < 0 ? declared : size; });
                fields[slot::shapeSignature] = m_builder.integers(dynamic);
            }
        }
        return fields.empty() ? m_builder.kept(tensor.stored) : m_builder.table(tensor.stored, slot::layout, fields);
    }

    std::size_t indexOfAddedCode(const EditableOperator& op)
    {
        namespace slot = tflite_slot::code;
        const auto [entry, isNew] = m_addedCodes.emplace(std::pair(op.code, op.version), m_codes.size());
        if (isNew)
            m_codes.push_back(m_builder.table(
                {}, slot::layout,
                {{slot::shortCode, op.code}, {slot::version, op.version}, {slot::builtinCode, op.code}}));
        return entry->second;
    }

    FlatReference writeOperator(const EditableOperator& op)
    {
        namespace slot = tflite_slot::op;
        FlatFields fields;
        if (!op.stored)
            fields[slot::codeIndex] = indexOfAddedCode(op);
        if (op.inputs != op.stored.integers(slot::inputs))
            fields[slot::inputs] = m_builder.integers(op.inputs);
        if (op.outputs != op.stored.integers(slot::outputs))
            fields[slot::outputs] = m_builder.integers(op.outputs);
        if (op.editedOptions) {
            auto options = *op.editedOptions;
            if (op.storedOptions() && op.stored.scalar<std::uint8_t>(slot::optionsKind) != options.kind)
                throw cannotRewrite("The file is damaged: a " + op.type + " has the options of another operator.");
            if (!options.list.empty())
                options.fields[0] = m_builder.integers(options.list);
            fields[slot::optionsKind] = static_cast<std::uint64_t>(options.kind);
            fields[slot::options] = m_builder.table(op.storedOptions(), options.layout, options.fields);
        }
        return fields.empty() ? m_builder.kept(op.stored) : m_builder.table(op.stored, slot::layout, fields);
    }

    FlatReference writeTensorMaps(const std::vector<FlatTable>& stored, const std::map<int, int>& moves)
    {
        namespace slot = tflite_slot::tensor_map;
        std::vector<FlatReference> entries;
        for (const auto& entry : stored) {
            const auto move = moves.find(entry.scalar<std::int32_t>(slot::tensorIndex));
            if (move == moves.end())
                entries.push_back(m_builder.kept(entry));
            else if (move->second >= 0)
                entries.push_back(m_builder.table(entry, slot::layout, {{slot::tensorIndex, move->second}}));
        }
        return m_builder.list(entries);
    }

    FlatReference writeSignature(const FlatTable& stored)
    {
        namespace slot = tflite_slot::signature;
        if (stored.scalar<std::uint32_t>(slot::subgraphIndex) != 0)
            return m_builder.kept(stored);
        return m_builder.table(stored, slot::layout,
                               {{slot::inputs, writeTensorMaps(stored.tables(slot::inputs), m_model.movedInputs)},
                                {slot::outputs, writeTensorMaps(stored.tables(slot::outputs), m_model.movedOutputs)}});
    }

    const EditableModel& m_model;
    FlatTable m_root;
    PrefixBuilder m_builder;
    std::vector<FlatReference> m_buffers;
    std::vector<FlatReference> m_codes;
    std::map<std::pair<int, int>, std::size_t> m_addedCodes;
};

/// Weights and custom options may lie after the FlatBuffer, where they are found by their distance from the start of
/// the file. A distance of 0 or 1 means that they do not.
void moveFileOffsets(std::string& file, std::uint64_t distance)
{
    const auto root = FlatTable::rootOf(file);
    std::map<std::size_t, std::uint64_t> offsetsByPosition;
    const auto collect = [&](const std::vector<FlatTable>& tables, int slot) {
        for (const auto& table : tables) {
            if (const auto offset = table.scalar<std::uint64_t>(slot); offset > 1)
                offsetsByPosition[table.fieldPosition(slot)] = offset + distance;
        }
    };
    collect(root.tables(tflite_slot::model::buffers), tflite_slot::buffer::offset);
    std::set<std::size_t> seenLists;
    for (const auto& graph : root.tables(tflite_slot::model::subgraphs)) {
        if (seenLists.insert(graph.targetPosition(tflite_slot::subgraph::operators)).second)
            collect(graph.tables(tflite_slot::subgraph::operators), tflite_slot::op::largeOptionsOffset);
    }
    for (const auto& [position, offset] : offsetsByPosition)
        std::memcpy(&file[position], &offset, sizeof offset);
}

} // namespace

std::string writeModel(const EditableModel& model)
{
    if (model.file.size() > mostRewrittenBytes)
        throw cannotRewrite("It is larger than 1 GiB.");
    auto file = EditedModelWriter(model).write();
    moveFileOffsets(file, file.size() - model.file.size());
    return file;
}

} // namespace npuscope
