#include "core/analysis/statistics.h"
#include "core/events/sha256.h"
#include "core/text/numbers.h"
#include "remote/jobs/local_tools.h"
#include "remote/jobs/watch_job.h"
#include "tests/benchmarks/speed.h"
#include "tests/support/rig.h"

#include <fmt/format.h>

#include <random>

namespace npuscope::test {
namespace {

constexpr BoardSpec keyedBoard{.server = Server::OpenSsh, .login = Login::Key};

std::string mustRun(const std::vector<std::string>& command)
{
    const auto outcome = runProgram(command);
    if (outcome.status != 0)
        throw std::runtime_error(command[0] + " failed: " + outcome.errors);
    return outcome.output;
}

/// `ssh` or `scp` for that board, without the user's files.
std::vector<std::string> openSsh(const char* program, const TestBoard& board, const std::vector<std::string>& arguments)
{
    std::vector<std::string> command{program,
                                     "-F",
                                     "none",
                                     "-i",
                                     board.keyFile(),
                                     "-o",
                                     "Port=" + std::to_string(board.port()),
                                     "-o",
                                     "IdentitiesOnly=yes",
                                     "-o",
                                     "StrictHostKeyChecking=accept-new",
                                     "-o",
                                     "UserKnownHostsFile=" + (home() / "known").string()};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return command;
}

/// Pairs of the product's median and one of the bare loop's two figures, in ns, in alternating order.
std::pair<std::vector<double>, std::vector<double>> timePairs(const Path& model, int pairs, int runs,
                                                              std::size_t bareFigure)
{
    const Scratch out;
    Board board({.address = "local"}, {}, {});
    const MeasureRequest request{
        {{"m", {model}}}, {.runs = 5 * runs, .passes = {PassKind::Latency}, .xnnpack = false}, out.path()};
    std::pair<std::vector<double>, std::vector<double>> times;
    for (int turn = 0; turn < 2 * pairs; ++turn) {
        if (turn % 4 == 0 || turn % 4 == 3) {
            times.first.push_back(1e6 * median(measure(board, request, {}).at(0)->latency.processMedians));
            continue;
        }
        std::vector<double> bare(5);
        for (auto& time : bare)
            time =
                parseNumber(
                    words(mustRun({NPUSCOPE_PROGRAMS "/bare_loop", localTfLiteLibrary(), model, std::to_string(runs)}))
                        .at(bareFigure))
                    .value();
        times.second.push_back(median(bare));
        board.agent().idle();
    }
    return times;
}

double processFigure(int id, const char* file, const char* key)
{
    return parseNumber(words(after(readFile(fmt::format("/proc/{}/{}", id, file)), key).value()).at(0)).value();
}

} // namespace

void benchTiming()
{
    const auto [own, bare] = timePairs(sampleModel("face_detector"), 200, 5, 0);
    std::vector<double> ratios;
    std::ranges::transform(own, bare, std::back_inserter(ratios), std::divides());
    const double excess = 100 * (median(ratios) - 1);
    // The 95 % interval of a median, as box plots' notches have it.
    const double margin = 100 * 1.57 * (quantile(ratios, 0.75) - quantile(ratios, 0.25)) / std::sqrt(ratios.size());
    printFigure("Reported median latency",
                fmt::format("{:.3f} ms; by pairs, {:+.1f} ± {:.1f} %", median(own) / 1e6, excess, margin),
                fmt::format("bare loop {:.3f} ms", median(bare) / 1e6), "within 1 %", std::abs(excess) < 1);
    if (!hasSharedData())
        return;
    const auto [tiny, unclocked] = timePairs(sharedFile("data/formats/models/hello_world_int8.tflite"), 15, 20'000, 1);
    printFigure("Added to each invocation", fmt::format("{:.3f} µs", (median(tiny) - median(unclocked)) / 1e3),
                fmt::format("{:.3f} µs with no clock in the loop", median(unclocked) / 1e3), "under 0.2 µs",
                median(tiny) - median(unclocked) < 200);
}

void benchFirstResult()
{
    const TestBoard board(keyedBoard);
    board.setEnvironment("STAND_IN_QUIET_LOGIN", "1");
    const Scratch files;
    const auto model = sampleModel("face_detector");
    const auto script = files.write("loop.py", R"(import time
from ai_edge_litert.interpreter import Interpreter
net = Interpreter("face_detector.tflite", num_threads=1)
net.allocate_tensors()
times = []
for _ in range(205):
    start = time.perf_counter()
    net.invoke()
    times.append(time.perf_counter() - start)
print(sorted(times[5:])[100])
)");
    const double manual = medianTime([&] {
        mustRun(openSsh("scp", board, {"-O", model, script, "root@127.0.0.1:"}));
        mustRun(openSsh("ssh", board, {"root@127.0.0.1", NPUSCOPE_DEPS "/python/bin/python loop.py"}));
    });

    std::vector<double> first;
    const double whole = medianTime([&] {
        std::filesystem::remove_all(board.home() / ".cache");
        const Scratch out;
        const auto start = BenchClock::now();
        QProcess cli;
        cli.start(NPUSCOPE_PROGRAMS "/npuscope-cli",
                  {"run", "--board", board.address().c_str(), "--identity", board.keyFile().c_str(),
                   "--accept-new-host-key", "--cpu", "--passes", "latency", "--out", out.path().c_str(),
                   model.c_str()});
        while (std::ranges::none_of(filesUnder(out.path()), [](const Path& file) {
            return contains(readFile(file), "\"type\":\"samples\"");
        })) {
            if (cli.waitForFinished(2))
                throw std::runtime_error(cli.readAllStandardError().toStdString());
        }
        first.push_back(millisecondsSince(start));
        cli.waitForFinished();
    });
    printFigure("Command to first result, nothing on the board",
                fmt::format("{:.0f} ms; all 200 runs in {:.0f} ms", median(first), whole),
                fmt::format("scp, then ssh to a Python loop: {:.0f} ms", manual), "a quarter",
                median(first) <= manual / 4);
}

void benchClick()
{
    Rig rig;
    auto board = rig.connect();
    std::vector<double> excess;
    double load = 0;
    for (int click = 0; click < 6; ++click) {
        const auto start = BenchClock::now();
        std::optional<double> first;
        rig.context.onResult = [&](const ResultPtr& result, const Path&) {
            first = first || !result->metrics["samples"sv] ? first : millisecondsSince(start);
        };
        rig.settings = {.passes = {PassKind::Latency}};
        load = numberOf(measure(board, rig.request({compiledSample()}), rig.context).at(0)->metrics, "load_time");
        if (click > 0)
            excess.push_back(first.value() - load);
    }
    printFigure("Click to first sample, model cached", fmt::format("{:.0f} ms more", median(excess)),
                fmt::format("load time {:.1f} ms", load), "under 100 ms more", median(excess) < 100);
}

void benchUpload()
{
    Rig rig(keyedBoard);
    rig.board.setEnvironment("STAND_IN_QUIET_LOGIN", "1");
    rig.config.identityFile = rig.board.keyFile();
    std::string bytes;
    bytes.resize(100'000'000);
    std::ranges::generate(bytes, std::minstd_rand());
    const auto file = rig.out.write("large", bytes);
    const double manual = medianTime([&] { mustRun(openSsh("scp", rig.board, {"-O", file, "root@127.0.0.1:"})); });
    const double own = medianTime([&] {
        std::filesystem::remove_all(rig.board.home() / ".cache/npuscope/models");
        const auto content = readFile(file);
        rig.connect().agent().upload(content, sha256(content), "large", rig.context);
    });
    printFigure("Upload of 100 MB, with logging in", fmt::format("{:.0f} MB/s", 1e5 / own),
                fmt::format("scp {:.0f} MB/s", 1e5 / manual), "0.9 of its rate", manual / own >= 0.9);
}

void benchAgent()
{
    Rig rig({.soc = Soc::Tda4vm});
    rig.board.shareProcessorLoad();
    auto board = rig.connect();
    const double resident = 1024 * processFigure(rig.board.agentProcesses().at(0), "status", "VmHWM:");
    const auto size = static_cast<double>(std::filesystem::file_size(NPUSCOPE_AARCH64_AGENT));
    printFigure("Agent", fmt::format("{} on disk for aarch64; {} resident", formatBytes(size), formatBytes(resident)),
                "", "2 MB and 10 MB", size < 2e6 && resident < 1e7);

    const auto start = BenchClock::now();
    std::vector<Point> used;
    rig.context.onResult = [&](const ResultPtr&, const Path&) {
        if (const double time = millisecondsSince(start);
            time > 1000 + 4000 * static_cast<double>(used.size()) && used.size() < 2) {
            auto& point = used.emplace_back(Point{time});
            for (const int id : rig.board.agentProcesses())
                point.y += processFigure(id, "schedstat", "") / 1e6;
        }
    };
    watchSystem(board, 6, rig.out.path(), rig.context);
    const double share = 100 * (used.at(1).y - used[0].y) / (used[1].x - used[0].x);
    printFigure("Sampling the system at 10 Hz", fmt::format("{:.2f} % of a core", share), "", "under 1 %", share < 1);
}

} // namespace npuscope::test
