#include "tests/boards/ti/onnx_profile.h"

#include <fstream>

#include <unistd.h>

namespace npuscope::standin {
namespace {

/// ONNX Runtime writes one event on each line, with the members always in one order.
struct TraceEvent {
    std::string category;
    std::string name;
    std::uint64_t startUs = 0;
    std::uint64_t durationUs = 0;
    std::string arguments = "{}";
};

TraceEvent parseEvent(const std::string& line)
{
    const auto valueAt = [&](const std::string& key) {
        return line.find_first_not_of(" :", line.find('"' + key + '"') + key.size() + 2);
    };
    const auto text = [&](const std::string& key) {
        const auto start = valueAt(key) + 1;
        return line.substr(start, line.find('"', start) - start);
    };
    const auto arguments = valueAt("args");
    return {text("cat"), text("name"), std::stoull(line.substr(valueAt("ts"))),
            std::stoull(line.substr(valueAt("dur"))), line.substr(arguments, line.rfind('}') - arguments)};
}

void addNode(std::vector<TraceEvent>& events, const TraceEvent& kernel)
{
    const auto node = kernel.name.substr(0, kernel.name.rfind("_kernel_time"));
    events.push_back({"Node", node + "_fence_before", kernel.startUs});
    events.push_back(kernel);
    events.push_back({"Node", node + "_fence_after", kernel.startUs + kernel.durationUs});
}

void addRun(std::vector<TraceEvent>& events, const ProfiledRun& run, std::uint64_t originNs,
            const std::vector<TraceEvent>& armKernels, std::uint64_t realStartUs)
{
    const auto microseconds = [&](std::uint64_t time) { return (time - originNs) / 1000; };
    const auto eventOf = [&](const char* category, const std::string& name, TimeSpan span) {
        return TraceEvent{category, name, microseconds(span.start), microseconds(span.end) - microseconds(span.start)};
    };
    for (std::size_t index = 0; index < run.subgraphs.size(); ++index) {
        const auto operation = "TIDL_" + std::to_string(index);
        auto kernel =
            eventOf("Node", "TIDLExecutionProvider_" + operation + "_" + std::to_string(index) + "_kernel_time",
                    run.subgraphs[index]);
        kernel.arguments = R"({"op_name" : ")" + operation + R"(","provider" : "TIDLExecutionProvider"})";
        addNode(events, kernel);
        if (index > 0)
            continue;
        for (auto armKernel : armKernels) {
            armKernel.startUs += microseconds(run.armStart) - realStartUs;
            addNode(events, armKernel);
        }
    }
    events.push_back(eventOf("Session", "SequentialExecutor::Execute", run.whole));
    events.push_back(eventOf("Session", "model_run", run.whole));
}

void writeEvents(const std::string& path, const std::vector<TraceEvent>& events)
{
    std::ofstream file(path);
    const auto process = getpid();
    const char* separator = "";
    file << '[';
    for (const auto& event : events) {
        file << separator << "\n"
             << R"({"cat" : ")" << event.category << R"(","pid" :)" << process << R"(,"tid" :)" << process
             << R"(,"dur" :)" << event.durationUs << R"(,"ts" :)" << event.startUs << R"(,"ph" : "X","name" :")"
             << event.name << R"(","args" : )" << event.arguments << '}';
        separator = ",";
    }
    file << "\n]\n";
}

} // namespace

void rewriteProfile(const std::string& path, const std::vector<ProfiledRun>& runs, std::uint64_t originNs, int armNodes)
{
    std::vector<TraceEvent> events;
    std::vector<TraceEvent> armKernels;
    auto run = runs.begin();
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (!line.starts_with('{'))
            continue;
        const auto event = parseEvent(line);
        if (event.name == "model_run" && run != runs.end()) {
            addRun(events, *run++, originNs, armKernels, event.startUs);
            armKernels.clear();
        } else if (event.name.ends_with("_kernel_time") && std::ssize(armKernels) < armNodes) {
            armKernels.push_back(event);
        } else if (event.name.starts_with("model_loading") || event.name == "session_initialization") {
            events.push_back(event);
        }
    }
    writeEvents(path, events);
}

} // namespace npuscope::standin
