#pragma once

#include "core/analysis/result.h"

namespace npuscope {

struct Check {
    enum class Verdict { Passed, Failed, Skipped };

    std::string name;
    Verdict verdict = Verdict::Skipped;
    /// The figures behind the verdict, or why it was skipped.
    std::string evidence;
};

std::string_view verdictName(Check::Verdict verdict);

/// What must hold for the self-test's sample on any healthy board.
std::vector<Check> checkHealth(const Result& result);
bool allHold(const std::vector<Check>& checks);

} // namespace npuscope
