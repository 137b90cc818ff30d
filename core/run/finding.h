#pragma once

#include "core/events/failure.h"
#include "core/run/finding_ids.h"

#include <string_view>

namespace npuscope {

enum class Severity { Info, Warning, Error };

struct Finding {
    std::string id;
    Severity severity = Severity::Info;
    std::string message;
};

std::string_view severityName(Severity severity);
/// An unknown name gives Info.
Severity severityNamed(std::string_view name);
Finding findingOf(const Problem& problem, Severity severity);

} // namespace npuscope
