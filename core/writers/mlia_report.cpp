#include "core/writers/report.h"

#include "core/analysis/model/layer_tree.h"
#include "core/text/json_for_terminal.h"
#include "core/text/strings.h"

#include <algorithm>
#include <set>

namespace npuscope {
namespace {

constexpr const char* layerKind = "npuscope_layer";

/// MLIA has one mode for a whole result, so each metric keeps its own origin as a qualifier.
Json metricJson(const Metric& metric, bool isPartOfModel = false)
{
    static const std::set<std::string> additive{metric::opCycles,        metric::time,     metric::macCount,
                                                metric::estimatedCycles, metric::ddrBytes, metric::sramAccessCycles,
                                                metric::dramAccessCycles};
    Json json = Json::Object{{"name", metric.name}, {"unit", metric.unit.empty() ? "count" : metric.unit}};
    if (!metric.value)
        return json.set("availability", "unavailable").set("reason", metric.value.reason());
    Json qualifiers = Json::Object{{"origin", originName(metric.value.origin())}};
    if (metric.value.restsOnAssumedClock())
        qualifiers.set("assumed_clock", true);
    if (isPartOfModel && additive.contains(metric.name))
        json.set("aggregation", "sum");
    return json.set("value", *metric.value).set("qualifiers", std::move(qualifiers));
}

/// The eight metrics that every performance result must have, then all the others.
Json modelMetrics(const Result& result)
{
    Metrics metrics;
    const auto standard = [&](const std::string& name, const char* unit, const Value& value) {
        metrics.set({name, unit, result.metrics[name] ? result.metrics[name] : value});
    };
    const auto notKnown = Value::unavailable("npuscope does not determine it");
    standard("accelerator_operator_percentage", "%", notKnown);
    standard(metric::inferencesPerSecond, "inferences/s", result.metrics[metric::inferencesPerSecond]);
    standard("cpu_utilization", "%", notKnown);
    const auto& cycles = result.metrics[metric::npuTotalCycles];
    standard("target_utilization", "%",
             (result.metrics[metric::npuCycles] ? result.metrics[metric::npuCycles]
                                                : result.metrics[metric::npuActiveCycles])
                 / cycles * 100);
    // MLIA's time for an estimate is the compiler's own.
    standard(metric::inferenceTime, "ms",
             result.isPredicted() ? result.metrics[metric::npuTime] : result.headlineTime());
    standard(metric::modelWeightMemory, "bytes", notKnown);
    standard(metric::peakActivationMemory, "bytes", notKnown);
    standard("average_memory", "bytes", notKnown);
    for (const auto& metric : result.metrics) {
        if (!metrics.find(metric.name))
            metrics.set(metric);
    }
    Json::Array items;
    for (const auto& metric : metrics)
        items.push_back(metricJson(metric));
    return items;
}

std::string_view mliaStatusOf(RunStatus status)
{
    if (status == RunStatus::Complete)
        return "ok";
    return status == RunStatus::Failed ? "failed" : "partial";
}

std::string_view mliaModeOf(Origin origin)
{
    if (origin == Origin::Estimated)
        return "predicted";
    return origin == Origin::Simulated ? "simulated" : "measured";
}

std::string producerOf(const Result& result)
{
    return result.origin() == Origin::Estimated && !result.estimatorName.empty() ? lowered(result.estimatorName)
                                                                                 : "npuscope";
}

Json performanceResult(const Result& result)
{
    Json::Array entities;
    Json::Array breakdowns;
    for (const auto index : leafLayers(result.layers)) {
        const auto& layer = result.layersAsObserved()[index];
        const auto id = layerKind + ("/" + std::to_string(entities.size()));
        entities.emplace_back(Json::Object{{"id", id},
                                           {"kind", layerKind},
                                           {"name", layer.name},
                                           {"placement", placementName(layer.placement)},
                                           {"attributes", Json::Object{{"op_type", layer.type}}}});
        Json::Array metrics;
        for (const auto& metric : layer.metrics)
            metrics.push_back(metricJson(metric, true));
        breakdowns.emplace_back(Json::Object{{"entity_id", id}, {"metrics", std::move(metrics)}});
    }
    Json::Array advice;
    for (const auto& finding : result.findings)
        advice.emplace_back(Json::Object{{"id", finding.id + "-" + std::to_string(advice.size())},
                                         {"category", "performance"},
                                         {"severity", severityName(finding.severity)},
                                         {"message", finding.message}});

    Json json = Json::Object{
        {"kind", "performance"}, {"status", mliaStatusOf(result.status)}, {"producer", producerOf(result)}};
    if (const auto origin = result.origin(); origin != Origin::Entered)
        json.set("mode", mliaModeOf(origin));
    return json.set("metrics", modelMetrics(result))
        .set("entity_kinds", Json::Array{Json::Object{{"id", layerKind}}})
        .set("entities", std::move(entities))
        .set("breakdowns", std::move(breakdowns))
        .set("advice", std::move(advice));
}

Json compatibilityResult(const Result& result)
{
    constexpr const char* kind = "npuscope_cpu_operator";
    Json::Array entities;
    Json::Array checks;
    for (const auto& op : result.cpuOperators) {
        const auto id = kind + ("/" + std::to_string(entities.size()));
        entities.emplace_back(Json::Object{{"id", id},
                                           {"kind", kind},
                                           {"name", op.name.empty() ? op.type : op.name},
                                           {"placement", "CPU"},
                                           {"attributes", Json::Object{{"op_type", op.type}}}});
        Json::Array reasons;
        for (const auto& reason : op.reasons)
            reasons.emplace_back(Json::Object{{"description", reason}, {"detail", ""}});
        checks.emplace_back(Json::Object{{"id", "npu_support_" + id},
                                         {"entity_id", id},
                                         {"status", "fail"},
                                         {"details", Json::Object{{"reasons", std::move(reasons)}}}});
    }
    return Json::Object{
        {"kind", "compatibility"},
        {"status",
         result.metrics[metric::npuTotalCycles] || result.placement == Placement::Npu ? "partial" : "incompatible"},
        {"producer", producerOf(result)},
        {"entity_kinds", Json::Array{Json::Object{{"id", kind}}}},
        {"entities", std::move(entities)},
        {"checks", std::move(checks)}};
}

Json targetOf(const Result& result)
{
    const auto& name = result.npu.id;
    const auto lastDash = name.rfind('-');
    Json component =
        Json::Object{{"type", "cpu"}, {"family", result.board.machine.empty() ? "unknown" : result.board.machine}};
    if (result.placement == Placement::Npu)
        component = Json::Object{{"type", "npu"},
                                 {"family", name.empty() ? "unknown" : name.substr(0, lastDash)},
                                 {"variant", name.substr(lastDash + 1)}};
    else if (result.placement != Placement::Cpu)
        component = Json::Object{{"type", result.placement == Placement::Gpu ? "gpu" : "soc"}, {"family", "unknown"}};
    return Json::Object{{"profile_name", name.empty() ? result.target : name},
                        {"target_type", component["type"]},
                        {"components", Json::Array{component}},
                        {"configuration", Json::Object{}},
                        {"description", result.target}};
}

} // namespace

std::string writeMlia(const Report& report)
{
    const auto& first = *report.results.at(0);
    Json::Array results;
    Json::Array backends;
    for (const auto& result : report.results) {
        if (result->name != first.name || result->npu.id != first.npu.id)
            throw BadInput(
                "one-model-only",
                "An MLIA document describes one model on one kind of accelerator, and these results have more.",
                "Name one run file, or choose one model (--model).");
        results.push_back(performanceResult(*result));
        const auto producer = producerOf(*result);
        if (std::ranges::none_of(backends, [&](const Json& backend) { return backend["id"].text() == producer; }))
            backends.emplace_back(Json::Object{
                {"id", producer},
                {"name", joined({producer == "npuscope" ? producer : "", result->runtime.describe()}, " with ")},
                {"version", result->runtime.version.empty() ? "unknown" : result->runtime.version},
                {"configuration", Json::Object{}}});
    }
    if (const auto& last = *report.results.back(); !last.cpuOperators.empty())
        results.push_back(compatibilityResult(last));

    // The schema demands a hash, which a log or a report cannot give.
    const bool hasHash = first.model && first.model->hash.size() == 64;
    const std::string format = first.model && first.model->format == ModelFormat::Onnx ? "onnx" : "tflite";
    const Json document =
        Json::Object{{"schema_version", "1.3.0"},
                     {"run_id", first.id},
                     {"timestamp", first.started},
                     {"tool", Json::Object{{"name", "npuscope"}, {"version", NPUSCOPE_VERSION}}},
                     {"target", targetOf(first)},
                     {"model",
                      Json::Object{{"name", first.name + "." + format},
                                   {"format", format},
                                   {"hash", hasHash ? first.model->hash : std::string(64, '0')}}},
                     {"context",
                      hasHash ? Json::Object{}
                              : Json::Object{{"notes", "The model file was not available, so its hash is all zeros."}}},
                     {"backends", std::move(backends)},
                     {"results", std::move(results)}};
    return withControlsEscaped(document.dump(2)) + "\n";
}

} // namespace npuscope
