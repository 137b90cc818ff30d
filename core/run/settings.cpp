#include "core/run/settings.h"

#include "core/events/failure.h"
#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {
namespace {

std::vector<std::string> namesOf(const std::vector<PassKind>& passes)
{
    std::vector<std::string> names;
    std::ranges::transform(passes, std::back_inserter(names), passName);
    return names;
}

Json shapesToJson(const InputShapes& shapes)
{
    Json::Object members;
    for (const auto& [name, shape] : shapes)
        members.emplace_back(name, Json::arrayOf(shape));
    return members;
}

} // namespace

bool RunSettings::wants(PassKind pass) const
{
    return std::ranges::find(passes, pass) != passes.end();
}

std::vector<PassKind> parsePasses(std::string_view list)
{
    const RunSettings everything;
    std::vector<PassKind> passes;
    for (const auto item : split(list, ',')) {
        const std::string name(trimmed(item));
        if (!everything.wants(passNamed(name)))
            throw BadInput("unknown-pass", "There is no pass called \"" + name + "\".",
                           "Choose from " + joined(namesOf(everything.passes), ", ") + ".");
        passes.push_back(passNamed(name));
    }
    return passes;
}

std::map<std::string, int> parseDimensions(std::string_view list)
{
    constexpr std::uint64_t largest = 1'000'000;
    std::map<std::string, int> dimensions;
    for (const auto item : trimmed(list).empty() ? std::vector<std::string_view>{} : split(list, ',')) {
        const auto mark = item.rfind('=');
        const auto size = parseCount(item.substr(mark + 1));
        if (!size || *size == 0 || *size > largest)
            throw BadInput("bad-dimension", "\"" + std::string(item) + "\" is not the size of a dimension.",
                           "Write a whole number for all dynamic dimensions, or NAME=NUMBER for one.");
        dimensions[mark == std::string_view::npos ? "" : std::string(trimmed(item.substr(0, mark)))] =
            static_cast<int>(*size);
    }
    return dimensions;
}

std::map<std::string, std::string> parseDelegateOptions(const std::vector<std::string>& options)
{
    std::map<std::string, std::string> values;
    for (const auto& option : options) {
        const auto mark = option.find('=');
        const auto key = option.substr(0, mark);
        if (mark == std::string::npos || key.empty() || contains(key, " ") || printable(option) != option)
            throw BadInput("bad-delegate-option", "\"" + printable(option) + "\" is not a delegate option.",
                           "Write KEY=VALUE, as in device_id=0.");
        if (!values.emplace(key, option.substr(mark + 1)).second)
            throw BadInput("bad-delegate-option", "The delegate option " + key + " is given twice.", "Give it once.");
    }
    return values;
}

std::vector<std::string> describeDelegateOptions(const std::map<std::string, std::string>& options)
{
    std::vector<std::string> texts;
    texts.reserve(options.size());
    for (const auto& [key, value] : options)
        texts.emplace_back(key).append("=").append(value);
    return texts;
}

const std::vector<std::pair<std::string, int>>& optimisationLevels()
{
    static const std::vector<std::pair<std::string, int>> levels{
        {"disabled", 0}, {"basic", 1}, {"extended", 2}, {"all", 99}};
    return levels;
}

Json toJson(const RunSettings& settings)
{
    return Json::Object{
        {"runs", settings.runs},
        {"seconds", settings.seconds},
        {"until_stopped", settings.untilStopped},
        {"rate", settings.rate},
        {"warmup", settings.warmup},
        {"interleaved", settings.interleaved},
        {"passes", Json::arrayOf(namesOf(settings.passes))},
        {"events", Json::arrayOf(settings.events)},
        {"threads", settings.threads},
        {"xnnpack", settings.xnnpack},
        {"use_npu", settings.useNpu},
        {"delegate_options", Json::Object(settings.delegateOptions.begin(), settings.delegateOptions.end())},
        {"timeout", settings.timeoutSeconds},
        {"dimensions", Json::Object(settings.dimensions.begin(), settings.dimensions.end())},
        {"shapes", shapesToJson(settings.shapes)},
        {"signature", settings.signature},
        {"graph_optimisation", settings.optimisationLevel ? Json(*settings.optimisationLevel) : Json()},
        {"system", settings.samplesSystem},
        {"inputs", Json::arrayOf(settings.inputFiles)},
        {"vela",
         Json::Object{{"program", settings.vela.program},
                      {"core", settings.vela.usesRegor ? "regor" : "python"},
                      {"optimise", settings.vela.optimisesForSize ? "size" : "performance"},
                      {"cache_bytes", settings.vela.cacheBytes}}}};
}

RunSettings settingsFromJson(const Json& json)
{
    RunSettings settings;
    settings.runs = std::max(1, json["runs"].smallInteger(settings.runs));
    settings.seconds = json["seconds"].number().value_or(0);
    settings.untilStopped = json["until_stopped"].flag();
    settings.rate = json["rate"].number().value_or(0);
    settings.warmup = json["warmup"].smallInteger(settings.warmup);
    settings.interleaved = json["interleaved"].flag();
    if (json.has("passes")) {
        settings.passes.clear();
        std::ranges::transform(json["passes"].texts(), std::back_inserter(settings.passes), passNamed);
    }
    if (json.has("events"))
        settings.events = json["events"].smallIntegers();
    settings.threads = json["threads"].smallInteger(settings.threads);
    settings.xnnpack = json["xnnpack"].flag(settings.xnnpack);
    settings.useNpu = json["use_npu"].flag(settings.useNpu);
    for (const auto& [key, value] : json["delegate_options"].members())
        settings.delegateOptions[key] = value.text(value.dump());
    settings.timeoutSeconds = json["timeout"].number().value_or(0);
    for (const auto& [name, size] : json["dimensions"].members())
        settings.dimensions[name] = std::max(1, size.smallInteger());
    for (const auto& [name, sizes] : json["shapes"].members()) {
        for (const int size : sizes.smallIntegers())
            settings.shapes[name].push_back(std::max(1, size));
    }
    settings.signature = json["signature"].text();
    if (json.has("graph_optimisation"))
        settings.optimisationLevel = json["graph_optimisation"].smallInteger();
    settings.samplesSystem = json["system"].flag(settings.samplesSystem);
    settings.inputFiles = json["inputs"].texts();
    const auto& vela = json["vela"];
    settings.vela = {vela["program"].text(settings.vela.program), vela["core"].text() == "regor",
                     vela["optimise"].text() == "size", vela["cache_bytes"].smallInteger()};
    return settings;
}

std::string describeDimensions(const std::map<std::string, int>& dimensions)
{
    std::vector<std::string> parts;
    parts.reserve(dimensions.size());
    for (const auto& [name, size] : dimensions)
        parts.push_back(joined({name, std::to_string(size)}, "="));
    return joined(parts, ",");
}

} // namespace npuscope
