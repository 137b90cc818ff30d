#pragma once

#include "remote/jobs/backends/backend.h"

namespace npuscope {

/// A model with its TIDL artifacts.
class TidlExecution : public Execution {
public:
    /// Records the artifacts, and puts them on the board with the model.
    TidlExecution(const Preparation& preparation, const std::string& delegate);

    std::vector<PlannedPass> planObservations(const RunSettings& settings) const override;
    void adaptRequest(Json& entry, const PlannedPass& pass) const override;
    std::string delegateOptionsMember() const override { return "tidl"; }
    WorkerHandling handlingOf(const PlannedPass& pass) const override;
    /// TI's runtime keeps one set of options in a process.
    bool needsOwnProcess() const override { return true; }
    bool isBeyondUse(const Run& run, bool lastPassFailed) const override;

private:
    /// Their folder on the board.
    std::string m_artifacts;
    /// What the runtime writes on the board while it prints its layers' cycles.
    std::vector<std::string> m_cycleTableFiles;
    /// ONNX Runtime's.
    int m_optimisationLevel = 0;
};

} // namespace npuscope
