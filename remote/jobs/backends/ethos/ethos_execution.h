#pragma once

#include "remote/jobs/backends/backend.h"

namespace npuscope {

/// A compiled model behind NXP's delegate.
class EthosExecution : public Execution {
public:
    explicit EthosExecution(const ModelInfo& compiled);

    std::vector<PlannedPass> planObservations(const RunSettings& settings) const override;
    void adaptRequest(Json& entry, const PlannedPass& pass) const override;
    WorkerHandling handlingOf(const PlannedPass& pass) const override;
    /// A trace that fills its buffer is taken again with a larger one.
    bool wantsPassAgain(const Run& run) override;

private:
    /// Room for the QREAD trace.
    std::size_t m_traceRecords = 256;
};

} // namespace npuscope
