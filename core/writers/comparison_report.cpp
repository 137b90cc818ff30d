#include "core/writers/comparison_report.h"

#include "core/analysis/model/layer_tree.h"
#include "core/figures/before_after_figure.h"
#include "core/figures/captions.h"
#include "core/figures/comparison_captions.h"
#include "core/figures/comparison_figures.h"
#include "core/text/json_for_terminal.h"
#include "core/text/strings.h"
#include "core/writers/markdown.h"
#include "core/writers/report.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace npuscope {
namespace {

/// How a format for people spells each kind of block.
struct BlockStyle {
    std::string (*text)(std::string_view);
    std::string (*table)(const Table&);
    const char* heading;
    const char* item;
};

/// The heaviest changes among the layers that changed.
Table changedLayersTable(Comparison comparison)
{
    constexpr std::size_t mostLayers = 12;
    std::erase_if(comparison.layers, [](const LayerChange& change) { return change.fate == LayerFate::Unchanged; });
    auto table = layerChangesTable(comparison);
    table.rows.resize(std::min(table.rows.size(), mostLayers));
    return table;
}

Table changedFunctionsTable(const Comparison& comparison)
{
    constexpr std::size_t mostFunctions = 12;
    auto table = functionChangesTable(comparison);
    table.rows.resize(std::min(table.rows.size(), mostFunctions));
    return table;
}

std::vector<std::string> remarksOn(const Comparison& comparison)
{
    std::vector<std::string> remarks{describeDelta(comparison)};
    if (comparison.cycles.interval)
        remarks.push_back(describeCycles(comparison));
    if (comparison.agreement.state != OutputAgreement::State::NoInput)
        remarks.push_back(describeAgreement(comparison.agreement));
    for (const auto& warning : comparison.warnings)
        remarks.push_back("Warning: " + warning);
    remarks.push_back(footerFor({comparison.baseline, comparison.candidate}));
    return remarks;
}

std::string writeBlocks(const ComparisonReport& report, const BlockStyle& style)
{
    std::vector<std::string> blocks;
    const auto addHeading = [&](const std::string& text) { blocks.push_back(style.heading + style.text(text) + "\n"); };
    const auto addTable = [&](const Table& table) { blocks.push_back(table.rows.empty() ? "" : style.table(table)); };
    const auto addList = [&](const std::vector<std::string>& items) {
        auto& block = blocks.emplace_back();
        for (const auto& item : items)
            block += style.item + style.text(item) + "\n";
    };

    const auto& runs = report.runs;
    addHeading("Comparison");
    addTable(comparisonTable(runs.comparisons));
    if (!runs.missing.empty())
        addList({"Only in the baseline: " + joined(runs.missing, ", ")});
    if (!runs.added.empty())
        addList({"Not in the baseline: " + joined(runs.added, ", ")});
    for (const auto& comparison : runs.comparisons) {
        addHeading(describeVerdict(comparison));
        addList(remarksOn(comparison));
        addTable(metricChangesTable(comparison));
        addTable(changedLayersTable(comparison));
        addTable(stageChangesTable(comparison));
        addTable(changedFunctionsTable(comparison));
    }
    if (report.failOver) {
        addHeading(
            fmt::format("The gate of {:g} % {}", *report.failOver, report.failures.empty() ? "passed" : "failed"));
        addList(report.failures);
    }
    return joined(blocks, "\n");
}

Json intervalJson(const std::optional<ConfidenceInterval>& interval)
{
    return interval ? Json(Json::Array{interval->low, interval->high}) : Json();
}

Json changeJson(const Change& change, const std::string& unit)
{
    Metrics metrics;
    metrics.set({"baseline", unit, change.before});
    metrics.set({"candidate", unit, change.after});
    metrics.set({"delta", unit, change.delta()});
    metrics.set({"delta_percent", "%", change.percent()});
    return toJson(metrics);
}

Json comparedRunJson(const Result& result)
{
    const auto& experiment = result.experiment;
    Metrics metrics;
    if (experiment.accuracy)
        metrics.set({"accuracy", experiment.accuracyName, {*experiment.accuracy, Origin::Entered}});
    return Json::Object{{"model", result.name},
                        {"id", result.id},
                        {"started", result.started},
                        {"target", result.target},
                        {"status", statusName(result.status)},
                        {"lever", experiment.whatChanged},
                        {"time_basis", comparedTimeName(result)},
                        {"headline_basis", shownTimeName(result)},
                        {"process_medians_ms", Json::arrayOf(result.latency.processMedians)},
                        {"metrics", toJson(metrics)}};
}

Json agreementJson(const OutputAgreement& agreement)
{
    constexpr std::array states{"not-recorded", "inputs-differ", "sizes-differ", "not-finite", "compared"};
    Json json = Json::Object{{"state", states.at(static_cast<std::size_t>(agreement.state))},
                             {"message", describeAgreement(agreement)}};
    if (agreement.state != OutputAgreement::State::Compared)
        return json;
    const auto finiteOrNull = [](double number) { return std::isfinite(number) ? Json(number) : Json(); };
    return json.set("cosine", agreement.cosine)
        .set("largest_difference", agreement.largestDifference)
        .set("same_top1", agreement.sameTop)
        .set("inputs", agreement.inputs)
        .set("worst_input", agreement.worstInput)
        .set("mean_cosine", agreement.meanCosine)
        .set("worst_snr_db", finiteOrNull(agreement.worstSignalToNoise))
        .set("mean_snr_db", finiteOrNull(agreement.meanSignalToNoise))
        .set("top1_agreement_percent", agreement.sameTopPercent());
}

Json cyclesJson(const Change& cycles)
{
    if (!cycles.delta())
        return {};
    return Json::Object{{"verdict", verdictName(cycles.verdict())},
                        {"metrics", changeJson(cycles, "cycles")},
                        {"interval_percent", intervalJson(cycles.percentInterval())}};
}

Json partChangesJson(const std::vector<PartChange>& parts)
{
    const auto numberOrNull = [](const Value& time) { return time ? Json(*time) : Json(); };
    Json::Array list;
    for (const auto& part : parts) {
        Json json = Json::Object{{"name", part.name}};
        if (!part.file.empty())
            json.set("file", part.file);
        json.set("baseline_ms", numberOrNull(part.time.before))
            .set("candidate_ms", numberOrNull(part.time.after))
            .set("metrics", changeJson(part.time, "ms"));
        list.push_back(std::move(json));
    }
    return list;
}

Json comparisonJson(const Comparison& comparison)
{
    Json::Array metrics;
    for (const auto& metric : comparison.metrics)
        metrics.emplace_back(Json::Object{{"name", metric.name}, {"metrics", changeJson(metric.change, metric.unit)}});
    Json::Array layers;
    const bool isInTime = sizeMetric(comparison.candidate->layers) == metric::time;
    for (const auto& change :
         matchLayers(comparison.baseline->layersAsObserved(), comparison.candidate->layersAsObserved())) {
        if (!change.isLeaf)
            continue;
        const auto& layer = comparison.layerOf(change);
        layers.emplace_back(Json::Object{{"name", layer.name},
                                         {"type", layer.type},
                                         {"status", fateName(change.fate)},
                                         {"metrics", changeJson(change.size, isInTime ? "ms" : "cycles")}});
    }
    const auto& time = comparison.time;
    return Json::Object{{"baseline", comparedRunJson(*comparison.baseline)},
                        {"candidate", comparedRunJson(*comparison.candidate)},
                        {"verdict", verdictName(time.verdict())},
                        {"metrics", changeJson(time, "ms")},
                        {"interval_ms", intervalJson(time.interval)},
                        {"interval_percent", intervalJson(time.percentInterval())},
                        {"headline", changeJson(comparison.headline, "ms")},
                        {"cycles", cyclesJson(comparison.cycles)},
                        {"same_model", !comparison.isOfOtherModel},
                        {"warnings", Json::arrayOf(comparison.warnings)},
                        {"agreement", agreementJson(comparison.agreement)},
                        {"changes", std::move(metrics)},
                        {"layers", std::move(layers)},
                        {"stages", partChangesJson(comparison.stages)},
                        {"functions", partChangesJson(comparison.functions)}};
}

} // namespace

std::string writeComparisonText(const ComparisonReport& report)
{
    return writeBlocks(report, {printable, alignedText, "", "  "});
}

std::string writeComparisonMarkdown(const ComparisonReport& report)
{
    return writeBlocks(report, {markdownText, markdownTable, "## ", "- "});
}

std::string writeComparisonJson(const ComparisonReport& report)
{
    Json::Array comparisons;
    for (const auto& comparison : report.runs.comparisons)
        comparisons.push_back(comparisonJson(comparison));
    Json json = Json::Object{{"schema", 1},
                             {"comparisons", std::move(comparisons)},
                             {"missing", Json::arrayOf(report.runs.missing)},
                             {"added", Json::arrayOf(report.runs.added)}};
    if (report.failOver)
        json.set("gate",
                 Json::Object{{"fail_over_percent", *report.failOver},
                              {"passed", report.failures.empty()},
                              {"failures", Json::arrayOf(report.failures)}});
    return withControlsEscaped(json.dump(2)) + "\n";
}

} // namespace npuscope
