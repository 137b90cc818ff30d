#include "core/accelerators/tidl/edgeai_config.h"

#include "core/events/failure.h"
#include "core/text/input_text.h"
#include "core/text/strings.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

namespace npuscope {

SuppliedFacts readEdgeAiSource(const std::string& name, const std::string& text)
{
    const auto refuse = [&](const std::string& why) {
        return BadInput("bad-config", name + " is not a config of edgeai-gst-apps: " + why + ".",
                        "Start from one in /opt/edgeai-gst-apps/configs.");
    };
    checkYamlLimits(text, name);
    try {
        const auto config = YAML::Load(text);
        if (!config.IsMap() || !config["flows"] || config["flows"].size() == 0)
            throw refuse("it has no flows");
        SuppliedFacts supplied{.frameSource = "file"};
        for (const auto& flow : config["flows"]) {
            const auto input = config["inputs"][flow.second[0].as<std::string>()];
            const auto source = input["source"].as<std::string>();
            if (source.starts_with("/dev/") || contains(source, "://"))
                supplied.frameSource = "camera";
            if (const auto fps = parseNumber(input["framerate"].as<std::string>("")); fps > 0)
                supplied.sourceFps = std::min(*fps, supplied.sourceFps.value_or(*fps));
        }
        return supplied;
    } catch (const YAML::ParserException& error) {
        throw refuse(fmt::format("line {}: {}", error.mark.line + 1, error.msg));
    } catch (const YAML::Exception&) {
        throw refuse("a flow names no input with a source");
    }
}

} // namespace npuscope
