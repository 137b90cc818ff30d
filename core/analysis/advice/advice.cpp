#include "core/analysis/advice/advice.h"

#include "core/analysis/advice/priced_advice.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

/// Of each model, the run that the frame uses, or else the best that there is: measured before estimated, then newest.
Results oneForEachModel(const Results& results, const std::optional<FrameTime>& frame)
{
    const auto rank = [&](const ResultPtr& result) {
        return std::tuple(frame && std::ranges::count(frame->stages, result, &StageTime::result) > 0,
                          result->placement == Placement::Npu && result->source != RunSource::Estimate,
                          result->source == RunSource::Board, result->started);
    };
    Results chosen;
    for (const auto& result : modelResults(results)) {
        if (result->status == RunStatus::Failed || result->source == RunSource::Model)
            continue;
        const auto other = std::ranges::find(chosen, result->name, &Result::name);
        if (other == chosen.end())
            chosen.push_back(result);
        else if (rank(result) >= rank(*other))
            *other = result;
    }
    return chosen;
}

double callsInFrame(const ResultPtr& result, const std::optional<FrameTime>& frame)
{
    double calls = 0;
    for (std::size_t index = 0; frame && index < frame->stages.size(); ++index)
        calls += frame->stages[index].result == result ? frame->stages[index].metrics[metric::calls].orZero() : 0;
    return calls > 0 ? calls : 1;
}

std::optional<Advice> densestModel(Results models)
{
    const auto density = [](const ResultPtr& result) { return result->metrics[metric::cyclesPerInputPixel].orZero(); };
    std::erase_if(models, [&](const ResultPtr& result) { return density(result) == 0; });
    std::ranges::sort(models, std::greater(), density);
    if (models.size() < 2 || density(models[0]) < 2 * density(models[1]))
        return std::nullopt;
    return Advice{.id = finding::densestModel,
                  .title = models[0]->name + " is the densest model",
                  .evidence =
                      fmt::format("It takes {} NPU cycles an input pixel; the next, {}, takes {}.",
                                  formatNumber(density(models[0])), models[1]->name, formatNumber(density(models[1]))),
                  .nextStep = "Look for a shallower variant: a smaller input would save it little.",
                  .view = ViewKind::Overview,
                  .runId = models[0]->id};
}

/// Those around a float operator inside the model are left out, since int8 inputs and outputs would not remove them.
std::vector<int> conversionLayers(const Result& result)
{
    const auto isInside = [&model = result.sourceModel](int node) {
        return model && node < std::ssize(model->nodes) && !isAtEdge(model->nodes[node], *model);
    };
    std::vector<int> layers;
    for (int index = 0; index < std::ssize(result.layers); ++index) {
        if (const auto& layer = result.layers[index]; layer.placement == Placement::Cpu
            && layer.type.ends_with("QUANTIZE") && std::ranges::none_of(layer.operators, isInside))
            layers.push_back(index);
    }
    return layers;
}

/// What QUANTIZE and DEQUANTIZE nodes take, or failing that all of the host's time, which holds them.
Value conversionTime(const Result& result)
{
    if (result.isPredicted())
        return result.metrics[metric::predictedConversionTime];
    Value time = Value::zero();
    for (const int index : conversionLayers(result))
        time = time + result.layers[index].metrics[metric::time];
    return time.orZero() > 0 ? time : result.metrics[metric::hostOverhead];
}

std::optional<Advice> floatConversion(const Results& models, const std::optional<FrameTime>& frame)
{
    const auto isFloat = [](const TensorInfo& tensor) { return tensor.type == "float32"; };
    Advice advice{.id = finding::floatConversion,
                  .title = "Float inputs and outputs are converted on the CPU",
                  .nextStep = "Export with int8 inputs and outputs, and convert only the values that are used.",
                  .gain = Value::zero(),
                  .view = ViewKind::Layers};
    std::vector<std::string> parts;
    for (const auto& result : models) {
        const auto time = conversionTime(*result);
        if (!result->npu.takesOnlyIntegers || !result->model || (time / result->headlineTime()).orZero() < 0.03
            || (std::ranges::none_of(result->model->inputs, isFloat)
                && std::ranges::none_of(result->model->outputs, isFloat)))
            continue;
        advice.gain = advice.gain + time * callsInFrame(result, frame);
        if (parts.empty()) {
            advice.runId = result->id;
            advice.layers = conversionLayers(*result);
            advice.view = advice.layers.empty() ? ViewKind::Overview : ViewKind::Layers;
            if (isTunable(*result))
                advice.variantsToTry = {variant_id::int8Io};
        }
        parts.push_back(briefTime(time) + " for " + result->name);
    }
    constexpr std::size_t mostNamed = 3;
    advice.evidence = "A call spends up to "
        + joined({parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(std::min(parts.size(), mostNamed))}, ", ")
        + " on that"
        + (parts.size() > mostNamed
               ? fmt::format(", and over 3 % of {} too.", formatCounted(parts.size() - mostNamed, "more model"))
               : ".");
    return parts.empty() ? std::nullopt : std::optional(advice);
}

} // namespace

std::vector<Advice> advise(const Results& results, const std::optional<FrameTime>& frame)
{
    auto list = frame ? adviseOnFrame(*frame) : std::vector<Advice>{};
    const auto add = [&](std::optional<Advice> advice) {
        if (advice)
            list.push_back(std::move(*advice));
    };
    for (const auto& result : results) {
        if (result->pipeline)
            std::ranges::move(adviseOnPipeline(*result, results), std::back_inserter(list));
    }
    auto models = oneForEachModel(results, frame);
    for (const auto& stage : frame ? frame->stages : std::vector<StageTime>{}) {
        if (missesNpu(*frame, stage))
            std::erase(models, stage.result);
    }
    const auto tunings = tuningsOf(results);
    Results withUnpricedConversions;
    for (const auto& result : models) {
        const auto* tuning = pricesFor(*result, tunings);
        std::ranges::move(
            withPrices(adviseOnModel(*result, callsInFrame(result, frame)), *result, tuning, frame ? &*frame : nullptr),
            std::back_inserter(list));
        if (!tuning || !tuning->hasTried(variant_id::int8Io))
            withUnpricedConversions.push_back(result);
    }
    add(floatConversion(withUnpricedConversions, frame));
    add(densestModel(models));
    for (auto& advice : list) {
        if (!advice.isPriced)
            advice.gain = advice.gain.orZero() > 0 ? advice.gain * Value(1, Origin::Estimated) : Advice{}.gain;
    }
    std::ranges::stable_sort(list, std::greater(), [](const Advice& advice) { return advice.gain.orZero(); });
    // Once the target rate holds, that is the news, and every gain is headroom.
    std::stable_partition(list.begin(), list.end(),
                          [](const Advice& advice) { return advice.id == finding::budgetHolds; });
    return list;
}

} // namespace npuscope
