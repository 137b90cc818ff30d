#include "core/run/launch.h"

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

constexpr std::array<std::string_view, 4> launchKindNames{"application", "pipeline", "edgeai-config", "gst-tracer"};

} // namespace

Json toJson(const Launch& launch)
{
    return Json::Object{{"name", launch.name},
                        {"kind", launchKindNames.at(static_cast<std::size_t>(launch.kind))},
                        {"text", launch.text},
                        {"interpreter", launch.interpreter},
                        {"folder", launch.folder},
                        {"env", Json::arrayOf(launch.environment)},
                        {"frame_at", launch.frameStart},
                        {"seconds", launch.seconds},
                        {"sample_rate", launch.sampleRate},
                        {"upload", launch.upload}};
}

Launch launchFromJson(const Json& json)
{
    const auto* kind = std::ranges::find(launchKindNames, json["kind"].text());
    return {json["name"].text(),
            kind == launchKindNames.end() ? Launch::Kind::Application
                                          : static_cast<Launch::Kind>(kind - launchKindNames.begin()),
            json["text"].text(),
            json["interpreter"].text(),
            json["folder"].text(),
            json["env"].texts(),
            json["frame_at"].text(),
            json["seconds"].number().value_or(0),
            json["sample_rate"].number().value_or(defaultSampleRate),
            json["upload"].text()};
}

} // namespace npuscope
