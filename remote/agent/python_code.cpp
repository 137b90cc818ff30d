#include "remote/agent/python_code.h"

#include <algorithm>
#include <charconv>

namespace npuscope::agent {
namespace {

std::string_view takeUpTo(std::string_view& text, char separator)
{
    const auto field = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), field.size() + 1));
    return field;
}

/// 0 where there is no number.
std::int64_t takeInteger(std::string_view& text, char separator = ' ')
{
    const auto field = takeUpTo(text, separator);
    std::int64_t number = 0;
    std::from_chars(field.begin(), field.end(), number);
    return number;
}

StackLayout takeLayout(std::string_view& text)
{
    StackLayout layout;
    for (auto* field :
         {&layout.pthread, &layout.nativeId, &layout.currentFrame, &layout.indirectFrame, &layout.previousFrame,
          &layout.code, &layout.instruction, &layout.instructionBase, &layout.bytesPerIndex})
        *field = takeInteger(text);
    return layout;
}

PythonCode takeFunction(std::string_view& text)
{
    PythonCode code;
    for (auto starts = takeUpTo(text, ' '); !starts.empty();) {
        const auto offset = takeInteger(starts, ':');
        code.lines[offset] = takeInteger(starts, ',');
    }
    code.function = text;
    return code;
}

} // namespace

std::int64_t PythonCode::lineAt(std::int64_t offset) const
{
    const auto next = lines.upper_bound(offset);
    return (next == lines.begin() ? next : std::prev(next))->second;
}

void readAnnouncement(std::string_view line, std::map<std::int64_t, PythonProcess>& processes)
{
    const auto type = takeUpTo(line, ' ');
    const auto id = takeInteger(line);
    const auto address = static_cast<std::uint64_t>(takeInteger(line));
    if (type == "P")
        processes[id] = {.firstThread = address, .layout = takeLayout(line)};
    const auto process = processes.find(id);
    if (process == processes.end() || line.empty())
        return;
    if (type == "W")
        process->second.code[address] = {.wrappedKind = std::string(line)};
    if (type == "F") {
        if (auto code = takeFunction(line); !code.lines.empty() && !code.function.empty())
            process->second.code[address] = std::move(code);
    }
}

} // namespace npuscope::agent
