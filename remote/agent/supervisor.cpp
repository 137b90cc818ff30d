#include "remote/agent/supervisor.h"

#include "core/events/failure.h"
#include "core/events/protocol.h"
#include "remote/agent/browse.h"
#include "remote/agent/facts.h"
#include "remote/agent/launcher.h"
#include "remote/agent/leftovers.h"
#include "remote/agent/pass.h"
#include "remote/agent/runtime.h"

#include <algorithm>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace npuscope::agent {

Supervisor::Supervisor(HostChannel& host, std::string cacheFolder)
    : m_host(host)
    , m_cacheFolder(std::move(cacheFolder))
    , m_store(m_cacheFolder)
{
}

Supervisor::~Supervisor()
{
    try {
        unlock();
    } catch (const Failure&) {
        // The connection to the host is gone, so the error cannot be reported.
    }
}

void Supervisor::serve()
{
    m_host.greet();
    for (;;) {
        const auto request = m_host.receive(std::chrono::milliseconds(500));
        if (!request)
            continue;
        if (request->type == "chunk") {
            m_store.append(*request);
        } else if (request->type == "stop") {
            m_store.discardUpload();
        } else {
            try {
                m_host.send(Event("done", answer(*request)));
            } catch (const Failure& failure) {
                const auto& problem = failure.problem();
                m_host.send(Event("done",
                                  {{"outcome", "refused"},
                                   {"code", problem.code},
                                   {"cause", problem.cause},
                                   {"remedy", problem.remedy}}));
            }
        }
    }
}

Json::Object Supervisor::answer(const Event& request)
{
    const auto& type = request.type;
    if (type == "facts")
        return gatherFacts(request);
    if (type == "find_models")
        return findModels(m_host, request, m_cacheFolder);
    if (type == "has")
        return m_store.find(m_host, request);
    if (type == "commit")
        return m_store.commit(request);
    if (type == "get")
        return sendFile(m_host, request);
    if (type == "assemble")
        return m_store.assemble(request);
    if (type == "mirror")
        return m_store.mirror(m_host, request);
    if (type == "place")
        return m_store.place(request);
    if (type == "recall")
        return m_store.recall(m_host, request);
    if (type == "keep")
        return m_store.keep(m_host, request, workFolder());
    if (type == "work_folder")
        return makeWorkFolder();
    if (type == "release") {
        release();
        return {};
    }
    if (type == "list")
        return listFolder(request);
    if (type == "browse")
        return browseFolder(request);
    if (type == "lock")
        return lock(request["board_wide"].flag());
    if (type == "unlock") {
        unlock();
        return {};
    }
    if (type == "on_unlock") {
        m_scriptOnUnlock = request["script"].text();
        return {};
    }
    if (type == "monitor") {
        m_monitor.reset();
        if (request.fields.has("files"))
            m_monitor.emplace(m_host, request);
        return {};
    }
    if (type == "watch")
        return watch(request);
    if (type == "launch")
        return launch(m_host, request, m_cacheFolder, [this] { forwardSamples(false); });
    return answerInWorker(request);
}

Json::Object Supervisor::answerInWorker(const Event& request)
{
    const auto& type = request.type;
    if (type == "runtime") {
        return superviseWorker(m_host, request, [&](const Worker& worker) {
            worker.send(Event("runtime", openRuntime(request["runtime"])->describe()));
        });
    }
    if (type == "pass")
        return runPassInWorker(request);
    if (type == "shell") {
        return superviseWorker(m_host, request, [&](const Worker&) {
            execute({"/bin/sh", "-c", request["script"].text()});
            throw Failure("no-shell", lastSystemError(), "");
        });
    }
    throw Failure("agent", "The agent does not know the request \"" + type + "\".", "");
}

Json::Object Supervisor::runPassInWorker(const Event& request)
{
    std::vector<std::string> strayPaths;
    for (const auto& model : request["models"].items())
        std::ranges::copy(model["stray_files"].texts(), std::back_inserter(strayPaths));
    const StrayFiles strayFiles(m_host, strayPaths);
    return superviseWorker(
        m_host, request, [&](const Worker& worker) { runPass(worker, request); },
        [this](bool isInferring) { forwardSamples(isInferring); });
}

std::string Supervisor::workFolder() const
{
    return m_cacheFolder + "/npuscope-work-" + std::to_string(getpid());
}

Json::Object Supervisor::makeWorkFolder() const
{
    removeLeftovers(m_cacheFolder);
    const auto path = workFolder();
    if (mkdir(path.c_str(), 0700) != 0)
        throw Failure("no-work-folder", path + " cannot be made: " + lastSystemError() + ".", "Free some space there.");
    return {{"path", path}};
}

void Supervisor::release() const
{
    m_store.release();
    removeLeftovers(m_cacheFolder);
}

void Supervisor::forwardSamples(bool isInferring)
{
    if (m_monitor)
        m_monitor->forward(isInferring);
}

Json::Object Supervisor::watch(const Event& request)
{
    const auto start = Clock::now();
    const auto seconds = request["seconds"].number();
    while (!seconds || std::chrono::duration<double>(Clock::now() - start).count() < *seconds) {
        const auto interruption = m_host.receive(std::chrono::milliseconds(100));
        forwardSamples(false);
        if (interruption && interruption->type == "stop")
            return {{"outcome", "stopped"}};
    }
    return {{"outcome", "ok"}};
}

void Supervisor::unlock()
{
    m_monitor.reset();
    if (const auto script = std::exchange(m_scriptOnUnlock, {}); !script.empty()) {
        const Child shell([&] {
            execute({"/bin/sh", "-c", script});
            return 1;
        });
        shell.waitFor(protocol::hostPatience / 2);
    }
    release();
    m_lock.close();
}

/// Two measurements at once would spoil each other. The kernel frees the lock however the agent ends.
Json::Object Supervisor::lock(bool isBoardWide)
{
    // Other accounts have other cache folders, but all can lock this one, and that changes nothing in it.
    if (!m_lock && isBoardWide)
        m_lock = Descriptor(open(locate("/dev/").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!m_lock)
        m_lock = Descriptor(open((m_cacheFolder + "/lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    const bool busy = m_lock && flock(m_lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!busy)
        removeLeftovers(m_cacheFolder);
    return {{"busy", busy}};
}

} // namespace npuscope::agent
