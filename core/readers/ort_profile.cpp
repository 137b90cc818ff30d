#include "core/readers/ort_profile.h"

#include "core/events/failure.h"
#include "core/events/json.h"
#include "core/text/input_text.h"
#include "core/text/strings.h"

#include <map>

namespace npuscope {
namespace {

constexpr std::string_view kernelSuffix = "_kernel_time";

struct NodeRun {
    ProfiledNode node;
    double startMicroseconds = 0;
};

/// The runtime writes an event on each line, and does not escape names, so one bad line must not spoil the rest.
Json::Array eventsOf(std::string_view text)
{
    Json::Array events;
    for (const auto line : lines(text)) {
        const auto start = line.find("{\"cat\"");
        try {
            if (start != std::string_view::npos)
                events.push_back(Json::parse(line.substr(start, line.rfind('}') + 1 - start)));
        } catch (const BadInput& failure) {
            // Short of a limit, its time stays in the run's, as not attributed.
            if (contains(failure.problem().cause, "limit"))
                throw;
        }
    }
    return events.empty() && trimmed(text).ends_with(']') ? Json::parse(text).items() : events;
}

NodeRun nodeOf(const Json& event)
{
    const auto name = event["name"].text();
    const auto& arguments = event["args"];
    NodeRun run{{.name = name.substr(0, name.size() - kernelSuffix.size()),
                 .type = arguments["op_name"].text(),
                 .provider = arguments["provider"].text(),
                 .milliseconds = event["dur"].number().value_or(0) / 1000},
                event["ts"].number().value_or(0)};
    if (const auto& outputs = arguments["output_type_shape"].items(); !outputs.empty() && !outputs[0].members().empty())
        run.node.outputShape = outputs[0].members()[0].second.smallIntegers();
    return run;
}

} // namespace

bool looksLikeOrtProfile(std::string_view text)
{
    return (contains(text, "\"model_run\"") || contains(text, "\"session_initialization\""))
        && contains(text, "\"cat\"");
}

OrtProfile readOrtProfile(std::string_view text)
{
    OrtProfile profile;
    std::vector<std::vector<NodeRun>> runs(1);
    for (const auto& event : eventsOf(text)) {
        const auto name = event["name"].text();
        if (!event["dur"].number())
            continue;
        if (name == "model_run") {
            profile.runMilliseconds.push_back(event["dur"].number().value_or(0) / 1000);
            checkSampleCount(runs.size());
            runs.emplace_back();
        } else if (name.ends_with(kernelSuffix)) {
            auto run = nodeOf(event);
            // Events are written when they end, so a body's nodes come just before the node that ran them.
            const bool hasBody = run.node.type == "Loop" || run.node.type == "If" || run.node.type == "Scan";
            while (hasBody && !runs.back().empty() && runs.back().back().startMicroseconds >= run.startMicroseconds)
                runs.back().pop_back();
            runs.back().push_back(std::move(run));
        }
    }
    runs.pop_back();
    if (runs.size() > 1) {
        runs.erase(runs.begin());
        profile.runMilliseconds.erase(profile.runMilliseconds.begin());
    }

    std::map<std::pair<std::string, int>, std::size_t> places;
    for (const auto& run : runs) {
        std::map<std::string, int> occurrences;
        for (const auto& [node, start] : run) {
            const auto [place, isNew] = places.try_emplace({node.name, occurrences[node.name]++}, profile.nodes.size());
            if (isNew)
                profile.nodes.push_back({node.name, node.type, node.provider, node.outputShape});
            profile.nodes[place->second].milliseconds += node.milliseconds / static_cast<double>(runs.size());
        }
    }
    return profile;
}

} // namespace npuscope
