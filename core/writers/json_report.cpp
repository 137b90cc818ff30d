#include "core/writers/report.h"

#include "core/analysis/application/application.h"
#include "core/analysis/application/functions.h"
#include "core/analysis/application/what_if.h"
#include "core/analysis/model/layer_tree.h"
#include "core/analysis/pipeline/pipeline.h"
#include "core/figures/system_figures.h"
#include "core/text/json_for_terminal.h"
#include "core/text/strings.h"
#include "core/writers/board_description.h"
#include "core/writers/graph_json.h"

namespace npuscope {
namespace {

Json toJson(const std::vector<Finding>& findings)
{
    Json::Array items;
    for (const auto& finding : findings)
        items.emplace_back(Json::Object{
            {"id", finding.id}, {"severity", severityName(finding.severity)}, {"message", finding.message}});
    return items;
}

Json toJson(const Layer& layer)
{
    return Json::Object{{"name", layer.name},    {"label", layer.label},
                        {"type", layer.type},    {"placement", placementName(layer.placement)},
                        {"shape", layer.detail}, {"metrics", toJson(layer.metrics)}};
}

Json toJson(const std::vector<SystemTrack>& tracks)
{
    Json::Array items;
    for (const auto& [series, mean, lowest, highest] : tracks)
        items.emplace_back(Json::Object{{"name", series.name},
                                        {"kind", lowered(systemKindName(series.kind))},
                                        {"unit", systemUnit(series.kind)},
                                        {"mean", mean},
                                        {"min", lowest},
                                        {"max", highest}});
    return items;
}

Json layersAt(const std::vector<Layer>& layers, Layer::Level level)
{
    Json::Array items;
    for (const auto& layer : layers) {
        if (layer.level == level)
            items.push_back(toJson(layer));
    }
    return items;
}

Json leavesOf(const std::vector<Layer>& layers)
{
    Json::Array items;
    for (const auto index : leafLayers(layers)) {
        Json::Array operations;
        for (auto child = index + 1; child < layers.size() && layers[child].level == Layer::Level::Operation; ++child)
            operations.push_back(toJson(layers[child]));
        items.push_back(toJson(layers[index]));
        if (!operations.empty())
            items.back().set("operations", std::move(operations));
    }
    return items;
}

Json elementsOf(const Result& result, const Results& results)
{
    Json::Array items;
    for (std::size_t index = 0; result.pipeline && index < result.pipeline->elements.size(); ++index) {
        const auto& element = result.pipeline->elements[index];
        items.emplace_back(Json::Object{{"name", element.name},
                                        {"pad", element.pad},
                                        {"thread", element.thread},
                                        {"role", roleName(element.role)},
                                        {"metrics", toJson(metricsWithBenchTime(element, results, result.target))}});
        if (!element.model.empty())
            items.back().set("model", element.model).set("file", element.modelPath);
        if (element.leakyQueue)
            items.back().set("leaky_queue", element.leakyQueue->name);
    }
    return items;
}

Json toJson(const std::vector<FunctionTime>& functions)
{
    Json::Array items;
    for (const auto& function : functions) {
        Json::Array timedLines;
        for (const auto& [line, text, metrics] : function.lines)
            timedLines.emplace_back(Json::Object{{"line", line}, {"text", text}, {"metrics", toJson(metrics)}});
        items.emplace_back(Json::Object{{"name", function.name},
                                        {"file", function.file},
                                        {"line", function.lines.front().line},
                                        {"metrics", toJson(function.metrics)},
                                        {"lines", std::move(timedLines)}});
    }
    return items;
}

Json otherThreadsOf(const FrameTime& frame)
{
    Json::Array items;
    if (!frame.trace)
        return items;
    for (const auto& [thread, functions] : otherThreadsFunctions(*frame.trace->application))
        items.emplace_back(Json::Object{{"name", thread}, {"functions", toJson(functions)}});
    return items;
}

Json toJson(const ApplicationProfile& profile)
{
    Json::Array stages;
    for (const auto& stage : profile.stages)
        stages.emplace_back(
            Json::Object{{"name", stage.name}, {"kind", callKindName(stage.kind)}, {"file", stage.modelPath}});
    Json::Array groups;
    for (const auto& group : profile.groups)
        groups.emplace_back(Json::Object{{"name", group.label}, {"frames", group.frames}, {"mean_ms", group.meanTime}});
    Json::Array frames;
    for (const auto& frame : profile.frames)
        frames.emplace_back(Json::Object{{"ms", frame.time},
                                         {"stage_ms", Json::arrayOf(frame.stageTimes)},
                                         {"unattributed_ms", frame.remainder()},
                                         {"group", frame.group}});
    Json::Array calls;
    for (const auto& total : profile.totals) {
        const auto& callee = profile.log.callees[total.callee];
        calls.emplace_back(Json::Object{{"name", callee.name},
                                        {"kind", callKindName(callee.kind)},
                                        {"thread", profile.threadName(total.thread)},
                                        {"calls", total.calls},
                                        {"ms", total.time}});
    }
    return Json::Object{{"frame_start", profile.frameStart},
                        {"stages", stages},
                        {"groups", groups},
                        {"calls", calls},
                        {"frames", frames}};
}

Json toJson(const Result& result, const Results& results)
{
    Json json =
        Json::Object{{"model", result.name},
                     {"status", statusName(result.status == RunStatus::Running ? RunStatus::Partial : result.status)},
                     {"id", result.id},
                     {"started", result.started},
                     {"source", sourceName(result.source)},
                     {"target", result.target},
                     {"placement", placementName(result.placement)}};
    if (!result.npu.id.empty())
        json.set("npu", result.npu.id);
    if (result.model) {
        const auto model = toEvent(*result.model);
        for (const auto* key : {"file", "sha256", "inputs", "outputs"})
            json.set(key, model[key]);
        if (!result.model->signatures.empty())
            json.set("signature", model["signature"]).set("signatures", model["signatures"]);
    }
    if (!result.board.machine.empty())
        json.set("board", toJson(result.board, result.runtime)).set("settings", toJson(result.settings));
    if (result.application || result.pipeline)
        json.set("frame_source", result.frameSource.empty() ? "unknown" : result.frameSource);
    if (result.application)
        json.set("application", toJson(*result.application));
    if (const auto& experiment = result.experiment; !experiment.whatChanged.empty() || experiment.accuracy)
        json.set("experiment", toEvent(experiment).fields);
    if (const auto& recordedOutputs = result.recordedOutputs; !recordedOutputs.inputNames.empty()) {
        Json::Array outputs;
        for (auto output : recordedOutputs.outputs) {
            output.sample.clear();
            outputs.push_back(toJson(output));
        }
        json.set("own_input",
                 Json::Object{{"files", Json::arrayOf(recordedOutputs.inputNames)},
                              {"in_folder", Json::arrayOf(recordedOutputs.namesInFolder)},
                              {"sha256", recordedOutputs.inputHash},
                              {"outputs", std::move(outputs)}});
    }
    if (result.variant)
        json.set("variant", toEvent(*result.variant).fields);
    if (result.limit != Limit::Unknown)
        json.set("limit", limitName(result.limit));
    if (!result.estimator.empty())
        json.set("estimator", result.estimator);
    if (result.isOfModel())
        json.set("operator_types", operatorTypesAsJson(result)).set("graph", graphAsJson(result));
    Json::Array cpuOperators;
    for (const auto& op : result.cpuOperators)
        cpuOperators.emplace_back(
            Json::Object{{"name", op.name}, {"type", op.type}, {"reasons", Json::arrayOf(op.reasons)}});
    return json.set("metrics", toJson(result.metrics))
        .set("cpu_operators", std::move(cpuOperators))
        .set("layers", leavesOf(result.layersAsObserved()))
        .set("nodes", layersAt(result.layersAsObserved(), Layer::Level::Node))
        .set("not_attributed", layersAt(result.layersAsObserved(), Layer::Level::Remainder))
        .set("elements", elementsOf(result, results))
        .set("system", toJson(result.system))
        .set("findings", toJson(result.findings));
}

Json toJson(const FrameTime& frame)
{
    Json::Array stages;
    for (const auto& stage : frame.stages)
        stages.emplace_back(
            Json::Object{{"name", stage.name}, {"metrics", toJson(stage.metrics)}, {"callers", toJson(stage.callers)}});
    Json::Array gains;
    for (const auto& gain : rankGains(frame))
        gains.emplace_back(Json::Object{{"name", gain.name}, {"metrics", toJson(gain.metrics)}});
    const auto& source = frame.description.source;
    return Json::Object{{"source", source.empty() ? "unknown" : source},
                        {"metrics", toJson(frame.metrics)},
                        {"stages", std::move(stages)},
                        {"functions", toJson(frame.functions)},
                        {"other_threads", otherThreadsOf(frame)},
                        {"gains", std::move(gains)},
                        {"findings", toJson(frame.findings)}};
}

Json toJson(const std::vector<PredictionCheck>& checks)
{
    Json::Array models;
    for (const auto& check : checks) {
        Metrics metrics;
        for (const auto name : {metric::predictedWallTime, metric::predictedWallTimeLow, metric::predictedWallTimeHigh})
            metrics.set(name, check.predicted->metrics[name]);
        metrics.set(metric::wallTimeMean, check.measuredTime());
        metrics.set(metric::predictionError, check.error());
        models.emplace_back(Json::Object{{"model", check.measured->name},
                                         {"target", check.measured->target},
                                         {"measured_run", check.measured->id},
                                         {"predicted_run", check.predicted->id},
                                         {"in_range", check.isInRange()},
                                         {"metrics", toJson(metrics)}});
    }
    const auto mean = meanPredictionError(checks);
    return Json::Object{{"mean_error_percent", mean ? Json(*mean) : Json()}, {"models", std::move(models)}};
}

} // namespace

std::string writeJson(const Report& report)
{
    Json::Array runs;
    for (const auto& result : report.results)
        runs.push_back(toJson(*result, report.results));
    Json json = Json::Object{{"schema", 1}, {"runs", std::move(runs)}};
    if (report.frame)
        json.set("frame", toJson(*report.frame));
    if (report.whatIf)
        json.set("what_if", toJson(*report.whatIf));
    if (!report.predictionChecks.empty())
        json.set("predictions", toJson(report.predictionChecks));
    Json::Array findings;
    for (const auto& advice : report.advice) {
        Metrics metrics;
        metrics.set(metric::gain, advice.gain);
        findings.emplace_back(Json::Object{{"id", advice.id},
                                           {"severity", "info"},
                                           {"message", advice.title},
                                           {"evidence", advice.evidence},
                                           {"next_step", advice.nextStep},
                                           {"priced", advice.isPriced},
                                           {"try", Json::arrayOf(advice.variantsToTry)},
                                           {"view", viewName(advice.view)},
                                           {"run", advice.runId},
                                           {"metrics", toJson(metrics)}});
    }
    json.set("findings", std::move(findings));
    return withControlsEscaped(json.dump(2)) + "\n";
}

} // namespace npuscope
