#include "core/figures/graph_steps.h"

#include "core/figures/graph_blocks.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace npuscope {
namespace {

struct Neighbours {
    std::vector<std::vector<int>> producers;
    std::vector<std::vector<int>> consumers;
};

/// Between hosts, where `hostOf` gives each item's.
Neighbours neighboursOf(const GraphChart& chart, const std::vector<int>& hostOf)
{
    Neighbours neighbours;
    neighbours.producers.resize(hostOf.size());
    neighbours.consumers.resize(hostOf.size());
    for (const auto& link : chart.links) {
        if (hostOf[link.from] == hostOf[link.to])
            continue;
        neighbours.producers[hostOf[link.to]].push_back(hostOf[link.from]);
        neighbours.consumers[hostOf[link.from]].push_back(hostOf[link.to]);
    }
    return neighbours;
}

/// A fused item joins a stack only if all its producers or all its consumers are in it, which cannot close a cycle.
std::vector<int> stackHosts(const GraphChart& chart)
{
    std::vector<int> hostOf(chart.items.size());
    std::iota(hostOf.begin(), hostOf.end(), 0);
    const auto neighbours = neighboursOf(chart, hostOf);
    const auto stack = [&](int item, const std::vector<int>& others) {
        const int host = chart.items[item].fusedInto;
        if (host >= 0 && chart.items[host].fusedInto < 0 && chart.items[host].group == chart.items[item].group
            && !others.empty() && std::ranges::all_of(others, [&](int other) { return hostOf[other] == host; }))
            hostOf[item] = host;
    };
    const auto count = static_cast<int>(hostOf.size());
    for (int item = 0; item < count; ++item)
        stack(item, neighbours.producers[item]);
    for (int item = count - 1; item >= 0; --item)
        stack(item, neighbours.consumers[item]);
    return hostOf;
}

/// Each item's place in a depth-first walk back from the ends, which finishes one branch before the next.
std::vector<int> branchPlaces(Neighbours neighbours)
{
    // An operator that only reads constants belongs right before its reader.
    for (auto& producers : neighbours.producers)
        std::ranges::sort(producers, {}, [&](int item) { return std::pair(neighbours.producers[item].empty(), item); });
    std::vector<int> places(neighbours.producers.size());
    std::vector<bool> isSeen(places.size());
    int next = 0;
    for (std::size_t end = 0; end < places.size(); ++end) {
        if (!neighbours.consumers[end].empty())
            continue;
        std::vector<std::pair<std::size_t, std::size_t>> path{{end, 0}};
        while (!path.empty()) {
            const auto item = path.back().first;
            const auto visited = path.back().second++;
            if (visited == neighbours.producers[item].size()) {
                places[item] = next++;
                path.pop_back();
            } else if (const int producer = neighbours.producers[item][visited]; !isSeen[producer]) {
                isSeen[producer] = true;
                path.emplace_back(producer, 0);
            }
        }
    }
    return places;
}

/// The hosts in an order that starts a group only once all that it reads is there, wherever that is possible.
std::vector<int> orderOfHosts(const GraphChart& chart, const std::vector<int>& hostOf)
{
    const auto neighbours = neighboursOf(chart, hostOf);
    const auto places = branchPlaces(neighbours);
    const auto groupOf = [&](int item) { return chart.items[item].group; };
    std::map<int, std::set<std::pair<int, int>>> readyByGroup;
    std::map<int, std::ptrdiff_t> awaitedByGroup;
    std::vector<std::size_t> awaited(hostOf.size());
    for (int item = 0; item < std::ssize(hostOf); ++item) {
        const auto& producers = neighbours.producers[item];
        awaited[item] = producers.size();
        awaitedByGroup[groupOf(item)] += std::ssize(producers) - std::ranges::count(producers, groupOf(item), groupOf);
        if (hostOf[item] == item && producers.empty())
            readyByGroup[groupOf(item)].emplace(places[item], item);
    }
    std::vector<int> order;
    while (!readyByGroup.empty()) {
        auto group = std::ranges::find_if(
            readyByGroup, [&](const auto& entry) { return entry.first < 0 || awaitedByGroup[entry.first] == 0; });
        if (group == readyByGroup.end())
            group = readyByGroup.begin();
        for (auto& ready = group->second; !ready.empty();) {
            order.push_back(ready.begin()->second);
            ready.erase(ready.begin());
            for (const int consumer : neighbours.consumers[order.back()]) {
                awaitedByGroup[groupOf(consumer)] -= groupOf(consumer) == group->first ? 0 : 1;
                if (--awaited[consumer] == 0)
                    readyByGroup[groupOf(consumer)].emplace(places[consumer], consumer);
            }
        }
        readyByGroup.erase(group);
    }
    return order;
}

} // namespace

void arrangeSteps(GraphChart& chart)
{
    const auto hostOf = stackHosts(chart);
    chart.steps.clear();
    chart.stepOf.assign(hostOf.size(), 0);
    for (const int host : orderOfHosts(chart, hostOf)) {
        chart.stepOf[host] = chart.steps.size();
        chart.steps.push_back({host});
    }
    for (int item = 0; item < std::ssize(hostOf); ++item) {
        if (hostOf[item] == item)
            continue;
        chart.stepOf[item] = chart.stepOf[hostOf[item]];
        chart.steps[chart.stepOf[item]].push_back(item);
    }
    chart.blocks = repeatedBlocks(chart);
}

} // namespace npuscope
