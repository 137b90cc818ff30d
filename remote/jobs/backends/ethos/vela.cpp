#include "remote/jobs/backends/ethos/vela.h"

#include "core/accelerators/ethos/board_facts.h"
#include "core/accelerators/ethos/chip.h"
#include "core/events/sha256.h"
#include "core/model/tflite_reader.h"
#include "core/text/strings.h"
#include "remote/jobs/backends/ethos/vela_cache.h"
#include "remote/jobs/local_tools.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

/// A Cortex-A55 takes minutes over a large model.
constexpr double longestCompilationSeconds = 3600;
/// The Python core walks the graph recursively, a few calls for each layer, and its own limit ends at some 300 layers.
constexpr int recursionLimit = 100'000;
/// Before 3.11, Python takes some hundreds of bytes of the C stack for each call.
constexpr int stackKibibytes = 128 * 1024;

struct ShellOutcome {
    /// -1 when it was killed.
    int status = 0;
    std::string output;
};

/// Where Vela runs. On this computer it runs under an agent too, so that there is one way to start, watch and stop it.
class VelaHost {
public:
    VelaHost(Board& board, const VelaSettings& settings, const JobContext& context)
        : m_board(board)
        , m_context(context)
    {
        const auto& choice = settings.program;
        if (choice == "auto" || choice == "board") {
            const auto facts = board.readFacts();
            program = velaOnBoard(facts);
            m_isOnBoard = usesBoardsVela(facts, settings);
        }
        if (m_isOnBoard)
            ranOn = joined({board.info().soc, board.info().bsp}, " ");
        else if (choice == "board")
            throw Failure("no-vela", "The board has no vela on its PATH.", "Use the bundled Vela instead.");
        else
            program = choice == "auto" || choice == "bundled" ? localVela() : choice;
    }

    std::string program;
    /// Two builds of one version differ: NXP's has rewrites of its own.
    std::string ranOn;

    AgentClient& agent()
    {
        if (m_isOnBoard || m_board.config().isLocal())
            return m_board.agent();
        if (!m_local) {
            m_local.emplace(BoardConfig{.address = "local"}, SshOptions{}, JobContext{m_context.stop});
            m_local->agent().whileWaiting = [this] { m_board.agent().idle(); };
        }
        return m_local->agent();
    }

    ShellOutcome run(const std::string& script)
    {
        ShellOutcome outcome;
        // NumPy would start a thread for each core, which Vela never uses and which slows a Vela beside it.
        const Event request("shell",
                            {{"script", "exec 2>&1; export OPENBLAS_NUM_THREADS=1; " + script},
                             {"load_timeout", longestCompilationSeconds}});
        const auto done =
            agent().call(request, m_context.stop, [&](const Event& event) { outcome.output += event.payload; });
        outcome.status = done["outcome"].text() == "ok" ? 0 : done["exit_status"].smallInteger(-1);
        return outcome;
    }

    std::string version()
    {
        auto& known = m_board.programVersions[ranOn + program];
        if (!known.empty())
            return known;
        requireLocalTool(program);
        m_context.onProgress({"Looking for Vela"});
        const auto [status, output] = run(shellQuoted(program) + " --version");
        throwIfStopped(m_context.stop);
        const auto printed = words(output);
        if (status != 0 || printed.empty() || !parseCount(printed.back().substr(0, 1))) {
            throw Failure("no-vela",
                          fmt::format("Vela does not start as {}{}.", program,
                                      output.empty() ? "" : ": " + printable(trimmed(output).substr(0, 300))),
                          "Run npuscope-cli fetch to install the bundled one, or name another.");
        }
        return known = printed.back();
    }

    /// Starting Vela takes a good part of the time that compiling a small model does, so it is asked only once.
    std::string help()
    {
        auto& known = m_board.programVersions[ranOn + program + " --help"];
        if (known.empty()) {
            auto output = run(shellQuoted(program) + " --help").output;
            throwIfStopped(m_context.stop);
            known = std::move(output);
        }
        return known;
    }

private:
    Board& m_board;
    const JobContext& m_context;
    bool m_isOnBoard = false;
    std::optional<Board> m_local;
};

std::string optionsFor(const VelaSettings& settings)
{
    const auto& chip = imx93();
    return fmt::format("--accelerator-config {} --system-config Ethos_U65_High_End --memory-mode Dedicated_Sram "
                       "--arena-cache-size {} --optimise {} --enable-debug-db --verbose-performance",
                       chip.npu.id, settings.cacheBytes > 0 ? settings.cacheBytes : chip.sramBytes,
                       settings.optimisesForSize ? "Size" : "Performance");
}

/// A version number does not tell which core is the default or which flags exist, so they go by `--help`.
std::string flagsFor(VelaHost& host, const VelaSettings& settings)
{
    const auto help = host.help();
    const auto* core = settings.usesRegor ? "--debug-force-regor" : "--debug-force-legacy-core";
    if (settings.usesRegor && !contains(help, core))
        throw Failure("no-regor", "Vela " + host.version() + " does not have the Regor core.",
                      "Choose the Python core, or the bundled Vela.");
    return joined({contains(help, core) ? core : "",
                   contains(help, "--recursion-limit") ? fmt::format("--recursion-limit {}", recursionLimit) : "",
                   optionsFor(settings)},
                  " ");
}

/// The model gets a plain name, because Vela names its files after it and does not escape it in them.
std::string compileScript(const std::string& program, const std::string& model, const std::string& folder,
                          const std::string& flags)
{
    return fmt::format(
        R"sh(v={}; d={}; ulimit -S -s {} 2>/dev/null || ulimit -S -s "$(ulimit -H -s)"; )sh"
        R"(ln -s {} "$d/model.tflite" && printf %s {} >"$d/vela.ini" && cd "$d" && )"
        R"("$v" model.tflite --config "$d/vela.ini" --output-dir . {} && mv model_summary_*.csv summary.csv && touch model_per-layer.csv model_debug.xml)",
        shellQuoted(program), shellQuoted(folder), stackKibibytes, shellQuoted(model),
        shellQuoted(imx93().velaConfiguration), flags);
}

/// Vela states a fatal error on a line of its own, or as the message of an exception, and indents the details under
/// it. Failing that, the last line is taken, where Python ends a traceback.
std::string reasonOfFailure(std::string_view output)
{
    constexpr std::string_view regorPrefix = "Compilation failed: ";
    const auto printed = lines(trimmed(output));
    auto line = std::ranges::find_if(
        printed, [&](std::string_view text) { return text.starts_with("Error") || contains(text, regorPrefix); });
    if (line == printed.end())
        return printed.empty() ? "" : std::string(printed.back());
    std::string reason(after(*line, regorPrefix).value_or(*line));
    for (++line; line != printed.end() && line->starts_with(' '); ++line) {
        const auto detail = trimmed(*line);
        reason += reason.ends_with('.') ? " " : ". ";
        reason += detail.substr(detail.starts_with("- ") ? 2 : 0);
    }
    return reason;
}

Failure compilationFailure(const ShellOutcome& outcome, const std::string& version, const std::string& fileName)
{
    const auto quote = reasonOfFailure(outcome.output);
    return {"vela-failed",
            fmt::format("Vela {} failed to compile {}{}", version, fileName,
                        quote.empty() ? "; it was ended, perhaps for lack of memory."
                                      : ": \"" + printable(quote.substr(0, 500)) + "\""),
            "Try the other core or another Vela, or measure the model on the CPU."};
}

Compiled runVela(VelaHost& host, std::string_view bytes, const ModelInfo& original, const VelaSettings& settings,
                 const JobContext& context)
{
    const auto flags = flagsFor(host, settings);
    auto& agent = host.agent();
    const auto model = agent.upload(bytes, original.hash, original.fileName, context);
    const auto folder = agent.call(Event("work_folder"))["path"].text();
    context.onProgress({fmt::format("Compiling {} with Vela {}{}", original.fileName, host.version(),
                                    host.ranOn.empty() ? "" : " on the board")});
    const auto outcome = host.run(compileScript(host.program, model, folder, flags));

    Compiled compiled{.files = {.console = outcome.output}};
    if (outcome.status == 0 && !context.stop.stop_requested()) {
        const auto fetch = [&](const char* name) { return agent.download(folder + "/" + name, {}).first; };
        compiled.bytes = fetch("model_vela.tflite");
        compiled.files.summary = fetch("summary.csv");
        compiled.files.perLayer = fetch("model_per-layer.csv");
        compiled.files.debugDatabase = fetch("model_debug.xml");
    }
    agent.call(Event("shell", {{"script", "rm -rf " + shellQuoted(folder)}}));
    throwIfStopped(context.stop);
    if (outcome.status != 0)
        throw compilationFailure(outcome, host.version(), original.fileName);
    return compiled;
}

} // namespace

bool usesBoardsVela(const Json& facts, const VelaSettings& settings)
{
    const auto& choice = settings.program;
    return !velaOnBoard(facts).empty() && (choice == "board" || (choice == "auto" && hasEthosU(facts)));
}

Compiled compile(Board& board, std::string_view bytes, const ModelInfo& original, const VelaSettings& settings,
                 const JobContext& context)
{
    VelaHost host(board, settings, context);
    const auto version = host.version();
    const auto key =
        sha256(joined({original.hash, version, host.ranOn, host.program, settings.usesRegor ? "regor" : "python",
                       optionsFor(settings), imx93().velaConfiguration},
                      "\n"));
    auto cached = readCachedCompilation(key);
    auto compiled = cached ? std::move(*cached) : runVela(host, bytes, original, settings, context);

    compiled.model = readTfLite(compiled.bytes, Path(original.fileName).stem().string() + "_vela.tflite");
    if (!cached)
        cacheCompilation(key, compiled);
    compiled.files.version = version;
    compiled.files.ranOn = host.ranOn;
    compiled.files.original = original;
    if (!compiled.model.isCompiled())
        compiled.files.debugDatabase.clear();
    return compiled;
}

} // namespace npuscope
