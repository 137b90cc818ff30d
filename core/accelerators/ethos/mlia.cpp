#include "core/accelerators/ethos/mlia.h"

#include "core/accelerators/ethos/state.h"
#include "core/text/strings.h"

#include <algorithm>
#include <array>
#include <filesystem>

namespace npuscope {
namespace {

/// MLIA prints its document among its other messages, so it is taken from the first line that opens a brace to the
/// brace that closes it, or to the end of a text that is cut off.
std::string_view documentIn(std::string_view text)
{
    const auto start = trimmed(text.substr(0, 64)).starts_with('{') ? text.find('{') : text.find("\n{");
    text.remove_prefix(std::min(start, text.size()));
    int depth = 0;
    bool isInString = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (isInString && text[i] == '\\')
            ++i;
        else if (text[i] == '"')
            isInString = !isInString;
        else if (!isInString && text[i] == '{')
            ++depth;
        else if (!isInString && text[i] == '}' && --depth == 0)
            return text.substr(0, i + 1);
    }
    return text;
}

Json parseDocument(const std::string& text)
{
    auto document = Json::parse(documentIn(text));
    return document.has("results") ? document : standardizeLegacyMlia(document);
}

Origin originOf(const Json& result)
{
    const auto mode = result["mode"].text();
    const auto producer = result["producer"].text();
    if (mode == "measured")
        return Origin::Measured;
    if (mode == "simulated" || producer.starts_with("corstone"))
        return Origin::Simulated;
    return mode == "predicted" || producer == "vela" ? Origin::Estimated : Origin::Entered;
}

/// "ethos-u65-256", from the component if there is one and otherwise from the profile's name.
std::string acceleratorOf(const Json& target)
{
    for (const auto& component : target["components"].items()) {
        const auto& variant = component["variant"];
        if (component["type"].text() == "npu")
            return joined(
                {component["family"].text(), variant.number() ? std::to_string(variant.integer()) : variant.text()},
                "-");
    }
    return target["profile_name"].text();
}

std::string describeProducer(const Json& document, const Json& result)
{
    const auto producer = result["producer"].text();
    std::string version;
    for (const auto& backend : document["backends"].items()) {
        if (backend["id"].text() == producer && backend["version"].text() != "unknown")
            version = backend["version"].text();
    }
    // MLIA makes Vela use Regor from the plugin that also introduced entities; before, the core is not on record.
    const bool isRegor = result.has("entities") && result["kind"].text() == "performance" && version >= "5";
    return producer == "vela" ? joined({"Vela", version, isRegor ? "(Regor core)" : "(core not known)"}, " ")
                              : joined({producer, version}, " ");
}

/// The older Ethos-U plugin reports the last layer's metrics as the model's. Its breakdowns state no policy, but
/// cycles and MACs are known to add up.
Metrics sumsOfLayers(const std::vector<Layer>& layers)
{
    Metrics sums;
    for (const auto name :
         {metric::opCycles, metric::npuCycles, metric::sramAccessCycles, metric::dramAccessCycles, metric::macCount}) {
        Value sum = Value::zero();
        for (const auto& layer : layers)
            sum = sum + layer.metrics[name];
        sums.set({name == metric::opCycles ? metric::totalCycles : name, name == metric::macCount ? "count" : "cycles",
                  sum});
    }
    return sums;
}

void repairUnits(Metrics& metrics)
{
    if (const auto* time = metrics.find(metric::batchInferenceTime); time && time->unit == "seconds") {
        metrics.set({time->name, "ms", time->value});
        if (!metrics[metric::inferenceTime])
            metrics.set({metric::inferenceTime, "ms", metrics[metric::batchInferenceTime]});
    }
    // Some plugins label KiB as bytes. The SRAM in use cannot be far below the peak of activations that it holds.
    const auto& sram =
        metrics[metric::sramMemoryUsed] ? metrics[metric::sramMemoryUsed] : metrics[metric::sramMemoryAreaSize];
    const auto ratio = sram / metrics[metric::peakActivationMemory];
    if (!ratio || *ratio == 0 || *ratio > 0.01)
        return;
    for (const auto& metric : Metrics(metrics)) {
        if (metric.name.ends_with("_memory_used") || metric.name.ends_with("_memory_area_size"))
            metrics.set({metric.name, "bytes", metric.value * 1024});
    }
}

void foldResult(Run& run, const Json& result)
{
    const auto origin = originOf(result);
    auto metrics = readMliaMetrics(result["metrics"], origin);
    if (result["kind"].text() == "compatibility") {
        claimEthosState(run).cpuOperators = readMliaChecks(result);
    } else {
        // The simulator has no figures per layer; any that stand beside its result are Vela's.
        run.givenLayers = readMliaLayers(result, origin == Origin::Simulated ? Origin::Estimated : origin);
        if (metrics.find(metric::opCycles) && !metrics.find(metric::totalCycles)) {
            metrics = sumsOfLayers(run.givenLayers);
            run.notes.push_back({"mlia-last-layer",
                                 "This MLIA plugin reports the last layer's figures as the model's, so the totals here "
                                 "are sums over the layers.",
                                 ""});
        }
    }
    repairUnits(metrics);
    for (const auto& metric : metrics) {
        if (metric.value || !run.given[metric.name])
            run.given.set(metric);
    }

    for (const auto* key : {"advice", "advices"}) {
        for (const auto& advice : result[key].items())
            claimEthosState(run).advice.push_back(
                {"mlia-advice", severityNamed(lowered(advice["severity"].text())), advice["message"].text()});
    }
    for (const auto& warning : result["warnings"].texts())
        claimEthosState(run).advice.push_back({finding::mliaWarning, Severity::Info, warning});
    if (const auto status = result["status"].text(); status == "failed" || !result["errors"].items().empty())
        run.problems.push_back(
            {"mlia-failed",
             joined({"MLIA reports a failure.", result["status_summary"].text(), joined(result["errors"].texts(), " ")},
                    " "),
             ""});
}

} // namespace

bool looksLikeMlia(std::string_view whole)
{
    const auto text = documentIn(whole);
    const auto has = [&](const char* key) { return contains(text, '"' + std::string(key) + '"'); };
    return !has("$schema")
        && ((has("schema_version") && has("results")) || has("performance_metrics") || has("layerwise_metrics")
            || has("operators_stats"));
}

bool mayHoldMlia(std::string_view piece)
{
    // Most logs have no quote, and then one search does for four.
    if (piece.find('"') == std::string_view::npos)
        return false;
    return std::ranges::any_of(
        std::array{"schema_version", "performance_metrics", "layerwise_metrics", "operators_stats"},
        [&](const char* key) { return contains(piece, '"' + std::string(key) + '"'); });
}

std::vector<std::vector<Event>> importMlia(const std::string& fileName, const std::string& text)
{
    const auto document = parseDocument(text);
    const auto& results = document["results"].items();
    std::vector<std::size_t> chosen;
    for (std::size_t index = 0; index < results.size(); ++index) {
        if (results[index]["kind"].text() == "performance")
            chosen.push_back(index);
    }
    if (results.empty())
        throw BadInput("no-results", fileName + " is MLIA output without any result.",
                       "Run mlia check again, and look at its log.");
    if (chosen.empty())
        chosen.push_back(0);

    const auto& model = document["model"];
    const ModelInfo info{
        .fileName = model["name"].text(), .hash = model["hash"].text(), .bytes = model["size_bytes"].integer()};
    std::vector<std::vector<Event>> runs;
    for (const auto index : chosen) {
        const auto target = joined({"MLIA", results[index]["producer"].text(), acceleratorOf(document["target"])}, " ");
        const auto source = originOf(results[index]) == Origin::Estimated ? RunSource::Estimate : RunSource::Report;
        runs.push_back(
            {runHeader(std::filesystem::path(info.fileName.empty() ? fileName : info.fileName).stem(), source, target),
             toEvent(info), Event("mlia", {{"result", index}}, text), endEvent()});
    }
    return runs;
}

void foldMlia(Run& run, const Event& event)
{
    const auto document = parseDocument(event.payload);
    const auto& results = document["results"].items();
    for (std::size_t index = 0; index < results.size(); ++index) {
        const bool isOwn = std::cmp_equal(index, event["result"].integer());
        if (isOwn)
            run.runtime.name = describeProducer(document, results[index]);
        if (isOwn || results[index]["kind"].text() == "compatibility")
            foldResult(run, results[index]);
    }
    auto& state = claimEthosState(run);
    state.npuId = acceleratorOf(document["target"]);
    // Older plugins leave the size out of their own profiles' names.
    state.hasCustomProfile = !acceleratorOf(document["target"]).starts_with(document["target"]["profile_name"].text());
    state.isSimulated = std::ranges::any_of(
        run.given, [](const Metric& metric) { return metric.value && metric.value.origin() == Origin::Simulated; });
}

} // namespace npuscope
