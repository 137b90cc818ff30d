#include "core/analysis/model/suspected_failures.h"

#include "core/accelerators/accelerator.h"
#include "core/analysis/model/latency.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

std::size_t suspectsAmong(const Run& run, PassKind kind, double shortestSoundTime)
{
    std::size_t count = 0;
    for (const auto& pass : run.passes)
        count += pass.kind == kind ? countSuspects(pass, shortestSoundTime) : 0;
    return count;
}

} // namespace

std::size_t countSuspects(const Pass& pass, double shortestSoundTime)
{
    return static_cast<std::size_t>(std::ranges::count_if(pass.nanoseconds, [&](std::int64_t nanoseconds) {
        return static_cast<double>(nanoseconds) / nanosecondsPerMillisecond < shortestSoundTime;
    }));
}

std::string addSuspectedFailures(Result& result, const Run& run)
{
    const double shortest = recordOf(run).shortestSoundTime(run);
    // The tally spares a healthy live run a walk over all its samples.
    const auto timed = run.latency.fastest() < shortest ? suspectsAmong(run, PassKind::Latency, shortest) : 0;
    const auto withNodes = suspectsAmong(run, PassKind::Nodes, shortest);
    if (timed + withNodes == 0)
        return {};

    std::vector<std::string> suspects;
    std::vector<std::string> withheld;
    if (timed > 0) {
        suspects.push_back(fmt::format("{} of {}", formatNumber(static_cast<double>(timed)),
                                       formatCounted(run.latency.count(), "timed inference")));
        withheld.emplace_back("those samples");
    }
    if (withNodes > 0) {
        suspects.push_back(formatCounted(withNodes, "inference") + " of the nodes pass");
        withheld.emplace_back("the nodes' times");
    }
    result.findings.push_back(
        {finding::suspectedFailures, Severity::Error,
         fmt::format("{} took under {} ms, less than the NPU alone needs. It probably failed although the runtime "
                     "reported success, so {} are withheld. Check dmesg, reboot the board, and measure again.",
                     joined(suspects, " and "), formatBrief(shortest), joined(withheld, " and "))});
    return timed > 0 && timed == run.latency.count() ? "the NPU probably failed in every timed inference" : "";
}

} // namespace npuscope
