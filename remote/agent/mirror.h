#pragma once

#include "remote/agent/host_channel.h"

#include <filesystem>

/// A mirror is a folder in the cache that holds a copy of one of the host's. A program runs in it and may change
/// anything there, so its files share nothing with the cache's others, and each is checked again before the next run.
namespace npuscope::agent {

/// Leaves in `folder` only the request's `entries` that are as it describes them, and makes its subfolders. Returns
/// the indices of the files that are still missing. Throws Failure.
std::vector<std::size_t> updateMirror(HostChannel& host, const std::filesystem::path& folder, const Event& request);

/// Throws Failure for a name that leads out of `folder`.
std::filesystem::path pathInside(const std::filesystem::path& folder, const std::string& name);

void setFileMode(const std::filesystem::path& file, bool isExecutable);

} // namespace npuscope::agent
