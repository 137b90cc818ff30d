#pragma once

#include "remote/agent/host_channel.h"

namespace npuscope::agent {

/// Answers a `facts` request with file contents, access rights and paths, all uninterpreted.
Json::Object gatherFacts(const Event& request);

/// Answers a `find_models` request with the models under its `folders`, within a few seconds.
Json::Object findModels(HostChannel& host, const Event& request, const std::string& cacheFolder);

/// Where `path` is to be found, given NPUSCOPE_SYSROOT and a leading "~/".
std::string locate(const std::string& path);

/// The files that match a pattern. NPUSCOPE_SYSROOT replaces /dev, /sys and /proc, and overlays everything else.
std::vector<std::string> expand(const std::string& pattern);
std::string withoutSysroot(const std::string& path);
/// Empty when the file cannot be read.
std::string firstLineOf(const std::string& path);

/// Answers a `list` request with what its `path` is, and with the names and sizes of the files under it.
Json::Object listFolder(const Event& request);

} // namespace npuscope::agent
