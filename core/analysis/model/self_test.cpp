#include "core/analysis/model/self_test.h"

#include "core/text/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

/// Holds when `part` is between `least` and `most` times `whole`.
Check checkRatio(const Result& result, std::string name, const Value& part, const Value& whole, double least,
                 double most, const char* unit)
{
    const auto ratio = part / whole;
    if (!result.board.npu || !result.board.npu->counters)
        return {std::move(name), Check::Verdict::Skipped, "there is no NPU with such counters here"};
    if (!ratio)
        return {std::move(name), Check::Verdict::Failed, ratio.reason()};
    return {std::move(name), *ratio >= least && *ratio <= most ? Check::Verdict::Passed : Check::Verdict::Failed,
            fmt::format("{} against {} {}{}", formatBrief(*part), formatBrief(*whole), unit,
                        ratio.restsOnAssumedClock() ? ", clock assumed" : "")};
}

} // namespace

std::string_view verdictName(Check::Verdict verdict)
{
    constexpr std::array names{"passed", "failed", "skipped"};
    return names.at(static_cast<std::size_t>(verdict));
}

std::vector<Check> checkHealth(const Result& result)
{
    const auto& metrics = result.metrics;
    Check ran{"The sample runs to the end", Check::Verdict::Failed,
              result.findings.empty() ? "no result" : result.findings.front().message};
    if (result.status == RunStatus::Complete)
        ran = {ran.name, Check::Verdict::Passed,
               fmt::format("{} ms on the {}", formatBrief(result.headlineTime().orZero()),
                           placementName(result.placement))};
    // The cycle counter starts first and stops last, by some 700 cycles. The weights' tensor has a little padding
    // that is never fetched.
    return {ran,
            checkRatio(result, "Active + idle is close to the cycle counter",
                       metrics[metric::npuActiveCycles] + metrics[metric::npuIdleCycles],
                       metrics[metric::npuTotalCycles], 0.98, 1, "cycles"),
            checkRatio(result, "NPU time is within wall time", metrics[metric::npuTime], metrics[metric::wallTimeMean],
                       0, 1, "ms"),
            checkRatio(result, "DDR reads cover the weights", metrics[metric::axi1ReadBytes],
                       metrics[metric::modelWeightMemory], 0.95, HUGE_VAL, "bytes")};
}

bool allHold(const std::vector<Check>& checks)
{
    return std::ranges::count(checks, Check::Verdict::Failed, &Check::verdict) == 0;
}

} // namespace npuscope
