#include "core/accelerators/vx/family.h"

#include "core/analysis/model/latency.h"
#include "core/analysis/result.h"
#include "core/run/run.h"
#include "core/text/numbers.h"

#include <fmt/format.h>

namespace npuscope {

namespace embedded {
std::string_view imx8mpProfile();
} // namespace embedded

namespace {

constexpr const char* vxCompilationEvent = "vx_compilation";

class VxRecord : public DelegateNpuRecord {
public:
    using DelegateNpuRecord::DelegateNpuRecord;

    void fold(Run& /*run*/, const Event& event) override
    {
        if (event.type == vxCompilationEvent)
            m_compilation = VxCompilation{event["ns"].number(), event["cached"].flag()};
    }

    int delegatedNodes(const Run& run) const override
    {
        return hasUncountedNodes(run) ? 1 : DelegateNpuRecord::delegatedNodes(run);
    }

    void addKnownMetrics(Result& result, const Run& run) const override
    {
        if (hasUncountedNodes(run))
            result.metrics.set(metric::npuNodeCount, Value::unavailable("the nodes were not timed"));
        if (!m_compilation || result.placement == Placement::Cpu)
            return;
        const auto& nanoseconds = m_compilation->nanoseconds;
        result.metrics.set(metric::compileTime,
                           nanoseconds ? Value::measured(*nanoseconds / nanosecondsPerMillisecond)
                                       : Value::unavailable("an earlier run compiled the model"));
    }

    void addCaveats(Result& result, const Run& run) const override
    {
        DelegateNpuRecord::addCaveats(result, run);
        if (!m_compilation || result.placement == Placement::Cpu)
            return;
        if (!m_compilation->isCached) {
            result.findings.push_back({finding::compiledEachTime, Severity::Warning,
                                       "The board kept no compiled graph of this model, so every process compiled it "
                                       "again. The first run's time holds that; the timed inferences do not."});
        } else if (const auto& milliseconds = result.metrics[metric::compileTime]) {
            result.findings.push_back(
                {finding::compiledApart, Severity::Info,
                 fmt::format("Compiling for the NPU took {} s, which no other time holds. An application that keeps no "
                             "compiled graph pays it at every start.",
                             formatBrief(*milliseconds / 1000))});
        } else {
            result.findings.push_back({finding::compiledEarlier, Severity::Info,
                                       "The compiled graph came from the board's cache, where an earlier run left it. "
                                       "No time here holds the compilation."});
        }
    }

private:
    /// A compiled graph shows that the NPU took something, even where the runtime is too old to say what.
    bool hasUncountedNodes(const Run& run) const
    {
        return m_compilation && m_compilation->isCached && DelegateNpuRecord::delegatedNodes(run) == 0;
    }

    std::optional<VxCompilation> m_compilation;
};

class VxFamily : public DelegateNpuFamily {
public:
    std::string_view id() const override { return "vx"; }
    const DelegateNpuProfile& profile() const override { return m_profile; }
    std::unique_ptr<AcceleratorRecord> makeRecord() const override { return std::make_unique<VxRecord>(m_profile); }

private:
    DelegateNpuProfile m_profile = DelegateNpuProfile::parse(embedded::imx8mpProfile());
};

} // namespace

const DelegateNpuFamily& vxFamily()
{
    static const VxFamily family;
    return family;
}

Event toEvent(const VxCompilation& compilation)
{
    return Event(
        vxCompilationEvent,
        {{"ns", compilation.nanoseconds ? Json(*compilation.nanoseconds) : Json()}, {"cached", compilation.isCached}});
}

} // namespace npuscope
