#pragma once

#include "core/store/files.h"
#include "tests/boards/ti/artifacts.h"
#include "tests/boards/ti/c7x_model.h"

/// Each function writes a TI model folder and returns the layers that the test board will report for it, in order.
namespace npuscope::test::zoo {

using Layer = standin::TidlLayer;
using Layers = std::vector<Layer>;

struct Options {
    /// False gives what edgeai-tidl-tools writes, which has no param.yaml.
    bool hasParamYaml = true;
    std::uint32_t stamp = standin::c7x::firmwareStamp;
};

/// Real artifact listings from the shared data, with MNIST in place of the model. Both have one subgraph and leave
/// nothing to the Arm cores. Fastdepth has its listings in tempDir and its model beside param.yaml.
Layers fastdepth(const Path& folder, const Options& options = {});
Layers midas(const Path& folder, const Options& options = {});

/// Made-up artifacts around any ONNX model. Some layers' indices differ from their data ids, and two of the twelve
/// nodes stay on the Arm cores.
Layers twoSubgraphs(const Path& folder, const Path& onnxModel, const Options& options = {});

/// One made-up subgraph around any TFLite model.
Layers tflite(const Path& folder, const Path& tfliteModel, const Options& options = {});

} // namespace npuscope::test::zoo
