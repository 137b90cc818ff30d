#pragma once

#include "core/accelerators/ethos/compilation.h"
#include "core/accelerators/ethos/delegate_text.h"
#include "core/accelerators/tidl/artifacts.h"
#include "core/accelerators/tidl/runtime_text.h"
#include "core/model/model_info.h"
#include "core/readers/ort_profile.h"
#include "core/run/board_info.h"
#include "core/run/call_log.h"
#include "core/run/core_pace.h"
#include "core/run/experiment.h"
#include "core/run/finding.h"
#include "core/run/frame_description.h"
#include "core/run/latency_tally.h"
#include "core/run/launch.h"
#include "core/run/metrics.h"
#include "core/run/pipeline_log.h"
#include "core/run/settings.h"
#include "core/run/stated.h"
#include "core/run/system_log.h"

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
    /// "latency", "nodes", "counters", "layers", or "log" for imported text.
    std::string kind;
    /// The events behind the four printed counts; unknown for some logs.
    std::optional<std::vector<int>> events;
    std::vector<std::int64_t> nanoseconds;
    std::optional<double> loadNanoseconds;
    std::optional<double> firstNanoseconds;
    /// From before and after the timed inferences.
    std::vector<CorePace> paces;

    std::vector<NodeTotal> nodes;
    double nodeWallNanoseconds = 0;
    std::size_t nodeInferences = 0;

    /// The timed ones. An imported log has no marks between them, so its are grouped anew once the model is known.
    NpuInferences inferences;
    /// What else an imported delegate log has said.
    DelegateText delegate;
    /// What TI's runtime printed. On a board, only timed inferences' tables are kept.
    TidlText tidl;
    /// The fields of each `subgraphs` event.
    std::vector<Json> subgraphReadings;
    OrtProfile profile;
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
    Compilation compilation;
    /// Set when the model was meant to run on a C7x.
    std::optional<TidlArtifacts> tidl;
    SystemLog system;
    LaunchLog launched;
    CallLog calls;
    PipelineLog pipeline;
    Experiment experiment;
    Trial trial;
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
    std::vector<CpuOperator> cpuOperators;
    std::vector<Finding> advice;
    /// The Ethos-U that given figures are for, where their source names one.
    std::string accelerator;
    /// It is not the i.MX 93's, so that chip's bus widths and peaks do not apply.
    bool isForOtherNpu = false;
    /// The given counts are named by a report's labels, with no event numbers behind them.
    bool countsAreLabelled = false;
    Stated stated;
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

/// Throws BadInput for events that contradict the run, or that are not as many as its counts.
void checkStated(const Run& run, const Stated& stated);

void noteAccelerator(Run& run, const std::string& accelerator);

/// Adds one event. Unknown types are passed over. Throws BadInput for a newer format or past a limit.
void fold(Run& run, const Event& event);
Run fold(const std::vector<Event>& events);

} // namespace npuscope
