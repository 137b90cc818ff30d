#include "remote/jobs/backends/ethos/vela_cache.h"

#include "core/events/sha256.h"

#include <QDateTime>
#include <QDir>
#include <QStandardPaths>

#include <array>

namespace npuscope {
namespace {

Path cacheFile(const std::string& key)
{
    return Path(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation).toStdString())
        / "npuscope/compiled" / key;
}

/// In the order in which they are stored, one event each.
template <typename CompiledType>
auto partsOf(CompiledType& compiled)
{
    auto& files = compiled.files;
    return std::array{&compiled.bytes, &files.summary, &files.perLayer, &files.debugDatabase, &files.console};
}

/// It covers the key too, so that an entry under another's name fails.
std::string hashOfPart(const std::string& key, const std::string& part)
{
    return sha256(key + sha256(part));
}

void markUsed(const Path& file)
{
    std::error_code error;
    std::filesystem::last_write_time(file, std::filesystem::file_time_type::clock::now(), error);
}

/// An entry is in use only while it is read, and its reader keeps the whole of a file that is removed meanwhile.
void trimCacheAround(const Path& kept)
{
    const QFileInfo newest(kept);
    auto bytes = newest.size();
    int entries = 1;
    for (const auto& file : newest.dir().entryInfoList(QDir::Files | QDir::Hidden, QDir::Time)) {
        // A hidden file is still being written, unless its writer died long ago.
        const bool isBeingWritten = file.isHidden() && file.lastModified().daysTo(QDateTime::currentDateTime()) <= 1;
        if (isBeingWritten || file.fileName() == newest.fileName())
            continue;
        bytes += file.size();
        if (++entries > velaCacheEntries || bytes > velaCacheBytes || file.isHidden())
            QFile::remove(file.filePath());
    }
}

} // namespace

std::optional<Compiled> readCachedCompilation(const std::string& key)
{
    try {
        EventDecoder decoder;
        decoder.feed(readFile(cacheFile(key)));
        Compiled compiled;
        for (auto* part : partsOf(compiled)) {
            auto event = decoder.next();
            if (!event || (*event)["sha256"].text() != hashOfPart(key, event->payload))
                return std::nullopt;
            *part = std::move(event->payload);
        }
        markUsed(cacheFile(key));
        return compiled;
    } catch (const Failure&) {
        return std::nullopt;
    }
}

std::optional<std::string> findCachedModel(const std::string& hash)
{
    constexpr qint64 longestFirstLine = 256;
    const QDir folder(cacheFile("any").parent_path());
    for (const auto& entry : folder.entryInfoList(QDir::Files, QDir::Time)) {
        // The model is the first part, so an entry's first line tells it.
        const auto key = entry.fileName().toStdString();
        QFile file(entry.filePath());
        if (!file.open(QIODevice::ReadOnly) || !file.readLine(longestFirstLine).contains(sha256(key + hash).c_str()))
            continue;
        if (auto compiled = readCachedCompilation(key))
            return std::move(compiled->bytes);
    }
    return std::nullopt;
}

void cacheCompilation(const std::string& key, const Compiled& compiled)
{
    std::string bytes;
    for (const auto* part : partsOf(compiled))
        bytes += encode(Event("part", {{"sha256", hashOfPart(key, *part)}}, *part));
    try {
        makeFolder(cacheFile(key).parent_path());
        writeFile(cacheFile(key), bytes);
        markUsed(cacheFile(key));
        trimCacheAround(cacheFile(key));
    } catch (const Failure&) {
        // The next request compiles again.
    }
}

} // namespace npuscope
