#pragma once

#include "core/analysis/result.h"
#include "core/session/make_report.h"
#include "core/session/open_path.h"

#include <functional>

namespace npuscope {

/// The results of opened runs, in their order. A run file that was passed over is read once something needs it.
class OpenedResults {
public:
    /// `supplied` is what the runs were opened with.
    OpenedResults(std::vector<OpenedRun> runs, SuppliedFacts supplied);

    /// Reads those that `isNeeded` picks by their id, name, source, target or start.
    void need(const std::function<bool(const Run&)>& isNeeded);
    /// Reads those that the request's frame, what-if changes and baseline rest on. Its own results are ignored.
    void needRunsOf(ReportRequest request);

    Results results() const;
    /// Of the files that were read late.
    const std::vector<Problem>& problems() const { return m_problems; }

private:
    struct Entry {
        OpenedRun opened;
        ResultPtr result;
    };

    void read(Entry& entry);
    void needLatestTrace();
    /// Reads the trace that gives the request's frame, and returns it; null for a described frame.
    ResultPtr needTraceOf(ReportRequest& request);
    /// Reads all that findResult() could choose for these models.
    void needModels(std::vector<std::string> models);

    SuppliedFacts m_supplied;
    std::vector<Entry> m_entries;
    std::vector<Problem> m_problems;
};

} // namespace npuscope
