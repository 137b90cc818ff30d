#pragma once

#include "core/accelerators/delegate_npu.h"
#include "remote/jobs/backends/backend.h"

namespace npuscope {

/// Runs TFLite models with the delegate of a DelegateNpuFamily, and says why where it uses the CPU instead.
class DelegateBackend : public Backend {
public:
    explicit DelegateBackend(const DelegateNpuFamily& family)
        : m_family(family)
    {
    }

    std::string_view family() const override { return m_family.id(); }
    bool takes(const ModelInfo& model, const Board& board) const override;
    std::unique_ptr<Execution> prepare(const Preparation& preparation) const override;
    std::vector<Problem> findObstacles(const Board& board, const RuntimeInfo& runtime) const override;

protected:
    /// Nothing stands in the way of the NPU.
    virtual std::unique_ptr<Execution> prepareForNpu(const Preparation& preparation) const;
    std::optional<Problem> obstacleOn(const Board& board) const;

private:
    const DelegateNpuFamily& m_family;
};

} // namespace npuscope
