#include "remote/agent/cache_folder.h"

#include "core/events/protocol.h"

#include <algorithm>
#include <set>
#include <vector>

#include <fcntl.h>
#include <sys/stat.h>

namespace npuscope::agent {
namespace {

namespace fs = std::filesystem;

struct CacheEntry {
    fs::path path;
    fs::file_time_type lastUse;
    std::uintmax_t bytes = 0;
    ino_t inode = 0;
};

/// The user may have named a cache folder that holds other files too.
bool isEntryName(const std::string& name)
{
    constexpr std::size_t hashDigits = 64;
    const auto digits = std::min(name.find_first_not_of("0123456789abcdef"), name.size());
    return digits == hashDigits && (name.size() == hashDigits || name.substr(hashDigits) == ".d");
}

/// The first digits of an entry's hash say which byte of the lock file stands for it.
struct flock lockOn(const fs::path& entry, short type)
{
    constexpr std::size_t offsetDigits = 15;
    const off_t byte = std::stoll(entry.filename().string().substr(0, offsetDigits), nullptr, 16);
    return {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

void unlockAllOf(const Descriptor& file)
{
    struct flock all = {.l_type = F_UNLCK, .l_whence = SEEK_SET};
    fcntl(file.get(), F_OFD_SETLK, &all);
}

bool isHeld(const Descriptor& lockFile, const fs::path& entry)
{
    auto lock = lockOn(entry, F_WRLCK);
    return fcntl(lockFile.get(), F_OFD_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}

/// Returns the size of a model folder, and adds its files to `parts`.
std::uintmax_t addParts(const fs::path& folder, std::set<ino_t>& parts)
{
    std::uintmax_t bytes = 0;
    std::error_code error;
    for (fs::recursive_directory_iterator part(folder, error), end; part != end; part.increment(error)) {
        if (struct stat status{}; lstat(part->path().c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
            bytes += static_cast<std::uintmax_t>(status.st_size);
            parts.insert(status.st_ino);
        }
    }
    return bytes;
}

/// Least recently used first. A file that is linked into a model folder counts as part of that folder.
std::vector<CacheEntry> listEntries(const fs::path& folder)
{
    std::vector<CacheEntry> entries;
    std::set<ino_t> parts;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
        const auto& path = entry->path();
        struct stat status { };
        if (!isEntryName(path.filename()) || lstat(path.c_str(), &status) != 0)
            continue;
        const auto bytes =
            S_ISDIR(status.st_mode) ? addParts(path, parts) : static_cast<std::uintmax_t>(status.st_size);
        entries.push_back({path, entry->last_write_time(error), bytes, status.st_ino});
    }
    std::erase_if(entries, [&](const CacheEntry& entry) { return parts.contains(entry.inode); });
    std::ranges::sort(entries, {}, &CacheEntry::lastUse);
    return entries;
}

} // namespace

CacheFolder::CacheFolder(fs::path folder)
    : m_folder(std::move(folder))
    , m_lockFile(m_folder.string() + ".lock")
    , m_holds(open(m_lockFile.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600))
    , m_removals(open(m_lockFile.c_str(), O_RDWR | O_CLOEXEC))
{
}

void CacheFolder::hold(const fs::path& entry) const
{
    // This waits only while another agent is removing that very entry.
    auto lock = lockOn(entry, F_RDLCK);
    fcntl(m_holds.get(), F_OFD_SETLKW, &lock);
}

void CacheFolder::releaseAll() const
{
    unlockAllOf(m_holds);
}

void CacheFolder::markUsed(const fs::path& entry) const
{
    // A board without a battery starts at the same date every time, so the lock file remembers the latest use.
    std::error_code error;
    const auto time = std::max(fs::file_time_type::clock::now(),
                               fs::last_write_time(m_lockFile, error) + std::chrono::microseconds(1));
    fs::last_write_time(m_lockFile, time, error);
    fs::last_write_time(entry, time, error);
}

void CacheFolder::makeRoom(std::uintmax_t bytes) const
{
    // Removing a model folder leaves its files, which the next round finds.
    while (removeOldest(bytes)) { }
}

bool CacheFolder::removeOldest(std::uintmax_t bytesToCome) const
{
    auto entries = listEntries(m_folder);
    std::uintmax_t bytes = 0;
    for (const auto& entry : entries)
        bytes += entry.bytes;
    std::error_code error;
    const auto available = std::min(fs::space(m_folder, error).available, protocol::boardCacheBytes);
    const auto mostBytes = std::min(bytes + available, protocol::boardCacheBytes);

    std::erase_if(entries, [&](const CacheEntry& entry) { return isHeld(m_removals, entry.path); });
    auto left = entries.size();
    for (const auto& entry : entries) {
        if (left <= protocol::boardCacheEntries && bytes + bytesToCome <= mostBytes)
            break;
        auto lock = lockOn(entry.path, F_WRLCK);
        if (fcntl(m_removals.get(), F_OFD_SETLK, &lock) == 0 && fs::remove_all(entry.path, error) > 0 && !error) {
            bytes -= entry.bytes;
            --left;
        }
        unlockAllOf(m_removals);
    }
    return left < entries.size();
}

} // namespace npuscope::agent
