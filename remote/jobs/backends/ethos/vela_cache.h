#pragma once

#include "remote/jobs/backends/ethos/vela.h"

/// Vela's output files, kept in the user's cache folder. A cache that cannot be read or written only costs time.
namespace npuscope {

/// Past either limit, the compilations that were used least recently are removed.
constexpr std::int64_t velaCacheBytes = std::int64_t{512} << 20U;
constexpr int velaCacheEntries = 200;

/// Only the bytes and Vela's own files are filled in. An entry that fails its hash counts as absent.
std::optional<Compiled> readCachedCompilation(const std::string& key);
void cacheCompilation(const std::string& key, const Compiled& compiled);
/// The compiled model whose own hash is `hash`, under whichever key.
std::optional<std::string> findCachedModel(const std::string& hash);

} // namespace npuscope
