#include "remote/agent/folder_digest.h"

#include "core/events/protocol.h"
#include "core/events/sha256.h"
#include "remote/agent/facts.h"

#include <algorithm>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace npuscope::agent {
namespace {

constexpr const char* sealName = "npuscope-seal";

Descriptor openToRead(const std::filesystem::path& path)
{
    return Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

std::string digestOfContent(HostChannel& host, const std::filesystem::path& path)
{
    Sha256 hash;
    const auto file = openToRead(path);
    if (struct stat status{}; fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode))
        return {};
    while (const auto bytes = file.tryReadUpTo(protocol::chunkBytes)) {
        if (bytes->empty())
            return hash.finish();
        hash.add(*bytes);
        host.keepAlive();
    }
    return {};
}

std::string digestOfFolder(HostChannel& host, const std::filesystem::path& folder)
{
    Sha256 hash;
    for (const auto& name : sealedFiles(folder))
        hash.add(name + '\0' + digestOfContent(host, folder / name));
    return hash.finish();
}

} // namespace

bool matchesHash(HostChannel& host, const std::filesystem::path& file, const Json& identity)
{
    struct stat status { };
    return stat(file.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_size == identity["size"].integer()
        && digestOfContent(host, file) == identity["hash"].text();
}

std::string digestOfFiles(HostChannel& host, const std::string& key, const std::vector<std::string>& patterns)
{
    Sha256 hash;
    hash.add(sha256(key));
    for (const auto& pattern : patterns) {
        for (const auto& path : expand(pattern))
            hash.add(path + '\0' + digestOfContent(host, path));
    }
    return hash.finish();
}

bool sealFolder(HostChannel& host, const std::filesystem::path& folder)
{
    for (const auto& name : sealedFiles(folder)) {
        if (fsync(openToRead(folder / name).get()) != 0)
            return false;
    }
    const Descriptor seal(open((folder / sealName).c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    return seal && seal.writeAll(digestOfFolder(host, folder)) && fsync(seal.get()) == 0;
}

bool isSealIntact(HostChannel& host, const std::filesystem::path& folder)
{
    return firstLineOf(folder / sealName) == digestOfFolder(host, folder);
}

std::vector<std::string> sealedFiles(const std::filesystem::path& folder)
{
    std::vector<std::string> names;
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator entry(folder, error), end; entry != end;
         entry.increment(error)) {
        if (entry->is_regular_file(error) && entry->path() != folder / sealName)
            names.push_back(entry->path().lexically_relative(folder).string());
    }
    std::ranges::sort(names);
    return names;
}

} // namespace npuscope::agent
