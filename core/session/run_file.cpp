#include "core/session/run_file.h"

#include "core/events/limits.h"
#include "core/session/stored_run.h"
#include "core/text/strings.h"

#include <fcntl.h>
#include <set>
#include <sys/file.h>
#include <unistd.h>

namespace npuscope {

RunFileWriter::RunFileWriter(const Path& folder, const Event& header)
{
    makeFolder(folder);
    auto time = header["started"].text();
    std::erase_if(time, [](char character) { return contains("-:.Z", {&character, 1}); });
    const auto stem = safeFileName(time) + "-" + safeFileName(header["name"].text());
    for (int attempt = 1; !m_file; ++attempt) {
        m_path = folder / (stem + (attempt == 1 ? "" : "-" + std::to_string(attempt)) + ".npus");
        m_file = Descriptor(open(m_path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        if (!m_file && errno != EEXIST)
            throw cannotWrite(m_path, lastSystemError());
    }
    // Held until the run ends, and freed by the kernel if this program dies.
    flock(m_file.get(), LOCK_SH);
    append(header);
}

void RunFileWriter::append(const Event& event)
{
    if (m_size + event.payload.size() > limits::fileBytes - limits::lineBytes)
        throw Failure(finding::tooLarge, "The run has reached the limit of 2 GiB.",
                      "What came before is kept. Measure for a shorter time.");
    const auto bytes = encode(event);
    m_size += bytes.size();
    if (!m_file.writeAll(bytes) || (event.type == "end" && fsync(m_file.get()) != 0))
        throw cannotWrite(m_path, lastSystemError());
    if (event.type == "end")
        flock(m_file.get(), LOCK_UN);
}

Path writeRunFile(const Path& folder, const std::vector<Event>& events)
{
    RunFileWriter writer(folder, events.at(0));
    for (std::size_t i = 1; i < events.size(); ++i)
        writer.append(events[i]);
    return writer.path();
}

Run appendToRunFile(const Path& path, const std::vector<Event>& events)
{
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        throw BadInput("run-in-use", path.string() + " is still being recorded.", "Try again when it has ended.");
    // Damaged bytes stay, since someone may yet mend them. Only the half event that a crash leaves at the end goes.
    auto bytes = readFile(path);
    EventScanner scanner(sourceOf(bytes));
    while (scanner.next()) { }
    bytes.resize(scanner.wholeSize());
    if (!bytes.ends_with('\n'))
        bytes += '\n';
    for (const auto& event : events)
        bytes += encode(event);
    auto run = readRun(bytes);
    writeFile(path, bytes);
    return run;
}

bool looksLikeRunFile(std::string_view bytes)
{
    return bytes.starts_with('{') && contains(bytes.substr(0, 64), "\"npuscope-run\"");
}

Run readRun(std::string_view bytes)
{
    return foldStored(sourceOf(bytes));
}

Run readRunFile(const Path& path)
{
    const auto unreadable = [&] {
        return BadInput("cannot-read", path.string() + " cannot be read: " + lastSystemError() + ".",
                        "Check the path, its permissions and the disk.");
    };
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file)
        throw unreadable();
    std::size_t size = 0;
    return foldStored([&] {
        auto block = file.tryReadUpTo(limits::mebibyte);
        if (!block)
            throw unreadable();
        if (size == 0 && !looksLikeRunFile(*block))
            throw BadInput("not-a-run-file", path.string() + " is not a run file.", "Give a .npus file.");
        size += block->size();
        if (size > limits::fileBytes)
            throw BadInput(finding::tooLarge, path.string() + " is larger than the limit of 2 GiB.", "");
        return std::move(*block);
    });
}

namespace {

/// Null for a line that is no JSON; opening the file will say what is wrong with it.
Json firstLineOf(std::string_view bytes)
{
    try {
        return Json::parse(bytes.substr(0, bytes.find('\n')));
    } catch (const BadInput&) {
        return {};
    }
}

Descriptor openToPeek(const Path& path)
{
    // Reading from a pipe would take away what the real reader needs.
    std::error_code error;
    return Descriptor(std::filesystem::is_regular_file(path, error) ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1);
}

Json headerOf(const Path& path)
{
    const auto start = openToPeek(path).tryReadUpTo(16384).value_or("");
    return looksLikeRunFile(start) ? firstLineOf(start) : Json();
}

/// The last `renamed` event, which can only follow the `end` of a run that has one.
Json lastRenaming(const Path& path)
{
    const auto file = openToPeek(path);
    const off_t size = lseek(file.get(), 0, SEEK_END);
    for (off_t length = 4096;; length *= 16) {
        lseek(file.get(), std::max<off_t>(0, size - length), SEEK_SET);
        const auto tail = file.tryReadUpTo(static_cast<std::size_t>(std::min<off_t>(length, limits::fileBytes)));
        if (!tail)
            return {};
        if (const auto found = tail->rfind("\n{\"type\":\"renamed\""); found != std::string::npos)
            return firstLineOf(std::string_view(*tail).substr(found + 1));
        if (length >= size || contains(*tail, "\n{\"type\":\"end\""))
            return {};
    }
}

} // namespace

RunIdentity identifyRunFile(const Path& path)
{
    const auto header = headerOf(path);
    if (header.isNull())
        return {};
    return {header["id"].text(), lastRenaming(path)["name"].text(header["name"].text()), header["target"].text(),
            header["started"].text(), header["source"].text()};
}

std::map<std::string, Path> runFilesById(const std::vector<Path>& files)
{
    std::map<std::string, Path> byId;
    for (const auto& path : files) {
        if (auto id = headerOf(path)["id"].text(); !id.empty())
            byId.emplace(std::move(id), path);
    }
    return byId;
}

RunsByAge sortByAge(const std::vector<Path>& files)
{
    std::vector<std::pair<Json, Path>> runs;
    runs.reserve(files.size());
    for (const auto& path : files)
        runs.emplace_back(headerOf(path), path);
    std::ranges::stable_sort(runs, std::greater(), [](const auto& run) { return run.first["started"].text(); });
    std::set<std::pair<std::string, std::string>> seen;
    RunsByAge sorted;
    for (const auto& [header, path] : runs)
        (seen.emplace(header["name"].text(), header["target"].text()).second ? sorted.latest : sorted.older)
            .push_back(path);
    return sorted;
}

} // namespace npuscope
