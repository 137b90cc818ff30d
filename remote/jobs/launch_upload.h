#pragma once

#include "core/run/launch.h"
#include "remote/jobs/agent_client.h"

namespace npuscope {

/// Finds out, without a board, whether what the launch uploads can be sent. Throws BadInput.
void checkUpload(const Launch& launch);

/// Brings the board's copy of the launch's upload up to date, and returns the folder to start in. That is the same
/// every time, so that traces before and after an edit name the same files. Throws Failure and Cancelled.
std::string sendUpload(const Launch& launch, AgentClient& agent, const JobContext& context);

/// The launch, made to run the file of that name in its folder: by a Python if it is a Python script, or else by
/// itself.
Launch runningScript(Launch launch, const std::string& name);

} // namespace npuscope
