#pragma once

#include "remote/agent/host_channel.h"

namespace npuscope::agent {

/// Answers a `facts` request with file contents, access rights and paths, all uninterpreted.
Json::Object gatherFacts(const Event& request);

/// Answers a `find_models` request with the `.tflite` files under its `folders`, within a few seconds.
Json::Object findModels(HostChannel& host, const Event& request, const std::string& cacheFolder);

/// Where `path` is to be found, given NPUSCOPE_SYSROOT and a leading "~/".
std::string locate(const std::string& path);

} // namespace npuscope::agent
