#pragma once

#include "core/run/run.h"

#include <filesystem>
#include <functional>

/// How the text of another tool becomes a run's events. All that imports or folds throws BadInput.
namespace npuscope {

/// The events of one run, from header to end.
using RunEvents = std::vector<Event>;

struct ImportedText {
    std::filesystem::path path;
    std::string text;
    /// A program's standard error, where that was saved apart; `text` is then its standard output.
    std::string errors;
};

/// A text may show the signs of several kinds, as when a script runs one tool after another. The first kind wins.
enum class Precedence { Document, LayerLog, BenchmarkLog, CountsLog, ToolOutput, Messages };

/// Replaces its argument with the next lines of a text; false at the end. Only the last line may lack its line end.
using NextPiece = std::function<bool(std::string&)>;
struct RunImport;

struct Importer {
    /// For a tool's output, as run files have it.
    std::string id;
    Precedence precedence = Precedence::ToolOutput;
    std::function<bool(std::string_view text)> recognises;
    std::function<std::vector<RunEvents>(const ImportedText&)> import;
    /// It takes NAME.stdout and NAME.stderr as one log.
    bool readsBothStreams = false;

    /// Reads the payload of a `tool_output` event that bears this id.
    std::function<void(Run&, const Event&)> foldOutput;

    // For logs that are too large to hold, and the kinds that could be mixed into one.

    /// A quick test that is true of some piece of every text that it recognises.
    std::function<bool(std::string_view piece)> mayHold;
    /// Whether the piece shows that the text is such a log.
    std::function<bool(std::string_view piece)> showsResults;
    std::function<void(const std::string& name, const NextPiece&, const std::string& errors, RunImport&)> importPieces;
};

/// A tool whose output is stored as it came, in a `tool_output` event, and is read when that is folded.
struct Tool {
    const char* id;
    /// The run's target.
    const char* title;
    RunSource source;
    bool (*recognises)(std::string_view);
    void (*read)(Run&, std::string_view);
};

Importer importerOf(const Tool& tool);

/// The refusal of a file that is of use only beside a result.
Problem onlyNamesLayers(const std::filesystem::path& file);

} // namespace npuscope
