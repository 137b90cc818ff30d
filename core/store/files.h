#pragma once

#include "core/events/failure.h"

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

using Path = std::filesystem::path;

/// Throws BadInput, also for a file over the size limit, a large one of zeros, and a stream that may never end.
std::string readFile(const Path& path);

/// Replaces the file in one step, so that a failure leaves an older one whole. Throws Failure.
void writeFile(const Path& path, std::string_view bytes);

Failure cannotWrite(const Path& path, const std::string& reason);

/// Throws Failure.
void makeFolder(const Path& path);

/// The files in a folder and its subfolders, sorted, without hidden ones.
std::vector<Path> filesUnder(const Path& folder);

/// `name` reduced to letters, digits and a few marks, short enough for any file system.
std::string safeFileName(std::string_view name);

} // namespace npuscope
