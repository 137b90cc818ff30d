#include "core/store/upload_list.h"

#include "core/text/shell_words.h"

#include <algorithm>
#include <fmt/format.h>

namespace npuscope {
namespace {

namespace fs = std::filesystem;

BadInput cannotUpload(const Path& path, const std::string& reason, const std::string& remedy)
{
    return {"cannot-upload", path.string() + " cannot be uploaded: " + reason + ".", remedy};
}

bool isLeftOutOfUpload(const Path& path)
{
    const auto name = path.filename();
    if (name == ".git" || name == ".hg" || name == ".svn" || name == "__pycache__" || name.extension() == ".npus")
        return true;
    std::error_code error;
    return fs::exists(path / "pyvenv.cfg", error) || fs::exists(path / "conda-meta", error);
}

bool liesWithin(const Path& path, const Path& folder)
{
    const auto relative = path.lexically_relative(folder);
    return !relative.empty() && *relative.begin() != "..";
}

class UploadLister {
public:
    /// `root` holds no links.
    explicit UploadLister(Path root)
        : m_root(std::move(root))
    {
    }

    std::vector<UploadEntry> takeEntries() { return std::move(m_entries); }

    void addFile(const Path& file, const Path& name)
    {
        std::error_code error;
        const auto bytes = fs::file_size(file, error);
        if (error)
            throw cannotUpload(file, error.message(), "Check its permissions.");
        m_bytes += bytes;
        const bool isExecutable = (fs::status(file, error).permissions() & fs::perms::owner_exec) != fs::perms::none;
        add({.name = name, .path = file, .isExecutable = isExecutable});
    }

    void addContentOf(const Path& folder, const Path& name)
    {
        m_openFolders.push_back(folder);
        std::error_code error;
        for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
            addFound(entry->path(), name / entry->path().filename());
        if (error)
            throw cannotUpload(folder, error.message(), "Check its permissions.");
        m_openFolders.pop_back();
    }

private:
    /// Sockets, pipes and links to nothing, such as an editor's locks, are passed over.
    void addFound(const Path& found, const Path& name)
    {
        std::error_code error;
        const auto target = fs::canonical(found, error);
        const bool isFolder = fs::is_directory(target, error);
        if ((!isFolder && !fs::is_regular_file(target, error)) || isLeftOutOfUpload(found))
            return;
        if (!liesWithin(target, m_root))
            throw cannotUpload(found, "it is a link to " + target.string() + ", outside the uploaded folder",
                               "Put a copy in its place, or upload a folder that holds both.");
        if (!isFolder) {
            addFile(target, name);
        } else if (std::ranges::count(m_openFolders, target) == 0) {
            add({.name = name, .path = target, .isFolder = true});
            addContentOf(target, name);
        }
    }

    void add(UploadEntry entry)
    {
        constexpr const char* remedy = "Upload only what the application needs, and keep large data on the board.";
        m_entries.push_back(std::move(entry));
        if (m_entries.size() > mostUploadEntries)
            throw cannotUpload(
                m_root, fmt::format("it holds more than the limit of {} files and folders", mostUploadEntries), remedy);
        if (m_bytes > mostUploadBytes)
            throw cannotUpload(m_root,
                               fmt::format("it is larger than the limit of {} MiB", mostUploadBytes / limits::mebibyte),
                               remedy);
    }

    Path m_root;
    /// A link back to one of these would never end.
    std::vector<Path> m_openFolders;
    std::vector<UploadEntry> m_entries;
    std::uintmax_t m_bytes = 0;
};

} // namespace

std::string uploadPath(const Path& path)
{
    std::error_code error;
    const auto full = std::filesystem::absolute(path, error).lexically_normal();
    return full.has_filename() ? full : full.parent_path();
}

std::vector<UploadEntry> listUpload(const Path& scriptOrFolder)
{
    constexpr const char* remedy = "Name a script or a folder on this computer.";
    std::error_code error;
    const auto root = fs::canonical(scriptOrFolder, error);
    if (error)
        throw cannotUpload(scriptOrFolder, error.message(), remedy);
    UploadLister lister(root);
    if (fs::is_directory(root, error))
        lister.addContentOf(root, {});
    else if (fs::is_regular_file(root, error))
        lister.addFile(root, scriptOrFolder.filename());
    else
        throw cannotUpload(scriptOrFolder, "it is neither a file nor a folder", remedy);
    return lister.takeEntries();
}

std::optional<Path> uploadedScript(const Path& scriptOrFolder, const std::string& command)
{
    std::error_code error;
    if (fs::is_regular_file(scriptOrFolder, error))
        return scriptOrFolder;
    for (const auto& word : splitWords(command)) {
        auto path = (scriptOrFolder / word).lexically_normal();
        if (liesWithin(path, scriptOrFolder) && fs::is_regular_file(path, error))
            return path;
    }
    return std::nullopt;
}

} // namespace npuscope
