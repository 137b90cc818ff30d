#pragma once

#include "core/readers/importer.h"

/// Logs in which a tool ran more than once.
namespace npuscope {

/// The part of a log that one start of a tool printed.
struct LoggedRun {
    std::string text;
    /// The number of its first line in the file.
    std::size_t firstLine = 1;
    /// Empty when the log does not name it.
    std::string model;
    /// Words for how it was set up, such as "2 threads". All runs of a tool have the same kinds, in the same order.
    std::vector<std::string> setUp;
};

/// Cuts `text` before each of the lines whose numbers are in `starts`, which must ascend and lie within the text.
std::vector<LoggedRun> cutBeforeLines(std::string_view text, const std::vector<std::size_t>& starts);

/// A header for each run. Runs of one model get targets that say how they differ, or else their place in the log.
std::vector<Event> headersFor(const std::vector<LoggedRun>& runs, const std::string& fileName,
                              const std::string& title);

/// The `tool_output` event that holds a run's text, and the number of that text's first line.
Event outputEvent(const std::string& tool, const LoggedRun& run);
std::size_t firstLineOf(const Event& output);

/// "models/a.tflite" gives "a".
std::string modelNameIn(std::string_view path);

/// Like Tool, with a run for each of its starts.
struct RepeatedTool {
    const char* id;
    const char* title;
    bool (*recognises)(std::string_view);
    std::vector<LoggedRun> (*split)(std::string_view);
    void (*read)(Run&, std::string_view, std::size_t firstLine);
};

Importer importerOfRepeated(const RepeatedTool& tool);

} // namespace npuscope
