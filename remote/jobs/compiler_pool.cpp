#include "remote/jobs/compiler_pool.h"

#include "core/model/tflite_reader.h"

#include <QThread>

#include <algorithm>

namespace npuscope {

CompilerPool::CompilerPool(std::vector<PendingCompilation> compilations)
    : m_compilations(std::move(compilations))
    , m_hasEnded(m_compilations.size())
{
    // A compiler takes up to a gigabyte for a large model.
    constexpr int mostCompilers = 8;
    const auto cores = static_cast<std::size_t>(std::clamp(QThread::idealThreadCount(), 1, mostCompilers));
    m_threads.resize(std::min(cores, m_compilations.size()));
    for (auto& thread : m_threads) {
        thread.reset(QThread::create([this] { work(); }));
        thread->start();
    }
}

CompilerPool::~CompilerPool()
{
    m_stop.request_stop();
    for (const auto& thread : m_threads)
        thread->wait();
}

bool CompilerPool::waitFor(std::size_t index, std::chrono::milliseconds patience)
{
    std::unique_lock lock(m_mutex);
    return m_hasProgressed.wait_for(lock, patience, [&]() -> bool { return m_hasEnded[index]; });
}

std::optional<std::size_t> CompilerPool::takeNext()
{
    const std::lock_guard lock(m_mutex);
    if (m_stop.stop_requested() || m_next == m_compilations.size())
        return std::nullopt;
    return m_next++;
}

void CompilerPool::work()
{
    const JobContext context{.stop = m_stop.get_token()};
    std::optional<Board> host;
    while (const auto index = takeNext()) {
        const auto& compilation = m_compilations[*index];
        try {
            if (!host)
                host.emplace(BoardConfig{.address = "local"}, SshOptions{}, context);
            const auto bytes = compilation.read();
            compilation.backend->compileAhead(*host, bytes, readTfLite(bytes, compilation.fileName),
                                              compilation.settings, context);
        } catch (const std::exception&) {
            // The agent may have been left in the middle of a request.
            host.reset();
        }
        const std::lock_guard lock(m_mutex);
        m_hasEnded[*index] = true;
        m_hasProgressed.notify_all();
    }
}

} // namespace npuscope
