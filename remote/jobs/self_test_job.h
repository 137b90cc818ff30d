#pragma once

#include "core/analysis/model/self_test.h"
#include "remote/jobs/board.h"

namespace npuscope {

struct SelfTest {
    std::vector<Check> checks;
    /// For a bug report: the checks, the result and all that the board said, without its address or any secret.
    std::string report;
};

/// Measures a built-in sample and checks what must hold on any healthy board.
SelfTest runSelfTest(Board& board, const JobContext& context);

/// One line for each check.
std::string describeChecks(const std::vector<Check>& checks);

} // namespace npuscope
