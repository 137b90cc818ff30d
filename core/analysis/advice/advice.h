#pragma once

#include "core/analysis/application/frame.h"
#include "core/run/metric_definitions.h"
#include "core/run/view_kind.h"

namespace npuscope {

/// A conclusion from the results, with what to do about it.
struct Advice {
    std::string id;
    std::string title;
    std::string evidence;
    std::string nextStep;
    /// The most that following it could save, in ms of a frame, or without a frame of an inference.
    Value gain = Value::unavailable("it is no saving in itself");
    /// The view that shows it, and the run to select there if it is about one.
    ViewKind view = ViewKind::Overview;
    std::string runId;
    /// The parts of that run's layers that it names.
    std::vector<int> layers;
    Needs needs = Needs::Application;
    /// The gain comes from trying the change, and so is no upper limit.
    bool isPriced = false;
    /// The ids of the variants that would put a price on it, and have not been tried.
    std::vector<std::string> variantsToTry;
    /// The stage, function or remainder of the frame that it would shorten, as a what-if names it.
    std::string part;
};

/// A target rate that holds comes first, then the largest gains, then the whole before the parts. A rule that lacks its
/// data says nothing.
std::vector<Advice> advise(const Results& results, const std::optional<FrameTime>& frame);

std::vector<Advice> adviseOnFrame(const FrameTime& frame);
/// On a traced frame's slow functions and marked stages.
std::vector<Advice> adviseOnFunctions(const FrameTime& frame);
/// Whether the application runs a model off the board's NPU, or far slower than it runs alone. Advice on such a model
/// would distract from that.
bool missesNpu(const FrameTime& frame, const StageTime& stage);
std::vector<Advice> adviseOnPlacement(const FrameTime& frame);
/// `calls` is how often the model runs in a frame.
std::vector<Advice> adviseOnModel(const Result& result, double calls);
/// On the types that take far more time than their arithmetic warrants.
std::vector<Advice> adviseOnOperatorTypes(const Result& result, double calls);
/// `results` may hold runs of the models that its elements run.
std::vector<Advice> adviseOnPipeline(const Result& result, const Results& results);

} // namespace npuscope
