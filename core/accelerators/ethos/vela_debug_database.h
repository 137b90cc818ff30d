#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

/// What `vela --enable-debug-db` writes: the way from a position in a command stream to an original operator.
struct DebugDatabase {
    struct Source {
        std::string type;
        /// Index among the original model's operators; -1 before Vela 3.12, and for operators that Vela added.
        int operatorIndex = -1;
        /// Height, width, depth.
        std::vector<int> shape;
    };
    struct Optimised {
        /// Not a key of `sources` when there is none.
        int source = -1;
        std::string type;
    };
    struct Command {
        /// At the operation's command word from Vela 3.12, and just past it before.
        std::uint32_t offset = 0;
        int optimised = -1;
    };

    std::map<int, Source> sources;
    std::map<int, Optimised> optimised;
    /// By the id of the command stream, in order of offset. A stream that only copies has no commands here.
    std::map<int, std::vector<Command>> streams;
    /// Regor only: the optimised id behind each row of the per-layer CSV.
    std::vector<int> estimateRows;
    /// Regor only: for each of those rows, whether its operation is fused into another.
    std::vector<bool> isRowFused;
};

bool looksLikeDebugDatabase(std::string_view text);
/// Reads either core's dialect. Throws BadInput.
DebugDatabase readDebugDatabase(std::string_view text);

} // namespace npuscope
