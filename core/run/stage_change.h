#pragma once

#include "core/events/json.h"

namespace npuscope {

/// A supposed change to one stage of a frame, or to its remainder.
struct StageChange {
    std::string stage;
    /// Per frame, at its present number of calls.
    std::optional<double> milliseconds;
    std::optional<double> calls;
    /// 2 means on half of the frames that it runs on now.
    int every = 1;
    /// A measured model to run in its place.
    std::string model;

    bool operator==(const StageChange&) const = default;
};

/// Reads "STAGE:ms=2,calls=1,every=2,model=NAME", with any of the four. Throws BadInput.
StageChange parseStageChange(std::string_view text);
/// The reverse.
std::string toText(const StageChange& change);

} // namespace npuscope
