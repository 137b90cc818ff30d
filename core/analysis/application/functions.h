#pragma once

#include "core/analysis/application/application.h"
#include "core/analysis/application/frame.h"

#include <set>

/// The application's own functions and lines, from the samples of its stacks.
namespace npuscope {

/// Sets the frame's functions and stacks, and its stages' call sites, from the samples in the trace's frames with
/// these indexes. The samples of each stage, and of the remainder, share out its measured time.
void addFunctions(FrameTime& frame, const std::vector<std::size_t>& frameIndexes);

/// What a thread does beside the frames' thread. It overlaps the frame, and includes the thread's waiting.
struct ThreadFunctions {
    std::string thread;
    /// In ms a frame, heaviest first.
    std::vector<FunctionTime> functions;
};

std::vector<ThreadFunctions> otherThreadsFunctions(const ApplicationProfile& profile);

/// The functions that are parts of their own in the frame bar and in What if: the first few, unless they are light.
std::vector<FunctionTime> heavyFunctions(const FrameTime& frame);

/// What is left of the remainder beside the heavy functions.
Value otherCodeTime(const FrameTime& frame);

/// The innermost call that encloses all of the frame's samples, such as main's call of the loop. It and its callers say
/// nothing about the frame, and are not shown.
std::uint32_t enclosingCall(const FrameTime& frame);

/// "app.py:23"
std::string describePlace(const std::string& file, std::uint32_t line);

/// The lines that a trace shows, by file: those in its frames' samples, and the whole of its heavy functions.
std::map<std::string, std::set<std::uint32_t>> shownLines(const FrameTime& meanFrame);

} // namespace npuscope
