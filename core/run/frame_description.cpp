#include "core/run/frame_description.h"

#include "core/events/failure.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

BadInput badFrame(const std::string& what)
{
    return {
        "bad-frame", "In the frame description, " + what + ".",
        R"(It should look like {"fps": 16.7, "stages": [{"model": "NAME", "calls": 2}, {"name": "drawing", "ms": 7.5}]}.)"};
}

/// A misspelt key would otherwise change the frame in silence.
void requireKnownKeys(const Json& object, const std::vector<std::string_view>& keys)
{
    for (const auto& member : object.members()) {
        if (std::ranges::find(keys, member.first) == keys.end())
            throw badFrame(fmt::format("\"{}\" is not one of the keys {}", member.first, fmt::join(keys, ", ")));
    }
}

std::optional<double> numberAt(const Json& object, const char* key, double least)
{
    constexpr double most = 1e6;
    if (!object.has(key))
        return std::nullopt;
    const auto number = object[key].number();
    if (!number || *number < least || *number > most)
        throw badFrame(
            fmt::format("\"{}\" is {}, but must be a number from {} to a million", key, object[key].dump(), least));
    return number;
}

FrameStage stageFromJson(const Json& json)
{
    requireKnownKeys(json, {"model", "name", "calls", "every", "ms"});
    const double every = numberAt(json, "every", 1).value_or(1);
    if (every != std::floor(every))
        throw badFrame("\"every\" must be a whole number of frames");
    FrameStage stage{.model = json["model"].text(),
                     .name = json["name"].text(),
                     .calls = numberAt(json, "calls", 0).value_or(1),
                     .every = static_cast<int>(every),
                     .milliseconds = numberAt(json, "ms", 0).value_or(0)};
    if (stage.model.empty() ? stage.name.empty() || !json.has("ms") : json.has("ms"))
        throw badFrame(fmt::format(R"(the stage {} needs either "model", or "name" and "ms")", json.dump()));
    return stage;
}

} // namespace

FrameDescription frameFromJson(const Json& json)
{
    constexpr double slowestRate = 0.001;
    if (!json["stages"].isArray())
        throw badFrame("there is no list of \"stages\"");
    requireKnownKeys(json, {"fps", "source", "target_fps", "camera_fps", "stages"});
    FrameDescription frame{.fps = numberAt(json, "fps", slowestRate), .source = json["source"].text()};
    if (frame.source == "unknown")
        frame.source.clear();
    if (!frame.source.empty() && frame.source != "camera" && frame.source != "file")
        throw badFrame(R"("source" must be "camera" or "file")");
    frame.targetFps = numberAt(json, "target_fps", slowestRate).value_or(frame.targetFps);
    frame.cameraFps = numberAt(json, "camera_fps", slowestRate);
    for (const auto& stage : json["stages"].items())
        frame.stages.push_back(stageFromJson(stage));
    return frame;
}

Json toJson(const FrameDescription& frame)
{
    Json json;
    if (frame.fps)
        json.set("fps", *frame.fps);
    if (!frame.source.empty())
        json.set("source", frame.source);
    if (frame.cameraFps)
        json.set("camera_fps", *frame.cameraFps);
    Json::Array stages;
    for (const auto& stage : frame.stages) {
        auto& item = stages.emplace_back();
        if (!stage.model.empty())
            item.set("model", stage.model);
        if (!stage.name.empty())
            item.set("name", stage.name);
        if (stage.model.empty())
            item.set("ms", stage.milliseconds);
        item.set("calls", stage.calls).set("every", stage.every);
    }
    return json.set("target_fps", frame.targetFps).set("stages", std::move(stages));
}

} // namespace npuscope
