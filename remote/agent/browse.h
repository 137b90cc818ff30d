#pragma once

#include "core/events/event.h"

namespace npuscope::agent {

/// Answers `browse` with the full `path` of a folder, and the names of the `folders` and `files` directly in it.
Json::Object browseFolder(const Event& request);

} // namespace npuscope::agent
