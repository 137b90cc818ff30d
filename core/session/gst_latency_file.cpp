#include "core/session/gst_latency_file.h"

#include "core/events/limits.h"
#include "core/readers/gst_latency_reader.h"
#include "core/run/run.h"
#include "core/session/run_file.h"
#include "core/text/input_text.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <fstream>
#include <utility>

namespace npuscope {
namespace {

/// A text file in pieces small enough to stay in the processor's cache, as UTF-8.
class TextPieces {
public:
    static constexpr std::size_t pieceBytes = limits::mebibyte / 8;

    explicit TextPieces(const Path& path)
        : m_file(path, std::ios::binary)
    {
    }

    bool hasFailed() const { return m_file.bad(); }

    /// Valid until the next call; nothing at the end.
    std::optional<std::string_view> next()
    {
        m_file.read(m_buffer.data(), static_cast<std::streamsize>(m_buffer.size()));
        const std::string_view bytes(m_buffer.data(), static_cast<std::size_t>(m_file.gcount()));
        if (bytes.empty())
            return std::nullopt;
        const bool isFirst = std::exchange(m_isFirst, false);
        if (isFirst)
            m_byteOrderMark = utf16MarkOf(bytes);
        if (m_byteOrderMark.empty())
            return bytes;
        m_undecoded += bytes.substr(isFirst && bytes.starts_with(m_byteOrderMark) ? 2 : 0);
        return decodeWholeLines();
    }

private:
    /// A cut inside a line could split a character, a colour code or a CRLF.
    std::string_view decodeWholeLines()
    {
        const std::string_view lineEnd(m_byteOrderMark[0] == '\xFF' ? "\n\0" : "\0\n", 2);
        auto length = m_undecoded.size() / 2 * 2;
        while (!m_file.eof() && length > 0 && std::string_view(m_undecoded).substr(length - 2, 2) != lineEnd)
            length -= 2;
        if (length == 0 || m_file.peek() == std::ifstream::traits_type::eof())
            length = m_undecoded.size();
        m_decoded = plainText(m_byteOrderMark + m_undecoded.substr(0, length));
        m_undecoded.erase(0, length);
        return m_decoded;
    }

    std::ifstream m_file;
    std::string m_buffer = std::string(pieceBytes, '\0');
    bool m_isFirst = true;
    /// Empty unless the file is UTF-16.
    std::string m_byteOrderMark;
    std::string m_undecoded;
    std::string m_decoded;
};

bool startsLikeTracerLog(const Path& path)
{
    constexpr std::size_t sniffedBytes = 4 * limits::mebibyte;
    constexpr std::size_t overlap = 256;
    TextPieces pieces(path);
    std::string text;
    for (std::size_t offset = 0; offset < sniffedBytes; offset += TextPieces::pieceBytes) {
        const auto piece = pieces.next();
        // A run file may quote records in a program's output.
        if (!piece || (offset == 0 && looksLikeRunFile(*piece)))
            return false;
        text.erase(0, text.size() - std::min(text.size(), overlap));
        if (looksLikeTracerLog(text += *piece))
            return true;
    }
    return false;
}

BadInput noWholeRecord(const Path& path, std::size_t firstDamagedLine)
{
    if (firstDamagedLine > 0)
        return {"tracer-log-damaged",
                fmt::format("{} has no whole tracer record: they are cut off or garbled, the first on line {}.",
                            path.string(), firstDamagedLine),
                "Give the file that GST_DEBUG_FILE names; a terminal or an editor cuts long lines."};
    return {"tracer-log-empty", path.string() + " shows that the latency tracer started, but holds no record.",
            "Check that frames flow, and that there is an element between the source and the sink."};
}

} // namespace

std::optional<RunEvents> importTracerFile(const Path& path)
{
    constexpr std::size_t recordsPerEvent = 100'000;
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error) || !startsLikeTracerLog(path))
        return std::nullopt;
    if (const auto size = std::filesystem::file_size(path, error); !error && size > limits::fileBytes)
        throw BadInput(finding::tooLarge, path.string() + " is larger than the limit of 2 GiB.",
                       "Trace for a shorter time.");

    RunEvents events{runHeader(path.stem().string(), RunSource::Pipeline, "Tracer log")};
    TracerReader reader;
    std::size_t taken = 0;
    const auto takeRecords = [&] {
        if (auto event = reader.take())
            events.push_back(std::move(*event));
        taken = reader.wholeRecords();
    };
    TextPieces pieces(path);
    while (const auto piece = pieces.next()) {
        reader.feed(*piece);
        if (reader.wholeRecords() - taken >= recordsPerEvent)
            takeRecords();
    }
    if (pieces.hasFailed())
        throw BadInput("cannot-read", path.string() + " cannot be read to its end.", "Check the disk that holds it.");
    reader.finish();
    if (reader.wholeRecords() == 0)
        throw noWholeRecord(path, reader.firstDamagedLine());
    takeRecords();
    if (auto output = reader.takeOutput(); !output.empty())
        events.push_back(Event("output", {{"stream", "stdout"}}, std::move(output)));
    events.push_back(endEvent());
    return events;
}

} // namespace npuscope
