#pragma once

#include "core/events/json.h"
#include "core/model/input_shapes.h"
#include "core/run/pass_kind.h"

#include <map>

namespace npuscope {

/// How to compile a model for the Ethos-U.
struct VelaSettings {
    /// "auto" takes the board's Vela if it has one, since that matches its firmware, and otherwise "bundled".
    /// "board" insists on the board's. Anything else is the path of a Vela on this computer.
    std::string program = "auto";
    /// Regor instead of the Python core, which is the one that NXP's images have.
    bool usesRegor = false;
    bool optimisesForSize = false;
    /// 0 for all the SRAM that the chip gives its NPU.
    int cacheBytes = 0;

    bool operator==(const VelaSettings&) const = default;
};

/// How to measure.
struct RunSettings {
    /// Timed inferences in all. Ignored when `seconds` or `untilStopped` is set.
    int runs = 200;
    double seconds = 0;
    bool untilStopped = false;
    /// Rounds a second; 0 runs back to back.
    double rate = 0;
    int warmup = 5;
    /// Runs the models of one request in turn in one process, as an application would.
    bool interleaved = false;
    std::vector<PassKind> passes{measuringPasses.begin(), measuringPasses.end()};
    /// PMU event indexes; any number of them.
    std::vector<int> events{40, 62, 5, 2, 45, 67};
    int threads = 1;
    bool xnnpack = true;
    /// Off measures on the CPU even where there is an NPU.
    bool useNpu = true;
    /// The user's own options for the TFLite delegate.
    std::map<std::string, std::string> delegateOptions;
    /// The watchdog's limit for a load or an inference; 0 for the defaults.
    double timeoutSeconds = 0;
    VelaSettings vela;
    /// Sizes for a model's dynamic dimensions, by name. The empty name stands for all others; the default is 1.
    std::map<std::string, int> dimensions;
    /// ONNX Runtime's graph optimisation level; unset for the one that suits the model.
    std::optional<int> optimisationLevel;
    /// Samples load, temperatures and clocks during the run.
    bool samplesSystem = true;
    /// The user's own data for the model's inputs, in order: .npy, raw or image files on this computer.
    std::vector<std::string> inputFiles;
    /// Whole shapes for inputs with dynamic dimensions. They come before `dimensions`.
    InputShapes shapes;
    /// The TFLite signature to time; empty for the main subgraph.
    std::string signature;

    bool wants(PassKind pass) const;
    bool operator==(const RunSettings&) const = default;
};

/// Reads "latency,nodes". Throws BadInput.
std::vector<PassKind> parsePasses(std::string_view list);

/// Reads "4" or "batch=4,height=224". Throws BadInput.
std::map<std::string, int> parseDimensions(std::string_view list);
/// The reverse.
std::string describeDimensions(const std::map<std::string, int>& dimensions);
/// Reads words of the form "KEY=VALUE". Throws BadInput.
std::map<std::string, std::string> parseDelegateOptions(const std::vector<std::string>& options);
/// The reverse.
std::vector<std::string> describeDelegateOptions(const std::map<std::string, std::string>& options);
/// ONNX Runtime's levels, by name.
const std::vector<std::pair<std::string, int>>& optimisationLevels();

Json toJson(const RunSettings& settings);
RunSettings settingsFromJson(const Json& json);

} // namespace npuscope
