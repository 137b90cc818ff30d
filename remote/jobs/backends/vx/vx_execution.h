#pragma once

#include "remote/jobs/backends/backend.h"

namespace npuscope {

/// Where the processes that run a model find its compiled graphs.
struct VxCache {
    /// The delegate keeps one file, which serves only a model of one partition. The driver keeps one for each.
    enum class Keeper { Nobody, Delegate, Driver };

    Keeper keeper = Keeper::Nobody;
    std::string folder;
};

/// The VX delegate compiles a model in the first inference of every process, unless it finds the result in a cache.
class VxExecution : public Execution {
public:
    /// Compiles the model, unless the board's cache has it. Throws Failure.
    explicit VxExecution(const Preparation& preparation);

    void adaptRequest(Json& entry, const PlannedPass& pass) const override;
    bool needsOwnProcess() const override;

private:
    /// Fills the agent's work folder, and returns the nanoseconds that it took.
    std::optional<double> compile(const Preparation& preparation) const;
    /// Loads and runs the model in a process of its own, and returns that process's events.
    std::vector<Event> runOnce(const Preparation& preparation, const VxCache& cache) const;
    void useCache(Json& entry, const VxCache& cache) const;

    std::vector<std::string> m_userEnvironment;
    VxCache m_cache;
};

} // namespace npuscope
