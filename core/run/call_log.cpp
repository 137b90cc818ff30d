#include "core/run/call_log.h"

#include "core/events/failure.h"
#include "core/events/limits.h"
#include "core/run/finding_ids.h"
#include "core/text/scan.h"
#include "core/text/strings.h"

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

constexpr std::array<std::string_view, 7> callKindNames{"capture", "preprocessing", "model", "drawing",
                                                        "display", "stage",         "frame"};

using scan::takeField;

template <typename Key>
std::uint32_t indexOf(const Key& key, std::map<Key, std::uint32_t>& indexes, std::vector<Key>& list)
{
    const auto [entry, isNew] = indexes.try_emplace(key, static_cast<std::uint32_t>(list.size()));
    if (isNew)
        list.push_back(key);
    return entry->second;
}

/// Start, end, busy time and count; nothing unless they make sense together.
std::optional<Call> takeTimes(std::string_view& line)
{
    constexpr std::uint64_t latest = std::uint64_t{1} << 62U;
    std::array<std::int64_t, 4> numbers{};
    for (auto& number : numbers) {
        const auto parsed = parseCount(takeField(line));
        if (!parsed || *parsed > latest)
            return std::nullopt;
        number = static_cast<std::int64_t>(*parsed);
    }
    const auto [start, end, busy, count] = numbers;
    return busy <= end - start && count <= UINT32_MAX
        ? std::optional(Call{start, end, busy, static_cast<std::uint32_t>(count)})
        : std::nullopt;
}

} // namespace

std::string_view callKindName(CallKind kind)
{
    return callKindNames.at(static_cast<std::size_t>(kind));
}

const std::string* CallLog::message(std::string_view key) const
{
    const auto found = std::ranges::find(messages, key, &std::pair<std::string, std::string>::first);
    return found == messages.end() ? nullptr : &found->second;
}

void CallLog::read(std::string_view text)
{
    constexpr std::size_t mostMessages = 100;
    for (auto line : lines(text)) {
        const auto type = takeField(line);
        const std::string process(takeField(line));
        const std::string second(takeField(line));
        if (type == "M") {
            if (std::pair entry(second, printable(line));
                messages.size() < mostMessages && std::ranges::count(messages, entry) == 0)
                messages.push_back(std::move(entry));
            continue;
        }
        const auto thread = joined({process, second}, " ");
        if (type == "T") {
            threadNames[thread] = printable(line);
            continue;
        }
        auto call = type == "C" ? takeTimes(line) : std::nullopt;
        const auto* kind = std::ranges::find(callKindNames, takeField(line));
        if (!call || kind == callKindNames.end()) {
            ++damagedLines;
            continue;
        }
        if (calls.size() == limits::samples)
            throw BadInput(finding::tooManySamples, "The trace has more than the limit of 10 million calls.",
                           "Trace for a shorter time.");
        call->callee = indexOf(Callee{static_cast<CallKind>(kind - callKindNames.begin()), printable(line)},
                               m_calleeIndexes, callees);
        call->thread = indexOf(thread, m_threadIndexes, threads);
        calls.push_back(*call);
    }
}

} // namespace npuscope
