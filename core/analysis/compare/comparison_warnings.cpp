#include "core/analysis/compare/comparison_warnings.h"

#include "core/analysis/compare/comparison.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <cmath>
#include <fmt/format.h>

namespace npuscope {
namespace {

/// Something about a run that bears on its speed. The text is empty where it is unknown or does not apply.
struct Condition {
    std::string name;
    std::string text;
};

std::string npuClockText(const Result& result)
{
    const auto& clock = result.metrics[metric::npuClock];
    return clock ? formatFrequency(*clock) + (clock.restsOnAssumedClock() ? " (assumed)" : "") : "";
}

std::string inputShapesText(const Result& result)
{
    if (!result.model)
        return {};
    std::vector<std::string> shapes;
    shapes.reserve(result.model->inputs.size());
    for (const auto& input : result.model->inputs)
        shapes.push_back(describeTensors({{.shape = input.shape}}));
    return joined(shapes, " + ");
}

std::string delegateOptionsText(const RunSettings& settings)
{
    return settings.delegateOptions.empty() ? "none" : joined(describeDelegateOptions(settings.delegateOptions), " ");
}

std::vector<Condition> conditionsOf(const Result& result)
{
    const auto& settings = result.settings;
    const bool isTimed = static_cast<bool>(comparedTime(result));
    const bool ran = result.source == RunSource::Board;
    const auto when = [](bool applies, std::string_view text) { return std::string(applies ? text : ""); };
    std::vector<Condition> conditions{
        {"Origin", when(isTimed, originName(comparedTime(result).origin()))},
        {"Kind of time", when(isTimed, comparedTimeName(result))},
        {"Board", result.target},
        {"Chip", result.board.soc},
        {"Placement", when(isTimed && result.isOfModel(), placementName(result.placement))},
        {"NPU clock", npuClockText(result)},
        {"SDK", result.board.describeRelease()},
        {"Runtime", result.runtime.describe()},
        {"Frame source", result.frameSource},
        {"Thread count", when(ran, std::to_string(settings.threads))},
        {"XNNPACK", when(ran, settings.xnnpack ? "on" : "off")},
        {"Delegate set-up", when(ran, delegateOptionsText(settings))},
        {"Pacing", when(ran, settings.rate > 0 ? fmt::format("{:g} FPS", settings.rate) : "back to back")},
        {"Warm-up", when(ran, std::to_string(settings.warmup))},
        {"Interleaving", when(ran, settings.interleaved ? "on" : "off")},
        {"Signature", when(isTimed, result.model ? printable(result.model->signature) : "")},
        {"Input shape", when(isTimed, inputShapesText(result))},
        {"Graph optimisation",
         when(ran, settings.optimisationLevel ? std::to_string(*settings.optimisationLevel) : "auto")},
    };
    for (const auto& [name, text] : result.compilation)
        conditions.push_back({name, text});
    return conditions;
}

void addFlaws(std::vector<std::string>& warnings, const Result& result, const char* role)
{
    if (result.status == RunStatus::Failed)
        warnings.push_back(fmt::format("The {} failed.", role));
    else if (result.status != RunStatus::Complete)
        warnings.push_back(fmt::format("The {} is a partial run.", role));
    if (result.finding(finding::clockChanged))
        warnings.push_back(fmt::format("A clock changed while the {} ran.", role));
    if (result.finding(finding::boardBusy))
        warnings.push_back(fmt::format("The board was busy while the {} ran.", role));
}

} // namespace

bool followOnePace(const Result& baseline, const Result& candidate)
{
    const auto isPaced = [](const Result& result) { return result.placement == Placement::Cpu && result.latency.pace; };
    return isPaced(baseline) && isPaced(candidate) && baseline.target == candidate.target
        && baseline.board.soc == candidate.board.soc && baseline.board.machine == candidate.board.machine;
}

std::vector<std::string> comparisonWarnings(const Result& baseline, const Result& candidate)
{
    std::vector<std::string> warnings;
    const auto after = conditionsOf(candidate);
    for (const auto& [name, before] : conditionsOf(baseline)) {
        const auto other = std::ranges::find(after, name, &Condition::name);
        if (other != after.end() && !before.empty() && !other->text.empty() && before != other->text)
            warnings.push_back(fmt::format("{} differs: {} → {}.", name, before, other->text));
    }
    constexpr double notablePercent = 10;
    if (const double percent = followOnePace(baseline, candidate)
            ? 100 * (baseline.latency.pace->serial / candidate.latency.pace->serial - 1)
            : 0;
        std::abs(percent) >= notablePercent)
        warnings.push_back(fmt::format("The processor ran {:.0f} % {} for the candidate, which the verdict discounts.",
                                       std::abs(percent), percent > 0 ? "faster" : "slower"));
    addFlaws(warnings, baseline, "baseline");
    addFlaws(warnings, candidate, "candidate");
    return warnings;
}

} // namespace npuscope
