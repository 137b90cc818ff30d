#include "remote/agent/file_store.h"

#include "core/events/failure.h"
#include "core/events/limits.h"
#include "core/events/protocol.h"
#include "remote/agent/facts.h"
#include "remote/agent/folder_digest.h"
#include "remote/agent/mirror.h"

#include <cstdio>
#include <set>

#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

namespace npuscope::agent {

namespace {

namespace fs = std::filesystem;

Failure cannotStore(const std::string& folder, const std::string& reason)
{
    return {"upload-failed", "The file could not be stored in " + folder + " on the board: " + reason + ".",
            "Free some space there, or name another folder with NPUSCOPE_CACHE in the board's environment."};
}

Failure unreadableOnBoard(const std::string& name, const std::string& reason)
{
    return {"board-file", name + " cannot be read on the board: " + reason + ".",
            "Check the path and its permissions."};
}

/// Files that came into the folder later, such as Python's compiled files, are not covered by its hash.
void removeAllBut(const std::set<fs::path>& wanted, const fs::path& folder)
{
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
        if (!wanted.contains(entry->path()) && !entry->is_directory(error))
            fs::remove(entry->path(), error);
    }
}

} // namespace

FileStore::Upload::Upload(const std::string& folder)
    : path(folder + "/upload-" + std::to_string(getpid()))
{
    mkdir(folder.c_str(), 0700);
    file = Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    if (!file)
        error = lastSystemError();
}

FileStore::Upload::~Upload()
{
    unlink(path.c_str());
}

FileStore::FileStore(std::string cacheFolder)
    : m_folder(std::move(cacheFolder) + "/models")
    , m_cache(m_folder)
{
}

std::string FileStore::pathFor(const Json& entry) const
{
    const auto hash = entry["hash"].text();
    if (hash.size() != 64 || hash.find_first_not_of("0123456789abcdef") != std::string::npos)
        throw Failure("agent", "The request does not name a SHA-256 hash.", "");
    return m_folder + "/" + hash;
}

Json::Object FileStore::find(HostChannel& host, const Event& request) const
{
    const auto path = pathFor(request.fields);
    m_cache.hold(path);
    if (matchesHash(host, path, request.fields)) {
        m_cache.markUsed(path);
        return {{"path", path}};
    }
    m_cache.makeRoom(static_cast<std::uintmax_t>(request["size"].integer()));
    return {};
}

void FileStore::append(const Event& chunk)
{
    if (!m_upload)
        m_upload.emplace(m_folder);
    m_upload->hash.add(chunk.payload);
    if (m_upload->error.empty() && !m_upload->file.writeAll(chunk.payload))
        m_upload->error = lastSystemError();
    // Writing out begins now, so that the sync at the end has little left to wait for.
    sync_file_range(m_upload->file.get(), 0, 0, SYNC_FILE_RANGE_WRITE);
}

void FileStore::finishUpload(const std::string& hash, const std::string& path)
{
    if (!m_upload)
        m_upload.emplace(m_folder);
    auto error = m_upload->error;
    if (error.empty() && m_upload->hash.finish() != hash)
        error = "it was damaged on the way";
    if (error.empty() && std::rename(m_upload->path.c_str(), path.c_str()) != 0)
        error = lastSystemError();
    discardUpload();
    if (!error.empty())
        throw cannotStore(m_folder, error);
}

Json::Object FileStore::commit(const Event& request)
{
    const auto path = pathFor(request.fields);
    // Boards are often switched off at the wall; without the sync the name could outlive the content.
    if (m_upload && m_upload->error.empty() && fsync(m_upload->file.get()) != 0)
        m_upload->error = lastSystemError();
    finishUpload(request["hash"].text(), path);
    m_cache.markUsed(path);
    return {{"path", path}};
}

Json::Object FileStore::mirror(HostChannel& host, const Event& request) const
{
    const auto folder = pathFor(request.fields) + ".d";
    m_cache.hold(folder);
    mkdir(m_folder.c_str(), 0700);
    const auto missing = updateMirror(host, folder, request);
    std::uintmax_t bytesToCome = 0;
    for (const auto index : missing)
        bytesToCome += static_cast<std::uintmax_t>(request["entries"].items()[index]["size"].integer());
    m_cache.markUsed(folder);
    m_cache.makeRoom(bytesToCome);
    return {{"path", folder}, {"missing", Json::arrayOf(missing)}};
}

Json::Object FileStore::place(const Event& request)
{
    const auto path = pathInside(pathFor(request["mirror"]) + ".d", request.payload);
    finishUpload(request["hash"].text(), path);
    setFileMode(path, request["is_executable"].flag());
    return {};
}

Json::Object FileStore::assemble(const Event& request) const
{
    const fs::path folder = pathFor(request.fields) + ".d";
    m_cache.hold(folder);
    std::set<fs::path> wanted;
    for (const auto& file : request["files"].items()) {
        const auto path = pathInside(folder, file["name"].text());
        wanted.insert(path);
        std::error_code error;
        if (fs::equivalent(pathFor(file), path, error))
            continue;
        fs::create_directories(path.parent_path(), error);
        fs::remove(path, error);
        // A symbolic link would not do: ONNX Runtime refuses weights that resolve to outside the model's folder.
        fs::create_hard_link(pathFor(file), path, error);
        if (error && !fs::copy_file(pathFor(file), path, error))
            throw cannotStore(m_folder, error.message());
    }
    removeAllBut(wanted, folder);
    m_cache.markUsed(folder);
    return {{"path", folder.string()}};
}

Json::Object FileStore::recall(HostChannel& host, const Event& request) const
{
    const auto hash = digestOfFiles(host, request["key"].text(), request["depends_on"].texts());
    const auto folder = m_folder + "/" + hash + ".d";
    m_cache.hold(folder);
    if (!isSealIntact(host, folder))
        return {{"hash", hash}};
    m_cache.markUsed(folder);
    return {{"hash", hash}, {"path", folder}, {"files", Json::arrayOf(sealedFiles(folder))}};
}

Json::Object FileStore::keep(HostChannel& host, const Event& request, const std::string& workFolder) const
{
    const auto folder = pathFor(request.fields) + ".d";
    m_cache.hold(folder);
    mkdir(m_folder.c_str(), 0700);
    std::error_code error;
    fs::remove_all(folder, error);
    if (!sealFolder(host, workFolder) || std::rename(workFolder.c_str(), folder.c_str()) != 0)
        throw cannotStore(m_folder, lastSystemError());
    m_cache.markUsed(folder);
    m_cache.makeRoom(0);
    return {{"path", folder}, {"files", Json::arrayOf(sealedFiles(folder))}};
}

void FileStore::discardUpload()
{
    m_upload.reset();
}

Json::Object sendFile(HostChannel& host, const Event& request)
{
    const auto name = request["path"].text();
    const auto path = locate(name);
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status { };
    std::string error;
    if (!file || fstat(file.get(), &status) != 0)
        error = lastSystemError();
    else if (!S_ISREG(status.st_mode))
        error = "it is not a file";
    else if (static_cast<std::size_t>(status.st_size) > limits::fileBytes)
        error = "it is larger than the limit of 2 GiB";
    if (!error.empty())
        throw unreadableOnBoard(name, error);

    for (;;) {
        auto bytes = file.tryReadUpTo(protocol::chunkBytes);
        if (!bytes)
            throw unreadableOnBoard(name, lastSystemError());
        if (bytes->empty())
            return {{"path", path}};
        host.send(Event("chunk", {{"size", status.st_size}}, std::move(*bytes)));
        if (const auto interruption = host.receive({}); interruption && interruption->type == "stop")
            return {{"outcome", "stopped"}};
    }
}

} // namespace npuscope::agent
