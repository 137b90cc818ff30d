#include "ui/state/replayer.h"

#include "core/session/analyse.h"
#include "core/session/replay.h"
#include "ui/state/faults.h"

namespace npuscope {

bool Replayer::canReplay(const ResultPtr& result)
{
    return result && result->status != RunStatus::Running && !result->board.machine.empty();
}

void Replayer::start(const ResultPtr& result)
{
    if (isPlaying())
        return;
    if (!canReplay(result)) {
        emit m_library.problemArose({"no-replay", "Only a run that npuscope measured and finished can be replayed.",
                                     "Select one in the history."});
        return;
    }
    m_original = result;
    m_library.selectRun(result->id);
    m_thread =
        std::jthread([this, file = m_library.fileOf(result->id)](const std::stop_token& stop) { play(stop, file); });
    emit changed();
}

void Replayer::stop()
{
    if (!isPlaying())
        return;
    m_thread = {};
    keepEdits();
    const auto original = std::exchange(m_original, nullptr);
    if (m_library.resultWithId(original->id))
        m_library.publish(original, m_library.fileOf(original->id));
    emit changed();
}

void Replayer::keepEdits()
{
    if (const auto shown = m_library.resultWithId(m_original->id); shown && !shown->isReplay)
        m_original = shown;
}

void Replayer::play(const std::stop_token& stop, const Path& file)
{
    const auto post = [&](const std::function<void()>& action) {
        QMetaObject::invokeMethod(this, [stop, action] {
            if (!stop.stop_requested())
                action();
        });
    };
    try {
        Replay replay(readFile(file));
        const auto start = std::chrono::steady_clock::now();
        while (!stop.stop_requested()
               && replay.advanceTo(
                   std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count())) {
            post([this, file, result = analyse(replay.run(), true)] {
                keepEdits();
                m_library.publish(result, file);
            });
            std::this_thread::sleep_for(std::chrono::milliseconds(40));
        }
    } catch (const std::exception& exception) {
        post([this, problem = problemFrom(exception, file.string() + " cannot be replayed")] {
            emit m_library.problemArose(problem);
        });
    }
    post([this] { this->stop(); });
}

} // namespace npuscope
