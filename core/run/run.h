#pragma once

#include "core/model/model_info.h"
#include "core/run/board_info.h"
#include "core/run/call_log.h"
#include "core/run/core_pace.h"
#include "core/run/experiment.h"
#include "core/run/finding.h"
#include "core/run/frame_description.h"
#include "core/run/latency_tally.h"
#include "core/run/launch.h"
#include "core/run/layer.h"
#include "core/run/metrics.h"
#include "core/run/node_profile.h"
#include "core/run/pipeline_log.h"
#include "core/run/settings.h"
#include "core/run/stack_log.h"
#include "core/run/supplied_facts.h"
#include "core/run/system_log.h"
#include "core/run/usage_log.h"
#include "core/run/variant.h"

#include <map>
#include <memory>

namespace npuscope {

/// The version of the run file format that this program writes, and the newest that it reads.
constexpr int runFormat = 1;

/// A node as the runtime reported it, summed over the inferences of a pass.
struct NodeTotal {
    int index = 0;
    std::string name;
    double nanoseconds = 0;
};

/// One process's worth of measuring.
struct Pass {
    PassKind kind = PassKind::Unknown;
    std::vector<std::int64_t> nanoseconds;
    std::optional<double> loadNanoseconds;
    std::optional<double> firstNanoseconds;
    /// From before and after the timed inferences.
    std::vector<CorePace> paces;

    std::vector<NodeTotal> nodes;
    double nodeWallNanoseconds = 0;
    std::size_t nodeInferences = 0;

    NodeProfile profile;
    /// Vendor text that belongs to no timed inference.
    std::string log;
    /// The middle of an imported log has been left out of `log`.
    bool isLogShortened = false;

    /// The agent's `error` event and the `done` that ended the pass; null if there was none.
    Json error;
    Json done;
};

/// `Model` is a model file that has only been looked at, and `System` a board that has only been watched.
enum class RunSource { Board, Estimate, Log, Report, Model, System, Application, Pipeline };
std::string_view sourceName(RunSource source);
/// `Report` for a name that is not known.
RunSource sourceNamed(std::string_view name);

class AcceleratorRecord;
/// Lets a run own its record without knowing more of it.
struct RecordDeleter {
    void operator()(AcceleratorRecord* record) const;
};

/// Everything that a run's events say, without interpretation.
struct Run {
    std::string id;
    std::string name;
    /// ISO 8601, UTC.
    std::string started;
    RunSource source = RunSource::Board;
    /// The board's name as the user knows it.
    std::string target;
    RunSettings settings;
    /// The other models of an interleaved run.
    std::vector<std::string> companions;

    BoardInfo board;
    RuntimeInfo runtime;
    std::shared_ptr<const ModelInfo> model;
    /// Null until an event shows which accelerator the run is about, and for a run on a CPU.
    std::unique_ptr<AcceleratorRecord, RecordDeleter> accelerator;
    SystemLog system;
    LaunchLog launched;
    CallLog calls;
    StackLog stacks;
    UsageLog usage;
    PipelineLog pipeline;
    Experiment experiment;
    std::optional<Variant> variant;
    std::vector<RefusedChange> refusedChanges;
    RecordedOutputs recordedOutputs;
    /// It is being played back, not measured.
    bool isReplay = false;
    /// The accelerator's clock, read again after the last pass.
    std::optional<double> finalClockHz;
    std::vector<Pass> passes;
    /// Of all the latency passes' samples.
    LatencyTally latency;
    /// Figures that came ready-made: from a report, or from another tool.
    Metrics given;
    std::vector<Layer> givenLayers;
    SuppliedFacts supplied;
    std::optional<FrameDescription> frame;

    /// What the host itself saw go wrong, and what it wants the reader to know.
    std::vector<Problem> problems;
    std::vector<Problem> notes;
    /// A problem lies with the user's file, not with the board.
    bool hasBadInput = false;
    /// "finished" or "stopped"; empty while it runs, and after a crash.
    std::string ending;
};

/// The first event of every run. `fields` add to, or replace, a fresh id and the time.
Event runHeader(const std::string& name, RunSource source, const std::string& target, const Json::Object& fields = {});
Event problemEvent(const Failure& failure);
Event noteEvent(const Problem& note);
Event givenEvent(const Metrics& metrics);
Event endEvent(bool stopped = false);

/// Whether a `text` event holds what the runtime printed on standard output during one timed inference.
bool isTextOfTimedInference(const Event& event);

} // namespace npuscope
