#include "core/analysis/pipeline/pipeline_models.h"

#include "core/analysis/application/frame.h"
#include "core/analysis/model/headline.h"
#include "core/text/strings.h"

#include <algorithm>
#include <set>

namespace npuscope {
namespace {

/// GStreamer calls an unnamed tensor_filter "tensorfilter0", "tensorfilter1" and so on.
std::optional<std::uint64_t> numberInMadeUpName(const std::string& name, std::string factory)
{
    std::erase(factory, '_');
    return name.starts_with(factory) ? parseCount(std::string_view(name).substr(factory.size())) : std::nullopt;
}

/// The one model that all of these name; null if they differ.
const ModelElement* commonModel(const std::vector<const ModelElement*>& candidates)
{
    const auto differs = [&](const ModelElement* other) { return other->modelPath != candidates.front()->modelPath; };
    return candidates.empty() || std::ranges::any_of(candidates, differs) ? nullptr : candidates.front();
}

/// `names` are those of all elements that are known to exist.
const ModelElement* describedAs(const std::string& name, const std::vector<ModelElement>& described,
                                const std::set<std::string>& names)
{
    std::vector<const ModelElement*> named;
    std::vector<const ModelElement*> unnamed;
    for (const auto& element : described) {
        if (element.name == name)
            named.push_back(&element);
        else if (element.name.empty() && numberInMadeUpName(name, element.factory))
            unnamed.push_back(&element);
    }
    if (!named.empty() || unnamed.empty())
        return commonModel(named);

    // Whether a named element uses up a number depends on GStreamer's version, so only the numbers' order counts.
    const auto& factory = unnamed.front()->factory;
    const auto own = numberInMadeUpName(name, factory);
    std::size_t count = 0;
    std::size_t earlier = 0;
    for (const auto& other : names) {
        const auto number = numberInMadeUpName(other, factory);
        if (!number || std::ranges::count(described, other, &ModelElement::name) > 0)
            continue;
        ++count;
        earlier += number < own ? 1U : 0U;
    }
    if (count == unnamed.size())
        return unnamed[earlier];
    // With more elements than the description has, the program made some itself.
    return count < unnamed.size() ? commonModel(unnamed) : nullptr;
}

} // namespace

void tieToModels(std::vector<PlacedElement>& placed, const GstOutput& output, const Launch& launch)
{
    const auto described = output.modelElements.empty() ? modelElementsInCommand(launch.text) : output.modelElements;
    std::set<std::string> names;
    for (const auto& item : placed)
        names.insert(item.element.name);
    for (const auto& entry : output.elements)
        names.insert(entry.first);
    for (auto& item : placed) {
        auto& element = item.element;
        const auto* found = describedAs(element.name, described, names);
        if (!found || found->model.empty())
            continue;
        element.model = found->model;
        element.modelPath = found->modelPath;
        if (element.label != element.model)
            element.label += " (" + element.model + ")";
    }
}

Metrics metricsWithBenchTime(const PipelineElement& element, const Results& results, const std::string& target)
{
    auto metrics = element.metrics;
    if (element.model.empty())
        return metrics;
    setTimeAlone(metrics, findResult(element.model, results, target));
    return metrics;
}

} // namespace npuscope
