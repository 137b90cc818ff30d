#include "remote/agent/facts.h"

#include <deque>
#include <filesystem>
#include <set>

#include <fcntl.h>
#include <glob.h>
#include <sys/utsname.h>
#include <unistd.h>

namespace npuscope::agent {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t factBytes = 8192;

std::string environment(const char* name)
{
    const char* value = std::getenv(name);
    return value ? value : "";
}

std::vector<std::string> glob(const std::string& root, const std::string& pattern)
{
    std::string escaped;
    for (const char character : root)
        escaped += std::string_view("*?[\\").find(character) == std::string_view::npos ? std::string{character}
                                                                                       : std::string{'\\', character};
    glob_t matches{};
    std::vector<std::string> paths;
    if (::glob((escaped + pattern).c_str(), 0, nullptr, &matches) == 0)
        paths.assign(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
    globfree(&matches);
    return paths;
}

bool isKernelPath(std::string_view path)
{
    return path.starts_with("/dev/") || path.starts_with("/sys/") || path.starts_with("/proc/");
}

/// NPUSCOPE_SYSROOT replaces /dev, /sys and /proc, and overlays everything else.
std::vector<std::string> expand(const std::string& pattern)
{
    const auto sysroot = environment("NPUSCOPE_SYSROOT");
    auto paths = glob(sysroot, pattern);
    return paths.empty() && !sysroot.empty() && !isKernelPath(pattern) ? glob("", pattern) : paths;
}

std::string withoutSysroot(const std::string& path)
{
    const auto sysroot = environment("NPUSCOPE_SYSROOT");
    return path.starts_with(sysroot + "/") ? path.substr(sysroot.size()) : path;
}

std::string findProgram(const std::string& name)
{
    const auto folders = environment("PATH") + ":";
    for (std::size_t start = 0, end = 0; (end = folders.find(':', start)) != std::string::npos; start = end + 1) {
        auto path = folders.substr(start, end - start) + "/" + name;
        if (end > start && access(path.c_str(), X_OK) == 0)
            return path;
    }
    return {};
}

/// The node is never opened: that would boot the Cortex-M33, whatever it is running.
const char* accessTo(const std::string& path)
{
    if (access(locate(path).c_str(), R_OK | W_OK) == 0)
        return "ok";
    return errno == ENOENT || errno == ENOTDIR ? "missing" : "denied";
}

} // namespace

std::string locate(const std::string& path)
{
    if (path.starts_with("~/"))
        return environment("HOME") + path.substr(1);
    auto moved = environment("NPUSCOPE_SYSROOT") + path;
    return path.starts_with('/') && (isKernelPath(path) || access(moved.c_str(), F_OK) == 0) ? moved : path;
}

Json::Object gatherFacts(const Event& request)
{
    Json::Object files;
    for (const auto& pattern : request["files"].texts()) {
        for (const auto& path : expand(pattern)) {
            if (const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)); file)
                files.emplace_back(withoutSysroot(path), file.readUpTo(factBytes));
        }
    }
    Json::Object devices;
    for (const auto& path : request["devices"].texts())
        devices.emplace_back(path, accessTo(path));
    Json::Array libraries;
    for (const auto& pattern : request["libraries"].texts()) {
        for (auto& path : expand(pattern))
            libraries.emplace_back(std::move(path));
    }
    Json::Object programs;
    for (const auto& name : request["programs"].texts())
        programs.emplace_back(name, findProgram(name));

    utsname system{};
    uname(&system);
    return {{"files", std::move(files)},
            {"devices", std::move(devices)},
            {"libraries", std::move(libraries)},
            {"programs", std::move(programs)},
            {"machine", system.machine},
            {"kernel", system.release},
            {"cores", sysconf(_SC_NPROCESSORS_ONLN)}};
}

Json::Object findModels(HostChannel& host, const Event& request, const std::string& cacheFolder)
{
    constexpr int deepest = 6;
    constexpr std::size_t mostModels = 1000;
    const auto deadline = Clock::now() + std::chrono::seconds(3);

    std::deque<std::pair<fs::path, int>> folders;
    for (const auto& pattern : request["folders"].texts()) {
        const auto roots =
            pattern == "~" ? std::vector{environment("HOME")} : glob(environment("NPUSCOPE_SYSROOT"), pattern);
        for (const auto& root : roots)
            folders.emplace_back(root, 0);
    }

    // Breadth first, so that running out of time loses only the deepest folders.
    Json::Array models;
    std::set<fs::path> seen{cacheFolder};
    for (; !folders.empty() && models.size() < mostModels && Clock::now() < deadline; folders.pop_front()) {
        host.keepAlive();
        const auto [folder, depth] = folders.front();
        if (!seen.insert(folder).second)
            continue;
        std::error_code error;
        for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
            const auto& path = entry->path();
            const auto name = path.filename().string();
            if (name.starts_with('.') || name == "site-packages")
                continue;
            if (name.ends_with(".tflite") && entry->is_regular_file(error))
                models.emplace_back(Json::Object{{"path", withoutSysroot(path)}, {"size", entry->file_size(error)}});
            else if (depth < deepest && !entry->is_symlink(error) && entry->is_directory(error))
                folders.emplace_back(path, depth + 1);
        }
    }
    return {{"models", std::move(models)}};
}

} // namespace npuscope::agent
