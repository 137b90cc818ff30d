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
/// brackets, and TFLite's own custom ones have its name.
void findUnnamedDelegateNodes(const std::string& applied, std::vector<ProfiledNode>& nodes)
{
    if (applied.empty() || std::ranges::any_of(nodes, [](const ProfiledNode& node) { return node.provider != "CPU"; }))
        return;
    for (auto& node : nodes) {
        const bool isBuiltIn = node.type.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
        if (!isBuiltIn && !contains(node.type, "(") && !lowered(node.type).starts_with("tflite"))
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

/// Commas in the type are not escaped, so the other cells are counted from the end.
std::optional<ProfiledNode> profiledNodeIn(const CsvTable& table, const CsvRow& row, bool isText)
{
    const auto& header = table.header();
    if (row.size() < header.size())
        return std::nullopt;
    const auto extra = row.size() - header.size();
    const auto cell = [&](const char* column) -> std::string_view {
        const auto index = static_cast<std::size_t>(std::ranges::find(header, column) - header.begin());
        return index < header.size() ? std::string_view(row[index + extra]) : "";
    };
    const auto time = table.number(cell(isText ? "[avg ms]" : "avg_ms"));
    const auto calls = table.number(cell(isText ? "[times called]" : "times called"));
    if (!time || !calls || *time < 0)
        return std::nullopt;
    const auto typeCells = row.begin() + static_cast<std::ptrdiff_t>(extra) + 1;
    const auto type = isText ? std::string(cell("[node type]")) : joined({row.begin(), typeCells}, ", ");
    std::string_view name = row.back();
    if (name.starts_with('['))
        name = name.substr(1, name.rfind(']') - 1);
    // The oldest layout prints no calls.
    return ProfiledNode{.name = printable(name),
                        .type = type,
                        .provider = providerOfNode(type),
                        .milliseconds = *time * std::max(1.0, *calls)};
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
    const bool isText = contains(section, "[avg ms]");
    const CsvTable table(section, isText ? "[avg ms]" : "avg_ms");
    if (table.header().empty())
        noteDamagedLine(run.notes, titleLine + 1);

    auto& profile = run.passes.back().profile;
    double sum = 0;
    for (const auto& row : table.rows()) {
        auto node = profiledNodeIn(table, row, isText);
        if (!node && row.size() > 2)
            noteDamagedLine(run.notes, titleLine + table.lineOf(row) - 1);
        // A delegate's own operators are in its node's time already.
        if (!node || (node->name.starts_with("Delegate/") && contains(text, "Delegate internal")))
            continue;
        sum += node->milliseconds;
        profile.nodes.push_back(std::move(*node));
    }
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
