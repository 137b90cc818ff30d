#pragma once

#include "core/events/descriptor.h"

#include <QProcess>

#include <array>
#include <functional>
#include <vector>

namespace npuscope {

/// A stream between this process and a child. Unlike QProcess's own, it may be used from any thread.
struct SocketPair {
    /// Throws Failure.
    SocketPair();

    /// It never blocks.
    Descriptor ours;
    Descriptor theirs;
};

/// Starts `command` with these descriptors as its standard input, output and error. `prepare` runs in the child.
bool startChild(QProcess& process, const std::vector<std::string>& command, std::array<int, 3> streams,
                const std::function<void()>& prepare);

void setCommand(QProcess& process, const std::vector<std::string>& command);

} // namespace npuscope
