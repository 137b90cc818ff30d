#include "core/model/tflite_reader.h"

#include "core/accelerators/accelerator.h"
#include "core/events/failure.h"
#include "core/events/limits.h"
#include "core/events/sha256.h"
#include "core/model/custom_content.h"
#include "core/model/tflite_names.h"
#include "core/model/tflite_options.h"
#include "core/run/finding_ids.h"

#include <tflite_generated.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace npuscope {
namespace {

constexpr int customOperatorCode = 32;

std::string textOf(const flatbuffers::String* text)
{
    return text ? text->str() : std::string();
}

std::vector<int> integersOf(const flatbuffers::Vector<std::int32_t>* values)
{
    return values ? std::vector<int>(values->begin(), values->end()) : std::vector<int>();
}

std::map<int, int> positionsOf(const flatbuffers::Vector<std::int32_t>* values)
{
    std::map<int, int> positions;
    for (int position = 0; const int value : integersOf(values))
        positions.emplace(value, position++);
    return positions;
}

BadInput damaged(const std::string& fileName)
{
    return {"damaged-model", fileName + " is a damaged or cut-off TFLite model.",
            "Copy it again from its source, in binary mode."};
}

/// The one called `name`, or else the main subgraph's; null if there is neither.
const tflite::SignatureDef* findSignature(const tflite::Model& model, const std::string& name)
{
    if (!model.signature_defs())
        return nullptr;
    const tflite::SignatureDef* ofMainSubgraph = nullptr;
    for (const auto* signature : *model.signature_defs()) {
        if (!name.empty() && textOf(signature->key()) == name)
            return signature;
        if (!ofMainSubgraph && signature->subgraph_index() == 0)
            ofMainSubgraph = signature;
    }
    return ofMainSubgraph;
}

/// The verifier checks offsets but not indexes, so every index passes through at().
class Reader {
public:
    Reader(const tflite::Model& model, const std::string& fileName, const std::string& signature)
        : m_model(model)
        , m_fileName(fileName)
        , m_signature(findSignature(model, signature))
        , m_graph(at(model.subgraphs(), m_signature ? m_signature->subgraph_index() : 0))
    {
    }

    void describe(ModelInfo& info, CustomContent& custom) const
    {
        readSignatures(info);
        info.inputs = namedTensors(m_graph.inputs(), m_signature ? m_signature->inputs() : nullptr);
        info.outputs = namedTensors(m_graph.outputs(), m_signature ? m_signature->outputs() : nullptr);
        readMetadata(custom);
        info.otherSubgraphs = static_cast<int>(m_model.subgraphs()->size()) - 1;
        info.hasStructure = !m_graph.operators() || m_graph.operators()->size() <= mostGraphNodes;
        if (!m_graph.operators())
            return;

        const Ports ports{positionsOf(m_graph.inputs()), positionsOf(m_graph.outputs())};
        std::map<int, int> producerOfTensor;
        for (const auto* op : *m_graph.operators()) {
            const auto index = static_cast<int>(info.nodes.size());
            const auto inputs = integersOf(op->inputs());
            const auto outputs = integersOf(op->outputs());
            NodeInfo node{.type = typeOf(*op)};
            if (!outputs.empty() && outputs.front() >= 0) {
                auto output = tensor(outputs.front());
                node.name = std::move(output.name);
                node.outputShape = std::move(output.shape);
                if (info.hasStructure) {
                    node.outputType = std::move(output.type);
                    node.scale = output.scale;
                    node.zeroPoint = output.zeroPoint;
                }
            }
            for (const int input : inputs) {
                if (const auto producer = producerOfTensor.find(input); producer != producerOfTensor.end())
                    node.producers.push_back(producer->second);
            }
            if (info.hasStructure)
                addStructure(node, *op, ports, producerOfTensor);
            for (const int output : outputs)
                producerOfTensor[output] = index;
            if (builtinCodeOf(*op) == customOperatorCode)
                custom.operators.push_back({index, node.type, customInputs(inputs)});
            info.nodes.push_back(std::move(node));
        }
    }

private:
    /// The positions among the model's inputs and outputs, by tensor.
    struct Ports {
        std::map<int, int> inputs;
        std::map<int, int> outputs;
    };

    void addStructure(NodeInfo& node, const tflite::Operator& op, const Ports& ports,
                      const std::map<int, int>& producerOfTensor) const
    {
        const bool isCustom = builtinCodeOf(op) == customOperatorCode;
        std::vector<std::vector<int>> operands;
        for (const int input : integersOf(op.inputs())) {
            auto& shape = operands.emplace_back();
            // An optional input that is left out has the index -1.
            if (!m_graph.tensors() || input < 0 || std::cmp_greater_equal(input, m_graph.tensors()->size())) {
                node.hasDanglingInput |= input != -1;
                continue;
            }
            const auto& read = at(m_graph.tensors(), input);
            shape = integersOf(read.shape());
            if (producerOfTensor.contains(input))
                node.inputs.push_back({.node = producerOfTensor.at(input), .shape = shape});
            else if (ports.inputs.contains(input))
                node.inputs.push_back({.modelInput = ports.inputs.at(input), .shape = shape});
            else if (const auto bytes = constantBytes(read); bytes > 0)
                node.weightBytes += bytes;
            // A custom operator may be handed scratch memory as an input.
            else if (!isCustom && !read.is_variable() && read.external_buffer() == 0 && elementsIn(shape) != 0)
                node.hasDanglingInput = true;
        }
        for (const int output : integersOf(op.outputs())) {
            if (ports.outputs.contains(output))
                node.modelOutputs.push_back(ports.outputs.at(output));
        }
        readOptions(node, m_model, op, operands);
        if (isCustom)
            node.macs.reset();
    }

    std::int64_t constantBytes(const tflite::Tensor& tensor) const
    {
        if (!hasBuffer(tensor.buffer()))
            return 0;
        const auto storedApart =
            std::min<std::uint64_t>(at(m_model.buffers(), tensor.buffer()).size(), limits::fileBytes);
        return static_cast<std::int64_t>(buffer(tensor.buffer()).size() + storedApart);
    }

    template <typename Table>
    const Table& at(const flatbuffers::Vector<flatbuffers::Offset<Table>>* tables, std::int64_t index) const
    {
        if (!tables || index < 0 || index >= tables->size())
            throw damaged(m_fileName);
        return *tables->Get(static_cast<flatbuffers::uoffset_t>(index));
    }

    TensorInfo tensor(int index) const
    {
        const auto& tensor = at(m_graph.tensors(), index);
        TensorInfo info{textOf(tensor.name()), tensorTypeName(tensor.type()), integersOf(tensor.shape())};
        if (const auto* quantization = tensor.quantization(); quantization && !info.type.starts_with("float")
            && quantization->scale() && quantization->scale()->size() == 1) {
            info.scale = quantization->scale()->Get(0);
            // Old converters do not align the zero point, so it is copied out instead of read in place.
            std::int64_t zeroPoint = 0;
            if (const auto* points = quantization->zero_point(); points && points->size() > 0)
                std::memcpy(&zeroPoint, points->Data(), sizeof zeroPoint);
            info.zeroPoint = static_cast<double>(zeroPoint);
        }
        if (auto dynamicShape = integersOf(tensor.shape_signature()); dynamicShape.size() == info.shape.size())
            info.dynamicShape = std::move(dynamicShape);
        return info;
    }

    std::vector<TensorInfo> namedTensors(const flatbuffers::Vector<std::int32_t>* indexes,
                                         const flatbuffers::Vector<flatbuffers::Offset<tflite::TensorMap>>* names) const
    {
        std::map<std::int64_t, std::string> nameOfTensor;
        for (flatbuffers::uoffset_t entry = 0; names && entry < names->size(); ++entry)
            nameOfTensor.emplace(names->Get(entry)->tensor_index(), textOf(names->Get(entry)->name()));
        std::vector<TensorInfo> tensors;
        for (const int index : integersOf(indexes))
            tensors.emplace_back(tensor(index)).nameInSignature = nameOfTensor[index];
        return tensors;
    }

    void readSignatures(ModelInfo& info) const
    {
        if (!m_model.signature_defs())
            return;
        for (const auto* signature : *m_model.signature_defs())
            info.signatures.push_back(textOf(signature->key()));
        if (m_signature) {
            info.signature = textOf(m_signature->key());
            info.subgraph = static_cast<int>(m_signature->subgraph_index());
        }
    }

    std::string_view buffer(std::uint32_t index) const
    {
        const auto* data = at(m_model.buffers(), index).data();
        return data ? std::string_view(reinterpret_cast<const char*>(data->data()), data->size()) : "";
    }

    int builtinCodeOf(const tflite::Operator& op) const
    {
        const auto& code = at(m_model.operator_codes(), op.code_index());
        return std::max<int>(code.short_code(), code.code());
    }

    std::string typeOf(const tflite::Operator& op) const
    {
        if (const int builtin = builtinCodeOf(op); builtin != customOperatorCode)
            return builtinOperatorName(builtin);
        return textOf(at(m_model.operator_codes(), op.code_index()).custom_code());
    }

    bool hasBuffer(std::uint32_t index) const { return m_model.buffers() && index < m_model.buffers()->size(); }

    std::vector<CustomInput> customInputs(const std::vector<int>& indexes) const
    {
        std::vector<CustomInput> inputs;
        for (const int index : indexes) {
            if (index < 0 || !hasBuffer(at(m_graph.tensors(), index).buffer()))
                break;
            const auto& input = at(m_graph.tensors(), index);
            inputs.push_back({integersOf(input.shape()), buffer(input.buffer())});
        }
        return inputs;
    }

    void readMetadata(CustomContent& custom) const
    {
        custom.description = textOf(m_model.description());
        if (!m_model.metadata())
            return;
        for (const auto* entry : *m_model.metadata()) {
            if (hasBuffer(entry->buffer()))
                custom.metadata.emplace(textOf(entry->name()), buffer(entry->buffer()));
        }
    }

    const tflite::Model& m_model;
    const std::string& m_fileName;
    const tflite::SignatureDef* m_signature;
    const tflite::SubGraph& m_graph;
};

} // namespace

bool looksLikeTfLite(std::string_view bytes)
{
    return bytes.size() >= 8 && tflite::ModelBufferHasIdentifier(bytes.data());
}

ModelInfo readTfLite(std::string_view bytes, const std::string& fileName, const std::string& signature)
{
    if (bytes.starts_with("version https://git-lfs"))
        throw BadInput("not-a-model", fileName + " is a Git LFS pointer, not the model itself.",
                       "Run git lfs pull where it came from.");
    if (!looksLikeTfLite(bytes))
        throw BadInput("not-a-model", fileName + (bytes.empty() ? " is empty." : " is not a TFLite model."),
                       "Choose a .tflite or .onnx file, or one of TI's model folders.");
    if (bytes.size() >= FLATBUFFERS_MAX_BUFFER_SIZE)
        throw BadInput(finding::tooLarge, fileName + " is larger than the limit of 2 GiB for a model.", "");
    flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), limits::nesting);
    if (!tflite::VerifyModelBuffer(verifier))
        throw damaged(fileName);

    ModelInfo info{.fileName = fileName, .hash = sha256(bytes), .bytes = static_cast<std::int64_t>(bytes.size())};
    CustomContent custom;
    Reader(*tflite::GetModel(bytes.data()), fileName, signature).describe(info, custom);
    for (const auto* family : acceleratorFamilies()) {
        if (!family->readCompiledModel(custom, info))
            throw damaged(fileName);
    }
    return info;
}

} // namespace npuscope
