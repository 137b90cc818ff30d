#include "core/figures/comparison_figures.h"

#include "core/figures/bar_limits.h"
#include "core/figures/captions.h"
#include "core/figures/comparison_captions.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

Meaning verdictMeaning(Verdict verdict)
{
    if (verdict == Verdict::Faster)
        return Meaning::Faster;
    return verdict == Verdict::Slower ? Meaning::Slower : Meaning::Remainder;
}

BarRow comparedRow(const Result& result, const Results& among, Meaning meaning, const std::string& remark,
                   const std::string& tooltip)
{
    const auto time = shownTime(result);
    BarRow row{.label = variantName(result, among),
               .key = result.id,
               .endLabel = joined({time ? briefTime(time) : "no time", remark.empty() ? "" : "(" + remark + ")"}, " ")};
    if (time)
        row.segments.push_back({*time, meaning, time.origin() > Origin::Sampled, "", tooltip});
    return row;
}

std::string verdictsTitle(const std::vector<Comparison>& comparisons, const Results& runs)
{
    if (comparisons.size() == 1)
        return describeVerdict(comparisons[0]);
    if (std::ranges::all_of(comparisons, &Comparison::isOfOtherModel))
        return fmt::format("{} has no variant to judge", runs[0]->name);
    std::vector<std::string> parts;
    for (const auto& [verdict, wording] :
         {std::pair(Verdict::Faster, "faster"), std::pair(Verdict::Slower, "slower"),
          std::pair(Verdict::NoClearChange, "with no clear change"), std::pair(Verdict::NotJudged, "not judged")}) {
        const auto count = std::ranges::count(comparisons, verdict, &Comparison::shownVerdict);
        if (count > 0)
            parts.push_back(fmt::format("{} {}", count, wording));
    }
    const bool hasOneBaseline = runs.size() == comparisons.size() + 1;
    return fmt::format("Against {}: {}", hasOneBaseline ? runs[0]->name : "the baselines", joined(parts, ", "));
}

const char* explainVerdicts(const std::vector<Comparison>& comparisons)
{
    if (std::ranges::all_of(comparisons, &Comparison::isOfOtherModel))
        return "These are other models. If one is a variant, record what changed to have it judged";
    if (std::ranges::any_of(comparisons, &Comparison::isOfPredictions))
        return "These are predictions, which have no interval. Only a board can prove a gain";
    const bool isAnyByMedian = std::ranges::any_of(
        comparisons, [](const Comparison& each) { return each.time.interval && isJudgedByAnotherTime(each); });
    return isAnyByMedian ? "A change is clear when the 95 % interval of its median excludes zero"
                         : "A change is clear when its 95 % interval excludes zero";
}

/// Each warning once, with whom it concerns unless that is everyone. A chart has room for a few only.
std::string sharedWarning(const std::vector<Comparison>& comparisons, const Results& runs)
{
    constexpr std::size_t mostWarnings = 3;
    std::vector<std::string> seen;
    std::vector<std::string> parts;
    for (const auto& comparison : comparisons) {
        for (const auto& warning : comparison.warnings) {
            if (std::ranges::count(seen, warning) > 0)
                continue;
            seen.push_back(warning);
            const std::size_t count = std::ranges::count_if(
                comparisons, [&](const Comparison& each) { return std::ranges::count(each.warnings, warning) > 0; });
            const auto whom = count == 1 ? variantName(*comparison.candidate, runs) : formatCounted(count, "run");
            parts.push_back(count == comparisons.size()
                                ? warning
                                : fmt::format("{} for {}.", warning.substr(0, warning.size() - 1), whom));
        }
    }
    if (parts.size() > mostWarnings) {
        parts.resize(mostWarnings);
        parts.push_back(fmt::format("And {} more.", seen.size() - mostWarnings));
    }
    return joined(parts, " ");
}

/// Accuracies with different names do not share an axis.
Results withCommonestAccuracy(Results results)
{
    const auto nameOf = [](const ResultPtr& result) { return result->experiment.accuracyName; };
    std::map<std::string, int> counts;
    for (const auto& result : results)
        ++counts[nameOf(result)];
    const auto commonest = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
    std::erase_if(results, [&](const ResultPtr& result) { return nameOf(result) != commonest; });
    return results;
}

/// The largest changes, as many as the chart has bars for with their baselines.
std::vector<Comparison> largestChanges(const std::vector<Comparison>& comparisons)
{
    std::vector<double> sizes;
    sizes.reserve(comparisons.size());
    for (const auto& comparison : comparisons)
        sizes.push_back(std::abs(comparison.time.percent().orZero()));
    for (auto count = std::min(comparisons.size(), mostBars);; --count) {
        const auto isKept = amongHighest(sizes, count);
        std::vector<Comparison> kept;
        for (std::size_t index = 0; index < comparisons.size(); ++index) {
            if (isKept[index])
                kept.push_back(comparisons[index]);
        }
        if (comparedRuns(kept).size() <= mostBars)
            return kept;
    }
}

std::string describeLeftOut(const std::vector<Comparison>& comparisons, std::size_t drawn)
{
    if (drawn < comparisons.size())
        return fmt::format("The {} largest changes of {}. ", drawn, comparisons.size());
    const auto others = comparisons.front().runsLeftOut;
    return others == 0 ? "" : fmt::format("The latest {} of {} runs. ", drawn, drawn + others);
}

/// Leaves their labels to the points that fewest others beat in both time and score. Returns a remark if any lost one.
std::string keepLeadingLabels(std::vector<ScatterPoint>& points)
{
    if (points.size() <= mostBars)
        return {};
    std::vector<double> scores;
    scores.reserve(points.size());
    for (const auto& point : points) {
        const auto beatsIt = [&](const ScatterPoint& other) {
            return other.position.x < point.position.x && other.position.y > point.position.y;
        };
        scores.push_back(-static_cast<double>(std::ranges::count_if(points, beatsIt)));
    }
    const auto isNamed = amongHighest(scores, mostBars);
    for (std::size_t index = 0; index < points.size(); ++index) {
        if (!isNamed[index])
            points[index].label.clear();
    }
    return fmt::format("{} runs, of which the leading ones are named", points.size());
}

} // namespace

Figure comparisonFigure(const std::vector<Comparison>& comparisons)
{
    if (comparisons.empty())
        return {.title = "Compare",
                .chart = NoChart{
                    "Select a run and pin it as the baseline. Then change one thing and measure again: each other run "
                    "is judged against it."}};

    const auto runs = comparedRuns(comparisons);
    const auto basis = shownTimeName(*runs[0]);
    const bool hasOneBasis =
        std::ranges::all_of(runs, [&](const ResultPtr& run) { return shownTimeName(*run) == basis; });
    BarChart chart{.axisTitle = fmt::format("{} (ms)", hasOneBasis ? basis : "time")};
    const auto drawn = largestChanges(comparisons);
    ResultPtr baseline;
    for (const auto& comparison : drawn) {
        if (std::exchange(baseline, comparison.baseline) != comparison.baseline)
            chart.rows.push_back(comparedRow(*baseline, runs, Meaning::Whole, "baseline",
                                             "Baseline: " + briefTime(comparison.headline.before)));
        const auto percent = comparison.headline.percent();
        auto lines = comparison.warnings;
        lines.insert(lines.begin(),
                     {describeVerdict(comparison), describeDelta(comparison), describeCycles(comparison)});
        chart.rows.push_back(comparedRow(*comparison.candidate, runs, verdictMeaning(comparison.shownVerdict()),
                                         percent ? briefPercent(percent) : "", joined(lines, "\n")));
    }

    const auto has = [&](Verdict verdict) {
        return std::ranges::any_of(drawn, [&](const Comparison& each) { return each.shownVerdict() == verdict; });
    };
    auto legend = legendFor(
        chart.rows,
        {{Meaning::Whole, "baseline"},
         {Meaning::Faster, "faster"},
         {Meaning::Slower, "slower"},
         {Meaning::Remainder,
          joined({has(Verdict::NoClearChange) ? "no clear change" : "", has(Verdict::NotJudged) ? "not judged" : ""},
                 " or ")}});
    return {.title = verdictsTitle(comparisons, runs),
            .subtitle = comparisons.size() == 1
                ? describeDelta(comparisons[0])
                : describeLeftOut(comparisons, drawn.size()) + explainVerdicts(comparisons),
            .legend = std::move(legend),
            .chart = std::move(chart),
            .warning = sharedWarning(comparisons, runs),
            .footer = footerFor(runs)};
}

Figure loneBaselineFigure(const Result& baseline)
{
    return {.title = "Compare",
            .chart = NoChart{fmt::format("The baseline is {}, at {}. Change one thing and measure again.",
                                         variantName(baseline, {}), briefTime(shownTime(baseline)))}};
}

Figure accuracyFigure(const Results& results)
{
    auto scored = results;
    std::erase_if(scored, [](const ResultPtr& result) { return !result->experiment.accuracy || !shownTime(*result); });
    if (scored.empty())
        return {.title = "Accuracy against speed",
                .chart =
                    NoChart{"Record the accuracy of each run, from your own evaluation, to see what speed costs."}};

    const auto shown = withCommonestAccuracy(scored);
    const auto& givenName = shown[0]->experiment.accuracyName;
    const auto name = givenName.empty() ? "accuracy" : givenName;
    ScatterChart chart{.xTitle = "time (ms)", .yTitle = name};
    // The footer gives an origin that all of many points share, which leaves the labels' room to their names.
    const bool hasOneOrigin = shown.size() > 4 && std::ranges::all_of(shown, [&](const ResultPtr& result) {
                                  return shownTime(*result).origin() == shownTime(*shown[0]).origin();
                              });
    std::vector<LegendEntry> legend;
    for (const auto& result : shown) {
        const auto time = shownTime(*result);
        const double accuracy = *result->experiment.accuracy;
        const auto& whatChanged = result->experiment.whatChanged;
        const bool isChangeUnique =
            std::ranges::count(shown, whatChanged, [](const ResultPtr& each) { return each->experiment.whatChanged; })
            == 1;
        const LegendEntry entry{"on the " + std::string(placementName(result->placement)),
                                meaningOf(result->placement)};
        if (std::ranges::count(legend, entry) == 0)
            legend.push_back(entry);
        chart.points.push_back(
            {{*time, accuracy},
             (!whatChanged.empty() && isChangeUnique ? whatChanged : variantName(*result, shown))
                 + (!hasOneOrigin && time.origin() > Origin::Sampled ? fmt::format(", {}", originName(time.origin()))
                                                                     : ""),
             result->id,
             entry.meaning,
             fmt::format("{}\n{} ({})\n{}: {:g} (entered)", variantName(*result, shown), briefTime(time),
                         originName(time.origin()), name, accuracy)});
    }

    const auto fastest = std::ranges::min(chart.points, {}, [](const ScatterPoint& point) { return point.position.x; });
    const double best =
        std::ranges::max(chart.points, {}, [](const ScatterPoint& point) { return point.position.y; }).position.y;
    const auto remark = keepLeadingLabels(chart.points);
    // The title judges nothing, since a lower score may be the better one, as with an error.
    return {
        .title = shown.size() == 1
            ? fmt::format("{} scores {:g} in {} ms", fastest.label, best, formatBrief(fastest.position.x))
            : fmt::format("The fastest run, {}, scores {:g}{}", fastest.label, fastest.position.y,
                          fastest.position.y == best ? ", the highest" : fmt::format("; the highest is {:g}", best)),
        .subtitle = joined({name + " against time", remark,
                            shown.size() < scored.size()
                                ? formatCounted(scored.size() - shown.size(), "run") + " with another measure left out"
                                : ""},
                           "; "),
        .legend = std::move(legend),
        .chart = std::move(chart),
        .footer = footerFor(shown) + ", accuracy entered"};
}

} // namespace npuscope
