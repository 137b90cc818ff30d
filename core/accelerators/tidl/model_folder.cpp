#include "core/accelerators/tidl/model_folder.h"

#include "core/events/failure.h"
#include "core/model/model_reader.h"
#include "core/text/input_text.h"
#include "core/text/strings.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <filesystem>

namespace npuscope {
namespace {

using RelativePath = std::filesystem::path;

struct Parameters {
    std::string runtime;
    std::string model;
    std::string artifacts;
    std::string targetDevice;
    std::optional<int> optimisationLevel;
};

YAML::Node memberOf(const YAML::Node& map, const char* key)
{
    return map.IsMap() && map[key] ? map[key] : YAML::Node();
}

/// The text of a scalar, or of the first entry of a list.
std::string scalarOf(const YAML::Node& node)
{
    if (node.IsScalar())
        return node.Scalar();
    return node.IsSequence() && node.size() > 0 ? node[0].Scalar() : "";
}

/// TI's tools have kept it in each of these places.
std::optional<int> optimisationLevelIn(const YAML::Node& session)
{
    const auto settings = memberOf(session, "runtime_settings");
    for (const auto& holder :
         {memberOf(session, "runtime_options"), memberOf(settings, "runtime_options"), settings, session}) {
        if (const auto level = parseCount(scalarOf(memberOf(holder, "onnxruntime:graph_optimization_level"))))
            return static_cast<int>(*level);
    }
    return std::nullopt;
}

/// edgeai-tidlrunner's packages have the level only here. Any program may have left a file of this name, so one that
/// cannot be read is no error.
std::optional<int> configuredOptimisationLevel(const std::string& configuration)
{
    try {
        checkYamlLimits(configuration, "config.yaml");
        return optimisationLevelIn(memberOf(YAML::Load(configuration), "session"));
    } catch (const YAML::Exception&) {
        return std::nullopt;
    } catch (const BadInput&) {
        return std::nullopt;
    }
}

Parameters readParameters(const std::string& name, const std::string& text)
{
    checkYamlLimits(text, "param.yaml of " + name);
    try {
        const auto session = memberOf(YAML::Load(text), "session");
        const auto value = [&](const char* key) { return scalarOf(memberOf(session, key)); };
        return {value("session_name"), value("model_path"), value("artifacts_folder"), value("target_device"),
                optimisationLevelIn(session)};
    } catch (const YAML::Exception& error) {
        throw BadInput(
            "bad-param-yaml",
            fmt::format("param.yaml of {} cannot be read at line {}: {}.", name, error.mark.line + 1, error.msg),
            "Repair it, or remove it: a folder with one model and its artifacts needs none.");
    }
}

std::string folderOf(const std::string& file)
{
    const auto folder = RelativePath(file).parent_path().string();
    return folder.empty() ? "." : folder;
}

/// `named` may be a path on the computer that compiled the model, so its file name counts too.
std::string chooseModel(const std::string& name, const std::vector<std::string>& files, const RelativePath& named)
{
    if (std::ranges::count(files, named.lexically_normal().string()) > 0)
        return named.lexically_normal();
    std::vector<std::string> models;
    std::ranges::copy_if(files, std::back_inserter(models), [&](const std::string& file) {
        return hasModelExtension(file) && !contains(file, "tempDir/")
            && (named.empty() || RelativePath(file).filename() == named.filename());
    });
    if (models.empty())
        throw BadInput("no-model-file",
                       named.empty() ? name + " holds no .onnx or .tflite file."
                                     : fmt::format("{} lacks {}, which its param.yaml names.", name, named.string()),
                       "The artifacts do not replace the model: copy the one that they were compiled from into it.");
    if (models.size() > 1 && named.empty())
        throw BadInput("several-models", fmt::format("{} holds several models: {}.", name, joined(models, ", ")),
                       "Keep only the one that was compiled, or name it in param.yaml as session.model_path.");
    return models[0];
}

std::optional<std::string> chooseArtifacts(const std::vector<std::string>& files, const RelativePath& named)
{
    for (const auto& folder :
         {named.lexically_normal().string(), named.filename().string(), std::string("artifacts"), std::string(".")}) {
        if (std::ranges::any_of(files, [&](const std::string& file) {
                return RelativePath(folderOf(file) + "/") == RelativePath(folder) / ""
                    && (file.ends_with("allowedNode.txt") || file.ends_with("_tidl_net.bin"));
            }))
            return folderOf(folder + "/file");
    }
    return std::nullopt;
}

} // namespace

bool isTidlDescription(const std::string& fileName)
{
    return (fileName.ends_with(".layer_info.txt") && !fileName.ends_with("_calib.layer_info.txt"))
        || fileName.ends_with("_netLog.txt") || fileName.ends_with("onnxrtMetaData.txt");
}

ModelFolder describeTiFolder(const std::string& name, const std::vector<std::string>& files,
                             const std::string& parameters, const std::string& configuration)
{
    const auto stated = readParameters(name, parameters);
    if (stated.runtime.starts_with("tvm"))
        throw BadInput("tvm-model", name + " is compiled with TVM, whose runtime npuscope cannot load.",
                       "Measure its ONNX or TFLite variant, or trace it in a pipeline with tidlinferer.");
    ModelFolder folder{.model = chooseModel(name, files, stated.model),
                       .artifacts = chooseArtifacts(files, stated.artifacts),
                       .optimisationLevel = stated.optimisationLevel,
                       .targetDevice = stated.targetDevice};
    if (!folder.optimisationLevel)
        folder.optimisationLevel = configuredOptimisationLevel(configuration);
    folder.lacksArtifacts = !folder.artifacts && !stated.artifacts.empty();
    for (const auto& file : folder.artifacts ? files : std::vector<std::string>{}) {
        const bool isBeside = folderOf(file) == folder.artifacts;
        const bool isFresh =
            RelativePath(folderOf(file)) == (RelativePath(*folder.artifacts) / "tempDir").lexically_normal();
        if (isBeside && (file.ends_with(".bin") || file.ends_with(".txt")))
            folder.runtimeFiles.push_back(file);
        if ((isBeside || isFresh) && isTidlDescription(file))
            folder.descriptions.push_back(file);
    }
    return folder;
}

} // namespace npuscope
