#include "remote/jobs/launch_plan.h"

#include "core/events/name_list.h"
#include "core/run/finding_ids.h"
#include "core/run/passwords.h"
#include "core/run/setting_limits.h"
#include "core/store/model_source.h"
#include "core/text/shell_words.h"
#include "core/text/strings.h"
#include "remote/jobs/backends/backend.h"
#include "remote/jobs/launch_upload.h"
#include "remote/jobs/local_tools.h"
#include "resources/resources.h"
#include <algorithm>

namespace npuscope {
namespace {

using Kind = Launch::Kind;

/// An SSH command does not know the board's desktop, so its sockets are looked for. Returns sets of variables, each of
/// which the agent sets unless the first of them is set already.
Json findDisplays(AgentClient& agent)
{
    const Event request(
        "facts",
        {{"libraries", Json::Array{"/run/user/*/wayland-[0-9]", "/run/wayland-[0-9]", "/tmp/.X11-unix/X[0-9]"}}});
    Json::Array displays;
    for (const Path socket : agent.call(request)["libraries"].texts()) {
        const auto name = socket.filename().string();
        displays.emplace_back(name.starts_with('X') ? Json::Object{{"DISPLAY", ":" + name.substr(1)}}
                                                    : Json::Object{{"WAYLAND_DISPLAY", name},
                                                                   {"XDG_RUNTIME_DIR", socket.parent_path().string()}});
    }
    return displays;
}

std::vector<std::string> commandOf(const Launch& launch)
{
    auto words = splitWords(launch.isCommand() ? launch.interpreter + " " + launch.text : launch.text);
    if (launch.kind == Kind::Pipeline && !words.empty() && Path(words[0]).filename() == "gst-launch-1.0")
        words.erase(words.begin());
    if (words.empty())
        throw BadInput("nothing-to-trace", "There is nothing to trace.", "Give a command, a pipeline or a config.");
    return words;
}

std::string automaticPythonOn(const Board& board)
{
    if (!board.config().isLocal())
        return "python3";
    if (!hasLocalPython())
        throw Failure(finding::toolsNotFetched,
                      "npuscope's own Python, with OpenCV and LiteRT, has not been fetched yet.",
                      "Run npuscope-cli fetch, or choose Fetch Vela and the Runtimes in the Run menu.");
    return localPython();
}

} // namespace

std::string launchName(const Launch& launch)
{
    std::ranges::for_each(launch.environment, checkEnvironmentEntry);
    if (launch.kind == Kind::EdgeAiConfig && !launch.text.empty())
        return launch.name.empty() ? Path(ModelSource::parse(launch.text).path).stem().string() : launch.name;
    // The name ends up in a file's name, and may come from a URL.
    const auto words = commandOf(PasswordMask().maskLaunch(launch));
    const auto script = std::ranges::find_if(words, [](const std::string& word) { return word.ends_with(".py"); });
    if (!launch.name.empty())
        return launch.name;
    if (launch.kind == Kind::Pipeline)
        return "pipeline";
    return Path(script == words.end() ? words[0] : *script).filename().string();
}

LaunchPlan planLaunch(const Launch& launch, Board& board, const JobContext& context)
{
    auto& agent = board.agent();
    const std::string home = board.config().isLocal() ? "." : "~/";
    LaunchPlan plan{Event("launch",
                          {{"folder", launch.folder.empty() ? home : launch.folder},
                           {"seconds", launch.seconds > 0 ? Json(launch.seconds) : Json()}})};
    auto& request = plan.request.fields;
    if (!launch.upload.empty())
        request.set("folder", sendUpload(launch, agent, context));
    // Output in a pipe would otherwise come late, and be lost in a crash.
    auto environment = board.vendorEnvironment().set("PYTHONUNBUFFERED", "1");
    std::vector<std::string> command;
    if (launch.kind == Kind::Application) {
        command = commandOf(launch);
        std::vector<std::pair<std::string, std::string>> hook;
        for (const auto& file : resources::hookFiles())
            hook.emplace_back(file.name, file.bytes);
        request.set("fifo_variable", "NPUSCOPE_TRACE").set("python_path", agent.uploadFolder(hook, context));
        if (const auto [least, most] = setting_limits::sampleRate; launch.sampleRate > 0)
            request.set("sample_rate", std::clamp(launch.sampleRate, least, most));
        request.set("usage", true);
        environment.set("NPUSCOPE_FRAME_AT", launch.frameStart);
    } else {
        request.set("fifo_variable", "GST_DEBUG_FILE");
        environment.set("GST_TRACERS", "latency(flags=pipeline+element)")
            .set("GST_DEBUG", "GST_TRACER:7")
            .set("GST_DEBUG_NO_COLOR", "1")
            .set("LC_ALL", "C.UTF-8")
            .set("LANGUAGE", "C");
    }
    if (launch.kind == Kind::GstCommand) {
        command = commandOf(launch);
        // These tell what gst-launch-1.0 -v would, and the description. None of them logs anything for a buffer.
        environment.set("GST_DEBUG", "GST_TRACER:7,GST_PIPELINE:4,GST_STATES:4,GST_EVENT:4");
    }
    if (launch.kind == Kind::Pipeline) {
        command = commandOf(launch);
        // -v tells each element's class and the source's nominal rate.
        command.insert(command.begin(), {"gst-launch-1.0", "-v"});
    }
    if (launch.interpreter == automaticPython && !command.empty() && command.front() == automaticPython)
        command.front() = automaticPythonOn(board);
    request.set("command", Json::arrayOf(command));
    for (const auto* backend : backends()) {
        if (backend->planLaunch(launch, board, plan, context))
            break;
    }
    plan.request.payload = packNames(request["command"].texts());
    for (const auto& entry : launch.environment)
        environment.set(entry.substr(0, entry.find('=')), std::string(*after(entry, "=")));
    request.set("environment", std::move(environment)).set("displays", findDisplays(agent));
    return plan;
}

} // namespace npuscope
