#pragma once

#include "core/analysis/application/chosen_frame.h"
#include "core/store/workspace.h"
#include "core/writers/report.h"

/// The one way from results to a Report, for the window and the command line. All of it is pure, and may run on any
/// thread.
namespace npuscope {

/// The runs that there are, and what the user has chosen. With no choice made, the frame is the latest trace's.
struct ReportRequest {
    /// All that the frame and the baseline may rest on. Of two equally good runs of a model, the later counts.
    Results results;
    /// "Later" goes by when the runs started, instead of by their order in `results`.
    bool ordersByStart = false;
    /// The runs to list and advise on, where they are not all of `results`.
    std::optional<Results> listed;
    /// The runs to compare with the baseline, where they are not those listed.
    Results compared;
    /// The baseline; or if that is null, the id of the one among `results`.
    ResultPtr baseline;
    std::string baselineRun;

    /// The id of the trace that gives the frame, in place of the latest.
    std::string tracedRun;
    FrameChoice frameChoice;
    /// It gives the frame where there is no trace, or where it is preferred.
    std::optional<FrameDescription> description;
    bool prefersDescription = false;
    std::optional<double> targetFps;
    /// A described frame takes a model's runs from this target, if it has any there.
    std::string target;
    /// The id of a run that counts in place of its model's others.
    std::string pickedRun;

    /// What-if changes to make, each of which is an error if the frame lacks its stage.
    std::vector<StageChange> changes;
    /// Those of a workspace, which count without any `changes`: the described frame's, and each trace's by its id.
    std::vector<StageChange> savedChanges;
    std::map<std::string, std::vector<StageChange>> savedChangesByTrace;

    DeckChoices deck;
    std::set<std::string> untickedModels;
    /// The models that a workspace has as samples.
    std::set<std::string> samples;
    /// The runs that get advice of their own.
    Results selection;

    bool operator==(const ReportRequest&) const = default;
};

/// The choices that a workspace records. The results are for the caller to add.
ReportRequest requestFor(const Workspace& workspace);

/// It has a frame if there is a trace, a description, a target rate or a change to make.
Report makeReport(const ReportRequest& request);

// The parts of a report, for a caller that needs one alone.

/// The trace that gives the frame; null for a described frame. One that failed gives it only if nothing else can.
ResultPtr traceOf(const ReportRequest& request);
/// The runs among which a described frame finds its models.
Results frameCandidates(const ReportRequest& request);
/// The request's own, or else one call of each model.
FrameDescription descriptionOf(const ReportRequest& request);
FrameTime frameOf(const ReportRequest& request);
/// The saved changes that were made for a trace, or with null for the described frame.
std::vector<StageChange> savedChangesOf(const ReportRequest& request, const ResultPtr& trace);
/// `frame` after the request's what-if changes.
FrameTime whatIfOf(const ReportRequest& request, const FrameTime& frame);

} // namespace npuscope
