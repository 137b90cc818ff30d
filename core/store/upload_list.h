#pragma once

#include "core/events/limits.h"
#include "core/store/files.h"

#include <optional>

namespace npuscope {

constexpr std::size_t mostUploadEntries = 5000;
constexpr std::size_t mostUploadBytes = 256 * limits::mebibyte;

struct UploadEntry {
    /// Relative to the uploaded folder.
    std::string name;
    /// Where it is on this computer.
    Path path;
    bool isFolder = false;
    bool isExecutable = false;
};

/// `path` in full, as a launch keeps it.
std::string uploadPath(const Path& path);

/// What is sent of a script or a folder, each folder before its content. It reads no file. Throws BadInput past the
/// limits, and for a link that leads out of the folder, which would send a file that the user has not named.
std::vector<UploadEntry> listUpload(const Path& scriptOrFolder);

/// The file of an upload that `command` runs, if it names one.
std::optional<Path> uploadedScript(const Path& scriptOrFolder, const std::string& command);

} // namespace npuscope
