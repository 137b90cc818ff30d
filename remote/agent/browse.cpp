#include "remote/agent/browse.h"

#include "core/events/failure.h"
#include "remote/agent/facts.h"

#include <filesystem>

namespace npuscope::agent {

Json::Object browseFolder(const Event& request)
{
    constexpr std::size_t mostEntries = 10000;
    const auto name = request["path"].text();
    std::error_code error;
    const auto folder = std::filesystem::absolute(locate(name), error).lexically_normal();
    std::filesystem::directory_iterator entry(folder, error);
    if (error)
        throw Failure("board-file", name + " cannot be listed on the board: " + error.message() + ".",
                      "Check the path and its permissions.");
    Json::Array folders;
    Json::Array files;
    const std::filesystem::directory_iterator end;
    for (; entry != end && folders.size() + files.size() < mostEntries; entry.increment(error)) {
        if (entry->is_directory(error))
            folders.emplace_back(entry->path().filename().string());
        else if (entry->is_regular_file(error))
            files.emplace_back(entry->path().filename().string());
    }
    return {{"path", withoutSysroot(folder / "")},
            {"folders", std::move(folders)},
            {"files", std::move(files)},
            {"has_more", entry != end}};
}

} // namespace npuscope::agent
