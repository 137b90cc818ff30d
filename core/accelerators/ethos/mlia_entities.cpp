#include "core/accelerators/ethos/mlia.h"

#include "core/text/strings.h"

#include <algorithm>
#include <map>
#include <set>

namespace npuscope {
namespace {

/// The layout is told by shape, since version numbers do not settle it: before 1.2 a breakdown names no entity.
std::string entityIdOf(const Json& record)
{
    return record["entity_id"].text();
}

/// Several values of one metric are combined only as their own `aggregation` says.
Metrics rollUp(const std::vector<const Json*>& breakdowns, Origin origin)
{
    struct Values {
        std::string policy;
        std::vector<Value> list;
    };
    Metrics metrics;
    std::map<std::string, Values> values;
    for (const auto* breakdown : breakdowns) {
        for (const auto& item : (*breakdown)["metrics"].items()) {
            for (const auto& metric : readMliaMetrics(Json::Array{item}, origin)) {
                metrics.set(metric);
                auto& [policy, list] = values[metric.name];
                policy = list.empty() || policy == item["aggregation"].text() ? item["aggregation"].text() : "";
                list.push_back(metric.value);
            }
        }
    }
    for (const auto& [name, entry] : values) {
        const auto& [policy, list] = entry;
        if (list.size() == 1)
            continue;
        Value sum = Value::zero();
        for (const auto& value : list)
            sum = sum + value;
        auto combined =
            Value::unavailable("its " + std::to_string(list.size()) + " breakdowns have no aggregation policy");
        if (policy == "sum" || policy == "mean" || !sum)
            combined = sum / (policy == "mean" ? static_cast<double>(list.size()) : 1);
        else if (policy == "max" || policy == "min")
            combined = policy == "max" ? std::ranges::max(list, {}, &Value::orZero)
                                       : std::ranges::min(list, {}, &Value::orZero);
        metrics.set({name, metrics.find(name)->unit, combined});
    }
    return metrics;
}

/// Parents and children, whichever of the two states the edge.
class Family {
public:
    explicit Family(const Json& entities)
    {
        for (const auto& entity : entities.items()) {
            const auto id = entity["id"].text();
            for (const auto& parent : entity["parent_ids"].texts())
                link(parent, id);
            for (const auto& child : entity["child_ids"].texts())
                link(id, child);
        }
    }

    /// Marks all ancestors and descendants of `id` as counted already.
    void cover(const std::string& id)
    {
        spread(id, m_parents, m_above);
        spread(id, m_children, m_below);
    }
    bool isCovered(const std::string& id) const { return m_above.contains(id) || m_below.contains(id); }

private:
    using Edges = std::map<std::string, std::vector<std::string>>;

    void link(const std::string& parent, const std::string& child)
    {
        m_children[parent].push_back(child);
        m_parents[child].push_back(parent);
    }

    static void spread(const std::string& id, Edges& edges, std::set<std::string>& seen)
    {
        for (auto open = edges[id]; !open.empty();) {
            const auto next = open.back();
            open.pop_back();
            if (seen.insert(next).second)
                open.insert(open.end(), edges[next].begin(), edges[next].end());
        }
    }

    Edges m_parents;
    Edges m_children;
    std::set<std::string> m_above;
    std::set<std::string> m_below;
};

/// MLIA copies and sums breakdowns onto related entities, so each piece of work is taken from the kind of entity that
/// it was reported for: Vela's own rows and groups, then source operators, then anything but whole models and code.
int rankOf(const Json& entity)
{
    const auto kind = entity["kind"].text();
    if (kind == "model" || kind == "code_stack" || kind == "code_line")
        return -1;
    if (contains(kind, "performance_"))
        return 0;
    return kind == "source_operator" ? 1 : 2;
}

Layer layerOf(const Json& entity, Metrics metrics)
{
    const auto& attributes = entity["attributes"];
    return {.name = attributes["layer_name"].text(entity["name"].text(entity["id"].text())),
            .type = attributes["op_type"].text(attributes.has("layer_name") ? entity["name"].text() : ""),
            .placement = lowered(entity["placement"].text()) == "cpu" ? Placement::Cpu : Placement::Npu,
            .metrics = std::move(metrics)};
}

} // namespace

Metrics readMliaMetrics(const Json& items, Origin origin)
{
    Metrics metrics;
    for (const auto& item : items.items()) {
        // One plugin wrote its numbers as the strings of a CSV file.
        const auto number = item["value"].isText() ? parseNumber(item["value"].text()) : item["value"].number();
        const auto& qualifiers = item["qualifiers"];
        auto value = number
            ? Value(*number, qualifiers.has("origin") ? originNamed(qualifiers["origin"].text()) : origin)
            : Value::unavailable(item["reason"].text("MLIA gives no value"));
        if (qualifiers["assumed_clock"].flag())
            value = value * Value::assumedClock(1).asConversionFactor();
        const auto unit = item["unit"].text();
        metrics.set({item["name"].text(), unit == "percent" ? "%" : unit, std::move(value)});
    }
    return metrics;
}

std::vector<Layer> readMliaLayers(const Json& result, Origin origin)
{
    std::vector<Layer> layers;
    std::map<std::string, std::vector<const Json*>> breakdowns;
    for (const auto& breakdown : result["breakdowns"].items()) {
        if (breakdown.has("entity_id"))
            breakdowns[entityIdOf(breakdown)].push_back(&breakdown);
        else
            layers.push_back({.name = breakdown["location"].text(),
                              .type = breakdown["name"].text(),
                              .placement = Placement::Npu,
                              .metrics = rollUp({&breakdown}, origin)});
    }

    Family family(result["entities"]);
    std::set<const Json*> chosen;
    for (int rank = 0; rank <= 2; ++rank) {
        for (const auto& entity : result["entities"].items()) {
            if (const auto id = entity["id"].text();
                rankOf(entity) == rank && breakdowns.contains(id) && !family.isCovered(id)) {
                chosen.insert(&entity);
                family.cover(id);
            }
        }
    }
    for (const auto& entity : result["entities"].items()) {
        if (chosen.contains(&entity))
            layers.push_back(layerOf(entity, rollUp(breakdowns[entity["id"].text()], origin)));
    }
    return layers;
}

std::vector<CpuOperator> readMliaChecks(const Json& result)
{
    // Before 1.2 a check names its entity only at the end of its own id.
    std::map<std::string, std::vector<std::string>> reasons;
    for (const auto& check : result["checks"].items()) {
        const auto checkId = check["id"].text();
        auto& list = reasons[check.has("entity_id") ? entityIdOf(check)
                                                    : std::string(after(checkId, "npu_support_").value_or(""))];
        for (const auto& reason : check["details"]["reasons"].items())
            list.push_back(joined({reason["description"].text(), reason["detail"].text()}, ": "));
    }
    std::vector<CpuOperator> operators;
    for (const auto& entity : result["entities"].items()) {
        if (const auto layer = layerOf(entity, {}); layer.placement == Placement::Cpu)
            operators.push_back({layer.type, layer.name, reasons[entity["id"].text()]});
    }
    return operators;
}

} // namespace npuscope
