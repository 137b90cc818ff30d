#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string_view>

/// What the host and the agent must agree on. The messages are listed in docs/formats.md.
namespace npuscope::protocol {

constexpr int version = 1;

/// The agent's first line. Login banners and shell noise ahead of it are skipped.
constexpr std::string_view greeting = "npuscope-agent ";

constexpr std::chrono::seconds heartbeatPeriod{1};
/// The host gives up on a board that has been silent this long.
constexpr std::chrono::seconds hostPatience{8};
/// The agent waits longer, since the host also writes files and analyses between heartbeats.
constexpr std::chrono::seconds agentPatience{15};

constexpr std::size_t chunkBytes = std::size_t{256} << 10U;

/// Before an upload, the board's cache is cut down to this size, the new file included.
constexpr std::uintmax_t boardCacheBytes = std::uintmax_t{512} << 20U;
/// The number of files and model folders that it then keeps besides those in use.
constexpr std::size_t boardCacheEntries = 20;

} // namespace npuscope::protocol
