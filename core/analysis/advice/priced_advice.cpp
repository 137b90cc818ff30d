#include "core/analysis/advice/priced_advice.h"

#include "core/model/rewrite/rewrites.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

struct PricedKind {
    const char* variantId;
    FindingId finding;
    /// A smaller saving, in per cent of the model, is not worth what the change costs.
    double leastShare;
    const char* nextStep;
};

const std::vector<PricedKind>& pricedKinds()
{
    static const std::vector<PricedKind> kinds{
        {variant_id::int8Io, finding::floatConversion, 3,
         "Use the variant, and convert in the application only the values that it needs. Its scales and zero points "
         "are beside it."},
        {variant_id::keepOutputs, finding::costlyOutputs, 10,
         "If the application does not use what is dropped, use the variant in place of the model."},
        {variant_id::activation, finding::costlyOperatorType, 3,
         "Retrain the model with that activation. The variant is for timing only."},
        {variant_id::inputSize, finding::smallerInput, 10,
         "Retrain the model at that size, and check its accuracy. The variant is for timing only."},
        {variant_id::otherCompiler, finding::fasterCompiler, 3, "Use the variant's compiled file."},
    };
    return kinds;
}

bool isAboutLayersInGeneral(const Advice& advice)
{
    return advice.id == finding::heavyLayers || advice.id == finding::lowMacUse || advice.id == finding::ddrBound
        || advice.id == finding::computeBound;
}

/// The activation that advice on an operator type is about, if it is one that a variant replaces; otherwise empty.
std::string activationBehind(const Advice& advice, const Result& result)
{
    if (advice.id != finding::costlyOperatorType)
        return {};
    for (const int index : advice.layers) {
        if (index >= 0 && index < std::ssize(result.layers) && isCostlyActivation(result.layers[index].type))
            return result.layers[index].type;
    }
    return {};
}

Advice adviceFromPrice(const PricedKind& kind, const PricedVariant& priced, const Result& result,
                       const FrameTime* frame)
{
    const auto& variant = priced.variant;
    const auto& share = priced.savings[metric::savedShare];
    // The price may be from another target, or from another run than the one that is advised on.
    auto gain = priced.saving();
    if (const auto byShare = share / 100 * result.headlineTime(); byShare && *byShare < *gain)
        gain = byShare;
    if (const auto inFrame = frame ? savingInFrame(*frame, result.name, gain, share) : Value())
        gain = inFrame;
    const bool isMeasured = priced.after.origin() <= Origin::Sampled;
    return {.id = kind.finding,
            .title = fmt::format("{} takes {} less time with {}{}", result.name, briefShare(share), variant.change,
                                 variant.needs == Needs::Retraining ? ", after retraining" : ""),
            .evidence = fmt::format("A variant with this change {} {}, against {}.{}",
                                    isMeasured ? "was measured at" : "was compiled, and is predicted to take",
                                    briefTime(priced.after), briefTime(priced.before),
                                    variant.areOutputsEqual.value_or(false) ? " Its outputs are identical." : ""),
            .nextStep = kind.nextStep,
            .gain = gain,
            .view = ViewKind::Variants,
            .runId = result.id,
            .needs = variant.needs,
            .isPriced = true};
}

void offerUntried(std::vector<Advice>& list, const Result& result, const Tuning* tuning)
{
    const auto offer = [&](Advice& advice, const char* id) {
        if (!tuning || !tuning->hasTried(id))
            advice.variantsToTry.emplace_back(id);
    };
    Advice* weightiest = nullptr;
    for (auto& advice : list) {
        if (!activationBehind(advice, result).empty())
            offer(advice, variant_id::activation);
        if (isAboutLayersInGeneral(advice) && (!weightiest || advice.gain.orZero() > weightiest->gain.orZero()))
            weightiest = &advice;
    }
    // The same changes answer all general advice, so one of them makes the offer.
    if (!weightiest || !result.model)
        return;
    if (result.model->outputs.size() > 1)
        offer(*weightiest, variant_id::keepOutputs);
    if (inputPixels(*result.model))
        offer(*weightiest, variant_id::inputSize);
}

/// Puts the price in place of the advice that it answers.
void takeInPrice(std::vector<Advice>& list, Advice priced, const Variant& variant, const Result& result)
{
    const auto isAnswered = [&](const Advice& advice) {
        return !advice.isPriced && !variant.replaced.empty() && activationBehind(advice, result) == variant.replaced;
    };
    if (const auto answered = std::ranges::find_if(list, isAnswered); answered != list.end()) {
        priced.evidence = answered->evidence + " " + priced.evidence;
        priced.layers = answered->layers;
        list.erase(answered);
    }
    // Conversions and compilers leave the layers as they are.
    if (variant.id != variant_id::int8Io && variant.id != variant_id::otherCompiler)
        std::erase_if(list, isAboutLayersInGeneral);
    list.push_back(std::move(priced));
}

} // namespace

bool isTunable(const Result& result)
{
    const auto& source = result.sourceModel ? result.sourceModel : result.model;
    return (result.source == RunSource::Board || result.source == RunSource::Estimate) && !result.variant && source
        && source->format == ModelFormat::TfLite && !source->isCompiled() && !source->hash.empty();
}

const Tuning* pricesFor(const Result& result, const std::vector<Tuning>& tunings)
{
    const auto* tuning = result.variant ? nullptr : tuningFor(result, tunings);
    if (!tuning || tuning->original->target == result.target)
        return tuning;
    const auto& tuned = *tuning->original;
    const bool isOnSameNpu =
        tuned.placement == Placement::Npu && result.placement == Placement::Npu && tuned.npu.id == result.npu.id;
    return isOnSameNpu ? tuning : nullptr;
}

std::vector<Advice> withPrices(std::vector<Advice> list, const Result& result, const Tuning* tuning,
                               const FrameTime* frame)
{
    if (isTunable(result))
        offerUntried(list, result, tuning);
    if (!tuning)
        return list;
    for (const auto& kind : pricedKinds()) {
        const auto best = std::ranges::find_if(tuning->variants, [&](const PricedVariant& priced) {
            return priced.variant.id == kind.variantId && !priced.isWithinNoise
                && priced.savings[metric::savedShare].orZero() >= kind.leastShare;
        });
        if (best != tuning->variants.end())
            takeInPrice(list, adviceFromPrice(kind, *best, result, frame), best->variant, result);
    }
    return list;
}

} // namespace npuscope
