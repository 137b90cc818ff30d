#pragma once

#include "core/events/event.h"

namespace npuscope {

struct TensorInfo {
    std::string name;
    std::string type;
    std::vector<int> shape;
    /// real = scale × (stored - zeroPoint); the scale is 0 unless the tensor is quantised. Not kept in runs.
    double scale = 0;
    double zeroPoint = 0;
    /// Of an ONNX model's dimensions, where they have them. Not kept in runs either.
    std::vector<std::string> dimensionNames;
    /// TFLite stores a size for every dimension, and beside them this shape, where a dynamic one is -1. Not kept.
    std::vector<int> dynamicShape;
    /// What the model's signature calls it. Not kept.
    std::string nameInSignature;
};

/// A tensor that an operator reads and that is not constant.
struct NodeInput {
    /// The node that writes it; -1 for an input of the model.
    int node = -1;
    /// Which of the model's inputs it is; otherwise -1.
    int modelInput = -1;
    /// Empty when the file does not say.
    std::vector<int> shape;
};

/// An operator of the subgraph that is described.
struct NodeInfo {
    std::string type;
    /// The name of its first output.
    std::string name;
    std::vector<int> outputShape;
    /// The nodes whose outputs it reads.
    std::vector<int> producers;

    // The rest is known only where the model `hasStructure`.
    std::vector<NodeInput> inputs;
    /// ONNX names a node apart from its output.
    std::string ownName;
    /// Which of the model's outputs it writes.
    std::vector<int> modelOutputs;
    /// Of its first output. The scale is 0 unless that is quantised.
    std::string outputType;
    double scale = 0;
    double zeroPoint = 0;
    /// Height and width; empty for an operator without them.
    std::vector<int> kernel;
    std::vector<int> stride;
    std::vector<int> dilation;
    /// The one that is fused into it, as in "RELU6".
    std::string activation;
    /// Of the constants that it reads.
    std::int64_t weightBytes = 0;
    /// Multiply-accumulates; unset where the shapes that they follow from are not known.
    std::optional<double> macs;
    /// The operators in the subgraphs that it calls, as a loop calls its body.
    int calledOperators = 0;
    /// It reads a tensor that nothing before it writes.
    bool hasDanglingInput = false;
    /// The number that the vendor's tools know it by, where that is not its position. Not kept in runs.
    std::optional<int> number;
    /// Which of the compiled model's partitions or subgraphs runs it; -1 if none is known to. Not kept in runs.
    int partition = -1;
};

/// One operator of a compiled model, into which the compiler has packed layers for the NPU.
struct NpuPartition {
    int node = 0;
    /// Driver header and command stream.
    std::string payload;
    std::int64_t weightBytes = 0;
    std::int64_t arenaBytes = 0;
    std::int64_t sramBytes = 0;
};

/// A model with more nodes is measured all the same, but its structure is not kept and it has no graph.
constexpr std::size_t mostGraphNodes = 20'000;

enum class ModelFormat { TfLite, Onnx };

/// All that a run needs to know about a model, so that the run opens without the file.
struct ModelInfo {
    std::string fileName;
    std::string hash;
    std::int64_t bytes = 0;
    /// Empty when the file does not say.
    std::string velaVersion;
    ModelFormat format = ModelFormat::TfLite;
    std::vector<TensorInfo> inputs;
    std::vector<TensorInfo> outputs;
    std::vector<NodeInfo> nodes;
    std::vector<NpuPartition> partitions;
    /// Files beside an ONNX model that hold its weights.
    std::vector<std::string> weightFiles;
    /// What the model takes from those files.
    std::int64_t externalWeightBytes = 0;
    /// A TFLite model's named entry points, and the one whose tensors and nodes these are; empty without any.
    std::vector<std::string> signatures;
    std::string signature;
    /// That signature's subgraph. Not kept in runs.
    int subgraph = 0;

    /// False past `mostGraphNodes`, and for a run from before the nodes' inputs, kernels and weights were kept.
    bool hasStructure = false;
    /// The file's subgraphs beside the one that is described.
    int otherSubgraphs = 0;

    /// For a model that was pieced together from a compiled one, a sentence on what its nodes are. Not kept in runs.
    std::string provenance;

    bool isCompiled() const { return !partitions.empty(); }
    bool runsOnNpu(int node) const;
};

/// "[1, 128, 128, 3] float32", joined by " + ".
std::string describeTensors(const std::vector<TensorInfo>& tensors);
/// "add (of add, mul, sub)", or just the name of the only one.
std::string describeSignature(const ModelInfo& model);
/// "64×64×24", without a leading batch of one. A dynamic size is "?".
std::string describeShape(const std::vector<int>& shape);

/// Unset if a size is dynamic. A dynamic batch counts as one.
std::optional<double> elementsIn(const std::vector<int>& shape);

struct ImageShape {
    int height = 0;
    int width = 0;
    int channels = 0;
    bool hasChannelsFirst = false;
};

/// For a shape of four dimensions, with its channels first or last.
std::optional<ImageShape> imageShapeOf(const std::vector<int>& shape);
/// Height times width of the first image-shaped input.
std::optional<double> inputPixels(const ModelInfo& model);

/// Whether the node writes an output of the model, or reads an input or its cast. Without a structure, any node may.
bool isAtEdge(const NodeInfo& node, const ModelInfo& model);

/// The partitions share their weights, arena and SRAM, so the largest figure is the model's. It must be compiled.
std::int64_t largestOf(const ModelInfo& model, std::int64_t NpuPartition::*size);

/// Both are compiled, to the very same commands.
bool haveSameStreams(const ModelInfo& first, const ModelInfo& second);

Event toEvent(const ModelInfo& model);
ModelInfo modelFromEvent(const Event& event);
/// `model` with the inputs and outputs that the runtime reported in a `tensors` event.
ModelInfo withTensors(ModelInfo model, const Event& event);
/// `model` with the shapes that the runtime reported for its inputs and outputs in a `shapes` event.
ModelInfo withShapes(ModelInfo model, const Event& event);

} // namespace npuscope
