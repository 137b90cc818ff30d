#pragma once

#include "app/cli/arguments.h"
#include "remote/jobs/board.h"

namespace npuscope::cli {

const std::vector<Option>& boardOptions();
Board connectToBoard(const Arguments& arguments, const JobContext& context);

/// By --stop-demo, or by asking on a terminal.
bool mayStopDemo(const Arguments& arguments);

} // namespace npuscope::cli
