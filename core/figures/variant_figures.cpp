#include "core/figures/variant_figures.h"

#include "core/analysis/model/headline.h"
#include "core/figures/captions.h"
#include "core/figures/prediction_tables.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

constexpr std::size_t mostVariantRows = 12;

const char* describeNeeds(Needs needs)
{
    constexpr std::array wordings{"nothing", "the application", "retraining"};
    return wordings.at(static_cast<std::size_t>(needs));
}

std::string briefOutputCheck(const PricedVariant& priced)
{
    const auto& variant = priced.variant;
    if (priced.run->status == RunStatus::Failed)
        return "failed";
    if (variant.needs == Needs::Retraining)
        return "timing only";
    if (!variant.areOutputsEqual)
        return "not checked";
    return *variant.areOutputsEqual ? "identical" : "differ";
}

/// "saves 1.05 ms, 35 %"
std::string briefSaving(const PricedVariant& priced)
{
    if (priced.isWithinNoise)
        return "no clear change";
    const double sign = priced.saving().orZero() < 0 ? -1 : 1;
    const auto& inFrame = priced.savings[metric::savedFrameTime];
    const bool frameDiffers = inFrame && briefTime(inFrame) != briefTime(priced.saving());
    return fmt::format("{} {}, {}{}", sign < 0 ? "costs" : "saves", briefTime(priced.saving() * sign),
                       briefShare(priced.savings[metric::savedShare] * sign),
                       frameDiffers ? "; " + briefTime(inFrame * sign) + " a frame" : "");
}

BarRow timedVariantRow(std::string label, const Result& run, Meaning meaning, const std::string& remark)
{
    const auto& time = run.headlineTime();
    BarRow row{.label = std::move(label),
               .key = run.id,
               .endLabel = joined({briefHeadline(run), remark.empty() ? "" : "(" + remark + ")"}, " ")};
    row.segments.push_back(
        {time.orZero(), meaning, time.origin() > Origin::Sampled, "", run.name + "\n" + row.endLabel});
    return row;
}

Meaning meaningOfPrice(const PricedVariant& priced)
{
    if (priced.isWithinNoise || priced.saving().orZero() == 0)
        return Meaning::Remainder;
    return priced.saving().orZero() > 0 ? Meaning::Faster : Meaning::Slower;
}

std::vector<Tuning> rankedOnly(std::vector<Tuning> tunings)
{
    for (auto& tuning : tunings)
        std::erase_if(tuning.variants, [](const PricedVariant& priced) { return !priced.saving(); });
    std::erase_if(tunings, [](const Tuning& tuning) { return tuning.variants.empty(); });
    return tunings;
}

std::string variantsTitle(const Tuning& tuning)
{
    const auto best = std::ranges::find(tuning.variants, Meaning::Faster, meaningOfPrice);
    if (best == tuning.variants.end())
        return "No change that was tried makes " + tuning.original->name + " faster";
    return fmt::format("{} takes {} less time with {}{}", tuning.original->name,
                       briefShare(best->savings[metric::savedShare]), best->variant.change,
                       best->variant.needs == Needs::Retraining ? ", after retraining" : "");
}

std::string conversionOf(const QuantisedEdge& edge)
{
    const auto type = edge.type == "uint8" || edge.type == "int16" ? edge.type : "int8";
    // The file holds a float, whose shortest spelling gives that very float again.
    const auto scale = static_cast<float>(edge.scale);
    const auto* role = edge.isInput ? "input" : "output";
    const auto comment =
        fmt::format("# {} {}: {}, scale {}, zero point {}\n", role, printable(edge.name), type, scale, edge.zeroPoint);
    const auto tensor = fmt::format("interpreter.get_{}_details()[{}][\"index\"]", role, edge.index);
    const auto offset = std::abs(static_cast<std::int64_t>(edge.zeroPoint));
    if (!edge.isInput)
        return fmt::format("{0}q = interpreter.get_tensor({1})\ny{2} = (q.astype(np.float32) {3} {4}) * {5}\n", comment,
                           tensor, edge.index, edge.zeroPoint < 0 ? '+' : '-', offset, scale);
    // The runtime multiplies by the reciprocal. Normalised pixels fall on ties, where dividing rounds the other way.
    return fmt::format("{0}q = np.round(x{2} * (np.float32(1) / np.float32({5}))) {3} {4}\n"
                       "q = np.clip(q, np.iinfo(np.{6}).min, np.iinfo(np.{6}).max)\n"
                       "interpreter.set_tensor({1}, q.astype(np.{6}))\n",
                       comment, tensor, edge.index, edge.zeroPoint < 0 ? '-' : '+', offset, scale, type);
}

} // namespace

Figure variantsFigure(const std::vector<Tuning>& tunings)
{
    auto shown = rankedOnly(tunings);
    if (shown.empty() && !tunings.empty())
        return {.title = "Changes and what they save",
                .chart = NoChart{"None of the changes that were tried has a price. The ranking says why."}};
    if (shown.empty())
        return {.title = "Changes and what they save",
                .chart = NoChart{"No change has a price yet. Try changes on a TFLite model: each variant is compiled, "
                                 "and predicted or measured."}};

    std::size_t leftOut = 0;
    for (const auto& tuning : shown)
        leftOut += tuning.variants.size();
    shown.resize(std::min(shown.size(), mostVariantRows / 3));
    Results runs;
    std::ranges::transform(shown, std::back_inserter(runs), &Tuning::original);
    const auto originals = runs;

    BarChart chart{.axisTitle = "time of one inference (ms)"};
    bool hasTimingOnly = false;
    for (auto& tuning : shown) {
        tuning.variants.resize(std::min(tuning.variants.size(), mostVariantRows / shown.size() - 1));
        leftOut -= tuning.variants.size();
        chart.rows.push_back(
            timedVariantRow(rowLabel(*tuning.original, originals), *tuning.original, Meaning::Whole, "as it is"));
        for (const auto& priced : tuning.variants) {
            chart.rows.push_back(
                timedVariantRow(priced.variant.label(), *priced.run, meaningOfPrice(priced), briefSaving(priced)));
            hasTimingOnly |= priced.variant.needs == Needs::Retraining;
        }
    }
    auto legend = legendFor(chart.rows,
                            {{Meaning::Whole, "original"},
                             {Meaning::Faster, "faster"},
                             {Meaning::Slower, "slower"},
                             {Meaning::Remainder, "no clear change"}});
    return {.title = variantsTitle(shown.front()),
            .subtitle = joined({"Each change was tried on the original, so savings may overlap",
                                leftOut > 0 ? formatCounted(leftOut, "smaller saving") + " left out" : ""},
                               "; "),
            .legend = std::move(legend),
            .chart = std::move(chart),
            .warning = hasTimingOnly ? "A variant for timing only gives wrong outputs until it is retrained." : "",
            .footer = footerFor(originals)};
}

Table variantsTable(const Tuning& tuning)
{
    const bool hasFrame = std::ranges::any_of(tuning.variants, [](const PricedVariant& priced) {
        return static_cast<bool>(priced.savings[metric::savedFrameTime]);
    });
    std::vector savings{metric::savedTime, metric::savedShare};
    if (hasFrame)
        savings.push_back(metric::savedFrameTime);

    Table table{.columns = {{"Change"}, {"Time", "ms", "Of one inference.", true}}};
    for (const auto name : savings)
        table.columns.push_back(metricColumn(name));
    table.columns.insert(table.columns.end(), {{"Needs"}, {"Outputs"}});
    Row original{tuning.original->id, {textCell("none (the original)"), headlineCell(*tuning.original)}};
    original.cells.resize(table.columns.size());
    table.rows.push_back(std::move(original));
    for (const auto& priced : tuning.variants) {
        const auto& variant = priced.variant;
        Row row{
            priced.run->id,
            {textCell(variant.change + (priced.isWithinNoise ? " (no clear change)" : "")), headlineCell(*priced.run)}};
        for (const auto name : savings)
            row.cells.push_back(metricCell(priced.savings, name));
        row.cells.push_back(textCell(describeNeeds(variant.needs)));
        row.cells.push_back({.text = briefOutputCheck(priced), .tooltip = describeVariant(priced)});
        table.rows.push_back(std::move(row));
    }
    return table;
}

std::string describeVariant(const PricedVariant& priced)
{
    std::vector<std::string> sentences;
    for (const auto& finding : priced.run->findings) {
        if (finding.severity == Severity::Error)
            sentences.push_back(finding.message);
    }
    if (!sentences.empty())
        return printable(joined(sentences, " "));
    if (!priced.saving())
        sentences.push_back("It has no rank: " + priced.saving().reason() + ".");
    if (priced.variant.needs == Needs::Retraining)
        sentences.emplace_back("It is for timing only: its outputs are wrong until the model is retrained.");
    sentences.push_back(priced.variant.outputCheck);
    if (!priced.variant.droppedOutputs.empty())
        sentences.emplace_back("The outputs that remain keep their names and their order, and are numbered afresh.");
    return printable(joined(sentences, " "));
}

std::string conversionCode(const Variant& variant)
{
    std::string inputs;
    std::string outputs;
    for (const auto& edge : variant.quantisedEdges)
        (edge.isInput ? inputs : outputs) += conversionOf(edge);
    return variant.quantisedEdges.empty() ? "" : inputs + "interpreter.invoke()\n" + outputs;
}

std::string describeRefusal(const RefusedChange& refused)
{
    return printable(joined({refused.id, refused.change.empty() ? "" : "(" + refused.change + ")"}, " ") + ": "
                     + refused.reason);
}

} // namespace npuscope
