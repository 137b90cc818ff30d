#include "core/analysis/advice/advice_scope.h"

#include <algorithm>
#include <cctype>

namespace npuscope {
namespace {

ResultPtr runNamedBy(const Advice& advice, const Results& results)
{
    const auto found = std::ranges::find(results, advice.runId, &Result::id);
    return found == results.end() ? nullptr : *found;
}

bool isAboutFrame(const Advice& advice, const FrameTime& frame)
{
    return advice.view == ViewKind::Frame || advice.runId.empty()
        || std::ranges::any_of(
               frame.stages, [&](const StageTime& stage) { return stage.result && stage.result->id == advice.runId; });
}

/// What a finding says, without the model's name and figures. Empty for one that is not about a single model.
std::string gistOf(const Advice& advice, const Results& results)
{
    const auto run = runNamedBy(advice, results);
    if (!run || !run->isOfModel() || advice.view == ViewKind::Frame)
        return {};
    auto words = advice.title;
    if (advice.id == finding::costlyOperatorType)
        return advice.id + words.substr(0, words.find(" takes "));
    if (const auto name = words.find(run->name); name != std::string::npos)
        words.erase(name, run->name.size());
    std::erase_if(words, [](unsigned char character) { return std::isalpha(character) == 0; });
    return advice.id + words;
}

} // namespace

std::vector<Advice> adviceOnFrameAndItsModels(std::vector<Advice> list, const std::optional<FrameTime>& frame)
{
    std::erase_if(list, [&](const Advice& advice) { return !frame || !isAboutFrame(advice, *frame); });
    return list;
}

std::vector<Advice> adviseOnSelection(const Results& selection, const Results& results,
                                      const std::optional<FrameTime>& frame, const std::vector<Advice>& all)
{
    const auto isSelected = [&](const std::string& name) {
        return std::ranges::count(selection, name, &Result::name) > 0;
    };
    auto models = selection;
    std::erase_if(models, [](const ResultPtr& result) { return !result->isOfModel(); });
    Results others;
    for (const auto& result : results) {
        // A model's variants put the prices on its advice.
        if (result->variant && isSelected(result->variant->model) && !isSelected(result->name))
            models.push_back(result);
        else if (!result->isOfModel() && isSelected(result->name))
            others.push_back(result);
    }
    const bool givesFrame = frame && frame->trace && isSelected(frame->trace->name);
    std::vector<Advice> list;
    std::ranges::copy_if(all, std::back_inserter(list), [&](const Advice& advice) {
        return !runNamedBy(advice, models)
            && (runNamedBy(advice, others) || (givesFrame && isAboutFrame(advice, *frame)));
    });
    if (!models.empty())
        std::ranges::copy_if(advise(models, frame), std::back_inserter(list),
                             [&](const Advice& advice) { return runNamedBy(advice, models) != nullptr; });
    return list;
}

std::vector<MergedAdvice> mergeRepeats(const std::vector<Advice>& list, const Results& results)
{
    std::vector<MergedAdvice> merged;
    std::map<std::string, std::size_t> places;
    for (const auto& advice : list) {
        const auto gist = gistOf(advice, results);
        const auto place = places.find(gist);
        if (!gist.empty() && place != places.end() && merged[place->second].first.runId != advice.runId) {
            merged[place->second].repeats.push_back(advice);
            continue;
        }
        places.emplace(gist, merged.size());
        merged.push_back({advice});
    }
    return merged;
}

} // namespace npuscope
