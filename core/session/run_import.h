#pragma once

#include "core/readers/importer.h"
#include "core/session/fold.h"

#include <functional>
#include <utility>

/// Importing a log piece by piece, so that neither its text nor its events are ever held whole.
namespace npuscope {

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
