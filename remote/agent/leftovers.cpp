#include "remote/agent/leftovers.h"

#include "remote/agent/facts.h"

#include <csignal>
#include <cstdio>
#include <filesystem>

#include <poll.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace npuscope::agent {
namespace {

/// A temporary file's name is its kind and its agent's process id. ONNX Runtime adds "_" and a date to a profile's.
bool isLeftover(const std::string& name)
{
    const auto stem = name.starts_with("npuscope-profile-") ? name.substr(0, name.find('_')) : name;
    const auto kind = stem.substr(0, stem.find_last_not_of("0123456789") + 1);
    const auto owner = stem.substr(kind.size());
    if (kind != "upload-" && kind != "trace-" && kind != "npuscope-profile-" && kind != "npuscope-work-")
        return false;
    return owner == std::to_string(getpid()) || access(("/proc/" + owner).c_str(), F_OK) != 0;
}

} // namespace

void removeLeftovers(const std::string& cacheFolder)
{
    for (const auto& folder : {cacheFolder, cacheFolder + "/models"}) {
        std::error_code error;
        for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
            if (isLeftover(entry->path().filename().string()))
                std::filesystem::remove_all(entry->path(), error);
        }
    }
}

StrayFiles::StrayFiles(HostChannel& host, const std::vector<std::string>& paths)
{
    for (const std::filesystem::path name : paths) {
        const auto path = locate(name.parent_path()) + "/" + name.filename().string();
        const auto aside = path + ".npuscope-" + std::to_string(getpid());
        // A file that cannot be moved is another account's, and stays.
        if (std::rename(path.c_str(), aside.c_str()) == 0)
            m_files.push_back({path, aside});
        else if (errno == ENOENT)
            m_files.push_back({path});
    }
    if (m_files.empty())
        return;
    try {
        m_cleaner.emplace([&] {
            prctl(PR_SET_PDEATHSIG, 0);
            for (const int number : {SIGHUP, SIGINT, SIGTERM})
                static_cast<void>(std::signal(number, SIG_IGN));
            host.closeInChild();
            m_lifeline.writeEnd.close();
            for (pollfd closing{m_lifeline.readEnd.get(), POLLIN, 0}; poll(&closing, 1, -1) < 0 && errno == EINTR;) { }
            restore();
            return 0;
        });
    } catch (const Failure&) {
        restore();
        throw;
    }
}

StrayFiles::~StrayFiles()
{
    restore();
}

void StrayFiles::restore() const
{
    for (const auto& [path, aside] : m_files) {
        if (aside.empty())
            unlink(path.c_str());
        else
            static_cast<void>(std::rename(aside.c_str(), path.c_str()));
    }
}

} // namespace npuscope::agent
