#pragma once

#include "remote/jobs/backends/backend.h"

#include <condition_variable>
#include <mutex>

class QThread;

namespace npuscope {

struct PendingCompilation {
    const Backend* backend = nullptr;
    /// Gives the model's bytes, on any thread. May throw Failure.
    std::function<std::string()> read;
    std::string fileName;
    RunSettings settings;
};

/// Compiles models on all of this computer's cores, in the order given, so that their runs find them in the cache.
/// It reports no failure, since the run that compiles such a model again will. Its end stops the compilers.
class CompilerPool {
public:
    explicit CompilerPool(std::vector<PendingCompilation> compilations);
    CompilerPool(const CompilerPool&) = delete;
    CompilerPool& operator=(const CompilerPool&) = delete;
    ~CompilerPool();

    /// False if that compilation has not ended by then.
    bool waitFor(std::size_t index, std::chrono::milliseconds patience);

private:
    void work();
    std::optional<std::size_t> takeNext();

    const std::vector<PendingCompilation> m_compilations;
    std::stop_source m_stop;
    std::mutex m_mutex;
    std::condition_variable m_hasProgressed;
    std::size_t m_next = 0;
    std::vector<bool> m_hasEnded;
    std::vector<std::unique_ptr<QThread>> m_threads;
};

} // namespace npuscope
