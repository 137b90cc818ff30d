#pragma once

#include "core/accelerators/ethos/vela_debug_database.h"
#include "core/accelerators/ethos/vela_output.h"
#include "core/model/model_info.h"

namespace npuscope {

/// What is known about how a run's model was compiled.
struct Compilation {
    std::string version;
    std::string ranOn;
    std::optional<VelaSummary> summary;
    VelaRows estimates;
    std::optional<DebugDatabase> database;
    std::optional<ModelInfo> original;
    std::string console;

    /// "Vela 5.2.0, Python core"; empty without an estimate.
    std::string describe() const;
};

} // namespace npuscope
