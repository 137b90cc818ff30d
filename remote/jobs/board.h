#pragma once

#include "core/store/board_config.h"
#include "remote/jobs/agent_client.h"
#include "remote/link/ssh_link.h"

namespace npuscope {

struct FoundModel {
    std::string path;
    /// 0 for a folder.
    std::int64_t bytes = 0;

    std::string describeSize() const;
};

/// What a board is and offers.
struct Probe {
    BoardInfo board;
    /// Empty when none could be loaded.
    RuntimeInfo runtime;
    /// ONNX Runtime, where the first is TFLite.
    RuntimeInfo otherRuntime;
    /// What stands in the way of measuring, or of measuring on the NPU.
    std::vector<Problem> obstacles;
};

class Backend;

/// A connected board with its agent running. It belongs to one thread.
class Board {
public:
    /// `ssh.identityFile` is taken from `config`. Throws Failure.
    Board(BoardConfig config, SshOptions ssh, const JobContext& context);

    const BoardConfig& config() const { return m_config; }
    AgentClient& agent() { return m_agent; }

    /// The fields of a run's `board` event, read afresh. It takes a few milliseconds.
    Json readFacts();
    /// As they were last read.
    const Json& facts() const { return m_facts; }
    const BoardInfo& info() const { return m_info; }
    /// That of the board's accelerator, or the plain one. It reads the facts if that has not been done.
    const Backend& backend();
    /// Also loads the runtime and the delegate in a worker, but does not touch the NPU.
    Probe probe(const JobContext& context);
    /// Searches the usual places. This computer's own folders are left alone.
    std::vector<FoundModel> findModels();

    // These four take the facts as they were last read.

    /// The delegate that the user named, or else that of the board's own NPU; empty if there is neither.
    std::string delegatePath() const;
    /// The `runtime` object of a request.
    Json runtimeRequest(ModelFormat format, const std::string& delegate) const;
    /// What the vendor's runtimes and applications need that a plain SSH command lacks, less what the user has set.
    Json vendorEnvironment() const;
    /// Has the agent sample the board's load, temperatures and clocks.
    void startMonitor();

    /// Runs a script, and returns what it printed on standard output.
    std::string shell(const std::string& script, double seconds);

    /// The version of each program that has been asked during this connection; a board's takes seconds to say.
    std::map<std::string, std::string> programVersions;

private:
    BoardConfig m_config;
    std::unique_ptr<Link> m_link;
    AgentClient m_agent;
    Json m_facts;
    BoardInfo m_info;
};

} // namespace npuscope
