#pragma once

#include "remote/jobs/backends/backend.h"

namespace npuscope {

/// The CPU, or whatever delegate the user has named.
const Backend& plainBackend();

/// Puts the model on the board as it is, to run with `delegate`, or on the CPU if that is empty.
void prepareAsItIs(Execution& execution, const Preparation& preparation, const std::string& delegate);

} // namespace npuscope
