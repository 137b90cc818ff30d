#include "remote/agent/process.h"
#include "remote/agent/runtime.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>

namespace npuscope::agent {
namespace {

/// Where the script writes its events; its standard output belongs to the vendor's library.
constexpr int answerDescriptor = 3;

/// The script that a request brings, in the board's Python. It answers each event with one of its own.
class Script {
public:
    explicit Script(const Json& settings)
        : m_child([&] {
            const Descriptor answers(fcntl(m_answers.writeEnd.get(), F_DUPFD_CLOEXEC, answerDescriptor + 1));
            dup2(m_requests.readEnd.get(), STDIN_FILENO);
            dup2(answers.get(), answerDescriptor);
            // Unbuffered, so that a crash keeps what was printed before it.
            execute({"python3", "-u", "-B", "-c", settings["script"].text()});
            const Event error("error", {{"code", "no-python-runtime"}, {"detail", "python3: " + lastSystemError()}});
            return answers.writeAll(encode(error)) ? 1 : 2;
        })
    {
        m_requests.readEnd.close();
        m_answers.writeEnd.close();
    }

    /// TI's runtime gives its shared memory back only on an orderly exit.
    ~Script()
    {
        m_requests.writeEnd.close();
        m_child.waitFor(std::chrono::seconds(5));
    }

    Event ask(const Event& request)
    {
        m_requests.writeEnd.writeAll(encode(request));
        auto answer = m_decoder.next();
        for (std::array<char, 4096> block{}; !answer; answer = m_decoder.next()) {
            const auto count = read(m_answers.readEnd.get(), block.data(), block.size());
            if (count < 0 && errno == EINTR)
                continue;
            if (count < 0)
                throw systemFailure("read Python's answer");
            if (count == 0)
                throw Failure("python-ended", "", "");
            m_decoder.feed({block.data(), static_cast<std::size_t>(count)});
        }
        if (answer->type == "error")
            throw Failure((*answer)["code"].text(), (*answer)["detail"].text(), "");
        return std::move(*answer);
    }

private:
    Pipe m_requests;
    Pipe m_answers;
    Child m_child;
    EventDecoder m_decoder;
};

class ScriptedModel final : public LoadedModel {
public:
    ScriptedModel(Script& script, const Event& load)
        : m_script(script)
        , m_isResized(load["call"].has("shapes"))
        , m_answer(script.ask(load))
    {
    }

    void fillInputs() override { }
    void invoke() override { m_answer = m_script.ask(Event("invoke")); }
    std::optional<std::int64_t> ownNanoseconds() const override { return m_answer["ns"].integer(); }

    std::optional<Event> describe() override
    {
        return m_isResized ? std::optional(m_script.ask(Event("shapes"))) : std::nullopt;
    }

    std::vector<std::string> outputs() override
    {
        std::vector<std::string> list;
        for (auto answer = m_script.ask(Event("output", {{"index", 0}})); answer["exists"].flag();
             answer = m_script.ask(Event("output", {{"index", list.size()}})))
            list.push_back(std::move(answer.payload));
        return list;
    }

    std::optional<Event> observe() override
    {
        return m_answer.fields.has("subgraphs") ? std::optional(Event("subgraphs", m_answer["subgraphs"].members()))
                                                : std::nullopt;
    }

private:
    Script& m_script;
    bool m_isResized;
    Event m_answer;
};

class PythonRuntime final : public Runtime {
public:
    explicit PythonRuntime(const Json& settings)
        : m_threads(settings["threads"].smallInteger(1))
        , m_delegate(settings["delegate"].text())
        , m_script(settings)
        , m_description(m_script.ask(Event("runtime")).fields)
    {
        m_description.set("delegate", m_delegate);
    }

    Json::Object describe() const override { return m_description.members(); }

    std::unique_ptr<LoadedModel> load(const Json& model, const std::string& pass) override
    {
        return std::make_unique<ScriptedModel>(m_script,
                                               Event("load",
                                                     {{"path", model["path"]},
                                                      {"tidl", model["tidl"]},
                                                      {"inputs", model["inputs"]},
                                                      {"call", model["runtime"]["call"]},
                                                      {"delegate", m_delegate},
                                                      {"threads", m_threads},
                                                      {"pass", pass}}));
    }

private:
    int m_threads;
    std::string m_delegate;
    Script m_script;
    Json m_description;
};

} // namespace

std::unique_ptr<Runtime> openPythonRuntime(const Json& settings)
{
    return std::make_unique<PythonRuntime>(settings);
}

} // namespace npuscope::agent
