#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

/// What the Python hook and the marks write. docs/formats.md has the lines' layout.
namespace npuscope {

enum class CallKind { Capture, Preprocessing, Model, Drawing, Display, Stage, Frame };

std::string_view callKindName(CallKind kind);

struct Callee {
    CallKind kind = CallKind::Stage;
    /// A function, a mark's name, or a model's path.
    std::string name;

    bool operator<(const Callee& other) const { return kind != other.kind ? kind < other.kind : name < other.name; }
};

/// One call, or many small ones summed. Times are in ns on the board's monotonic clock.
struct Call {
    std::int64_t start = 0;
    std::int64_t end = 0;
    /// Less than from start to end where calls were summed.
    std::int64_t busy = 0;
    std::uint32_t count = 1;
    std::uint32_t callee = 0;
    std::uint32_t thread = 0;
};

struct CallLog {
    std::vector<Callee> callees;
    /// "PROCESS THREAD" ids.
    std::vector<std::string> threads;
    /// By those ids, for the threads that said.
    std::map<std::string, std::string> threadNames;
    /// In the order in which they were written.
    std::vector<Call> calls;
    /// The hook's messages, as key and text, without repeats.
    std::vector<std::pair<std::string, std::string>> messages;
    std::size_t damagedLines = 0;

    /// The first text under that key; null if there is none.
    const std::string* message(std::string_view key) const;

    /// Adds whole lines. Throws BadInput past the limit of spans.
    void read(std::string_view text);

private:
    std::map<Callee, std::uint32_t> m_calleeIndexes;
    std::map<std::string, std::uint32_t> m_threadIndexes;
};

} // namespace npuscope
