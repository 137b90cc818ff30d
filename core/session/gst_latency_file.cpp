#include "core/session/gst_latency_file.h"

#include "core/events/limits.h"
#include "core/readers/gst_latency_reader.h"
#include "core/run/run.h"
#include "core/session/run_file.h"
#include "core/store/text_pieces.h"

#include <fmt/format.h>

#include <utility>

namespace npuscope {
namespace {

/// Small enough to stay in the processor's cache.
constexpr std::size_t tracerPieceBytes = limits::mebibyte / 8;

bool startsLikeTracerLog(InputFile& file)
{
    constexpr std::size_t sniffedBytes = 4 * limits::mebibyte;
    // The end of each piece is searched again with the next, since a record may lie across the cut.
    constexpr std::size_t overlap = 256;
    TextPieces pieces(file);
    std::string text;
    bool mayHaveMore = pieces.appendTo(text, tracerPieceBytes);
    // A run file may quote records in a program's output.
    if (looksLikeRunFile(text))
        return false;
    while (!looksLikeTracerLog(text)) {
        if (!mayHaveMore || pieces.bytesRead() >= sniffedBytes)
            return false;
        text.erase(0, text.size() - std::min(text.size(), overlap));
        mayHaveMore = pieces.appendTo(text, tracerPieceBytes);
    }
    return true;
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
    if (std::error_code error; !std::filesystem::is_regular_file(path, error))
        return std::nullopt;
    InputFile file(path);
    if (!startsLikeTracerLog(file))
        return std::nullopt;

    RunEvents events{runHeader(path.stem().string(), RunSource::Pipeline, "Tracer log")};
    TracerReader reader;
    std::size_t taken = 0;
    const auto takeRecords = [&] {
        if (auto event = reader.take())
            events.push_back(std::move(*event));
        taken = reader.wholeRecords();
    };
    TextPieces pieces(file);
    std::string piece;
    for (bool mayHaveMore = true; mayHaveMore;) {
        piece.clear();
        mayHaveMore = pieces.appendTo(piece, tracerPieceBytes);
        reader.feed(piece);
        if (reader.wholeRecords() - taken >= recordsPerEvent)
            takeRecords();
    }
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
