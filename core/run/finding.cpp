#include "core/run/finding.h"

#include <array>

namespace npuscope {

std::string_view severityName(Severity severity)
{
    constexpr std::array names{"info", "warning", "error"};
    return names.at(static_cast<std::size_t>(severity));
}

Severity severityNamed(std::string_view name)
{
    if (name == "error")
        return Severity::Error;
    return name == "warning" ? Severity::Warning : Severity::Info;
}

Finding findingOf(const Problem& problem, Severity severity)
{
    return {problem.code, severity, problem.message()};
}

} // namespace npuscope
