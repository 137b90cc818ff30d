#include "core/store/files.h"

#include "core/events/descriptor.h"
#include "core/events/limits.h"

#include <algorithm>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace npuscope {

namespace fs = std::filesystem;

Failure cannotWrite(const Path& path, const std::string& reason)
{
    return {"cannot-write", path.string() + " cannot be written: " + reason + ".",
            "Check the folder, its permissions and the free space."};
}

std::string readFile(const Path& path)
{
    std::error_code error;
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file || fs::is_directory(path, error))
        throw BadInput("cannot-read",
                       path.string() + " cannot be read: " + (file ? "it is a folder" : lastSystemError()) + ".",
                       "Check the path and its permissions.");
    const auto size = fs::file_size(path, error);
    auto bytes = !error && size > limits::fileBytes ? std::string() : file.tryReadUpTo(limits::fileBytes + 1);
    if (!bytes)
        throw BadInput("cannot-read", path.string() + " cannot be read: " + lastSystemError() + ".", "Check the disk.");
    if ((error ? bytes->size() : size) > limits::fileBytes)
        throw BadInput("too-large", path.string() + " is larger than the limit of 2 GiB.", "");
    return std::move(*bytes);
}

void writeFile(const Path& path, std::string_view bytes)
{
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    std::error_code error;
    if (fs::is_other(path, error)) {
        if (const Descriptor stream(open(path.c_str(), O_WRONLY | O_CLOEXEC)); !stream || !stream.writeAll(bytes))
            throw cannotWrite(path, lastSystemError());
        return;
    }
    const auto target = fs::is_symlink(path, error) ? fs::weakly_canonical(path, error) : path;
    const auto temporary = target.parent_path() / (".npuscope-" + std::to_string(gettid()));
    const Descriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    // Some file systems keep no modes, which is no reason to fail.
    if (struct stat old{}; file && stat(target.c_str(), &old) == 0)
        fchmod(file.get(), old.st_mode & ACCESSPERMS);
    if (!file || !file.writeAll(bytes) || fsync(file.get()) != 0 || rename(temporary.c_str(), target.c_str()) != 0) {
        const auto reason = lastSystemError();
        unlink(temporary.c_str());
        throw cannotWrite(path, reason);
    }
}

void makeFolder(const Path& path)
{
    std::error_code error;
    fs::create_directories(path, error);
    if (error)
        throw cannotWrite(path, error.message());
}

std::vector<Path> filesUnder(const Path& folder)
{
    std::vector<Path> files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error), end;
         entry != end; entry.increment(error)) {
        if (entry->path().filename().string().starts_with('.'))
            entry.disable_recursion_pending();
        else if (entry->is_regular_file(error))
            files.push_back(entry->path());
    }
    std::ranges::sort(files);
    return files;
}

std::string safeFileName(std::string_view name)
{
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    std::string result(name.substr(0, 80));
    std::ranges::replace_if(
        result, [&](char character) { return allowed.find(character) == std::string_view::npos; }, '_');
    return result;
}

} // namespace npuscope
