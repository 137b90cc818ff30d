#include "core/analysis/pipeline/pipeline_graph.h"

#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {
namespace {

std::int64_t entryTimeOf(PadRecord record)
{
    return record.timestamp - record.latency;
}

/// A few indices, spread over the pad's records.
std::vector<std::size_t> probedRecords(const TracedPad& pad, std::size_t most)
{
    std::vector<std::size_t> indices(std::min(most, pad.records.size()));
    for (std::size_t i = 0; i < indices.size(); ++i)
        indices[i] = (2 * i + 1) * pad.records.size() / (2 * indices.size());
    return indices;
}

const PadRecord* firstRecordFrom(const TracedPad& pad, std::int64_t timestamp)
{
    const auto found = std::ranges::lower_bound(pad.records, timestamp, {}, &PadRecord::timestamp);
    return found == pad.records.end() ? nullptr : &*found;
}

/// The tracer reads the clock once for a push, so a buffer enters an element in the very ns in which it leaves the
/// one before. A sink's record is made on entry.
std::optional<std::size_t> findFeeder(const TracedPad& pad, const std::vector<PadNode>& nodes)
{
    constexpr std::size_t probes = 8;
    std::vector<std::int64_t> entries;
    for (const auto index : probedRecords(pad, probes))
        entries.push_back(pad.source.empty() ? entryTimeOf(pad.records[index]) : pad.records[index].timestamp);
    std::optional<std::size_t> best;
    std::ptrdiff_t bestScore = 1;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const auto& other = *nodes[index].pad;
        const auto matches = std::ranges::count_if(entries, [&](std::int64_t entry) {
            const auto* record = firstRecordFrom(other, entry);
            return record && record->timestamp == entry;
        });
        const auto score = 2 * matches + (other.thread == pad.thread ? 1 : 0);
        if (score > bestScore && other.element != pad.element) {
            best = index;
            bestScore = score;
        }
    }
    return best;
}

/// A link that would close a circle is dropped.
std::vector<PadNode> inFlowOrder(const std::vector<PadNode>& nodes)
{
    std::vector<PadNode> ordered;
    std::vector<std::optional<std::size_t>> places(nodes.size());
    const auto walkFrom = [&](std::size_t root) {
        for (std::vector pending{root}; !pending.empty();) {
            const auto index = pending.back();
            pending.pop_back();
            if (places[index])
                continue;
            places[index] = ordered.size();
            ordered.push_back({nodes[index].pad, index == root ? std::nullopt : places[*nodes[index].upstream]});
            for (auto next = nodes.size(); next-- > 0;) {
                if (nodes[next].upstream == index)
                    pending.push_back(next);
            }
        }
    };
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        if (!nodes[index].upstream)
            walkFrom(index);
    }
    for (std::size_t index = 0; index < nodes.size(); ++index)
        walkFrom(index);
    return ordered;
}

/// One thread cannot bring a buffer while it is still inside with the one before.
bool holdsSeveralBuffers(const TracedPad& pad)
{
    constexpr std::size_t probes = 256;
    const auto indices = probedRecords(pad, probes);
    const auto overlaps = std::ranges::count_if(indices, [&](std::size_t index) {
        return index > 0 && entryTimeOf(pad.records[index]) < pad.records[index - 1].timestamp;
    });
    return static_cast<std::size_t>(overlaps) * 10 > indices.size();
}

/// By its class where that is known, and otherwise by its name.
bool isElementOfKind(const TracedPad& pad, const GstOutput& output, std::string_view kind)
{
    const auto facts = output.elements.find(pad.element);
    if (facts == output.elements.end())
        return pad.element.starts_with(kind) || pad.element.starts_with("multi" + std::string(kind));
    const auto type = lowered(facts->second.type);
    return type.ends_with(kind) || type.ends_with(std::string(kind) + "2");
}

bool mixesInputs(const TracedPad& pad, const GstOutput& output)
{
    const auto facts = output.elements.find(pad.element);
    return facts != output.elements.end()
        && std::ranges::any_of(facts->second.pads, [](const auto& entry) { return entry.first.starts_with("sink_"); });
}

bool startsThread(const PadNode& node, const std::vector<PadNode>& nodes, const GstOutput& output)
{
    const auto& pad = *node.pad;
    if (node.upstream && !pad.thread.empty() && !nodes[*node.upstream].pad->thread.empty())
        return pad.thread != nodes[*node.upstream].pad->thread || isElementOfKind(pad, output, "queue");
    return isElementOfKind(pad, output, "queue") || mixesInputs(pad, output) || holdsSeveralBuffers(pad);
}

/// An element with several outputs, such as a scaler, does its work before it serves the first. The time of each later
/// one includes the branches before it.
bool isServedBefore(const TracedPad& pad, const TracedPad& sibling)
{
    constexpr std::size_t probes = 16;
    std::size_t earlier = 0;
    for (const auto index : probedRecords(pad, probes)) {
        const auto record = pad.records[index];
        const auto* other = firstRecordFrom(sibling, entryTimeOf(record));
        if (!other || entryTimeOf(*other) != entryTimeOf(record))
            continue;
        if (other->timestamp <= record.timestamp)
            return false;
        ++earlier;
    }
    return earlier > 0;
}

/// Buffers that wait in a queue came after the last one that left it. Those that came before it and did not leave are
/// lost.
bool dropsBuffers(const TracedPad& pad, const TracedPad& feeder)
{
    constexpr std::size_t fewestLost = 3;
    const auto lastEntry = entryTimeOf(pad.records.back());
    const auto entered = static_cast<std::size_t>(
        std::ranges::count_if(feeder.records, [&](PadRecord record) { return record.timestamp <= lastEntry; }));
    const auto left = pad.records.size();
    return entered >= left + std::max(fewestLost, left / 20);
}

void markBranches(PadNode& node, const std::vector<PadNode>& nodes, const GstOutput& output)
{
    node.isWaiting |= isElementOfKind(*node.pad, output, "tee");
    for (const auto& other : nodes) {
        if (other.pad == node.pad || other.pad->element != node.pad->element)
            continue;
        node.hasSiblings = true;
        node.isWaiting = node.isWaiting || !isServedBefore(*node.pad, *other.pad);
    }
}

} // namespace

std::vector<PadNode> linkPads(const PipelineLog& log, const GstOutput& output)
{
    std::vector<PadNode> nodes;
    for (const auto& pad : log.pads) {
        if (pad.source.empty() && !pad.records.empty())
            nodes.push_back({&pad});
    }
    for (auto& node : nodes)
        node.upstream = findFeeder(*node.pad, nodes);
    nodes = inFlowOrder(nodes);

    // Where the log names no thread, the element or the pad that starts one stands for it.
    std::map<std::string, std::size_t> threads;
    for (auto& node : nodes) {
        const auto& pad = *node.pad;
        const bool isStart = startsThread(node, nodes, output);
        const auto name = pad.thread.empty() ? pad.element + (isStart ? "." + pad.pad : "") : pad.thread;
        node.thread = pad.thread.empty() && node.upstream && !isStart
            ? nodes[*node.upstream].thread
            : threads.emplace(name, threads.size()).first->second;
        node.isWaiting = isStart;
        node.isLeaky =
            node.upstream && isElementOfKind(pad, output, "queue") && dropsBuffers(pad, *nodes[*node.upstream].pad);
        markBranches(node, nodes, output);
    }
    return nodes;
}

std::optional<std::size_t> nodeFeeding(const TracedPad& sink, const std::vector<PadNode>& nodes)
{
    return findFeeder(sink, nodes);
}

} // namespace npuscope
