#pragma once

#include "remote/jobs/backends/backend.h"

namespace npuscope {

/// A compiled model behind NXP's delegate.
class EthosExecution : public Execution {
public:
    /// The run has its board and its settings.
    EthosExecution(const ModelInfo& compiled, const Run& run);

    std::vector<PlannedPass> planObservations(const RunSettings& settings) const override;
    void adaptRequest(Json& entry, const PlannedPass& pass) const override;
    WorkerHandling handlingOf(const PlannedPass& pass) const override;
    bool needsOwnProcess() const override;
    /// A trace that fills its buffer is taken again with a larger one.
    bool wantsPassAgain(const Run& run) override;

private:
    /// Room for the QREAD trace.
    std::size_t m_traceRecords = 256;
    /// For each NPU operator; 0 leaves the delegate its own, or the one among the user's options.
    std::int64_t m_timeoutNanoseconds = 0;
    bool m_sharesWeights;
};

} // namespace npuscope
