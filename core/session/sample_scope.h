#pragma once

#include "core/analysis/samples.h"
#include "core/session/make_report.h"

/// Which of a workspace's models are samples, and when they stop counting.
namespace npuscope {

/// The models whose files lie where every version has put the samples. confirmedSamples() checks them against runs.
ModelNames sampleCandidates(const Workspace& workspace);

/// The samples that stay out of the frame, the findings and the deck: none until there are other models, and then all
/// but those that the user has given calls of their own in the frame, or has put into a what-if.
ModelNames samplesSetAside(const ReportRequest& request);

/// Nothing, if that leaves a frame that had stages without any.
std::optional<FrameDescription> withoutStagesOf(std::optional<FrameDescription> frame, const ModelNames& models);

} // namespace npuscope
