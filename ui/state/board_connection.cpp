#include "ui/state/board_connection.h"

#include "core/readers/board_facts.h"
#include "ui/state/faults.h"

#include <QThread>

#include <future>

namespace npuscope {

using namespace std::chrono_literals;

namespace {

/// QThread::create() would run the work inside pthread_once, where ThreadSanitizer sees no race.
class WorkThread : public QThread {
public:
    explicit WorkThread(std::function<void()> work)
        : m_work(std::move(work))
    {
    }

private:
    void run() override { m_work(); }

    std::function<void()> m_work;
};

} // namespace

BoardConnection::BoardConnection(BoardConfig config, UserPrompts prompts)
    : m_config(std::move(config))
    , m_prompts(std::move(prompts))
    , m_thread(std::make_unique<WorkThread>([this] { serve(); }))
{
    m_thread->start();
}

BoardConnection::~BoardConnection()
{
    stop();
    m_lastMoment = std::chrono::steady_clock::now() + 700ms;
    {
        const std::lock_guard lock(m_mutex);
        m_isClosing = true;
    }
    m_wakeUp.notify_one();
    m_thread->wait();
}

void BoardConnection::enqueue(Job job)
{
    ++m_unfinishedJobs;
    {
        const std::lock_guard lock(m_mutex);
        m_queue.push_back({std::move(job), m_stop.get_token()});
    }
    m_wakeUp.notify_one();
    emit changed();
}

void BoardConnection::stop()
{
    std::exchange(m_stop, {}).request_stop();
}

void BoardConnection::post(std::function<void()> action)
{
    QMetaObject::invokeMethod(this, std::move(action), Qt::QueuedConnection);
}

/// Not a blocking connection, which would deadlock with a GUI thread that is waiting for this one to end.
template <typename Answer>
Answer BoardConnection::await(const std::stop_token& stop, std::function<void(std::function<void(Answer)>)> ask)
{
    const auto promise = std::make_shared<std::promise<Answer>>();
    auto future = promise->get_future();
    post([ask, promise] { ask([promise](Answer answer) { promise->set_value(std::move(answer)); }); });
    while (future.wait_for(20ms) != std::future_status::ready && !stop.stop_requested()) {
        if (m_board)
            m_board->agent().idle();
    }
    return stop.stop_requested() ? Answer{} : future.get();
}

void BoardConnection::serve()
{
    for (;;) {
        std::unique_lock lock(m_mutex);
        m_wakeUp.wait_for(lock, 200ms, [&] { return m_isClosing || !m_queue.empty(); });
        if (m_isClosing)
            break;
        if (m_queue.empty()) {
            lock.unlock();
            tend();
            continue;
        }
        const auto queued = std::move(m_queue.front());
        m_queue.pop_front();
        lock.unlock();
        perform(queued);
        post([this] {
            --m_unfinishedJobs;
            emit changed();
        });
    }
    m_board.reset();
}

void BoardConnection::perform(const QueuedJob& queued)
{
    if (queued.stop.stop_requested())
        return;
    const JobContext context{
        .stop = queued.stop,
        .onProgress = [this](const Progress& progress) { post([this, progress] { emit progressed(progress); }); },
        .onResult = [this](const ResultPtr& result,
                           const Path& file) { post([this, result, file] { emit resultArrived(result, file); }); },
        .mayStopDemo =
            [&] {
                if (!m_mayStopDemo)
                    m_mayStopDemo = await<bool>(queued.stop, [this](auto answer) {
                        m_prompts.stopDemo(m_config.displayName(), m_probe.board.npu.value_or(NpuSpec{}), answer);
                    });
                return *m_mayStopDemo;
            }};
    bool isConnected = m_board.has_value();
    try {
        if (!isConnected)
            connectBoard(context);
        isConnected = true;
        if (!queued.job)
            tend();
        else if (auto finish = queued.job(*m_board, context))
            post(std::move(finish));
    } catch (const Cancelled&) {
        if (!isConnected)
            disconnectBoard();
    } catch (const BadInput& failure) {
        if (!isConnected)
            disconnectBoard();
        post([this, problem = failure.problem()] { emit problemArose(problem); });
    } catch (const std::exception& exception) {
        // Whatever broke off a job may have left a pass running or the board locked; ending the agent clears both.
        disconnectBoard();
        post([this, problem = problemOnThisBoard(exception), wasStopped = queued.stop.stop_requested()] {
            stop();
            if (!wasStopped)
                emit problemArose(problem);
        });
    }
}

void BoardConnection::connectBoard(const JobContext& context)
{
    post([this] {
        m_state = State::Connecting;
        emit changed();
    });
    SshOptions ssh;
    ssh.prompts.trustHostKey = [&](const HostKey& key) {
        return await<bool>(context.stop, [this, key](auto answer) { m_prompts.trustHostKey(key, answer); });
    };
    ssh.prompts.ask = [&](const std::string& question, bool mayEcho) {
        return await<std::optional<std::string>>(
            context.stop, [this, question, mayEcho](auto answer) { m_prompts.ask(question, mayEcho, answer); });
    };
    m_board.emplace(m_config, ssh, context);
    m_board->agent().whileWaiting = [this] {
        if (std::chrono::steady_clock::now() > m_lastMoment.load())
            throw ConnectionLost("The connection was closed before the board answered.");
    };
    m_hasSearched = false;
    m_mayStopDemo.reset();
    post([this, probe = m_board->probe(context)] {
        m_state = State::Connected;
        m_probe = probe;
        emit changed();
    });
}

Problem BoardConnection::problemOnThisBoard(const std::exception& exception) const
{
    return problemFrom(exception, "The work on " + m_config.displayName() + " broke off");
}

void BoardConnection::disconnectBoard()
{
    m_board.reset();
    post([this] {
        m_state = State::Disconnected;
        emit changed();
    });
}

/// Between jobs: keeps the agent alive, looks for the board's models once, and follows its temperature.
void BoardConnection::tend()
{
    if (!m_board)
        return;
    try {
        m_board->agent().idle();
        if (!std::exchange(m_hasSearched, true)) {
            post([this, models = m_board->findModels()] {
                m_foundModels = models;
                emit changed();
            });
        }
        if (const auto now = std::chrono::steady_clock::now(); now >= m_nextReading) {
            m_nextReading = now + 5s;
            post([this, board = readBoardFacts(m_board->readFacts())] {
                std::erase(m_probe.obstacles, m_probe.board.npuContention);
                if (board.npuContention)
                    m_probe.obstacles.push_back(*board.npuContention);
                m_probe.board = board;
                emit changed();
            });
        }
    } catch (const std::exception& exception) {
        disconnectBoard();
        post([this, problem = problemOnThisBoard(exception)] { emit problemArose(problem); });
    }
}

} // namespace npuscope
