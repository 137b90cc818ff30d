#pragma once

#include "core/analysis/application/application.h"

namespace npuscope {

/// A capture or a model on another thread that keeps step with the frames and takes nearly all of their time. The
/// frames' thread is then waiting for it, and no change to that thread makes a frame shorter than the call.
struct PacingCall {
    std::string name;
    std::string thread;
    /// In ms.
    double timePerFrame = 0;
};

std::optional<PacingCall> findPacingCall(const ApplicationProfile& profile);

} // namespace npuscope
