#include "core/readers/log_text.h"
#include "core/readers/tool_output.h"
#include "core/run/delegates.h"
#include "core/run/run.h"
#include "core/text/csv.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

/// The node's type if it is a delegate's, and otherwise "CPU".
std::string providerOfNode(const std::string& type)
{
    const auto placement = placementOfDelegate(type);
    const bool isOperator = placement == Placement::Delegate && !contains(lowered(type), "delegate");
    return isOperator || placement == Placement::Cpu ? "CPU" : type;
}

/// The log's header and its nodes' types each may name the delegate, and either name may be the known one.
void reconcileDelegateNames(std::string& applied, std::vector<ProfiledNode>& nodes)
{
    const auto isKnown = [](const std::string& name) {
        return !name.empty() && placementOfDelegate(name) != Placement::Delegate;
    };
    for (auto& node : nodes) {
        if (node.provider == "CPU")
            continue;
        if (applied.empty() || (isKnown(node.provider) && !isKnown(applied)))
            applied = node.provider;
        else if (isKnown(applied) && !isKnown(node.provider))
            node.provider = applied;
    }
}

/// A delegate may call its nodes anything. Built-in operators are in capitals, XNNPACK's have their layout in
/// brackets, and the runtime's own steps and custom operators have its name.
void findUnnamedDelegateNodes(const std::string& applied, std::vector<ProfiledNode>& nodes)
{
    if (applied.empty() || std::ranges::any_of(nodes, [](const ProfiledNode& node) { return node.provider != "CPU"; }))
        return;
    for (auto& node : nodes) {
        const bool isBuiltIn = node.type.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
        if (!isBuiltIn && !contains(node.type, "(") && !lowered(node.type).starts_with("tflite")
            && !node.type.starts_with("LiteRT::"))
            node.provider = applied;
    }
}

/// From the title of the main graph's "Run Order" table in the timed runs. Later ones are parts of its nodes.
std::string_view fromRunOrder(std::string_view text)
{
    auto start = text.find("Regular Benchmark Runs");
    if (start == std::string_view::npos && contains(text, "Benchmark Initialization"))
        return {};
    start = text.find("= Run Order =", start == std::string_view::npos ? 0 : start);
    return start == std::string_view::npos ? "" : text.substr(start);
}

/// The text's "[avg ms]" and the CSV's "avg_ms" are one column.
const CsvLayout& opProfileLayout()
{
    static const CsvLayout layout({{{"avg_ms"}, "the nodes' times", true},
                                   {{"times called"}, "the number of calls", true},
                                   {{"node type"}, "the nodes' types", true},
                                   {{"name"}, "the nodes' names"}},
                                  {"start", "first", "%", "cdf%", "mem KB"},
                                  {"node type", "avg_ms", "cdf%", "times called"});
    return layout;
}

/// A row of the text layout with its tabs put back, or the line as it is. A type and a name may both have spaces, so
/// the figures between them are found by their number and their percentages.
std::string rowWithTabs(std::string_view line, const CsvRow& header)
{
    const auto parts = words(line);
    const auto figures = header.size() - 2;
    const auto areFiguresFrom = [&](std::size_t first) {
        for (std::size_t index = 0; index < figures; ++index) {
            const auto word = parts[first + index];
            if (!parseSpreadsheetNumber(word, '.') || word.ends_with('%') != contains(header[index + 1], "%"))
                return false;
        }
        return true;
    };
    for (std::size_t first = 1; first + figures < parts.size(); ++first) {
        if (!areFiguresFrom(first))
            continue;
        const auto placeOf = [&](std::size_t word) {
            return static_cast<std::size_t>(parts[word].data() - line.data());
        };
        std::string row(line.substr(0, placeOf(first)));
        for (std::size_t index = 0; index < figures; ++index)
            row.append("\t").append(parts[first + index]);
        return row.append("\t").append(line.substr(placeOf(first + figures)));
    }
    return joined({parts.begin(), parts.end()}, "\t");
}

/// Terminals, browsers and chat programs turn the tabs of the text layout into any number of spaces.
std::string withTabsRestored(std::string_view section)
{
    std::string text;
    CsvRow header;
    for (const auto line : lines(section)) {
        if (!header.empty()) {
            text += rowWithTabs(line, header);
        } else if (contains(lowered(line), "[avg ms]") && !contains(line, "]\t")) {
            const auto titles = split(line, '[');
            for (std::size_t index = 1; index < titles.size(); ++index)
                header.emplace_back(titles[index].substr(0, titles[index].find(']')));
            if (header.size() < 3)
                return std::string(section);
            text += joined(header, "\t");
        } else {
            text += line;
        }
        text += '\n';
    }
    return text;
}

/// Nothing for a damaged row.
std::optional<ProfiledNode> profiledNodeIn(const CsvTable& table, const CsvRow& row, bool countsCalls)
{
    const auto time = table.number(row, "avg_ms");
    const auto calls = table.number(row, "times called");
    if (row.size() < table.header().size() || !time || !calls || *time < 0 || *calls < 0)
        return std::nullopt;
    const auto type = printable(table.text(row, "node type"));
    auto name = table.text(row, "name");
    if (name.starts_with('['))
        name = name.substr(1, name.rfind(']') - 1);
    return ProfiledNode{.name = name.empty() ? type : printable(name),
                        .type = type,
                        .provider = providerOfNode(type),
                        .milliseconds = countsCalls ? *time * *calls : *time};
}

std::vector<ProfiledNode> profiledNodesIn(const CsvTable& table, std::size_t titleLine, std::vector<Problem>& notes)
{
    // The oldest layout prints no calls. In later ones, a step with none ran only while loading.
    const bool countsCalls =
        std::ranges::any_of(table.rows(), [&](const CsvRow& row) { return table.number(row, "times called") > 0; });
    std::vector<ProfiledNode> nodes;
    for (const auto& row : table.rows()) {
        auto node = profiledNodeIn(table, row, countsCalls);
        if (!node && row.size() > 2)
            noteDamagedLine(notes, titleLine + table.lineOf(row) - 1);
        if (node && (!countsCalls || table.number(row, "times called") > 0))
            nodes.push_back(std::move(*node));
    }
    return nodes;
}

} // namespace

void foldOpProfile(Run& run, std::string_view text, std::size_t firstLine)
{
    const auto rest = fromRunOrder(text);
    if (rest.empty())
        return;
    const auto titleLine =
        firstLine + static_cast<std::size_t>(std::ranges::count(text.substr(0, text.size() - rest.size()), '\n'));
    const auto end = rest.find("======", rest.find('\n'));
    const auto section = rest.substr(0, end);
    CsvTable table(withTabsRestored(section), opProfileLayout());
    table.joinExtraCells("node type", ", ");
    if (table.header().empty())
        noteDamagedLine(run.notes, titleLine + 1);
    else if (auto problem = opProfileLayout().findProblem(table.header(), "The op profile"))
        run.notes.push_back(std::move(*problem));

    auto& profile = run.passes.back().profile;
    if (opProfileLayout().hasRequiredColumns(table.header()))
        profile.nodes = profiledNodesIn(table, titleLine, run.notes);
    // A delegate's own operators are in its node's time already.
    if (contains(text, "Delegate internal"))
        std::erase_if(profile.nodes, [](const ProfiledNode& node) { return node.name.starts_with("Delegate/"); });
    double sum = 0;
    for (const auto& node : profile.nodes)
        sum += node.milliseconds;
    reconcileDelegateNames(run.runtime.delegate, profile.nodes);
    findUnnamedDelegateNodes(run.runtime.delegate, profile.nodes);
    const auto& wall = run.given[metric::wallTimeMean];
    profile.runMilliseconds = {wall ? *wall : sum};
    if (end == std::string_view::npos)
        run.problems.push_back({"log-cut-off",
                                fmt::format("The op profile is cut off after line {}, so nodes may be missing.",
                                            titleLine + lines(section).size() - 1),
                                "Save the whole output."});
}

} // namespace npuscope
