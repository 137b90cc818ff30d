#include "core/accelerators/ethos/vela_debug_database.h"

#include "core/events/failure.h"
#include "core/text/csv.h"
#include "core/text/input_text.h"
#include "core/text/strings.h"

#include <pugixml.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace npuscope {
namespace {

BadInput damaged(const std::string& what)
{
    return {"bad-debug-database", "Vela's debug database is damaged: " + what + ".",
            "Compile the model again with a debug database (--enable-debug-db)."};
}

struct XmlDepth : pugi::xml_tree_walker {
    bool for_each(pugi::xml_node& /*node*/) override
    {
        checkNesting(static_cast<std::size_t>(depth()), "Vela's debug database");
        return true;
    }
};

class Table : public CsvTable {
public:
    Table(const pugi::xml_node& root, const char* name)
        : CsvTable(root.find_child_by_attribute("table", "name", name).text().get())
        , m_name(name)
    {
    }

    int integer(const CsvRow& row, std::string_view column) const
    {
        const auto value = number(row, column);
        if (!value || std::abs(*value) > 2e9)
            throw damaged("its table \"" + m_name + "\" has no number for \"" + std::string(column) + "\"");
        return static_cast<int>(*value);
    }

private:
    std::string m_name;
};

void readEstimateRows(const pugi::xml_node& root, DebugDatabase& database)
{
    std::set<int> fused;
    const Table groups(root, "group");
    for (const auto& row : groups.rows())
        fused.insert(groups.integer(row, "id"));
    const Table estimates(root, "perf");
    for (const auto& row : estimates.rows()) {
        database.estimateRows.push_back(estimates.integer(row, "optimised_id"));
        database.isRowFused.push_back(!fused.empty() && fused.contains(estimates.integer(row, "id")));
    }
}

} // namespace

bool looksLikeDebugDatabase(std::string_view text)
{
    return trimmed(text.substr(0, 64)).starts_with('<') && contains(text.substr(0, 256), "<debug");
}

DebugDatabase readDebugDatabase(std::string_view text)
{
    // Regor does not escape the file name in its attribute, so only the tables are given to the parser.
    const auto tables = "<debug>" + std::string(text.substr(std::min(text.find("<table"), text.size())));
    pugi::xml_document document;
    if (const auto parsed = document.load_buffer(tables.data(), tables.size()); !parsed)
        throw damaged(lowered(parsed.description()));
    XmlDepth depth;
    document.traverse(depth);
    const auto root = document.document_element();

    DebugDatabase database;
    const Table sources(root, "source");
    for (const auto& row : sources.rows()) {
        const auto size = [&](const char* column) {
            return static_cast<int>(std::clamp(sources.number(row, column).value_or(0), 0.0, 2e9));
        };
        database.sources[sources.integer(row, "id")] = {std::string(sources.text(row, "operator")),
                                                        sources.has("ext_key") ? sources.integer(row, "ext_key") : -1,
                                                        {size("ofm_h"), size("ofm_w"), size("ofm_d")}};
    }
    const Table optimised(root, "optimised");
    for (const auto& row : optimised.rows())
        database.optimised[optimised.integer(row, "id")] = {optimised.integer(row, "source_id"),
                                                            std::string(optimised.text(row, "operator"))};
    const Table streams(root, "cmdstream");
    for (const auto& row : streams.rows())
        database.streams.try_emplace(streams.integer(row, "id"));
    const Table queue(root, "queue");
    for (const auto& row : queue.rows())
        database.streams[queue.integer(row, "cmdstream_id")].push_back(
            {static_cast<std::uint32_t>(queue.integer(row, "offset")), queue.integer(row, "optimised_id")});
    for (auto& stream : database.streams)
        std::ranges::stable_sort(stream.second, {}, &DebugDatabase::Command::offset);
    readEstimateRows(root, database);
    if (database.sources.empty())
        throw damaged("it lists no operators");
    return database;
}

} // namespace npuscope
