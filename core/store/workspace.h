#pragma once

#include "core/run/deck_choices.h"
#include "core/run/frame_description.h"
#include "core/run/launch.h"
#include "core/run/settings.h"
#include "core/run/stage_change.h"
#include "core/run/view_kind.h"
#include "core/store/board_config.h"
#include "core/store/files.h"
#include "core/store/model_source.h"

#include <map>

namespace npuscope {

/// Stands for a trace's id where an older workspace has a what-if, and has not chosen a trace.
constexpr const char* latestTraceKey = "latest";

struct WorkspaceModel {
    /// Unique in the workspace: the file's name, with a number where two files share one.
    std::string name;
    ModelSource source;
    bool ticked = true;
};

/// All of a workspace but its runs, which are files of their own in runsFolder().
struct Workspace {
    Path folder;
    std::vector<BoardConfig> boards;
    std::vector<WorkspaceModel> models;
    /// Unset until the user describes a frame; one call of each model is assumed until then.
    std::optional<FrameDescription> frame;
    RunSettings settings;
    std::vector<Launch> launches;
    /// The what-if changes of the described frame, and those of each trace by its id.
    std::vector<StageChange> whatIf;
    std::map<std::string, std::vector<StageChange>> whatIfByTrace;
    /// The id of the application run that the frame comes from; empty for the latest.
    std::string tracedRun;
    /// The user has chosen the described frame, although there are traces.
    bool prefersDescribedFrame = false;
    /// The id of the run that others are compared with.
    std::string baselineRun;
    /// More runs and every counter preset.
    bool thorough = false;
    std::string currentBoard;
    std::string selectedModel;
    ViewKind currentView = ViewKind::Overview;
    DeckChoices deck;

    Path file() const;
    Path runsFolder() const { return folder / "runs"; }
    Path variantsFolder() const { return folder / "variants"; }
    Path modelsFolder() const { return folder / "models"; }
};

/// Throws Failure if `path`, or a folder between it and the workspace's, is a symbolic link. Whoever made the workspace
/// could have aimed that at any file of this user's, so this comes before every write.
void checkWritable(const Workspace& workspace, const Path& path);

bool isWorkspace(const Path& folder);
/// A folder without a workspace file gives an empty workspace. Throws BadInput for a damaged or newer one.
Workspace loadWorkspace(const Path& folder);
/// Given how this program last loaded or saved it, what another has changed since then is kept. Throws Failure.
void saveWorkspace(const Workspace& workspace, const std::optional<Workspace>& lastSaved = {});

} // namespace npuscope
