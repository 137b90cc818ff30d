#include "core/run/experiment.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace npuscope {
namespace {

std::vector<OutputSummary> summariesIn(const Event& event)
{
    // JSON has no NaN, and holds null in its place.
    const auto number = [](const Json& json) { return json.number().value_or(std::nan("")); };
    std::vector<OutputSummary> outputs;
    for (const auto& item : event["summaries"].items()) {
        auto& output = outputs.emplace_back(
            OutputSummary{item["name"].text(), static_cast<std::size_t>(item["count"].integer()), number(item["min"]),
                          number(item["max"]), number(item["mean"]), item["top"].smallIntegers()});
        std::ranges::transform(item["sample"].items(), std::back_inserter(output.sample), number);
    }
    return outputs;
}

} // namespace

Event toEvent(const Experiment& experiment)
{
    return Event("experiment",
                 {{"lever", experiment.whatChanged},
                  {"accuracy", experiment.accuracy ? Json(*experiment.accuracy) : Json()},
                  {"accuracy_name", experiment.accuracyName}});
}

Experiment experimentFromEvent(const Event& event)
{
    return {event["lever"].text(), event["accuracy"].number(), event["accuracy_name"].text()};
}

OutputSummary summariseOutput(std::string name, const std::vector<double>& values)
{
    constexpr std::size_t mostSampled = 2048;
    const auto count = values.size();
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    const auto topEnd = order.begin() + std::min<std::ptrdiff_t>(5, std::ssize(order));
    std::ranges::partial_sort(order, topEnd, {}, [&](int index) {
        return std::pair(std::isnan(values[index]) ? HUGE_VAL : -values[index], index);
    });

    OutputSummary summary{std::move(name),
                          count,
                          std::ranges::min(values),
                          values[order[0]],
                          std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(count),
                          {order.begin(), topEnd}};
    // An odd stride, since a stride that divides the number of channels would see only one of them.
    for (std::size_t index = 0, stride = ((count - 1) / mostSampled + 1) | 1U; index < count; index += stride)
        summary.sample.push_back(values[index]);
    return summary;
}

Json toJson(const OutputSummary& output)
{
    return Json::Object{{"name", output.name},
                        {"count", output.count},
                        {"min", output.lowest},
                        {"max", output.highest},
                        {"mean", output.mean},
                        {"top", Json::arrayOf(output.top)},
                        {"sample", Json::arrayOf(output.sample)}};
}

void foldRecordedOutputs(RecordedOutputs& recordedOutputs, const Event& event)
{
    auto& forFolder = recordedOutputs.outputsForFolder;
    if (event.type == "inputs")
        recordedOutputs = {.inputNames = event["names"].texts(),
                           .inputHash = event["sha256"].text(),
                           .namesInFolder = event["in_folder"].texts()};
    else if (event.type == "outputs")
        recordedOutputs.outputs = summariesIn(event);
    else if (event["input"].integer(-1) == std::ssize(forFolder)
             && forFolder.size() < recordedOutputs.namesInFolder.size())
        forFolder.push_back(std::make_shared<const std::vector<OutputSummary>>(summariesIn(event)));
}

} // namespace npuscope
