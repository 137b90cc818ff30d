#include "remote/agent/mirror.h"

#include "core/events/failure.h"
#include "core/events/name_list.h"
#include "remote/agent/folder_digest.h"

#include <map>

#include <sys/stat.h>

namespace npuscope::agent {
namespace {

namespace fs = std::filesystem;

using MirrorEntries = std::map<fs::path, Json>;

Failure cannotMirror(const fs::path& path, const std::error_code& error)
{
    return {"upload-failed", path.string() + " cannot be brought up to date on the board: " + error.message() + ".",
            "Remove it or free some space there, or name another folder with NPUSCOPE_CACHE in the board's "
            "environment."};
}

/// A link that the program has left is never followed, only removed.
bool isAsDescribed(HostChannel& host, const fs::directory_entry& found, const Json& entry)
{
    std::error_code error;
    const auto status = found.symlink_status(error);
    if (entry["is_folder"].flag())
        return fs::is_directory(status);
    return fs::is_regular_file(status) && matchesHash(host, found.path(), entry);
}

void removeStrangers(HostChannel& host, const fs::path& folder, const MirrorEntries& wanted)
{
    // The program may have taken the right to write away.
    chmod(folder.c_str(), S_IRWXU);
    std::error_code error;
    for (fs::directory_iterator found(folder, error), end; found != end; found.increment(error)) {
        host.keepAlive();
        if (fs::is_directory(found->symlink_status(error)))
            removeStrangers(host, found->path(), wanted);
        const auto entry = wanted.find(found->path());
        if (entry != wanted.end() && isAsDescribed(host, *found, entry->second))
            continue;
        if (fs::remove_all(found->path(), error); error)
            throw cannotMirror(found->path(), error);
    }
}

} // namespace

fs::path pathInside(const fs::path& folder, const std::string& name)
{
    const auto relative = fs::path(name).lexically_normal();
    if (relative.empty() || relative.is_absolute() || *relative.begin() == "..")
        throw Failure("agent", "The request names a file outside its folder.", "");
    return folder / relative;
}

void setFileMode(const fs::path& file, bool isExecutable)
{
    chmod(file.c_str(), isExecutable ? S_IRWXU : S_IRUSR | S_IWUSR);
}

std::vector<std::size_t> updateMirror(HostChannel& host, const fs::path& folder, const Event& request)
{
    const auto names = unpackNames(request.payload);
    const auto& entries = request["entries"].items();
    if (names.size() != entries.size())
        throw Failure("agent", "The request does not name each of its entries.", "");
    MirrorEntries wanted;
    for (std::size_t index = 0; index < names.size(); ++index)
        wanted[pathInside(folder, names[index])] = entries[index];
    std::error_code error;
    if (fs::is_symlink(folder, error))
        fs::remove(folder, error);
    removeStrangers(host, folder, wanted);

    std::vector<std::size_t> missing;
    for (std::size_t index = 0; index < names.size(); ++index) {
        const auto path = pathInside(folder, names[index]);
        if (entries[index]["is_folder"].flag()) {
            if (fs::create_directories(path, error); error)
                throw cannotMirror(path, error);
        } else if (fs::exists(path, error)) {
            setFileMode(path, entries[index]["is_executable"].flag());
        } else {
            missing.push_back(index);
        }
    }
    return missing;
}

} // namespace npuscope::agent
