#pragma once

#include "remote/jobs/vela.h"

/// Vela's output files, kept in the user's cache folder. A cache that cannot be read or written only costs time.
namespace npuscope {

/// Only the bytes and Vela's own files are filled in.
std::optional<Compiled> readCachedCompilation(const std::string& key);
void cacheCompilation(const std::string& key, const Compiled& compiled);

} // namespace npuscope
