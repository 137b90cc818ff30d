#include "remote/agent/file_store.h"

#include "core/events/failure.h"
#include "core/events/limits.h"
#include "core/events/protocol.h"
#include "remote/agent/facts.h"

#include <cstdio>

#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

namespace npuscope::agent {

namespace {

Failure cannotStore(const std::string& folder, const std::string& reason)
{
    return {"upload-failed", "The model could not be stored in " + folder + " on the board: " + reason + ".",
            "Free some space there, or name another folder with NPUSCOPE_CACHE in the board's environment."};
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
{
}

std::string FileStore::pathFor(const Json& entry) const
{
    const auto hash = entry["hash"].text();
    if (hash.size() != 64 || hash.find_first_not_of("0123456789abcdef") != std::string::npos)
        throw Failure("agent", "The request does not name a SHA-256 hash.", "");
    return m_folder + "/" + hash;
}

Json::Object FileStore::find(const Event& request) const
{
    const auto path = pathFor(request.fields);
    struct stat file { };
    if (stat(path.c_str(), &file) != 0 || file.st_size != request["size"].integer())
        return {};
    return {{"path", path}};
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

Json::Object FileStore::commit(const Event& request)
{
    const auto path = pathFor(request.fields);
    if (!m_upload)
        m_upload.emplace(m_folder);
    auto error = m_upload->error;
    if (error.empty() && m_upload->hash.finish() != request["hash"].text())
        error = "it was damaged on the way";
    // Boards are often switched off at the wall; without the sync the name could outlive the content.
    if (error.empty() && (fsync(m_upload->file.get()) != 0 || std::rename(m_upload->path.c_str(), path.c_str()) != 0))
        error = lastSystemError();
    discardUpload();
    if (!error.empty())
        throw cannotStore(m_folder, error);
    return {{"path", path}};
}

Json::Object FileStore::assemble(const Event& request) const
{
    namespace fs = std::filesystem;
    const fs::path folder = pathFor(request.fields) + ".d";
    for (const auto& file : request["files"].items()) {
        const auto name = fs::path(file["name"].text()).lexically_normal();
        if (name.empty() || name.is_absolute() || *name.begin() == "..")
            throw Failure("agent", "The request names a file outside its folder.", "");
        std::error_code error;
        fs::create_directories((folder / name).parent_path(), error);
        fs::remove(folder / name, error);
        // Not a symbolic link: ONNX Runtime refuses weights that resolve to outside the model's folder.
        fs::create_hard_link(pathFor(file), folder / name, error);
        if (error && !fs::copy_file(pathFor(file), folder / name, error))
            throw cannotStore(m_folder, error.message());
    }
    return {{"path", folder.string()}};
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
        throw Failure("board-file", name + " cannot be read on the board: " + error + ".",
                      "Check the path and its permissions.");

    for (auto bytes = file.readUpTo(protocol::chunkBytes); !bytes.empty();
         bytes = file.readUpTo(protocol::chunkBytes)) {
        host.send(Event("chunk", {{"size", status.st_size}}, std::move(bytes)));
        if (const auto interruption = host.receive({}); interruption && interruption->type == "stop")
            return {{"outcome", "stopped"}};
    }
    return {{"path", path}};
}

} // namespace npuscope::agent
