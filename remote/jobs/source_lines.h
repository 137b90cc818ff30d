#pragma once

#include "core/run/passwords.h"
#include "core/run/run.h"
#include "remote/jobs/agent_client.h"

namespace npuscope {

/// Reads from the board the lines of the application's source that its trace shows, and no others. A file that cannot
/// be read is left out. Throws ConnectionLost.
SourceLines fetchShownLines(const Run& run, AgentClient& agent, const PasswordMask& passwords);

} // namespace npuscope
