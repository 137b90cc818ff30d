#pragma once

#include "ui/state/library.h"

#include <thread>

namespace npuscope {

/// Plays a saved run into the library in place of its result, which comes back when the replay ends.
class Replayer : public QObject {
    Q_OBJECT

public:
    explicit Replayer(Library& library)
        : m_library(library)
    {
    }

    /// Only a run that npuscope recorded has a pace.
    static bool canReplay(const ResultPtr& result);

    void start(const ResultPtr& result);
    void stop();
    bool isPlaying() const { return m_original != nullptr; }

signals:
    void changed();

private:
    /// A run that is renamed or given a note meanwhile is read anew, and that is what the replay must give back.
    void keepEdits();
    void play(const std::stop_token& stop, const Path& file);

    Library& m_library;
    ResultPtr m_original;
    std::jthread m_thread;
};

} // namespace npuscope
