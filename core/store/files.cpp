#include "core/store/files.h"

#include "core/events/descriptor.h"
#include "core/model/model_reader.h"
#include "core/model/tensor_data.h"
#include "core/model/tflite_reader.h"
#include "core/run/finding_ids.h"
#include "core/store/input_file.h"

#include <QFile>
#include <QSaveFile>

#include <algorithm>
#include <climits>

#include <fcntl.h>
#include <unistd.h>

namespace npuscope {

namespace fs = std::filesystem;

namespace {

/// A pipe or a device may never end, so it is refused past 64 MiB unless it starts like a model or a NumPy array.
void refuseEndlessStream(InputFile& file)
{
    const auto start = file.start(64);
    if (looksLikeTfLite(start) || looksLikeOnnx(start) || looksLikeNpy(start))
        return;
    if (std::string past; file.read(4 * InputFile::sniffedBytes, 1, past) > 0)
        throw BadInput(finding::tooLarge,
                       file.path().string() + " gave 64 MiB that are no model or NumPy array, and may never end.",
                       "Save it to a file and give that.");
}

/// A raw input may be all zeros, but is not this large: a 4K picture in floating point has 95 MiB.
void refuseZeros(InputFile& file)
{
    constexpr std::size_t largestBlank = 128 * limits::mebibyte;
    if (std::string past; file.read(largestBlank, 1, past) == 0)
        return;
    if (file.start(InputFile::sniffedBytes).find_first_not_of('\0') == std::string::npos)
        throw BadInput("only-zeros", file.path().string() + " is larger than 128 MiB and starts with 16 MiB of zeros.",
                       "Check that it was copied or downloaded whole.");
}

/// `shownAs` names the file in a failure.
void saveWithQt(const Path& path, std::string_view bytes, const Path& shownAs)
{
    QSaveFile file(QFile::decodeName(path.c_str()));
    // In Qt 6.4, commit() does not notice when the last buffered bytes cannot be written, so flush() goes first.
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), std::ssize(bytes)) != std::ssize(bytes)
        || !file.flush() || !file.commit())
        throw cannotWrite(shownAs, file.errorString().toStdString());
}

/// Qt holds a path as Unicode, so it has to be UTF-8. The name also needs room for QSaveFile's suffix ".XXXXXX".
bool isNameThatQtCanSave(const Path& path)
{
    return QFile::encodeName(QFile::decodeName(path.c_str())) == path.c_str()
        && path.filename().native().size() + 7 <= NAME_MAX;
}

/// Saves under a plain name in the same folder, which Qt reaches through a descriptor, and then gives the real name.
void saveAndRename(const Path& path, std::string_view bytes, const Path& shownAs)
{
    const Descriptor folder(open(path.parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    if (!folder)
        throw cannotWrite(shownAs, lastSystemError());
    const Path plain = "/proc/self/fd/" + std::to_string(folder.get()) + "/.npuscope-" + std::to_string(gettid());
    saveWithQt(plain, bytes, shownAs);
    std::error_code ignored;
    if (const auto old = fs::status(path, ignored); fs::exists(old))
        fs::permissions(plain, old.permissions(), ignored);
    std::error_code error;
    fs::rename(plain, path, error);
    if (error) {
        fs::remove(plain, ignored);
        throw cannotWrite(shownAs, error.message());
    }
}

} // namespace

Failure cannotWrite(const Path& path, const std::string& reason)
{
    return {finding::cannotWrite, path.string() + " cannot be written: " + reason + ".",
            "Check the folder, its permissions and the free space."};
}

std::string readFile(const Path& path)
{
    InputFile file(path);
    if (file.isStream())
        refuseEndlessStream(file);
    else
        refuseZeros(file);
    return file.whole();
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
    const auto target = fs::weakly_canonical(fs::absolute(path, error), error);
    if (error)
        throw cannotWrite(path, error.message());
    if (isNameThatQtCanSave(target))
        saveWithQt(target, bytes, path);
    else
        saveAndRename(target, bytes, path);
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
