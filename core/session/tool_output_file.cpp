#include "core/session/tool_output_file.h"

#include "core/session/fold.h"
#include "core/session/gst_latency_file.h"
#include "core/session/importers.h"
#include "core/session/log_file.h"
#include "core/text/input_text.h"

#include <QByteArray>

#include <map>

namespace npuscope {
namespace {

bool isStandardOutput(const Path& stream)
{
    return stream.string().ends_with("out");
}

/// A log that was copied from a web page has no-break spaces for some of its spaces.
std::string withPlainSpaces(std::string text)
{
    constexpr const char* noBreakSpace = "\xC2\xA0";
    if (text.find(noBreakSpace) == std::string::npos)
        return text;
    return QByteArray::fromStdString(text).replace(noBreakSpace, " ").toStdString();
}

/// The first importer that recognises either text; null if none does.
const Importer* importerFor(std::string_view text, std::string_view otherStream = {})
{
    for (const auto& importer : importers()) {
        if (importer.recognises(text) || (importer.readsBothStreams && importer.recognises(otherStream)))
            return &importer;
    }
    return nullptr;
}

void handOverEvents(const Path& path, RunEvents events, const ToolOutputRequest& request)
{
    auto run = fold(events);
    request.onRun({path, std::move(run), std::move(events)});
}

/// The run is named after `openedPath`, which is the file of either stream. Returns false when the log has to be
/// read whole, because one of its streams belongs to an importer that goes first.
bool importStreamsInPieces(const Path& openedPath, InputFile& output, const std::string& errors,
                           const Importer& importer, const ToolOutputRequest& request)
{
    if (const auto* other = importerFor({}, errors); other && other->precedence < importer.precedence)
        return false;
    auto log = importLogFile(output, {&importer, openedPath.stem(), errors, request.runsFolder});
    if (!log)
        return false;
    request.onRun({.file = openedPath, .run = std::move(log->run), .storedAs = log->runFile});
    return true;
}

/// Returns false when the file has to be read whole.
bool importFileInPieces(InputFile& file, const Importer& importer, const ToolOutputRequest& request)
{
    const auto& path = file.path();
    const auto other = importer.readsBothStreams ? otherStream(path) : std::nullopt;
    if (!other)
        return importStreamsInPieces(path, file, "", importer, request);
    if (isStandardOutput(*other))
        return false;
    request.onOtherStream(*other);
    return importStreamsInPieces(path, file, importedText(readFile(*other)), importer, request);
}

/// For a log that was opened by its standard error, whose standard output may be far larger. Returns false when
/// the output has to be read whole.
bool importOutputInPieces(const Path& outputPath, const ImportedText& errors, const ToolOutputRequest& request)
{
    InputFile output(outputPath);
    const auto* importer = skimLog(output).importer;
    return importer && importer->readsBothStreams
        && importStreamsInPieces(errors.path, output, errors.text, *importer, request);
}

/// Returns false when no importer recognises the text.
bool importWholeText(ImportedText file, const ToolOutputRequest& request)
{
    const auto* importer = importerFor(file.text);
    if (!importer)
        return false;
    if (const auto other = importer->readsBothStreams ? otherStream(file.path) : std::nullopt) {
        request.onOtherStream(*other);
        if (isStandardOutput(*other) && importOutputInPieces(*other, file, request))
            return true;
        file.errors = importedText(readFile(*other));
        importer = importerFor(file.text, file.errors);
        if (isStandardOutput(*other))
            std::swap(file.text, file.errors);
    }
    for (auto& events : importer->import(file))
        handOverEvents(file.path, std::move(events), request);
    return true;
}

} // namespace

std::optional<Path> otherStream(Path path)
{
    static const std::map<Path, Path> partners{
        {".stdout", ".stderr"}, {".stderr", ".stdout"}, {".out", ".err"}, {".err", ".out"}};
    const auto partner = partners.find(path.extension());
    std::error_code error;
    if (partner == partners.end() || !std::filesystem::is_regular_file(path.replace_extension(partner->second), error))
        return std::nullopt;
    return path;
}

bool importToolOutput(InputFile& file, const ToolOutputRequest& request)
{
    const auto& path = file.path();
    // A run file with a damaged header may still quote tracer records.
    if (auto events = path.extension() == ".npus" ? std::nullopt : importTracerFile(path)) {
        handOverEvents(path, std::move(*events), request);
        return true;
    }
    const auto kind = skimLog(file);
    if (kind.isUnknown)
        return false;
    if (kind.importer && importFileInPieces(file, *kind.importer, request))
        return true;
    return importWholeText({path, withPlainSpaces(importedText(file.whole()))}, request);
}

} // namespace npuscope
