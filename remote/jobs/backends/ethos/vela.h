#pragma once

#include "core/accelerators/ethos/vela_files.h"
#include "remote/jobs/board.h"

namespace npuscope {

struct Compiled {
    std::string bytes;
    /// It has no partitions when Vela left everything to the CPU.
    ModelInfo model;
    VelaFiles files;
};

/// Whether `settings` choose a Vela that the board with these facts has.
bool usesBoardsVela(const Json& facts, const VelaSettings& settings);

/// Compiles a model for the i.MX 93, with the debug database and the estimates, on the board or on this computer as
/// `settings` say. A result is cached on this computer by the model's content, Vela's version and the options.
/// Throws Failure.
Compiled compile(Board& board, std::string_view bytes, const ModelInfo& original, const VelaSettings& settings,
                 const JobContext& context);

} // namespace npuscope
