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

private:
    Path m_path;
    Descriptor m_file;
};

/// Writes a whole run, such as an imported one, and returns its file.
Path writeRunFile(const Path& folder, const std::vector<Event>& events);

/// Adds to a run that has ended, and returns it. The file is replaced in one step. Throws Failure.
Run appendToRunFile(const Path& path, const std::vector<Event>& events);

bool looksLikeRunFile(std::string_view bytes);
/// Keeps all that comes before a cut or damaged event. Throws BadInput when not even the header is there.
Run readRun(std::string_view bytes);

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
