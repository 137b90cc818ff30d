#pragma once

#include "core/run/run.h"

namespace npuscope {

/// Gathers what one run of a benchmark says about its delegate.
class BenchmarkDelegate {
public:
    void read(std::string_view line);

    /// Empty for the CPU.
    std::string name() const;
    /// The log has its set-up, so that silence about a delegate means that there was none.
    bool isKnown() const;
    /// Adds the counts of nodes, and the warning that a delegate took none.
    void addFigures(Run& run) const;

private:
    void readApplied(std::string_view text);
    void readNodeCounts(std::string_view line);
    bool tookNothing() const { return m_isIdle || (m_nodes && m_mostDelegated == 0); }

    std::string m_applied;
    /// As the runtime names it when it replaces nodes.
    std::string m_replacing;
    std::string m_externalPath;
    std::string m_externalOptions;
    /// What LiteRT's Python benchmark was asked to use.
    std::string m_accelerators;
    std::string m_option;
    /// Of the main subgraph, and the most of any.
    std::optional<double> m_nodes;
    double m_delegated = 0;
    double m_mostDelegated = 0;
    bool m_isIdle = false;
    bool m_hasSetUp = false;
};

} // namespace npuscope
