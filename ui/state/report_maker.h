#pragma once

#include "core/session/make_report.h"

#include <QObject>
#include <QThreadPool>

namespace npuscope {

/// Keeps a Report up to date on a thread of its own, so that advice never holds up the window. Of the requests that
/// come while it is busy, only the last is served. All methods and signals belong to the GUI thread.
class ReportMaker : public QObject {
    Q_OBJECT

public:
    ReportMaker();

    /// Does nothing for the same request as the last.
    void update(ReportRequest request);
    /// Empty until the first is made, and after one that failed.
    const Report& latest() const { return m_latest; }
    bool isDoneWith(const ReportRequest& request) const { return !m_isBusy && request == m_request; }
    /// Calls `use` with the report for the last request so far, or for a later one.
    void whenDone(const std::function<void(const Report&)>& use);

signals:
    void changed();
    void problemArose(const npuscope::Problem& problem);

private:
    struct Waiter {
        /// The number of the request whose report it waits for.
        std::uint64_t request = 0;
        std::function<void(const Report&)> use;
    };

    void start();
    void finish(std::uint64_t request, Report report, const std::optional<Problem>& problem);

    ReportRequest m_request;
    std::uint64_t m_requestCount = 0;
    Report m_latest;
    bool m_isBusy = false;
    std::vector<Waiter> m_waiters;
    /// It is last, so that its thread has ended before any other member goes.
    QThreadPool m_pool;
};

} // namespace npuscope
