#include "remote/jobs/withdrawal.h"

#include <algorithm>

namespace npuscope {

WithdrawablePart::WithdrawablePart(const JobContext& job, const std::vector<NamedModel>& models)
    : m_job(job)
    , m_wanted(models.size())
{
    if (std::ranges::none_of(models, [](const NamedModel& model) { return model.withdrawal.stop_possible(); }))
        return;
    m_context.emplace(job).stop = m_stop.get_token();
    m_callbacks.emplace_back(job.stop, [this] { m_stop.request_stop(); });
    for (const auto& model : models) {
        m_callbacks.emplace_back(model.withdrawal, [this] {
            if (--m_wanted == 0)
                m_stop.request_stop();
        });
    }
}

} // namespace npuscope
