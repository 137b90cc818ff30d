#include "core/session/log_file.h"

#include "core/session/importers.h"
#include "core/session/run_file.h"
#include "core/session/run_import.h"
#include "core/text/strings.h"

#include <future>

namespace npuscope {
namespace {

/// Whether the piece may have the signs of a kind of file that goes before `own`.
bool mayOutrank(std::string_view piece, const Importer& own)
{
    return std::ranges::any_of(importers(), [&](const Importer& other) {
        return other.precedence < own.precedence && other.mayHold && other.mayHold(piece);
    });
}

bool mayBeOfKind(std::string_view piece, const Importer& importer)
{
    return importer.mayHold ? importer.mayHold(piece) : importer.recognises(piece);
}

struct Outranked : std::exception { };

/// Reads and checks the next piece on another thread while this one is parsed, which is a third of the work.
class ReadAhead {
public:
    ReadAhead(InputFile& file, const LogRequest& request)
        : m_pieces(file, request.pieceBytes)
        , m_importer(*request.importer)
    {
        startReading();
    }

    /// Throws Outranked, and whatever reading throws.
    bool next(std::string& piece)
    {
        if (!m_hasPiece.valid() || !m_hasPiece.get())
            return false;
        piece.swap(m_piece);
        startReading();
        return true;
    }

private:
    void startReading()
    {
        m_hasPiece = std::async(std::launch::async, [this] {
            const bool hasPiece = m_pieces.next(m_piece);
            if (hasPiece && mayOutrank(m_piece, m_importer))
                throw Outranked();
            return hasPiece;
        });
    }

    LinePieces m_pieces;
    const Importer& m_importer;
    std::string m_piece;
    /// It is the last member, so that its destructor waits for the thread before the others go.
    std::future<bool> m_hasPiece;
};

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
        for (const auto& importer : importers()) {
            // A document without a quick test shows what it is at its start.
            const bool isDocument = importer.precedence == Precedence::Document;
            if (isDocument && (importer.mayHold || isFirst) && mayBeOfKind(piece, importer))
                return {};
            if (importer.showsResults && importer.showsResults(piece))
                return {.importer = &importer};
            isKnown = isKnown || (!isDocument && mayBeOfKind(piece, importer));
        }
        if (!isKnown && file.isStream() && pieces.bytesRead() > InputFile::sniffedBytes)
            throw BadInput(finding::unknownFile,
                           file.path().string() + " gave 16 MiB that npuscope does not recognise, and may never end.",
                           "If a log follows, save it to a file and give that.");
    }
    return {.isUnknown = !isKnown && pieces.bytesRead() > InputFile::sniffedBytes};
}

std::optional<ImportedLog> importLogFile(InputFile& file, const LogRequest& request)
{
    ReadAhead pieces(file, request);
    const NextPiece next = [&](std::string& piece) { return pieces.next(piece); };
    PendingRunFile runFile(request.runsFolder);
    RunImport import{.store = [&](const Event& event) { runFile.append(event); }};
    try {
        request.importer->importPieces(request.name, next, request.companion, import);
    } catch (const Outranked&) {
        return std::nullopt;
    }
    return ImportedLog{std::move(import.run), runFile.keep()};
}

} // namespace npuscope
