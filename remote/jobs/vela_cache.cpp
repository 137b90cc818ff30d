#include "remote/jobs/vela_cache.h"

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

} // namespace

std::optional<Compiled> readCachedCompilation(const std::string& key)
{
    try {
        EventDecoder decoder;
        decoder.feed(readFile(cacheFile(key)));
        Compiled compiled;
        for (auto* part : partsOf(compiled)) {
            auto event = decoder.next();
            if (!event)
                return std::nullopt;
            *part = std::move(event->payload);
        }
        return compiled;
    } catch (const Failure&) {
        return std::nullopt;
    }
}

void cacheCompilation(const std::string& key, const Compiled& compiled)
{
    std::string bytes;
    for (const auto* part : partsOf(compiled))
        bytes += encode(Event("part", {}, *part));
    try {
        makeFolder(cacheFile(key).parent_path());
        writeFile(cacheFile(key), bytes);
    } catch (const Failure&) {
        // The next request compiles again.
    }
}

} // namespace npuscope
