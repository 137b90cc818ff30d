#include "core/accelerators/ethos/mlia.h"

#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {
namespace {

/// "NPU AXI0 RD data beat received" is npu_axi0_rd_data_beat_received, and "SRAM used" sram_memory_used.
Json standardMetric(const Json& entry)
{
    auto name = lowered(entry["metric"].text());
    std::ranges::replace_if(
        name, [](char character) { return character == ' ' || character == '-'; }, '_');
    if (name.ends_with("_used"))
        name.insert(name.size() - 4, "memory_");
    const bool isKibibytes = entry["unit"].text() == "KiB";
    // An optimisation report has figures from before and after; the model as it was given is the one to show.
    const auto& figure = entry.has("value") ? entry["value"] : entry["original"];
    const auto number = figure.isObject() ? figure["value"].number() : figure.number();
    return Json::Object{{"name", name},
                        {"unit", isKibibytes ? "bytes" : entry["unit"].text()},
                        {"value", number ? Json(*number * (isKibibytes ? 1024 : 1)) : Json()}};
}

const char* unitOfLayerMetric(std::string_view key)
{
    if (key.ends_with("cycles"))
        return "cycles";
    return key == "sram_usage" ? "bytes" : "";
}

Json standardBreakdown(const Json& row)
{
    Json::Array metrics;
    for (const auto& [key, value] : row.members()) {
        const auto& figure = value.isObject() ? value["value"] : value;
        if (figure.number())
            metrics.emplace_back(Json::Object{{"name", key}, {"value", figure}, {"unit", unitOfLayerMetric(key)}});
    }
    return Json::Object{{"name", row["tflite_operator"]}, {"location", row["name"]}, {"metrics", std::move(metrics)}};
}

Json standardCompatibility(const Json& operators)
{
    Json::Array entities;
    Json::Array checks;
    for (const auto& op : operators.items()) {
        const auto id = std::to_string(entities.size());
        entities.emplace_back(Json::Object{{"id", id},
                                           {"name", op["operator_name"]},
                                           {"placement", op["placement"]},
                                           {"attributes", Json::Object{{"op_type", op["operator_type"]}}}});
        Json::Array reasons;
        for (const auto& note : op["notes"].items())
            reasons.emplace_back(Json::Object{{"description", note["note"]}});
        checks.emplace_back(
            Json::Object{{"entity_id", id}, {"details", Json::Object{{"reasons", std::move(reasons)}}}});
    }
    return Json::Object{{"kind", "compatibility"},
                        {"producer", "vela"},
                        {"entities", std::move(entities)},
                        {"checks", std::move(checks)}};
}

} // namespace

Json standardizeLegacyMlia(const Json& report)
{
    Json::Array metrics;
    std::ranges::transform(report["performance_metrics"].items(), std::back_inserter(metrics), standardMetric);
    Json::Array breakdowns;
    std::ranges::transform(report["layerwise_metrics"].items(), std::back_inserter(breakdowns), standardBreakdown);
    Json::Array advice;
    for (const auto& entry : report["advice"].items())
        advice.emplace_back(Json::Object{{"message", entry["advice_message"]}});

    Json::Array results{standardCompatibility(report["operators"]).set("advice", std::move(advice))};
    // Only the Corstone simulator gave counters.
    const bool isSimulated = std::ranges::any_of(
        metrics, [](const Json& metric) { return metric["name"].text() == metric::npuTotalCycles; });
    if (!metrics.empty() || !breakdowns.empty())
        results.emplace_back(Json::Object{{"kind", "performance"},
                                          {"producer", isSimulated ? "corstone" : "vela"},
                                          {"metrics", std::move(metrics)},
                                          {"breakdowns", std::move(breakdowns)}});
    const auto& target = report["target"];
    const auto profile =
        joined({target["target"].text(), target.has("mac") ? std::to_string(target["mac"].integer()) : ""}, "-");
    return Json::Object{{"target", Json::Object{{"profile_name", profile}}}, {"results", std::move(results)}};
}

} // namespace npuscope
