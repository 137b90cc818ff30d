#include "core/session/log_file.h"

#include "core/accelerators/ethos/mlia.h"
#include "core/readers/log_import.h"
#include "core/readers/tool_output.h"
#include "core/store/run_file.h"
#include "core/text/strings.h"

namespace npuscope {
namespace {

/// Whether the piece may have the signs of a kind of file that goes before `kind`.
bool mayOutrank(std::string_view piece, LogKind kind)
{
    return mayHoldMlia(piece)
        || (kind == LogKind::Delegate && (looksLikeTidlText(piece) || mayHoldBenchmarkLog(piece)));
}

struct Outranked : std::exception { };

/// A run file that is removed again unless it is kept.
class PendingRunFile {
public:
    explicit PendingRunFile(std::optional<Path> folder)
        : m_folder(std::move(folder))
    {
    }
    PendingRunFile(const PendingRunFile&) = delete;
    PendingRunFile& operator=(const PendingRunFile&) = delete;
    ~PendingRunFile()
    {
        if (std::error_code error; m_writer)
            std::filesystem::remove(m_writer->path(), error);
    }

    void append(const Event& event)
    {
        if (m_writer)
            m_writer->append(event);
        else if (m_folder)
            m_writer.emplace(*m_folder, event);
    }

    Path keep()
    {
        auto path = m_writer ? m_writer->path() : Path();
        m_writer.reset();
        return path;
    }

private:
    std::optional<Path> m_folder;
    std::optional<RunFileWriter> m_writer;
};

} // namespace

LogKind skimLog(InputFile& file)
{
    LinePieces pieces(file);
    bool isFirst = true;
    bool isKnown = false;
    for (std::string piece; pieces.next(piece); isFirst = false) {
        if (mayHoldMlia(piece) || (isFirst && (looksLikeVelaSummary(piece) || looksLikePmuSummary(piece))))
            return LogKind::Other;
        if (looksLikeTidlText(piece) && contains(piece, "Layer Cycles"))
            return LogKind::Tidl;
        const bool isDelegates = looksLikeDelegateText(piece);
        if (isDelegates && readDelegateText(piece).readings > 0)
            return LogKind::Delegate;
        isKnown = isKnown || isDelegates || mayOutrank(piece, LogKind::Delegate) || looksLikeToolOutput(piece);
        if (!isKnown && file.isStream() && pieces.bytesRead() > InputFile::sniffedBytes)
            throw BadInput("unknown-file",
                           file.path().string() + " gave 16 MiB that npuscope does not recognise, and may never end.",
                           "If a log follows, save it to a file and give that.");
    }
    return isKnown || pieces.bytesRead() <= InputFile::sniffedBytes ? LogKind::Other : LogKind::Unknown;
}

std::optional<ImportedLog> importLogFile(InputFile& file, const LogRequest& request)
{
    LinePieces pieces(file, request.pieceBytes);
    const NextPiece next = [&](std::string& piece) {
        if (!pieces.next(piece))
            return false;
        if (mayOutrank(piece, request.kind))
            throw Outranked();
        return true;
    };
    PendingRunFile runFile(request.runsFolder);
    RunImport import{.store = [&](const Event& event) { runFile.append(event); }};
    try {
        if (request.kind == LogKind::Tidl)
            importTidlLog(request.name, next, import);
        else
            importDelegateLog(request.name, next, request.companion, import);
    } catch (const Outranked&) {
        return std::nullopt;
    }
    return ImportedLog{std::move(import.run), runFile.keep()};
}

} // namespace npuscope
