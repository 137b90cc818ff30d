#pragma once

#include "core/run/checked_name.h"

namespace npuscope {

using MetricName = CheckedName<struct MetricKind>;

/// The names are a contract with scripts. metric_definitions.cpp says what each means.
namespace metric {

using namespace std::string_view_literals;

inline constexpr MetricName samples{"samples"sv};
inline constexpr MetricName wallTimeMean{"wall_time_mean"sv};
inline constexpr MetricName wallTimeP50{"wall_time_p50"sv};
inline constexpr MetricName wallTimeP95{"wall_time_p95"sv};
inline constexpr MetricName wallTimeMin{"wall_time_min"sv};
inline constexpr MetricName wallTimeMax{"wall_time_max"sv};
inline constexpr MetricName wallTimeStddev{"wall_time_stddev"sv};
inline constexpr MetricName predictedWallTime{"predicted_wall_time"sv};
inline constexpr MetricName predictedWallTimeLow{"predicted_wall_time_low"sv};
inline constexpr MetricName predictedWallTimeHigh{"predicted_wall_time_high"sv};
inline constexpr MetricName predictedNpuTime{"predicted_npu_time"sv};
inline constexpr MetricName predictedHostTime{"predicted_host_time"sv};
inline constexpr MetricName predictedConversionTime{"predicted_conversion_time"sv};
inline constexpr MetricName predictionError{"prediction_error"sv};
inline constexpr MetricName inferencesPerSecond{"inferences_per_second"sv};
inline constexpr MetricName compileTime{"compile_time"sv};
inline constexpr MetricName loadTime{"load_time"sv};
inline constexpr MetricName firstInferenceTime{"first_inference_time"sv};
inline constexpr MetricName npuClock{"npu_clock"sv};
inline constexpr MetricName npuTotalCycles{"npu_total_cycles"sv};
inline constexpr MetricName npuCyclesStddev{"npu_total_cycles_stddev"sv};
inline constexpr MetricName npuTime{"npu_time"sv};
inline constexpr MetricName hostOverhead{"host_overhead"sv};
inline constexpr MetricName hostOverheadShare{"host_overhead_share"sv};
inline constexpr MetricName npuBusyShare{"npu_busy_share"sv};
inline constexpr MetricName macCount{"mac_count"sv};
inline constexpr MetricName macUtilization{"mac_utilization"sv};
inline constexpr MetricName cyclesPerInputPixel{"cycles_per_input_pixel"sv};
inline constexpr MetricName axiReadRatio{"axi_read_ratio"sv};
inline constexpr MetricName axi0ReadBytes{"axi0_read_bytes"sv};
inline constexpr MetricName axi1ReadBytes{"axi1_read_bytes"sv};
inline constexpr MetricName axi0WriteBytes{"axi0_write_bytes"sv};
inline constexpr MetricName axi1WriteBytes{"axi1_write_bytes"sv};
inline constexpr MetricName sramBandwidth{"sram_bandwidth"sv};
inline constexpr MetricName ddrBandwidth{"ddr_bandwidth"sv};
inline constexpr MetricName sramUtilization{"sram_utilization"sv};
inline constexpr MetricName ddrUtilization{"ddr_utilization"sv};
inline constexpr MetricName externalWeightSize{"external_weight_size"sv};
inline constexpr MetricName modelSize{"model_size"sv};
inline constexpr MetricName nodeCount{"node_count"sv};
inline constexpr MetricName npuNodeCount{"npu_node_count"sv};
inline constexpr MetricName npuOperators{"npu_operators"sv};
inline constexpr MetricName cpuOperators{"cpu_operators"sv};
inline constexpr MetricName modelWeightMemory{"model_weight_memory"sv};
inline constexpr MetricName arenaSize{"arena_size"sv};
inline constexpr MetricName sramUsage{"sram_usage"sv};
inline constexpr MetricName layerCycleSum{"layer_cycle_sum"sv};
inline constexpr MetricName totalCycles{"total_cycles"sv};
inline constexpr MetricName macsPerCycle{"macs_per_cycle"sv};
inline constexpr MetricName macActiveShare{"mac_active_share"sv};
inline constexpr MetricName estimatedCycles{"estimated_cycles"sv};
inline constexpr MetricName estimateExcess{"estimate_excess"sv};
inline constexpr MetricName estimateError{"estimate_error"sv};
inline constexpr MetricName ddrBytes{"ddr_bytes"sv};
inline constexpr MetricName sramAccessCycles{"sram_access_cycles"sv};
inline constexpr MetricName dramAccessCycles{"dram_access_cycles"sv};
inline constexpr MetricName traceCount{"trace_count"sv};
inline constexpr MetricName traceResolution{"trace_resolution"sv};
inline constexpr MetricName traceRunAhead{"trace_run_ahead"sv};
inline constexpr MetricName traceCycleOverhead{"trace_cycle_overhead"sv};
inline constexpr MetricName traceTimeOverhead{"trace_time_overhead"sv};
inline constexpr MetricName nodePassTime{"node_pass_time"sv};
inline constexpr MetricName observationCost{"observation_cost"sv};
inline constexpr MetricName headlineTime{"headline_time"sv};
inline constexpr MetricName headlineShare{"headline_share"sv};
inline constexpr MetricName time{"time"sv};
inline constexpr MetricName share{"share"sv};
inline constexpr MetricName opCycles{"op_cycles"sv};
inline constexpr MetricName cumulativeShare{"cumulative_share"sv};
inline constexpr MetricName layerIndex{"layer_index"sv};
inline constexpr MetricName kernelCycles{"kernel_cycles"sv};
inline constexpr MetricName networkCycles{"network_cycles"sv};
inline constexpr MetricName subgraphCount{"subgraph_count"sv};
inline constexpr MetricName copyInTime{"copy_in_time"sv};
inline constexpr MetricName processTime{"process_time"sv};
inline constexpr MetricName copyOutTime{"copy_out_time"sv};
inline constexpr MetricName systemDdrBytes{"system_ddr_bytes"sv};
inline constexpr MetricName publishedTime{"published_time"sv};
inline constexpr MetricName cpuLoad{"cpu_load"sv};
inline constexpr MetricName c7xLoad{"c7x_load"sv};
inline constexpr MetricName systemDdrBandwidth{"system_ddr_bandwidth"sv};
inline constexpr MetricName temperatureMax{"temperature_max"sv};
inline constexpr MetricName calls{"calls"sv};
inline constexpr MetricName frameTime{"frame_time"sv};
inline constexpr MetricName frames{"frames"sv};
inline constexpr MetricName frameTimeP50{"frame_time_p50"sv};
inline constexpr MetricName frameTimeP95{"frame_time_p95"sv};
inline constexpr MetricName frameTimeMax{"frame_time_max"sv};
inline constexpr MetricName callTime{"call_time"sv};
inline constexpr MetricName benchTime{"bench_time"sv};
inline constexpr MetricName gain{"gain"sv};
inline constexpr MetricName savedTime{"saved_time"sv};
inline constexpr MetricName savedShare{"saved_share"sv};
inline constexpr MetricName savedFrameTime{"saved_frame_time"sv};
inline constexpr MetricName sampleRate{"sample_rate"sv};
inline constexpr MetricName sourceFps{"source_fps"sv};
inline constexpr MetricName latency{"latency"sv};
inline constexpr MetricName latencyP95{"latency_p95"sv};
inline constexpr MetricName interval{"interval"sv};
inline constexpr MetricName endToEndLatency{"end_to_end_latency"sv};
inline constexpr MetricName branchFps{"branch_fps"sv};
inline constexpr MetricName branchFrameTime{"branch_frame_time"sv};
inline constexpr MetricName threadTime{"thread_time"sv};
inline constexpr MetricName inferenceTime{"inference_time"sv};
inline constexpr MetricName modelTime{"model_time"sv};
inline constexpr MetricName modelShare{"model_share"sv};
inline constexpr MetricName stageTime{"stage_time"sv};
inline constexpr MetricName unattributedTime{"unattributed_time"sv};
inline constexpr MetricName unattributedShare{"unattributed_share"sv};
inline constexpr MetricName frameBudget{"frame_budget"sv};
inline constexpr MetricName fps{"fps"sv};

// Counted events, under MLIA's names.
inline constexpr MetricName npuCycle{"npu_cycle"sv};
inline constexpr MetricName npuActiveCycles{"npu_active_cycles"sv};
inline constexpr MetricName npuIdleCycles{"npu_idle_cycles"sv};
inline constexpr MetricName npuMacActive{"npu_mac_active"sv};
inline constexpr MetricName axi0ReadBeats{"npu_axi0_rd_data_beat_received"sv};
inline constexpr MetricName axi0WrittenBeats{"npu_axi0_wr_data_beat_written"sv};
inline constexpr MetricName axi1ReadBeats{"npu_axi1_rd_data_beat_received"sv};
inline constexpr MetricName axi1WrittenBeats{"npu_axi1_wr_data_beat_written"sv};

// Figures of other tools, which keep their own names and units.
inline constexpr MetricName nnMacs{"nn_macs"sv};
inline constexpr MetricName npuCycles{"npu_cycles"sv};
inline constexpr MetricName batchInferenceTime{"batch_inference_time"sv};
inline constexpr MetricName sramMemoryUsed{"sram_memory_used"sv};
inline constexpr MetricName sramMemoryAreaSize{"sram_memory_area_size"sv};
inline constexpr MetricName axi1Bandwidth{"axi1_bandwidth"sv};
inline constexpr MetricName flashUtilization{"flash_utilization"sv};
inline constexpr MetricName onChipFlashAccessCycles{"on_chip_flash_access_cycles"sv};
inline constexpr MetricName offChipFlashAccessCycles{"off_chip_flash_access_cycles"sv};
inline constexpr MetricName peakActivationMemory{"peak_activation_memory"sv};

} // namespace metric
} // namespace npuscope
