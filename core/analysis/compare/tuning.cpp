#include "core/analysis/compare/tuning.h"

#include "core/analysis/compare/comparison.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace npuscope {
namespace {

/// A run of the same file under the same conditions serves as well as the one that the variant was made beside.
bool mayStandInForOriginal(const Result& candidate, const Result& run, const Variant& variant)
{
    const auto& own = run.settings;
    const auto& other = candidate.settings;
    return !candidate.variant && candidate.name == variant.model && candidate.target == run.target
        && candidate.headlineTime() && sourceHashOf(candidate) == variant.originalHash
        && (other.vela == own.vela || variant.id == variant_id::otherCompiler) && other.threads == own.threads
        && other.useNpu == own.useNpu && other.xnnpack == own.xnnpack && other.rate == own.rate;
}

ResultPtr originalOf(const Result& run, const Variant& variant, const Results& results)
{
    ResultPtr standIn;
    for (const auto& candidate : results) {
        if (candidate->id == variant.originalRun && !candidate->variant)
            return candidate;
        if (mayStandInForOriginal(*candidate, run, variant) && (!standIn || candidate->started >= standIn->started))
            standIn = candidate;
    }
    return standIn;
}

/// Empty for a variant whose saving counts.
std::string whyUnranked(const Result& original, const Result& run, const Variant& variant)
{
    if (run.status == RunStatus::Running)
        return "it is still running";
    if (!run.headlineTime() || !original.headlineTime())
        return run.headlineTime() ? "the original has no time" : "it has no time";
    if (!variant.areOutputsEqual.value_or(true))
        return "its outputs differ from the original's";
    if (variant.id == variant_id::otherCompiler && run.source == RunSource::Estimate)
        return "compilers estimate differently, so only a board can tell which file is faster";
    return {};
}

bool differsByNoiseOnly(const Result& original, const Result& run)
{
    const auto interval = modelTimeInterval(original, run);
    return interval && interval->low <= 0 && interval->high >= 0;
}

PricedVariant priceVariant(const Result& original, const ResultPtr& run, const Variant& variant, const FrameTime* frame)
{
    PricedVariant priced{
        .run = run, .variant = variant, .before = original.headlineTime(), .after = run->headlineTime()};
    const auto reason = whyUnranked(original, *run, variant);
    const auto time = reason.empty() ? priced.before - priced.after : Value::unavailable(reason);
    const auto share = time / priced.before * 100;
    priced.savings.set(metric::savedTime, time);
    priced.savings.set(metric::savedShare, share);
    if (frame)
        priced.savings.set(metric::savedFrameTime, time ? savingInFrame(*frame, original.name, time, share) : time);
    priced.isWithinNoise = time && differsByNoiseOnly(original, *run);
    return priced;
}

double rankOfVariant(const PricedVariant& priced)
{
    return priced.saving() ? *priced.saving() : std::numeric_limits<double>::lowest();
}

/// The frame's saving comes first where there is one, since a model may be called twice, or seldom.
std::pair<double, double> rankOfTuning(const Tuning& tuning)
{
    if (tuning.variants.empty())
        return {0, std::numeric_limits<double>::lowest()};
    const auto& best = tuning.variants.front();
    return {best.savings[metric::savedFrameTime].orZero(), rankOfVariant(best)};
}

/// Takes in a later run of the original, and forgets what was tried on another file of the same name.
void adoptOriginal(Tuning& tuning, const ResultPtr& original)
{
    if (tuning.original && (tuning.original == original || tuning.original->started > original->started))
        return;
    if (tuning.original && sourceHashOf(*tuning.original) != sourceHashOf(*original))
        tuning = {};
    tuning.original = original;
    for (const auto& refused : original->refusedChanges) {
        std::erase_if(tuning.refused, [&](const RefusedChange& earlier) {
            return earlier.id == refused.id && earlier.change == refused.change;
        });
        tuning.refused.push_back(refused);
    }
}

} // namespace

bool Tuning::hasTried(std::string_view id) const
{
    return std::ranges::any_of(variants, [&](const PricedVariant& each) { return each.variant.id == id; })
        || std::ranges::count(refused, id, &RefusedChange::id) > 0;
}

std::string sourceHashOf(const Result& result)
{
    const auto& model = result.sourceModel ? result.sourceModel : result.model;
    return model ? model->hash : std::string();
}

std::vector<Tuning> tuningsOf(const Results& results, const FrameTime* frame)
{
    auto byAge = results;
    std::erase_if(byAge, [](const ResultPtr& run) { return !run->variant && run->refusedChanges.empty(); });
    std::ranges::stable_sort(byAge, {}, &Result::started);
    std::map<std::pair<std::string, std::string>, Tuning> byModelAndTarget;
    for (const auto& run : byAge) {
        const auto& variant = run->variant;
        const auto original = variant ? originalOf(*run, *variant, results) : run;
        if (!original)
            continue;
        auto& tuning = byModelAndTarget[{original->name, original->target}];
        adoptOriginal(tuning, original);
        if (!variant || sourceHashOf(*tuning.original) != sourceHashOf(*original))
            continue;
        std::erase_if(tuning.variants, [&](const PricedVariant& earlier) { return earlier.run->name == run->name; });
        std::erase_if(tuning.refused, [&](const RefusedChange& refused) {
            return refused.id == variant->id && refused.change.empty();
        });
        tuning.variants.push_back(priceVariant(*original, run, *variant, frame));
    }

    std::vector<Tuning> tunings;
    tunings.reserve(byModelAndTarget.size());
    for (auto& entry : byModelAndTarget) {
        std::ranges::stable_sort(entry.second.variants, std::greater(), rankOfVariant);
        tunings.push_back(std::move(entry.second));
    }
    std::ranges::stable_sort(tunings, std::greater(), rankOfTuning);
    return tunings;
}

const Tuning* tuningFor(const Result& run, const std::vector<Tuning>& tunings)
{
    const auto& name = run.variant ? run.variant->model : run.name;
    const auto hash = run.variant ? run.variant->originalHash : sourceHashOf(run);
    const Tuning* found = nullptr;
    for (const auto& tuning : tunings) {
        if (tuning.original->name == name && sourceHashOf(*tuning.original) == hash
            && (!found || tuning.original->target == run.target))
            found = &tuning;
    }
    return found;
}

Value savingInFrame(const FrameTime& frame, const std::string& model, const Value& time, const Value& share)
{
    std::optional<Value> sum;
    for (const auto& stage : frame.stages) {
        if (!stage.result || stage.result->name != model)
            continue;
        // A number of calls that the user entered does not make a measured saving an entered one.
        const auto byCalls = time * stage.metrics[metric::calls].orZero();
        const auto byShare = share / 100 * stage.metrics[metric::time].orZero();
        sum =
            sum.value_or(Value::zero()) + (std::abs(byShare.orZero()) < std::abs(byCalls.orZero()) ? byShare : byCalls);
    }
    return sum.value_or(Value::unavailable("the frame does not call this model"));
}

} // namespace npuscope
