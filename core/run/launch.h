#pragma once

#include "core/events/json.h"

namespace npuscope {

constexpr double defaultSampleRate = 250;
/// As an interpreter: npuscope's own Python on this computer, and python3 on a board.
constexpr std::string_view automaticPython = "auto";

/// What to trace on a board, and how to start it.
struct Launch {
    /// `GstCommand` is any command under GStreamer's tracer. A release that does not know it takes it for an
    /// application, so the two are stored alike.
    enum class Kind { Application, Pipeline, EdgeAiConfig, GstCommand };

    std::string name;
    Kind kind = Kind::Application;
    /// A command or a pipeline, quoted as for a shell; or the config's path, here or as "board:PATH".
    std::string text;
    /// Put in front of an application's command, such as the Python of a virtual environment.
    std::string interpreter;
    /// On the board; the home folder when empty.
    std::string folder;
    /// NAME=VALUE
    std::vector<std::string> environment;
    /// The model or function whose call starts a frame; empty for each capture.
    std::string frameStart;
    /// 0 for as long as it runs.
    double seconds = 10;
    /// Samples a second of a Python application's stacks; 0 for none.
    double sampleRate = defaultSampleRate;
    /// The full path of a script or a folder on this computer, which is sent before each trace; empty for none. The
    /// program then starts in the board's copy, and `folder` is relative to that.
    std::string upload;

    /// Whether `interpreter` and `text` together are the user's own command.
    bool isCommand() const { return kind == Kind::Application || kind == Kind::GstCommand; }

    bool operator==(const Launch&) const = default;
};

Json toJson(const Launch& launch);
Launch launchFromJson(const Json& json);

/// What became of a traced program.
struct LaunchLog {
    Launch launch;
    std::string output;
    std::string errors;
    /// The fields of the agent's `done`; null while it runs, and for a saved log.
    Json done;
};

} // namespace npuscope
