#include "core/readers/log_text.h"
#include "core/readers/ort_profile.h"
#include "core/readers/tool_output.h"
#include "core/run/delegates.h"
#include "core/run/run.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <cmath>

namespace npuscope {
namespace {

/// Where the runtime's layout of one event to a line is kept, a line with an event must end as one does.
void noteDamagedEvents(Run& run, const std::vector<std::string_view>& all)
{
    for (std::size_t index = 0; index < all.size(); ++index) {
        const auto start = all[index].find("{\"cat\"");
        if (start == std::string_view::npos || all[index].rfind("{\"cat\"") != start)
            continue;
        try {
            if (!Json::parse(all[index].substr(start, all[index].rfind('}') + 1 - start))["dur"].number())
                noteDamagedLine(run.notes, index + 1);
        } catch (const BadInput&) {
            noteDamagedLine(run.notes, index + 1);
        }
    }
}

} // namespace

void foldOrtProfile(Run& run, std::string_view text)
{
    Pass pass{.kind = PassKind::Latency, .profile = readOrtProfile(text)};
    const auto all = lines(text);
    if (pass.profile.runMilliseconds.empty())
        throw BadInput("no-runs", fmt::format("The profile ends at line {} without a whole run.", all.size()),
                       "Run the model, and call end_profiling() before the program ends.");
    noteDamagedEvents(run, all);
    if (text.find(']', text.rfind('}')) == std::string_view::npos)
        run.notes.push_back({"log-cut-off",
                             fmt::format("The profile is cut off at line {}. Its whole runs are shown.", all.size()),
                             "Call end_profiling() before the program ends."});
    run.notes.push_back(
        {"profiled-times", "These times include the profiler's own cost. The first of several runs is left out.", ""});

    pass.nanoseconds.reserve(pass.profile.runMilliseconds.size());
    for (const double milliseconds : pass.profile.runMilliseconds) {
        pass.nanoseconds.push_back(std::llround(std::clamp(milliseconds * 1e6, 0.0, 1e18)));
        run.latency.add(static_cast<double>(pass.nanoseconds.back()) / 1e6);
    }
    run.runtime.name = "ONNX Runtime";
    for (const auto& node : pass.profile.nodes) {
        if (placementOfDelegate(node.provider) != Placement::Cpu)
            run.runtime.delegate = node.provider;
    }
    run.passes.push_back(std::move(pass));
}

} // namespace npuscope
