#pragma once

#include "core/events/descriptor.h"

#include <cstdint>
#include <filesystem>

namespace npuscope::agent {

/// Keeps a folder of stored files and model folders within its limits, by removing the least recently used.
///
/// Several agents may share the folder. Each holds what it uses by a shared lock on one byte of a file beside the
/// folder, so that any number of entries cost one descriptor and the kernel frees them however the agent ends.
class CacheFolder {
public:
    explicit CacheFolder(std::filesystem::path folder);

    /// Keeps the entry from every agent's makeRoom() until releaseAll(). Its name must start with a hash.
    void hold(const std::filesystem::path& entry) const;
    void releaseAll() const;
    /// Makes the entry the most recently used.
    void markUsed(const std::filesystem::path& entry) const;
    /// Removes entries that nobody holds, until a file of `bytes` more fits the limits and the disk.
    void makeRoom(std::uintmax_t bytes) const;

private:
    /// False when there was nothing to remove.
    bool removeOldest(std::uintmax_t bytesToCome) const;

    std::filesystem::path m_folder;
    std::filesystem::path m_lockFile;
    Descriptor m_holds;
    /// Another opening of the same file, so that this agent's own holds stand in its way too.
    Descriptor m_removals;
};

} // namespace npuscope::agent
