#include "ui/state/report_maker.h"

#include "ui/state/faults.h"

#include <utility>

namespace npuscope {

ReportMaker::ReportMaker()
{
    m_pool.setMaxThreadCount(1);
}

void ReportMaker::update(ReportRequest request)
{
    if (request == m_request)
        return;
    m_request = std::move(request);
    ++m_requestCount;
    if (!m_isBusy)
        start();
}

void ReportMaker::whenDone(const std::function<void(const Report&)>& use)
{
    if (m_isBusy)
        m_waiters.push_back({m_requestCount, use});
    else
        use(m_latest);
}

void ReportMaker::start()
{
    m_isBusy = true;
    m_pool.start([this, request = m_request, number = m_requestCount] {
        Report report;
        std::optional<Problem> problem;
        try {
            report = makeReport(request);
        } catch (const std::exception& exception) {
            problem = problemFrom(exception, "The findings cannot be worked out");
        }
        QMetaObject::invokeMethod(this, [this, number, problem, report = std::move(report)]() mutable {
            finish(number, std::move(report), problem);
        });
    });
}

void ReportMaker::finish(std::uint64_t request, Report report, const std::optional<Problem>& problem)
{
    m_latest = std::move(report);
    m_isBusy = false;
    if (request != m_requestCount)
        start();
    if (problem)
        emit problemArose(*problem);
    emit changed();
    for (auto& waiter : std::exchange(m_waiters, {})) {
        if (waiter.request > request)
            m_waiters.push_back(std::move(waiter));
        else if (!problem)
            waiter.use(m_latest);
    }
}

} // namespace npuscope
