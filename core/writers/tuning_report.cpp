#include "core/writers/tuning_report.h"

#include "core/figures/variant_figures.h"
#include "core/text/json_for_terminal.h"
#include "core/text/strings.h"
#include "core/writers/report.h"

#include <algorithm>

namespace npuscope {
namespace {

VariantFiles filesOfRun(const Result& run, const VariantFilesByRun& files)
{
    const auto found = files.find(run.id);
    return found == files.end() ? VariantFiles{} : found->second;
}

std::string withIndent(std::string_view text, std::size_t depth)
{
    std::string indented;
    for (const auto line : lines(trimmed(text)))
        indented.append(depth, ' ').append(line).append("\n");
    return indented;
}

std::string variantParagraph(const PricedVariant& priced, const VariantFiles& files, bool showsCode)
{
    constexpr std::size_t depth = 4;
    auto text = withIndent(printable(priced.variant.label()), 2);
    text += "    " + wrappedText(describeVariant(priced), depth) + "\n";
    for (const auto& file : {files.rewritten, files.compiled}) {
        if (!file.empty())
            text += withIndent(printable(file.string()), depth);
    }
    if (const auto code = conversionCode(priced.variant); showsCode && !code.empty())
        text += withIndent("The application converts for itself:", depth) + withIndent(code, depth + 2);
    return text;
}

Json pathOrNull(const Path& path)
{
    return path.empty() ? Json() : Json(path.string());
}

std::string firstErrorOf(const Result& run)
{
    const auto error = std::ranges::find(run.findings, Severity::Error, &Finding::severity);
    return error == run.findings.end() ? std::string() : error->message;
}

/// What an original and a variant both have. `time` is the one that they are ranked by.
Json tunedRunJson(Json json, const Result& run, const Metrics& savings, const VariantFiles& files)
{
    Metrics metrics;
    metrics.set(metric::time, run.headlineTime());
    for (const auto* list : {&savings, &run.metrics}) {
        for (const auto& metric : *list)
            metrics.set(metric);
    }
    json.set("run", run.id).set("status", statusName(run.status));
    if (const auto error = firstErrorOf(run); !error.empty())
        json.set("reason", error);
    return json.set("compiled_file", pathOrNull(files.compiled)).set("metrics", toJson(metrics));
}

Json pricedVariantJson(const PricedVariant& priced, const VariantFiles& files)
{
    const auto event = toEvent(priced.variant);
    Json json;
    for (const auto* key : {"id", "change", "needs", "outputs_equal", "output_check", "dropped_outputs", "quantised"})
        json.set(key, event[key]);
    if (const auto code = conversionCode(priced.variant); !code.empty())
        json.set("python", code);
    json.set("timing_only", priced.variant.needs == Needs::Retraining)
        .set("within_noise", priced.isWithinNoise)
        .set("file", pathOrNull(files.rewritten));
    return tunedRunJson(std::move(json), *priced.run, priced.savings, files);
}

} // namespace

std::string describeTuning(const Tuning& tuning, const VariantFilesByRun& files)
{
    std::vector<std::string> paragraphs;
    if (tuning.original->headlineTime())
        paragraphs.push_back(alignedText(variantsTable(tuning)));
    if (const auto error = firstErrorOf(*tuning.original); !error.empty())
        paragraphs.push_back("  " + wrappedText(printable(error), 2) + "\n");
    for (const auto& priced : tuning.variants)
        paragraphs.push_back(variantParagraph(priced, filesOfRun(*priced.run, files), !files.empty()));
    std::string refusals;
    for (const auto& refused : tuning.refused)
        refusals.append("    ").append(wrappedText(describeRefusal(refused), 6)).append("\n");
    if (!refusals.empty())
        paragraphs.push_back("  Not made\n" + refusals);
    return joined(paragraphs, "\n");
}

std::string writeTuningJson(const std::vector<Tuning>& tunings, const VariantFilesByRun& files)
{
    Json::Array models;
    for (const auto& tuning : tunings) {
        Json::Array variants;
        for (const auto& priced : tuning.variants)
            variants.push_back(pricedVariantJson(priced, filesOfRun(*priced.run, files)));
        Json::Array refusals;
        for (const auto& refused : tuning.refused)
            refusals.push_back(toEvent(refused).fields);
        const auto& original = *tuning.original;
        auto json = tunedRunJson(Json::Object{{"model", original.name}, {"target", original.target}}, original, {},
                                 filesOfRun(original, files));
        models.push_back(json.set("variants", std::move(variants)).set("refused", std::move(refusals)));
    }
    return withControlsEscaped(Json(Json::Object{{"schema", 1}, {"models", std::move(models)}}).dump(2)) + "\n";
}

} // namespace npuscope
