#pragma once

#include "core/events/sha256.h"
#include "remote/agent/cache_folder.h"
#include "remote/agent/host_channel.h"

namespace npuscope::agent {

/// Models in the agent's cache folder, each named by its SHA-256. A name appears only once its content is whole.
/// Whatever a request names is in use, and safe from every agent, until release().
class FileStore {
public:
    explicit FileStore(std::string cacheFolder);

    /// Answers `has`: the file's `path` if it is there and matches its hash. Otherwise it makes room for the upload.
    Json::Object find(HostChannel& host, const Event& request) const;
    /// Takes one `chunk`. Errors are kept for `commit`, because chunks are not answered.
    void append(const Event& chunk);
    /// Answers `commit`: checks the hash and gives the upload its name.
    Json::Object commit(const Event& request);
    /// Answers `assemble`: makes a folder of nothing but stored `files`, under the names that a runtime expects.
    Json::Object assemble(const Event& request) const;
    /// Answers `mirror` with the `path` of the folder of that `hash`, and with which of its `entries` are `missing`.
    Json::Object mirror(HostChannel& host, const Event& request) const;
    /// Answers `place`: checks the hash and moves the upload into a `mirror`, under the name in the payload.
    Json::Object place(const Event& request);
    /// Answers `recall` with the `hash` of its `key` and of the files that it `depends_on`. If a folder is kept whole
    /// under that hash, the answer has its `path` and `files` too.
    Json::Object recall(HostChannel& host, const Event& request) const;
    /// Answers `keep`: what a runtime has made in `workFolder` becomes the folder of the request's `hash`.
    Json::Object keep(HostChannel& host, const Event& request, const std::string& workFolder) const;
    void discardUpload();
    void release() const { m_cache.releaseAll(); }

private:
    /// A temporary file, removed unless it was renamed.
    struct Upload {
        explicit Upload(const std::string& folder);
        Upload(const Upload&) = delete;
        Upload& operator=(const Upload&) = delete;
        ~Upload();

        std::string path;
        Descriptor file;
        Sha256 hash;
        std::string error;
    };

    std::string pathFor(const Json& entry) const;
    void finishUpload(const std::string& hash, const std::string& path);

    std::string m_folder;
    CacheFolder m_cache;
    std::optional<Upload> m_upload;
};

/// Answers `get` by sending any file of the board's as `chunk` events.
Json::Object sendFile(HostChannel& host, const Event& request);

} // namespace npuscope::agent
