#pragma once

#include "core/run/checked_name.h"

namespace npuscope {

using FindingId = CheckedName<struct FindingKind>;

/// The ids of findings and advice, and the codes of those failures that other code looks for. They are a contract with
/// scripts.
namespace finding {

using namespace std::string_view_literals;

inline constexpr FindingId appNotOnNpu{"app-not-on-npu"sv};
inline constexpr FindingId armFallback{"arm-fallback"sv};
inline constexpr FindingId boardBusy{"board-busy"sv};
inline constexpr FindingId budgetHolds{"budget-holds"sv};
inline constexpr FindingId budgetMissed{"budget-missed"sv};
inline constexpr FindingId cameraCap{"camera-cap"sv};
inline constexpr FindingId cameraLimits{"camera-limits"sv};
inline constexpr FindingId cameraSize{"camera-size"sv};
inline constexpr FindingId cannotStart{"cannot-start"sv};
inline constexpr FindingId cannotWrite{"cannot-write"sv};
inline constexpr FindingId clockAssumed{"clock-assumed"sv};
inline constexpr FindingId clockChanged{"clock-changed"sv};
inline constexpr FindingId clockUnknown{"clock-unknown"sv};
inline constexpr FindingId columnUnknown{"column-unknown"sv};
inline constexpr FindingId commandsNotDecoded{"commands-not-decoded"sv};
inline constexpr FindingId compiledApart{"compiled-apart"sv};
inline constexpr FindingId compiledEachTime{"compiled-each-time"sv};
inline constexpr FindingId compiledEarlier{"compiled-earlier"sv};
inline constexpr FindingId computeBound{"compute-bound"sv};
inline constexpr FindingId connectionLost{"connection-lost"sv};
inline constexpr FindingId costlyCopies{"costly-copies"sv};
inline constexpr FindingId costlyDisplay{"costly-display"sv};
inline constexpr FindingId costlyDrawing{"costly-drawing"sv};
inline constexpr FindingId costlyOperatorType{"costly-operator-type"sv};
inline constexpr FindingId costlyOutputs{"costly-outputs"sv};
inline constexpr FindingId costlyPreprocessing{"costly-preprocessing"sv};
inline constexpr FindingId countersInconsistent{"counters-inconsistent"sv};
inline constexpr FindingId counterWrap{"counter-wrap"sv};
inline constexpr FindingId countsRepeat{"counts-repeat"sv};
inline constexpr FindingId countsVary{"counts-vary"sv};
inline constexpr FindingId cpuFallback{"cpu-fallback"sv};
inline constexpr FindingId cpuOnly{"cpu-only"sv};
inline constexpr FindingId damagedLines{"damaged-lines"sv};
inline constexpr FindingId damagedRecords{"damaged-records"sv};
inline constexpr FindingId ddrBound{"ddr-bound"sv};
inline constexpr FindingId delegateCompiled{"delegate-compiled"sv};
inline constexpr FindingId delegationDiffers{"delegation-differs"sv};
inline constexpr FindingId densestModel{"densest-model"sv};
inline constexpr FindingId estimateCompared{"estimate-compared"sv};
inline constexpr FindingId estimateOff{"estimate-off"sv};
inline constexpr FindingId estimateOnly{"estimate-only"sv};
inline constexpr FindingId predictionIsFloor{"prediction-is-floor"sv};
inline constexpr FindingId eventsUnknown{"events-unknown"sv};
inline constexpr FindingId exampleSource{"example-source"sv};
inline constexpr FindingId fasterCompiler{"faster-compiler"sv};
inline constexpr FindingId flashBound{"flash-bound"sv};
inline constexpr FindingId flashTrafficRounded{"flash-traffic-rounded"sv};
inline constexpr FindingId floatConversion{"float-conversion"sv};
inline constexpr FindingId frameCameraWait{"frame-camera-wait"sv};
inline constexpr FindingId frameMixesTargets{"frame-mixes-targets"sv};
inline constexpr FindingId frameModelMissing{"frame-model-missing"sv};
inline constexpr FindingId frameNpuOnly{"frame-npu-only"sv};
inline constexpr FindingId frameOverfull{"frame-overfull"sv};
inline constexpr FindingId framesStopped{"frames-stopped"sv};
inline constexpr FindingId frameStart{"frame-start"sv};
inline constexpr FindingId heavyLayers{"heavy-layers"sv};
inline constexpr FindingId impossibleFigure{"impossible-figure"sv};
inline constexpr FindingId interleaved{"interleaved"sv};
inline constexpr FindingId layersExceedModel{"layers-exceed-model"sv};
inline constexpr FindingId layersExceedNode{"layers-exceed-node"sv};
inline constexpr FindingId layersMissTotal{"layers-miss-total"sv};
inline constexpr FindingId layersSampled{"layers-sampled"sv};
inline constexpr FindingId layersUnavailable{"layers-unavailable"sv};
inline constexpr FindingId layersUncertain{"layers-uncertain"sv};
inline constexpr FindingId layersUnnamed{"layers-unnamed"sv};
inline constexpr FindingId logCutShort{"log-cut-short"sv};
inline constexpr FindingId lowMacUse{"low-mac-use"sv};
inline constexpr FindingId meanFlatters{"mean-flatters"sv};
inline constexpr FindingId mliaWarning{"mlia-warning"sv};
inline constexpr FindingId modelsLimit{"models-limit"sv};
inline constexpr FindingId negativeOverhead{"negative-overhead"sv};
inline constexpr FindingId noCounts{"no-counts"sv};
inline constexpr FindingId nodesWithoutXnnpack{"nodes-without-xnnpack"sv};
inline constexpr FindingId noFrames{"no-frames"sv};
inline constexpr FindingId noisy{"noisy"sv};
inline constexpr FindingId noNodeTiming{"no-node-timing"sv};
inline constexpr FindingId nothingDelegated{"nothing-delegated"sv};
inline constexpr FindingId nothingOffloaded{"nothing-offloaded"sv};
inline constexpr FindingId noTracer{"no-tracer"sv};
inline constexpr FindingId noTrace{"no-trace"sv};
inline constexpr FindingId notSampled{"not-sampled"sv};
inline constexpr FindingId npuError{"npu-error"sv};
inline constexpr FindingId npuUnchecked{"npu-unchecked"sv};
inline constexpr FindingId operatorsSummed{"operators-summed"sv};
inline constexpr FindingId otherNpu{"other-npu"sv};
inline constexpr FindingId otherThreads{"other-threads"sv};
inline constexpr FindingId outputFlood{"output-flood"sv};
inline constexpr FindingId outsideModels{"outside-models"sv};
inline constexpr FindingId pipelineBottleneck{"pipeline-bottleneck"sv};
inline constexpr FindingId processesEnded{"processes-ended"sv};
inline constexpr FindingId programCrashed{"program-crashed"sv};
inline constexpr FindingId programFailed{"program-failed"sv};
inline constexpr FindingId programKilled{"program-killed"sv};
inline constexpr FindingId publishedTime{"published-time"sv};
inline constexpr FindingId rateFalls{"rate-falls"sv};
inline constexpr FindingId runIncomplete{"run-incomplete"sv};
inline constexpr FindingId signatureTimed{"signature-timed"sv};
inline constexpr FindingId singleRun{"single-run"sv};
inline constexpr FindingId skipFrames{"skip-frames"sv};
inline constexpr FindingId slowFunction{"slow-function"sv};
inline constexpr FindingId smallerInput{"smaller-input"sv};
inline constexpr FindingId sourceKept{"source-kept"sv};
inline constexpr FindingId subgraphsMissing{"subgraphs-missing"sv};
inline constexpr FindingId suspectedFailures{"suspected-failures"sv};
inline constexpr FindingId tablesDiffer{"tables-differ"sv};
inline constexpr FindingId tableUnclosed{"table-unclosed"sv};
inline constexpr FindingId throttled{"throttled"sv};
inline constexpr FindingId tooLarge{"too-large"sv};
inline constexpr FindingId tooManySamples{"too-many-samples"sv};
inline constexpr FindingId toolsNotFetched{"tools-not-fetched"sv};
inline constexpr FindingId traceOverflow{"trace-overflow"sv};
inline constexpr FindingId unattributed{"unattributed"sv};
inline constexpr FindingId unknownDelegate{"unknown-delegate"sv};
inline constexpr FindingId unknownFile{"unknown-file"sv};
inline constexpr FindingId whatIfUnknown{"what-if-unknown"sv};

} // namespace finding
} // namespace npuscope
