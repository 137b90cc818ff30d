#include "remote/agent/facts.h"
#include "core/events/limits.h"

#include <deque>
#include <filesystem>
#include <set>

#include <algorithm>
#include <cstring>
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

std::optional<std::string> startOf(const std::string& path, std::size_t bytes)
{
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    return file ? file.tryReadUpTo(bytes) : std::nullopt;
}

/// Other programs that have mapped a library whose path holds one of `parts`.
Json::Array findUsers(const std::vector<std::string>& parts)
{
    Json::Array users;
    const auto ownName = startOf("/proc/self/comm", factBytes);
    for (const auto& folder : parts.empty() ? parts : expand("/proc/[0-9]*")) {
        const auto name = startOf(folder + "/comm", factBytes);
        const auto maps = name == ownName ? "" : startOf(folder + "/maps", limits::mebibyte).value_or("");
        if (std::ranges::any_of(parts, [&](const std::string& part) { return maps.find(part) != std::string::npos; }))
            users.emplace_back(Json::Object{{"id", fs::path(folder).filename().string()}, {"name", name.value_or("")}});
    }
    return users;
}

/// A folder of TI's: a model with its description or its compiled artifacts.
bool isModelFolder(const fs::path& folder, const std::vector<std::string>& marks)
{
    return std::ranges::any_of(marks,
                               [&](const std::string& mark) { return access((folder / mark).c_str(), F_OK) == 0; });
}

/// The node is never opened: that would boot the Cortex-M33, whatever it is running.
const char* accessTo(const std::string& path)
{
    if (access(locate(path).c_str(), R_OK | W_OK) == 0)
        return "ok";
    return errno == ENOENT || errno == ENOTDIR ? "missing" : "denied";
}

} // namespace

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

std::string firstLineOf(const std::string& path)
{
    const auto text = startOf(locate(path), 256).value_or("");
    return text.substr(0, text.find('\n'));
}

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
            if (auto text = startOf(path, 4 * factBytes))
                files.emplace_back(withoutSysroot(path), std::move(*text));
        }
    }

    Json::Object stamps;
    for (const auto& pattern : request["stamps"].texts()) {
        for (const auto& path : expand(pattern)) {
            std::uint32_t stamp = 0;
            if (const auto bytes = startOf(path, sizeof stamp); bytes && bytes->size() == sizeof stamp) {
                std::memcpy(&stamp, bytes->data(), sizeof stamp);
                stamps.emplace_back(withoutSysroot(path), stamp);
            }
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
            {"stamps", std::move(stamps)},
            {"users", findUsers(request["users_of"].texts())},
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
    const auto marks = request["folder_marks"].texts();
    for (; !folders.empty() && models.size() < mostModels && Clock::now() < deadline; folders.pop_front()) {
        host.keepAlive();
        const auto [folder, depth] = folders.front();
        if (!seen.insert(folder).second)
            continue;
        if (depth > 0 && isModelFolder(folder, marks)) {
            models.emplace_back(Json::Object{{"path", withoutSysroot(folder)}});
            continue;
        }
        std::error_code error;
        for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
            const auto& path = entry->path();
            const auto name = path.filename().string();
            if (name.starts_with('.') || name == "site-packages")
                continue;
            if ((name.ends_with(".tflite") || name.ends_with(".onnx")) && entry->is_regular_file(error))
                models.emplace_back(Json::Object{{"path", withoutSysroot(path)}, {"size", entry->file_size(error)}});
            else if (depth < deepest && !entry->is_symlink(error) && entry->is_directory(error))
                folders.emplace_back(path, depth + 1);
        }
    }
    return {{"models", std::move(models)}};
}

Json::Object listFolder(const Event& request)
{
    constexpr int deepest = 3;
    constexpr std::size_t mostFiles = 10000;
    const fs::path folder = locate(request["path"].text());
    Json::Object files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink, error), end;
         entry != end && files.size() < mostFiles; entry.increment(error)) {
        if (entry.depth() >= deepest)
            entry.disable_recursion_pending();
        if (entry->is_regular_file(error))
            files.emplace_back(entry->path().lexically_relative(folder).string(), entry->file_size(error));
    }
    const auto size = fs::file_size(folder, error);
    return {{"path", folder.string()},
            {"size", error ? Json() : Json(size)},
            {"is_folder", fs::is_directory(folder, error)},
            {"files", std::move(files)}};
}

} // namespace npuscope::agent
