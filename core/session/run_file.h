#pragma once

#include "core/events/descriptor.h"
#include "core/run/run.h"
#include "core/store/files.h"

namespace npuscope {

/// Appends a run's events to a new `.npus` file as they come, so that a crash loses at most the last one.
class RunFileWriter {
public:
    /// Names the file after the header's time and model. Throws Failure, as append() does.
    RunFileWriter(const Path& folder, const Event& header);

    void append(const Event& event);
    const Path& path() const { return m_path; }
    std::size_t size() const { return m_size; }

private:
    Path m_path;
    Descriptor m_file;
    std::size_t m_size = 0;
};

/// Writes a whole run, such as an imported one, and returns its file.
Path writeRunFile(const Path& folder, const std::vector<Event>& events);

/// Adds to a run that has ended, and returns it. The file is replaced in one step. Throws Failure.
Run appendToRunFile(const Path& path, const std::vector<Event>& events);

bool looksLikeRunFile(std::string_view bytes);
/// Keeps every whole event of a cut or damaged file. Throws BadInput when not even the header is there.
Run readRun(std::string_view bytes);
/// Likewise, holding one event at a time. A file that is no run is refused at its first block.
Run readRunFile(const Path& path);

/// What tells one run from another.
struct RunIdentity {
    std::string id;
    /// After any renaming.
    std::string name;
    std::string target;
    std::string started;
    std::string source;
};

/// From the file's first line and what was added after its end. Empty for a file that is no run.
RunIdentity identifyRunFile(const Path& path);

struct RunsByAge {
    /// The newest run of each model on each target.
    std::vector<Path> latest;
    /// Newest first.
    std::vector<Path> older;
};

/// From their first lines alone.
RunsByAge sortByAge(const std::vector<Path>& files);

/// Likewise. Files that are no runs are left out.
std::map<std::string, Path> runFilesById(const std::vector<Path>& files);

} // namespace npuscope
