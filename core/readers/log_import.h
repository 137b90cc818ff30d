#pragma once

#include "core/readers/import.h"
#include "core/run/run.h"

#include <functional>
#include <utility>

/// Importing a log piece by piece, so that neither its text nor its events are ever held whole.
namespace npuscope {

/// Replaces its argument with the next lines of a text; false at the end. Only the last line may lack its line end.
using NextPiece = std::function<bool(std::string&)>;

/// A run that is folded as its events are made.
struct RunImport {
    /// Given each event too, if it is set.
    std::function<void(const Event&)> store;
    Run run;

    void add(const Event& event)
    {
        fold(run, event);
        if (store)
            store(event);
    }
};

/// Reads the output of NXP's delegate. `companion` is the other stream, where the two were saved apart.
/// Throws BadInput.
void importDelegateLog(const std::string& name, const NextPiece& next, const std::string& companion, RunImport& into);

/// Reads what TI's runtime printed at debug level 1, or its `perf.csv`. Throws BadInput.
void importTidlLog(const std::string& name, const NextPiece& next, RunImport& into);

/// The events that `import` makes of a text that is at hand whole.
inline RunEvents importInOnePiece(const std::string& text,
                                  const std::function<void(const NextPiece&, RunImport&)>& import)
{
    RunEvents events;
    RunImport into{.store = [&](const Event& event) { events.push_back(event); }};
    bool isTaken = false;
    import(
        [&](std::string& piece) {
            piece = isTaken ? std::string() : text;
    return !std::exchange(isTaken, true);
},
        into);
return events;
} // namespace npuscope

} // namespace npuscope
