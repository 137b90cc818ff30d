#include "core/readers/ort_profile.h"

#include "core/events/failure.h"
#include "core/events/json.h"
#include "core/text/input_text.h"
#include "core/text/strings.h"

#include <algorithm>
#include <unordered_map>

namespace npuscope {
namespace {

constexpr std::string_view kernelSuffix = "_kernel_time";

struct NodeRun {
    ProfiledNode node;
    double startMicroseconds = 0;
};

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

/// Takes events one at a time, and keeps of each finished run no more than its times.
class ProfileBuilder {
public:
    void add(const Json& event)
    {
        const auto name = event["name"].text();
        if (!event["dur"].number())
            return;
        if (name == "model_run")
            endRun(event["dur"].number().value_or(0) / 1000);
        else if (name.ends_with(kernelSuffix))
            addNode(nodeOf(event));
    }

    NodeProfile finish()
    {
        if (m_warmUp && m_profile.runMilliseconds.empty())
            keep(*m_warmUp);
        for (const auto& [place, milliseconds] : m_times)
            m_profile.nodes[place].milliseconds += milliseconds / static_cast<double>(m_profile.runMilliseconds.size());
        return std::move(m_profile);
    }

private:
    struct WholeRun {
        std::vector<NodeRun> nodes;
        double milliseconds = 0;
    };

    /// Names need not be unique: the nodes that share one are told apart by their order within a run.
    struct Namesakes {
        std::vector<std::size_t> places;
        std::size_t latestRun = 0;
        std::size_t seenInLatestRun = 0;
    };

    void addNode(NodeRun run)
    {
        // Events are written when they end, so a body's nodes come just before the node that ran them.
        const bool hasBody = run.node.type == "Loop" || run.node.type == "If" || run.node.type == "Scan";
        while (hasBody && !m_openRun.empty() && m_openRun.back().startMicroseconds >= run.startMicroseconds)
            m_openRun.pop_back();
        m_openRun.push_back(std::move(run));
    }

    void endRun(double milliseconds)
    {
        WholeRun run{std::exchange(m_openRun, {}), milliseconds};
        if (m_warmUp)
            keep(run);
        else
            m_warmUp = std::move(run);
        checkSampleCount(m_profile.runMilliseconds.size() + 1);
    }

    void keep(const WholeRun& run)
    {
        m_profile.runMilliseconds.push_back(run.milliseconds);
        const auto number = m_profile.runMilliseconds.size();
        for (const auto& [node, start] : run.nodes) {
            auto& [places, latestRun, seen] = m_namesakes[node.name];
            if (std::exchange(latestRun, number) != number)
                seen = 0;
            if (seen == places.size()) {
                places.push_back(m_profile.nodes.size());
                m_profile.nodes.push_back({node.name, node.type, node.provider, node.outputShape});
            }
            m_times.emplace_back(places[seen++], node.milliseconds);
        }
    }

    NodeProfile m_profile;
    std::vector<NodeRun> m_openRun;
    std::optional<WholeRun> m_warmUp;
    std::unordered_map<std::string, Namesakes> m_namesakes;
    /// A node's place in the profile, and its time in one run.
    std::vector<std::pair<std::size_t, double>> m_times;
};

/// The runtime writes an event on each line, and does not escape names, so one bad line must not spoil the rest.
/// Returns whether any line held an event.
bool addEventLines(std::string_view text, ProfileBuilder& builder)
{
    bool hasEvents = false;
    for (const auto line : lines(text)) {
        const auto start = line.find("{\"cat\"");
        if (start == std::string_view::npos)
            continue;
        try {
            builder.add(Json::parse(line.substr(start, line.rfind('}') + 1 - start)));
            hasEvents = true;
        } catch (const BadInput& failure) {
            // Short of a limit, its time stays in the run's, as not attributed.
            if (contains(failure.problem().cause, "limit"))
                throw;
        }
    }
    return hasEvents;
}

/// Where the element of a JSON array that begins at `start` ends; at the text's end if it never does.
std::size_t endOfElement(std::string_view text, std::size_t start)
{
    std::size_t depth = 0;
    bool isInString = false;
    for (auto position = start; position < text.size(); ++position) {
        const char character = text[position];
        if (isInString && character == '\\')
            ++position;
        else if (isInString || character == '"')
            isInString = isInString != (character == '"');
        else if (character == '{' || character == '[')
            ++depth;
        else if (depth > 0 && (character == '}' || character == ']'))
            --depth;
        else if (depth == 0 && character == ',')
            return position;
    }
    return text.size();
}

/// For a profile that another tool has laid out anew. `elements` is the part of `text` between the array's brackets.
void addArrayElements(std::string_view text, std::string_view elements, ProfileBuilder& builder)
{
    for (std::size_t start = 0; start < elements.size();) {
        const auto end = endOfElement(elements, start);
        const auto element = trimmed(elements.substr(start, end - start));
        try {
            builder.add(Json::parse(element));
        } catch (const BadInput& failure) {
            const auto& [code, cause, remedy] = failure.problem();
            const auto line =
                1 + std::count(text.data(), element.empty() ? elements.data() + start : element.data(), '\n');
            throw BadInput(code, "The event that starts at line " + std::to_string(line) + " is refused. " + cause,
                           remedy);
        }
        start = end + 1;
    }
}

} // namespace

bool looksLikeOrtProfile(std::string_view text)
{
    return (contains(text, "\"model_run\"") || contains(text, "\"session_initialization\""))
        && contains(text, "\"cat\"");
}

NodeProfile readOrtProfile(std::string_view text)
{
    ProfileBuilder builder;
    const auto array = trimmed(text);
    if (!addEventLines(text, builder) && array.starts_with('[') && array.ends_with(']'))
        addArrayElements(text, trimmed(array.substr(1, array.size() - 2)), builder);
    return builder.finish();
}

} // namespace npuscope
