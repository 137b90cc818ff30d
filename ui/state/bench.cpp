#include "ui/state/bench.h"

#include "core/accelerators/accelerator.h"
#include "core/run/counter_set.h"
#include "core/session/analyse.h"
#include "core/session/run_file.h"
#include "core/text/strings.h"
#include "remote/jobs/estimate_job.h"

namespace npuscope {

RunSettings effectiveSettings(const Workspace& workspace)
{
    auto settings = workspace.settings;
    if (!workspace.thorough) {
        constexpr int quickRuns = 50;
        settings.runs = std::min(settings.runs, quickRuns);
        return settings;
    }
    const auto presets = selectableCounters().parse("bus,mac,stalls");
    settings.events.insert(settings.events.end(), presets.begin(), presets.end());
    return settings;
}

Bench::Bench(Library& library, UserPrompts prompts)
    : m_library(library)
    , m_prompts(std::move(prompts))
{
    connect(&library, &Library::modelRemoved, this, &Bench::withdraw);
    const auto known = boards();
    if (std::ranges::count(known, library.workspace().currentBoard, &BoardConfig::displayName) == 0)
        library.edit([&](Workspace& workspace) { workspace.currentBoard = known.front().displayName(); });
    // Another machine is never contacted unasked.
    if (current().config().isLocal() && library.consent().covers(activeSetting(current().config())))
        current().connectNow();
}

std::vector<BoardConfig> Bench::boards() const
{
    auto list = m_library.workspace().boards;
    list.insert(list.begin(), {{.address = "local"}, estimateTarget()});
    return list;
}

BoardConnection& Bench::connectionTo(const std::string& name)
{
    auto& connection = m_connections[name];
    if (!connection) {
        const auto known = boards();
        const auto config = std::ranges::find(known, name, &BoardConfig::displayName);
        connection = std::make_unique<BoardConnection>(config == known.end() ? known.front() : *config, m_prompts);
        connect(connection.get(), &BoardConnection::changed, this, &Bench::onConnectionChanged);
        connect(connection.get(), &BoardConnection::progressed, this,
                [this, name](const Progress& progress) { onProgress(name, progress); });
        connect(connection.get(), &BoardConnection::problemArose, this, &Bench::problemArose);
        connect(connection.get(), &BoardConnection::resultArrived, this,
                [this, name](const ResultPtr& result, const Path& file) {
                    m_waiting.erase(result->name);
                    m_batches[name].note(result);
                    if (result->status != RunStatus::Running && !result->finding(finding::connectionLost)
                        && !result->finding(finding::cannotWrite))
                        std::erase(m_queued[name], result->name);
                    m_library.publish(result, file);
                });
    }
    return *connection;
}

bool Bench::mayUse(std::vector<ActiveSetting> settings, std::function<void()> retry)
{
    std::erase_if(settings, [&](const ActiveSetting& setting) { return m_library.consent().covers(setting); });
    if (settings.empty())
        return true;
    m_awaitingConsent.push_back(std::move(retry));
    if (m_awaitingConsent.size() > 1)
        return false;
    m_prompts.consent(settings, [this, settings](bool isGranted) {
        const auto requests = std::exchange(m_awaitingConsent, {});
        if (!isGranted)
            return;
        for (const auto& setting : settings)
            m_library.consent().grant(setting);
        for (const auto& request : requests)
            request();
    });
    return false;
}

std::vector<ActiveSetting> Bench::settingsToMeasureOn(const BoardConnection& connection) const
{
    const auto& settings = m_library.workspace().settings;
    std::vector used{activeSetting(connection.config()), activeSetting(settings.vela)};
    if (!connection.config().isEstimate())
        used.insert(used.end(), {activeInputs(settings), activeDelegateOptions(settings)});
    return used;
}

void Bench::onConnectionChanged()
{
    if (!isBusy())
        m_waiting.clear();
    if (const auto watched = m_connections.find(m_watched);
        watched == m_connections.end() || !watched->second->isBusy())
        m_watched.clear();
    for (const auto& [name, connection] : m_connections) {
        if (connection->isBusy())
            continue;
        if (const auto failures = std::exchange(m_batches[name], {}).failures())
            emit problemArose(*failures);
    }
    emit changed();
}

void Bench::onProgress(const std::string& board, Progress progress)
{
    const auto& batch = m_batches[board];
    if (const auto position = batch.position(); !position.empty()) {
        progress.step = joined({position, progress.step}, " · ");
        progress.fraction = batch.fraction(progress.fraction.value_or(0));
    }
    emit progressed(progress);
}

void Bench::withdraw(const std::string& name)
{
    if (auto entry = m_withdrawals.extract(name))
        entry.mapped().request_stop();
    m_waiting.erase(name);
    for (auto& entry : m_queued)
        std::erase(entry.second, name);
    for (auto& entry : m_batches)
        entry.second.remove(name);
}

void Bench::chooseBoard(const std::string& name)
{
    m_library.edit([&](Workspace& workspace) { workspace.currentBoard = name; });
    m_library.forgetPickedRun();
    connectCurrent();
}

void Bench::connectCurrent()
{
    emit workRequested();
    if (hasInterruptedWork())
        measure(std::exchange(m_queued[m_library.workspace().currentBoard], {}));
    else if (mayUse({activeSetting(current().config())}, [this] { connectCurrent(); }))
        current().connectNow();
}

bool Bench::hasInterruptedWork()
{
    return !current().isBusy() && current().state() == BoardConnection::State::Disconnected
        && !m_queued[m_library.workspace().currentBoard].empty();
}

void Bench::saveBoard(BoardConfig config, const std::string& oldName)
{
    std::vector<std::string> taken;
    for (const auto& board : boards()) {
        if (board.displayName() != oldName)
            taken.push_back(board.displayName());
    }
    config.name = uniqueName(config.displayName(), taken);
    const auto& saved = m_library.workspace().boards;
    const auto shown = oldName.empty() ? saved.end() : std::ranges::find(saved, oldName, &BoardConfig::displayName);
    m_library.consent().grantTyped(shown == saved.end() ? ActiveSetting{} : activeSetting(*shown),
                                   activeSetting(config));
    close(oldName);
    m_library.edit([&](Workspace& workspace) {
        const auto old = std::ranges::find(workspace.boards, oldName, &BoardConfig::displayName);
        if (old == workspace.boards.end())
            workspace.boards.push_back(config);
        else
            *old = config;
    });
    chooseBoard(config.name);
}

void Bench::removeBoard(const std::string& name)
{
    close(name);
    m_library.edit([&](Workspace& workspace) {
        std::erase_if(workspace.boards, [&](const BoardConfig& board) { return board.displayName() == name; });
    });
    chooseBoard(boards().front().displayName());
}

void Bench::disconnectCurrent()
{
    close(m_library.workspace().currentBoard);
    onConnectionChanged();
}

/// A busy connection is kept until it has stopped, so that its last result arrives and the window does not wait.
void Bench::close(const std::string& name)
{
    m_queued.erase(name);
    m_batches.erase(name);
    auto node = m_connections.extract(name);
    if (!node || !node.mapped()->isBusy())
        return;
    auto* connection = node.mapped().release();
    connection->setParent(this);
    connection->stop();
    connect(connection, &BoardConnection::changed, this, [connection] {
        if (!connection->isBusy())
            connection->deleteLater();
    });
}

void Bench::measure(const std::vector<std::string>& names, const std::string& target)
{
    const auto& launches = m_library.workspace().launches;
    if (const auto launch = names.size() == 1 ? std::ranges::find(launches, names[0], &Launch::name) : launches.end();
        launch != launches.end()) {
        if (const auto entry = m_library.model(launch->name); !entry || !entry->source) {
            trace(*launch);
            return;
        }
    }
    MeasureRequest request{.settings = effectiveSettings(m_library.workspace()),
                           .folder = m_library.workspace().runsFolder()};
    for (const auto& name : names) {
        if (const auto entry = m_library.model(name); entry && entry->source)
            request.models.push_back(
                {.name = name, .source = *entry->source, .withdrawal = m_withdrawals[name].get_token()});
    }
    if (request.models.empty()) {
        emit problemArose({"no-models", "There is no model to measure.",
                           "Drop models on the window, or pick some from the board, and tick them."});
        return;
    }
    if (!m_library.mayWrite(request.folder))
        return;
    const auto boardName = target.empty() ? m_library.workspace().currentBoard : target;
    auto& connection = connectionTo(boardName);
    if (!mayUse(settingsToMeasureOn(connection), [this, names, boardName] { measure(names, boardName); }))
        return;
    for (const auto& model : request.models) {
        m_waiting.insert(model.name);
        m_batches[boardName].add(model.name);
        std::erase(m_queued[boardName], model.name);
        m_queued[boardName].push_back(model.name);
    }
    enqueue(connection, [request](Board& board, const JobContext& context) {
        if (board.config().isEstimate())
            estimate(board, request, context);
        else
            npuscope::measure(board, request, context);
        return nullptr;
    });
}

void Bench::measureTicked()
{
    std::vector<std::string> names;
    for (const auto& model : m_library.workspace().models) {
        if (model.ticked)
            names.push_back(model.name);
    }
    emit workRequested();
    measure(names.empty() ? std::vector{m_library.workspace().selectedModel} : names);
}

void Bench::measureIfNew(const std::string& name)
{
    const auto entry = m_library.model(name);
    if (!entry || !entry->source || entry->problem || isWaiting(name))
        return;
    const auto result = m_library.resultFor(name);
    const bool isConnected = current().state() == BoardConnection::State::Connected;
    const bool isCompiled = entry->info && entry->info->isCompiled();
    const bool canRun = !isCompiled || !isConnected
        || current().probe().board.npu.value_or(NpuSpec{}).program == NpuSpec::Program::InModelFile;
    // Looking at a result raises no question.
    const bool hasConsent = std::ranges::all_of(settingsToMeasureOn(current()), [&](const ActiveSetting& setting) {
        return m_library.consent().covers(setting);
    });
    if (!result || (isConnected && canRun && hasConsent && result->target != m_library.workspace().currentBoard))
        measure({name});
}

void Bench::nameLayers(const std::string& runId, const Path& file)
{
    emit workRequested();
    if (!m_library.mayWrite(m_library.fileOf(runId)))
        return;
    // A connected board's own compiler is the likeliest to have made the model.
    auto& connection = current().state() == BoardConnection::State::Connected
        ? current()
        : connectionTo(estimateTarget().displayName());
    if (!mayUse({activeSetting(connection.config()), activeSetting(m_library.workspace().settings.vela)},
                [this, runId, file] { nameLayers(runId, file); }))
        return;
    enqueue(connection,
            [file, runFile = m_library.fileOf(runId),
             settings = m_library.workspace().settings.vela](Board& board, const JobContext& context) {
                const auto events = npuscope::nameLayers([&]() -> Board& { return board; }, readRun(readFile(runFile)),
                                                         file, settings, context);
                context.onResult(analyse(appendToRunFile(runFile, events)), runFile);
                return nullptr;
            });
}

void Bench::selfTest(const std::function<void(const SelfTest&)>& show)
{
    enqueueOnCurrent([show](Board& board, const JobContext& context) {
        return [show, test = runSelfTest(board, context)] { show(test); };
    });
}

void Bench::enqueueOnCurrent(const BoardConnection::Job& job)
{
    if (!mayUse({activeSetting(current().config())}, [this, job] { enqueueOnCurrent(job); }))
        return;
    if (job)
        enqueue(current(), job);
    else
        current().connectNow();
}

void Bench::enqueue(BoardConnection& connection, BoardConnection::Job job)
{
    if (m_watched == connection.config().displayName()) {
        m_watched.clear();
        connection.stop();
    }
    connection.enqueue(std::move(job));
}

void Bench::stop()
{
    m_queued.clear();
    for (const auto& entry : m_connections)
        entry.second->stop();
}

bool Bench::isBusy() const
{
    return std::ranges::any_of(m_connections, [](const auto& entry) { return entry.second->isBusy(); });
}

} // namespace npuscope
