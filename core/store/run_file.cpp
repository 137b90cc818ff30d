#include "core/store/run_file.h"

#include "core/events/limits.h"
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
    if (static_cast<std::size_t>(lseek(m_file.get(), 0, SEEK_CUR)) + event.payload.size()
        > limits::fileBytes - limits::lineBytes)
        throw Failure("too-large", "The run has reached the limit of 2 GiB.",
                      "What came before is kept. Measure for a shorter time.");
    if (!m_file.writeAll(encode(event)) || (event.type == "end" && fsync(m_file.get()) != 0))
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
    // Written afresh from its whole events, because a run that was cut short may end in half of one.
    EventDecoder decoder;
    decoder.feed(readFile(path));
    std::string bytes;
    for (auto event = decoder.next(); event; event = decoder.next())
        bytes += encode(*event);
    for (const auto& event : events)
        bytes += encode(event);
    writeFile(path, bytes);
    return readRun(bytes);
}

bool looksLikeRunFile(std::string_view bytes)
{
    return bytes.starts_with('{') && contains(bytes.substr(0, 64), "\"npuscope-run\"");
}

Run readRun(std::string_view bytes)
{
    constexpr std::size_t blockBytes = 1U << 20U;
    Run run;
    EventDecoder decoder;
    std::size_t count = 0;
    try {
        for (std::size_t offset = 0; offset < bytes.size(); offset += blockBytes) {
            decoder.feed(bytes.substr(offset, blockBytes));
            for (auto event = decoder.next(); event; event = decoder.next()) {
                fold(run, *event);
                ++count;
            }
        }
    } catch (const BadInput& failure) {
        if (count == 0)
            throw;
        run.problems.push_back(
            {"damaged-run",
             "The run file is damaged after event " + std::to_string(count) + ". " + failure.problem().cause,
             "What came before is shown."});
    }
    if (count == 0)
        throw BadInput("damaged-run", "The run file ends within its first line.", "Measure the model again.");
    return run;
}

namespace {

/// Null for a file that has none; opening it will say what is wrong with it.
Json headerOf(const Path& path)
{
    const auto start = Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)).readUpTo(16384);
    try {
        return Json::parse(start.substr(0, start.find('\n')));
    } catch (const BadInput&) {
        return {};
    }
}

} // namespace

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
