#pragma once

#include "remote/agent/host_channel.h"

#include <filesystem>

namespace npuscope::agent {

/// Whether the file has the `size` and the `hash` of `identity`.
bool matchesHash(HostChannel& host, const std::filesystem::path& file, const Json& identity);

/// A hash of `key` and of the paths and contents of the files that match `patterns`.
std::string digestOfFiles(HostChannel& host, const std::string& key, const std::vector<std::string>& patterns);

/// Writes a folder's files to the disk, and then a hash of them beside them. False if that fails, with errno set.
bool sealFolder(HostChannel& host, const std::filesystem::path& folder);
/// Whether the folder holds exactly what it did when it was sealed.
bool isSealIntact(HostChannel& host, const std::filesystem::path& folder);
/// The names of the files that a seal covers, in order.
std::vector<std::string> sealedFiles(const std::filesystem::path& folder);

} // namespace npuscope::agent
