#include "core/run/stack_log.h"

#include "core/events/limits.h"
#include "core/text/scan.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <array>

namespace npuscope {
namespace {

/// Takes `Count` numbers off `line`; nothing if one is missing or above `most`.
template <std::size_t Count, typename Number = std::uint32_t>
std::optional<std::array<Number, Count>> takeNumbers(std::string_view& line, std::uint64_t most = UINT32_MAX)
{
    std::array<Number, Count> numbers{};
    for (auto& number : numbers) {
        const auto parsed = parseCount(scan::takeField(line));
        if (!parsed || *parsed > most)
            return std::nullopt;
        number = static_cast<Number>(*parsed);
    }
    return numbers;
}

std::optional<CallKind> summedKindNamed(std::string_view name)
{
    for (const auto kind : {CallKind::Drawing, CallKind::Preprocessing, CallKind::Capture}) {
        if (name == callKindName(kind))
            return kind;
    }
    return std::nullopt;
}

} // namespace

bool StackLog::readFunction(std::string_view line)
{
    const auto numbers = takeNumbers<3>(line);
    if (!numbers || (*numbers)[0] != functions.size())
        return false;
    const auto name = scan::takeField(line);
    functions.push_back({printable(name), printable(line), (*numbers)[1], (*numbers)[2]});
    return true;
}

bool StackLog::readNode(std::string_view line)
{
    const auto numbers = takeNumbers<4>(line);
    if (!numbers)
        return false;
    const auto [id, parent, function, number] = *numbers;
    if (id != nodes.size() || parent >= id || function >= functions.size())
        return false;
    nodes.push_back({parent, function, number});
    return true;
}

bool StackLog::readRepeat(std::string_view line)
{
    // The agent ends a repeat after a quarter of a second, so a far larger count is damage.
    constexpr std::uint32_t mostSamples = 4096;
    const auto ids = takeNumbers<2>(line);
    const auto times = takeNumbers<2, std::int64_t>(line, std::uint64_t{1} << 62U);
    const auto rest = takeNumbers<2>(line);
    if (!ids || !times || !rest)
        return false;
    const auto [first, last] = *times;
    const auto [count, node] = *rest;
    if (last < first || count == 0 || count > mostSamples || node >= nodes.size() || repeats.size() == limits::samples)
        return false;
    const auto [thread, isNew] = m_threadIndexes.try_emplace(fmt::format("{} {}", (*ids)[0], (*ids)[1]),
                                                             static_cast<std::uint32_t>(threads.size()));
    if (isNew)
        threads.push_back(thread->first);
    repeats.push_back({first, last, count, node, thread->second, summedKindNamed(line)});
    return true;
}

void StackLog::read(std::string_view text)
{
    for (auto line : lines(text)) {
        const auto type = scan::takeField(line);
        if (type == "X") {
            problem = printable(line);
            continue;
        }
        const bool isRead =
            (type == "S" && readRepeat(line)) || (type == "N" && readNode(line)) || (type == "F" && readFunction(line));
        damagedLines += isRead ? 0 : 1;
    }
}

void StackLog::readSource(const Event& event)
{
    for (const auto& [file, kept] : event["files"].members()) {
        for (const auto& line : kept.items())
            source[{file, static_cast<std::uint32_t>(line["line"].integer())}] = printable(line["text"].text());
    }
}

std::string StackLog::textOf(const std::string& file, std::uint32_t line) const
{
    const auto found = source.find({file, line});
    return found == source.end() ? "" : found->second;
}

Event sourceEvent(const SourceLines& source)
{
    std::map<std::string, Json::Array> linesByFile;
    for (const auto& [place, text] : source)
        linesByFile[place.first].emplace_back(Json::Object{{"line", place.second}, {"text", text}});
    Json::Object files;
    for (auto& [file, kept] : linesByFile)
        files.emplace_back(file, std::move(kept));
    return Event("source", {{"files", std::move(files)}});
}

} // namespace npuscope
