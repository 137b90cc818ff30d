#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

/// What the hook says about each Python process, so that its stacks can be read from outside.
namespace npuscope::agent {

/// Byte offsets in the interpreter's structures, as `_npuscope_layout.py` found them.
struct StackLayout {
    /// In a thread state.
    std::int64_t pthread = 0;
    /// In the C library's record of a thread.
    std::int64_t nativeId = 0;
    /// In a thread state.
    std::int64_t currentFrame = 0;
    /// Python 3.11 and 3.12 reach the frame through a second pointer, at this offset. Negative for the others.
    std::int64_t indirectFrame = -1;
    /// These three are in a frame.
    std::int64_t previousFrame = 0;
    std::int64_t code = 0;
    std::int64_t instruction = 0;
    /// Where the instructions start in a code object, if `instruction` points there; 0 if it is a 32-bit index.
    std::int64_t instructionBase = 0;
    std::int64_t bytesPerIndex = 1;
};

struct PythonCode {
    /// "FIRST LAST NAME FILE" of the application's function that the code belongs to; empty for a wrapper.
    std::string function;
    /// For one of the hook's wrappers, the kind of call that runs inside it.
    std::string wrappedKind;
    /// The line that starts at each byte offset of the instructions. A function has at least one.
    std::map<std::int64_t, std::int64_t> lines;

    std::int64_t lineAt(std::int64_t offset) const;
};

struct PythonProcess {
    /// The address of the oldest thread's state.
    std::uint64_t firstThread = 0;
    StackLayout layout;
    /// By address. Code that is not here is a library's.
    std::unordered_map<std::uint64_t, PythonCode> code;
    /// False until the sampler has opened its memory, and again after it has started another Python.
    bool isOpen = false;
};

/// Adds one of the hook's lines to the process that it names. A line that makes no sense is ignored.
void readAnnouncement(std::string_view line, std::map<std::int64_t, PythonProcess>& processes);

} // namespace npuscope::agent
