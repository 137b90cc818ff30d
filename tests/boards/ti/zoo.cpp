#include "tests/boards/ti/zoo.h"

#include "tests/support/support.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope::test::zoo {
namespace {

struct MadeUpLayer {
    int dataId = 0;
    std::string name;
    std::string type;
    int channels = 0;
    std::uint64_t macs = 0;
};

/// By layer index, between the input's data layer and the output's.
using MadeUpSubgraph = std::vector<MadeUpLayer>;

const MadeUpSubgraph backbone{{1, "input_netFormat", "TIDL_DataConvertLayer", 3, 2352},
                              {2, "/stem/Relu_output_0", "TIDL_ConvolutionLayer", 16, 338'688},
                              {5, "/right/Conv_output_0", "TIDL_ConvolutionLayer", 32, 401'408},
                              {3, "/left/MaxPool_output_0", "TIDL_PoolingLayer", 16, 112'896},
                              {4, "/left/Conv_output_0", "TIDL_ConvolutionLayer", 32, 3'612'672},
                              {6, "/merge/Add_output_0", "TIDL_EltWiseLayer", 32, 25'088}};
const MadeUpSubgraph head{{1, "/head/Conv_output_0", "TIDL_ConvolutionLayer", 64, 1'605'632},
                          {3, "/head/bias", "TIDL_ConstDataLayer", 64, 0},
                          {4, "/head/Add_output_0", "TIDL_EltWiseLayer", 64, 50'176},
                          {2, "/head/Gemm_output_0", "TIDL_InnerProductLayer", 10, 501'760},
                          {5, "scores", "TIDL_SoftMaxLayer", 10, 7840}};

void put(const Path& path, std::string_view content)
{
    makeFolder(path.parent_path());
    writeFile(path, content);
}

void writeNetwork(const Path& folder, const std::string& subgraph, const Options& options)
{
    std::string network(64, '\0');
    for (int byte = 0; byte < 4; ++byte)
        network[byte] = static_cast<char>(options.stamp >> (8 * byte));
    put(folder / "artifacts" / (subgraph + "_tidl_net.bin"), network);
    put(folder / "artifacts" / (subgraph + "_tidl_io_1.bin"), std::string(64, '\0'));
}

Layers copySample(const Path& folder, const std::string& sample, const std::string& modelPath, const Options& options)
{
    const auto source = sharedFile("data/tidl/models/" + sample);
    for (const auto& file : filesUnder(source)) {
        if (options.hasParamYaml || file.extension() != ".yaml")
            put(folder / file.lexically_relative(source), readFile(file));
    }
    put(folder / modelPath, readFile(sharedFile("data/formats/models/mnist.onnx")));
    const auto subgraph = standin::readArtifacts(folder / "artifacts").subgraphs.at(0);
    writeNetwork(folder, subgraph.name, options);
    return subgraph.layers;
}

std::string layerInfo(const MadeUpSubgraph& layers)
{
    std::string text = "0 0 input \n";
    for (std::size_t index = 0; index < layers.size(); ++index)
        text += fmt::format("{} {} {} \n", index + 1, layers[index].dataId, layers[index].name);
    return text + fmt::format("{} 0 input \n", layers.size() + 1);
}

/// Its rows are in the order of the data ids, so that its Num is not the layer index.
std::string netLog(MadeUpSubgraph layers)
{
    std::sort(layers.begin(), layers.end(), [](const auto& a, const auto& b) { return a.dataId < b.dataId; });
    layers.push_back({0, layers.back().name, "TIDL_DataLayer"});
    layers.insert(layers.begin(), {0, "input", "TIDL_DataLayer", 3});
    const auto shape = [](int channels) {
        return fmt::format("{0:8} {1:8} {2:8} {2:8} ", channels ? 1 : 0, channels, channels ? 28 : 0);
    };
    const std::string rule = std::string(188, '-') + '\n';
    std::string text = fmt::format("Num of Layer Detected : {:3} \n{}", layers.size(), rule);
    text += fmt::format("  Num|{:30}|{:50}|Group |#Ins  |#Outs |{:32}|Outbuf Id |{:36}|{:36}|MACS       |\n{}",
                        "TIDL Layer Name", "Out Data Name", "Inbuf Ids", "In NCHW", "Out NCHW", rule);
    double macs = 0;
    for (std::size_t row = 0; row < layers.size(); ++row) {
        const auto& layer = layers[row];
        text += fmt::format(
            "{:5}|{:30}|{:50}|     0|{:6}|{:6}|{:>3}   x   x   x   x   x   x   x |{:3}       |{}|{}|{:10} |\n", row,
            layer.type, layer.name, row == 0 ? -1 : 1, row + 1 == layers.size() ? -1 : 1,
            row == 0 ? "x" : std::to_string(row - 1), layer.dataId, shape(row == 0 ? 0 : layers[row - 1].channels),
            shape(layer.channels), layer.macs);
        macs += static_cast<double>(layer.macs);
    }
    return text + fmt::format("{0}Total Giga Macs : {1:.4f}\n{0}", rule, macs / 1e9);
}

Layers writeMadeUp(const Path& folder, const Path& model, const char* runtime,
                   const std::vector<MadeUpSubgraph>& subgraphs, const Options& options)
{
    put(folder / "model" / model.filename(), readFile(model));
    if (options.hasParamYaml) {
        put(folder / "param.yaml",
            fmt::format(R"(task_type: classification
session:
  session_name: {}
  model_path: model/{}
  artifacts_folder: artifacts
  input_details: null
  runtime_options:
    tensor_bits: 8
    advanced_options:add_data_convert_ops: 3
)",
                        runtime, model.filename().string()));
    }
    const auto listings = folder / (options.hasParamYaml ? "artifacts" : "artifacts/tempDir");
    Layers layers;
    for (int number = 0; number < std::ssize(subgraphs); ++number) {
        const auto name = fmt::format("subgraph_{}", number);
        writeNetwork(folder, name, options);
        put(listings / (name + "_tidl_net.bin.layer_info.txt"), layerInfo(subgraphs[number]));
        put(listings / (name + "_tidl_net.bin_netLog.txt"), netLog(subgraphs[number]));
        // Calibration leaves a listing of another network behind.
        put(listings / (name + "_tidl_net.bin_calib.layer_info.txt"), "0 0 input \n1 1 calibration \n");
        int index = 0;
        for (const auto& layer : subgraphs[number]) {
            ++index;
            if (layer.type != "TIDL_ConstDataLayer")
                layers.push_back(
                    {number, index, layer.name, layer.type, layer.macs, standin::c7x::layerCycles(number, index)});
        }
    }
    return layers;
}

} // namespace

Layers fastdepth(const Path& folder, const Options& options)
{
    return copySample(folder, "fastdepth", "fastdepth-shape.onnx", options);
}

Layers midas(const Path& folder, const Options& options)
{
    return copySample(folder, "midas-am62a-sdk9.0", "model/midas-small.onnx", options);
}

Layers twoSubgraphs(const Path& folder, const Path& onnxModel, const Options& options)
{
    put(folder / "artifacts/allowedNode.txt", "2\n6\n0\n1\n2\n3\n4\n5\n4\n8\n9\n10\n11\n");
    constexpr auto entry = "{0}:subGraphName=subgraph_{0}\n{0}:numInputs=1\n{0}:numOutputs=1\n{0}:inputIdx=0\n"
                           "{0}:inDataNames=input\n{0}:outDataNames={1}\n";
    put(folder / "artifacts/onnxrtMetaData.txt",
        "numGraphNodes=12\n" + fmt::format(entry, 0, backbone.back().name) + fmt::format(entry, 1, head.back().name));
    return writeMadeUp(folder, onnxModel, "onnxrt", {backbone, head}, options);
}

Layers tflite(const Path& folder, const Path& tfliteModel, const Options& options)
{
    put(folder / "artifacts/allowedNode.txt", "1\n6\n0\n1\n2\n3\n4\n5\n");
    return writeMadeUp(folder, tfliteModel, "tflitert", {backbone}, options);
}

} // namespace npuscope::test::zoo
