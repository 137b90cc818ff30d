#pragma once

#include "core/events/limits.h"

namespace npuscope {

/// Both ends are allowed.
struct SettingRange {
    double least = 0;
    double most = 0;
};

/// What the user may enter, on the command line and in the window alike.
namespace setting_limits {

constexpr double secondsInAWeek = 7 * 24 * 3600;

constexpr SettingRange runs{1, limits::samples};
constexpr SettingRange warmupRuns{0, 1e6};
constexpr SettingRange threads{1, 256};
constexpr SettingRange measuringSeconds{0.001, secondsInAWeek};
constexpr SettingRange timeoutSeconds{0.001, secondsInAWeek};
/// The length of a trace, or of watching a board.
constexpr SettingRange recordingSeconds{0.1, secondsInAWeek};
/// Samples of stacks a second, where there are any.
constexpr SettingRange sampleRate{1, 2000};
/// Inferences or frames a second.
constexpr SettingRange rate{0.001, 1e6};
constexpr SettingRange npuClockHz{1e6, 1e11};

} // namespace setting_limits
} // namespace npuscope
