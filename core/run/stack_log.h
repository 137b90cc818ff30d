#pragma once

#include "core/events/event.h"
#include "core/run/call_log.h"

#include <optional>

/// What the agent's sampler writes. docs/formats.md has the lines' layout.
namespace npuscope {

/// One of the application's own functions, or the body of one of its modules.
struct CodeFunction {
    std::string name;
    /// On the board.
    std::string file;
    std::uint32_t firstLine = 0;
    std::uint32_t lastLine = 0;

    bool isModule() const { return name == "<module>"; }
};

/// A stack of the application's own frames: its innermost line, and the rest as an earlier node.
struct StackNode {
    std::uint32_t parent = 0;
    std::uint32_t function = 0;
    std::uint32_t line = 0;
};

/// Consecutive samples of one thread that found the same stack. Times are in ns on the calls' clock.
struct StackRepeat {
    std::int64_t first = 0;
    std::int64_t last = 0;
    std::uint32_t count = 0;
    std::uint32_t node = 0;
    std::uint32_t thread = 0;
    /// Set inside a call that the hook sums, and so gives no time of its own.
    std::optional<CallKind> summedKind;
};

/// The text of lines, by file and number.
using SourceLines = std::map<std::pair<std::string, std::uint32_t>, std::string>;

struct StackLog {
    /// The stack that has none of the application's frames.
    static constexpr std::uint32_t emptyStack = 0;

    std::vector<CodeFunction> functions;
    std::vector<StackNode> nodes{1};
    /// "PROCESS THREAD" ids.
    std::vector<std::string> threads;
    /// Those of one thread are in order of time.
    std::vector<StackRepeat> repeats;
    SourceLines source;
    /// Why the agent could not sample a process; empty if it could.
    std::string problem;
    std::size_t damagedLines = 0;

    /// Adds the whole lines of a `stack_names` or `stacks` event.
    void read(std::string_view text);
    void readSource(const Event& event);
    /// Empty for a line that the run does not keep.
    std::string textOf(const std::string& file, std::uint32_t line) const;

private:
    bool readFunction(std::string_view line);
    bool readNode(std::string_view line);
    bool readRepeat(std::string_view line);

    std::map<std::string, std::uint32_t> m_threadIndexes;
};

Event sourceEvent(const SourceLines& source);

} // namespace npuscope
