#include "core/writers/story/plan.h"

#include "core/analysis/model/operator_types.h"
#include "core/text/prose.h"
#include "core/text/strings.h"
#include "core/writers/story/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope::story {
namespace {

/// In the title of priced advice, between its saving and its change.
constexpr std::string_view priceBeforeChange = " less time with ";

/// The time that a piece of advice would cut into.
struct Claim {
    enum class Extent { Whole, Conversions, Layers };

    /// Stages, functions or models.
    std::vector<std::string> parts;
    Extent extent = Extent::Whole;
    /// Of all those parts.
    Value time = Value::zero();

    bool overlaps(const Claim& other) const
    {
        const bool sharesPart = std::ranges::find_first_of(parts, other.parts) != parts.end();
        return sharesPart && (extent == other.extent || extent == Extent::Whole || other.extent == Extent::Whole);
    }
};

bool isOneOf(const Advice& advice, std::initializer_list<FindingId> ids)
{
    return std::ranges::any_of(ids, [&](FindingId id) { return advice.id == id; });
}

/// Advice that would fit many models, with all the time of some layers as its limit.
bool isGeneral(const Advice& advice)
{
    return isOneOf(advice, {finding::heavyLayers, finding::lowMacUse, finding::ddrBound, finding::flashBound});
}

Claim::Extent extentOf(const Advice& advice)
{
    const bool isOfConvertingType = advice.id == finding::costlyOperatorType && contains(advice.title, "QUANTIZE");
    if (isOfConvertingType || isOneOf(advice, {finding::floatConversion, finding::costlyCopies}))
        return Claim::Extent::Conversions;
    if (isOneOf(advice, {finding::costlyOperatorType}))
        return Claim::Extent::Layers;
    return Claim::Extent::Whole;
}

/// A computer without an NPU gains nothing from a change that helps one.
bool runsAsInFrame(const StageTime& stage, const FrameTime& frame)
{
    return stage.result && (!frame.trace || frame.trace->board.npu || stage.result->placement != Placement::Npu);
}

/// The developer's next step, unless that is code or needs the evidence beside it.
std::string howToFollow(const Advice& advice)
{
    if (advice.id == finding::outsideModels || advice.id == finding::unattributed)
        return "A trace names the slow functions, before any model is tuned.";
    if (advice.id == finding::appNotOnNpu)
        return plainSentences(advice.evidence);
    if (advice.id == finding::heavyLayers)
        return "Give them a smaller input, a larger stride or fewer channels.";
    if (advice.id == finding::ddrBound || advice.id == finding::flashBound)
        return "Some layers wait for memory. Shrink their weights or feature maps.";
    if (advice.id == finding::costlyCopies)
        return "Let the application and the accelerator share their memory.";
    if (advice.isPriced && advice.needs == Needs::Retraining)
        return advice.title.substr(0, advice.title.rfind(priceBeforeChange)) + " less time that way.";
    const auto sentences = sentencesOf(plainSentences(advice.nextStep));
    return advice.isPriced && !sentences.empty() ? sentences.front() : joined(sentences, " ");
}

class Planner {
public:
    explicit Planner(const Scope& scope)
        : m_scope(scope)
        , m_frame(scope.pipeline() ? nullptr : scope.frame())
    {
        if (m_frame) {
            for (const auto& stage : m_frame->stages) {
                if (runsAsInFrame(stage, *m_frame) && std::ranges::count(scope.report.results, stage.result) > 0)
                    m_models.push_back(stage.result);
            }
        } else if (!scope.pipeline() && !scope.targets.empty()) {
            m_models = scope.modelsOn(scope.targets.front());
        }
    }

    /// On the frame, the pipeline or the models that the verdict is about. Prices come before upper limits, those
    /// that can be combined before the others, and general advice last.
    std::vector<Advice> savings() const
    {
        std::vector<Advice> list;
        if (m_frame || m_scope.pipeline()) {
            list = adviceOn(m_frame ? m_models : m_scope.originals());
        } else {
            // Models that share no frame have no savings in common.
            for (const auto& model : m_models)
                std::ranges::move(adviceOn({model}), std::back_inserter(list));
        }
        // Noise is no saving, and the models as a whole are no step.
        std::erase_if(list, [](const Advice& advice) {
            return !advice.gain || isOneOf(advice, {finding::noisy, finding::throttled, finding::modelsLimit});
        });
        std::ranges::stable_sort(list, std::greater(), [this](const Advice& advice) {
            return std::tuple(advice.id == finding::appNotOnNpu, advice.isPriced,
                              advice.isPriced && extentInPlan(advice) != Claim::Extent::Whole, !isGeneral(advice));
        });
        return list;
    }

    /// Without parts for advice that has no place in the plan.
    Claim claimOf(const Advice& advice) const
    {
        // A pipeline's threads run side by side, so the savings in two of them never add up.
        if (const auto pipeline = m_scope.pipeline())
            return advice.runId == pipeline->id ? Claim{.parts = {pipeline->id}, .time = advice.gain} : Claim{};
        if (m_frame && !advice.part.empty())
            return {.parts = {advice.part}, .time = timeOfPart(advice.part)};
        Claim claim{.extent = extentInPlan(advice)};
        const bool isOfAllModels = m_frame && advice.id == finding::floatConversion && !advice.isPriced;
        const auto add = [&](const std::string& part, const Result& model, const Value& time) {
            if (!isOfAllModels && model.id != advice.runId)
                return;
            claim.parts.push_back(part);
            claim.time = claim.time + time;
        };
        if (!m_frame) {
            for (const auto& model : m_models)
                add(model->name, *model, model->headlineTime());
            return claim;
        }
        for (const auto& stage : m_frame->stages) {
            if (stage.result)
                add(stage.name, *stage.result, stage.metrics[metric::time]);
        }
        return claim;
    }

    /// A saving of less than this is not worth a decision.
    double leastGain(const Advice& advice) const
    {
        const double leastShare = isGeneral(advice) ? 0.05 : 0.01;
        if (m_frame)
            return leastShare * m_frame->wholeTime().orZero();
        return m_models.empty() ? 0 : leastShare * m_models.front()->headlineTime().orZero();
    }

    Step stepFor(Advice advice) const
    {
        if (isGeneral(advice))
            advice.needs = Needs::Retraining;
        auto action = actionFor(advice);
        auto how = howToFollow(advice);
        if (advice.id == finding::outsideModels && m_frame && m_frame->description.source == "camera"
            && advice.gain.orZero() < 0.999 * timeOfPart(advice.part).orZero())
            how += " The camera's rate caps the gain.";
        return {std::move(action), std::move(how), std::move(advice)};
    }

private:
    /// Of several models that share no frame, each gets its one best step.
    Claim::Extent extentInPlan(const Advice& advice) const
    {
        return !m_frame && m_models.size() > 1 ? Claim::Extent::Whole : extentOf(advice);
    }

    std::vector<Advice> adviceOn(Results runs) const
    {
        const auto models = runs;
        std::ranges::copy_if(m_scope.report.results, std::back_inserter(runs), [&](const ResultPtr& run) {
            return run->variant && std::ranges::count(models, run->variant->model, &Result::name) > 0;
        });
        // A variant is priced against its original, which may have run on another target.
        for (const auto& original : m_scope.originals()) {
            const auto isItsVariant = [&](const ResultPtr& run) {
                return run->variant && run->variant->originalRun == original->id;
            };
            if (std::ranges::count(runs, original) == 0 && std::ranges::any_of(runs, isItsVariant))
                runs.insert(runs.begin(), original);
        }
        return advise(runs, m_frame ? m_scope.report.frame : std::nullopt);
    }

    Value timeOfPart(const std::string& part) const
    {
        if (const auto stage = std::ranges::find(m_frame->stages, part, &StageTime::name);
            stage != m_frame->stages.end())
            return stage->metrics[metric::time];
        const auto function = std::ranges::find(m_frame->functions, part, &FunctionTime::label);
        return function == m_frame->functions.end() ? m_frame->metrics[metric::unattributedTime]
                                                    : function->metrics[metric::time];
    }

    std::string actionFor(const Advice& advice) const
    {
        if (advice.id == finding::outsideModels || advice.id == finding::unattributed)
            return fmt::format("Find what takes the {} that no stage accounts for", briefTime(timeOfPart(advice.part)));
        const auto model = std::ranges::find(m_models, advice.runId, &Result::id);
        auto name = model == m_models.end() ? advice.part : (*model)->name;
        // The title of that one names the outputs' tensors.
        if (advice.isPriced && advice.needs == Needs::Application && advice.id != finding::floatConversion)
            return fmt::format("Drop an output of {}", name);
        if (const auto change = after(advice.title, priceBeforeChange); advice.isPriced && change)
            return fmt::format("{} {} with {}", advice.needs == Needs::Retraining ? "Retrain" : "Run", name,
                               change->substr(0, change->rfind(", after retraining")));
        if (m_frame && advice.id == finding::slowFunction)
            name = nameOfPart(*m_frame, advice.part);
        if (advice.id == finding::costlyOperatorType && model != m_models.end()) {
            const auto types = operatorTypesOf(**model);
            if (const auto type = std::ranges::find(types, advice.layers, &OperatorType::layers); type != types.end())
                return fmt::format("Cut the cost of {} in {}", type->type, name);
        }
        if (advice.id == finding::pipelineBottleneck)
            return "Speed up the element " + advice.title.substr(0, advice.title.rfind(" limits "));
        if (!m_frame && advice.id == finding::floatConversion)
            return "Stop converting floats on the CPU for " + name;
        const std::initializer_list<std::pair<FindingId, const char*>> actions{
            {finding::slowFunction, "Speed up {}"},
            {finding::skipFrames, "Run {} on alternate frames"},
            {finding::costlyDrawing, "Draw less"},
            {finding::costlyPreprocessing, "Prepare the pictures more cheaply"},
            {finding::costlyDisplay, "Show the pictures more cheaply"},
            {finding::cameraSize, "Fetch smaller pictures from the camera"},
            {finding::floatConversion, "Stop converting floats on the CPU"},
            {finding::costlyCopies, "Stop copying the inputs and outputs of {}"},
            {finding::cpuFallback, "Move all of {} to the accelerator"},
            {finding::heavyLayers, "Lighten the three heaviest layers of {}"},
            {finding::lowMacUse, "Reshape the layers of {} that leave the NPU idle"},
            {finding::ddrBound, "Cut the memory traffic of {}"},
            {finding::flashBound, "Cut what {} reads from flash"}};
        for (const auto& [id, action] : actions) {
            if (advice.id == id)
                return fmt::format(fmt::runtime(action), name);
        }
        return advice.title;
    }

    const Scope& m_scope;
    const FrameTime* m_frame;
    Results m_models;
};

} // namespace

bool isForTimingOnly(const Step& step)
{
    return step.advice.isPriced && step.advice.needs == Needs::Retraining;
}

Value Plan::gain() const
{
    Value sum = Value::zero();
    for (const auto& step : steps)
        sum = sum + step.advice.gain;
    return sum;
}

std::string Plan::describeGain() const
{
    const bool isPriced = std::ranges::all_of(steps, [](const Step& step) { return step.advice.isPriced; });
    return (isPriced ? "" : "up to ") + briefTime(gain());
}

Plan planFor(const Scope& scope)
{
    // Where every time is predicted, the last place goes to measuring.
    const bool areAllPredicted = !scope.frame() && !scope.pipeline() && !scope.targets.empty()
        && std::ranges::all_of(scope.modelsOn(scope.targets.front()), &Result::isPredicted);
    const std::size_t mostSteps = areAllPredicted ? 3 : 4;
    const Planner planner(scope);
    Plan plan;
    std::vector<Claim> claims;
    for (auto& advice : planner.savings()) {
        auto claim = planner.claimOf(advice);
        if (claim.time.orZero() < advice.gain.orZero())
            advice.gain = claim.time;
        if (claim.parts.empty() || advice.gain.orZero() <= planner.leastGain(advice))
            continue;
        const bool isRepeat = isGeneral(advice)
            && std::ranges::any_of(plan.steps, [](const Step& step) { return isGeneral(step.advice); });
        if (isRepeat || std::ranges::any_of(claims, [&](const Claim& other) { return claim.overlaps(other); })) {
            plan.others.push_back(std::move(advice));
            continue;
        }
        claims.push_back(std::move(claim));
        plan.steps.push_back(planner.stepFor(std::move(advice)));
    }
    std::ranges::stable_sort(plan.steps, std::greater(), [](const Step& step) { return step.advice.gain.orZero(); });
    for (std::size_t index = mostSteps; index < plan.steps.size(); ++index)
        plan.others.push_back(plan.steps[index].advice);
    plan.steps.resize(std::min(plan.steps.size(), mostSteps));
    return plan;
}

} // namespace npuscope::story
