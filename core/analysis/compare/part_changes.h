#pragma once

#include "core/analysis/application/frame.h"
#include "core/analysis/compare/change.h"

/// Where in the frame two traces differ.
namespace npuscope {

/// A stage or a function, in ms a frame. It took no time in a trace in which it did not run.
struct PartChange {
    std::string name;
    /// A function's file, without its folder.
    std::string file;
    /// What people read in place of the name.
    std::string label;
    Change time;
};

/// The baseline's stages, then the new ones, and last the remainder, so that each side adds up to its frame.
std::vector<PartChange> matchStages(const FrameTime& before, const FrameTime& after);

/// Largest change first; empty unless both traces were sampled. Lines move in a fix and folders with an upload, so
/// functions are matched by name and file name, or by name alone where a file is only in the baseline.
std::vector<PartChange> matchFunctions(const FrameTime& before, const FrameTime& after);

/// Those stages with the remainder split into those functions, largest change first. They add up likewise.
std::vector<PartChange> finestChanges(std::vector<PartChange> stages, const std::vector<PartChange>& functions);

struct PipelineProfile;

/// The elements that work. Threads overlap, so these do not add up to the frame.
std::vector<PartChange> matchElements(const PipelineProfile& before, const PipelineProfile& after);

} // namespace npuscope
