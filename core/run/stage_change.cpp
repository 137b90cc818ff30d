#include "core/run/stage_change.h"

#include "core/events/failure.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {

StageChange parseStageChange(std::string_view text)
{
    const auto refuse = [&] {
        return BadInput("bad-what-if", fmt::format("\"{}\" is not a change to a stage.", text),
                        "Write STAGE:ms=2, with any of ms, calls, every and model, separated by commas.");
    };
    // Names may hold colons and commas, so the settings start at a known key and a model's name comes last.
    auto start = std::string_view::npos;
    for (const auto* key : {":ms=", ":calls=", ":every=", ":model="})
        start = std::min(start, text.find(key));
    if (start == std::string_view::npos)
        throw refuse();
    StageChange change{.stage = std::string(text.substr(0, start))};
    const auto settings = text.substr(start + 1);
    change.model = after(settings, "model=").value_or("");
    for (const auto setting : split(settings.substr(0, settings.find("model=")), ',')) {
        const auto key = setting.substr(0, setting.find('='));
        const double number = parseNumber(after(setting, "=").value_or("")).value_or(-1);
        const bool isInRange = number >= 0 && number <= 1e6;
        if (key == "ms" && isInRange)
            change.milliseconds = number;
        else if (key == "calls" && isInRange)
            change.calls = number;
        else if (key == "every" && isInRange && number >= 1 && number == std::floor(number))
            change.every = static_cast<int>(number);
        else if (!setting.empty())
            throw refuse();
    }
    return change;
}

std::string toText(const StageChange& change)
{
    return change.stage + ":"
        + joined({change.milliseconds ? fmt::format("ms={}", *change.milliseconds) : "",
                  change.calls ? fmt::format("calls={}", *change.calls) : "", fmt::format("every={}", change.every),
                  change.model.empty() ? "" : "model=" + change.model},
                 ",");
}

} // namespace npuscope
