#pragma once

#include "remote/jobs/measure.h"

#include <atomic>
#include <list>

namespace npuscope {

/// The part of a job that some models share. It stops with the job, or once all of those models are withdrawn.
class WithdrawablePart {
public:
    WithdrawablePart(const JobContext& job, const std::vector<NamedModel>& models);

    const JobContext& context() const { return m_context ? *m_context : m_job; }

private:
    const JobContext& m_job;
    std::stop_source m_stop;
    std::atomic<std::size_t> m_wanted;
    /// Unset where no model can be withdrawn.
    std::optional<JobContext> m_context;
    std::list<std::stop_callback<std::function<void()>>> m_callbacks;
};

} // namespace npuscope
