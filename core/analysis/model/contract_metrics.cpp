#include "core/analysis/model/contract_metrics.h"

#include "core/accelerators/accelerator.h"

namespace npuscope {
namespace {

constexpr const char* notOnNpu = "the model did not run on an NPU";

std::string whyNotGiven(const Result& result, const char* onBoard)
{
    if (result.source == RunSource::Board)
        return onBoard;
    if (result.source == RunSource::Estimate && !result.estimatorName.empty())
        return result.estimatorName + " does not estimate it";
    return "the file does not give it";
}

std::string whyNoNpuMetric(std::string_view name, const Result& result, const Run& run)
{
    if (result.placement == Placement::Cpu)
        return notOnNpu;
    if (auto reason = recordOf(run).whyMissing(name, run); !reason.empty())
        return reason;
    return whyNotGiven(result, "this accelerator does not report it");
}

} // namespace

void addContractMetrics(Result& result, const Run& run, const std::string& commonReason)
{
    const auto add = [&](std::string_view name, const std::string& reason) {
        result.metrics.set(name, Value::unavailable(commonReason.empty() ? reason : commonReason));
    };
    for (const auto name : {"samples", "wall_time_mean", "wall_time_stddev", "wall_time_p50", "wall_time_p95",
                            "wall_time_min", "wall_time_max", "load_time", "first_inference_time"})
        add(name, whyNotGiven(result, "the latency pass gave no result"));
    for (const auto name :
         {"npu_total_cycles", "npu_active_cycles", "npu_idle_cycles", "npu_axi0_rd_data_beat_received",
          "npu_axi1_rd_data_beat_received", "npu_axi0_wr_data_beat_written", "npu_axi1_wr_data_beat_written",
          "mac_count", "layer_cycle_sum"})
        add(name, whyNoNpuMetric(name, result, run));
    add("total_cycles", "there is no compiler's estimate");
    result.metrics.set("npu_clock",
                       result.placement == Placement::Cpu ? Value::unavailable(notOnNpu) : run.board.npuClockHz);
}

} // namespace npuscope
