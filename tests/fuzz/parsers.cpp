#include "tests/fuzz/parsers.h"

#include "core/accelerators/ethos/command_stream.h"
#include "core/accelerators/ethos/stream_graph.h"
#include "core/accelerators/ethos/vela_debug_database.h"
#include "core/accelerators/tidl/artifacts.h"
#include "core/accelerators/tidl/edgeai_config.h"
#include "core/accelerators/tidl/model_folder.h"
#include "core/accelerators/tidl/source_model.h"
#include "core/analysis/application/chosen_frame.h"
#include "core/analysis/application/functions.h"
#include "core/analysis/model/model_graph.h"
#include "core/figures/function_figures.h"
#include "core/model/input_shapes.h"
#include "core/model/model_reader.h"
#include "core/model/rewrite/rewrites.h"
#include "core/model/tensor_data.h"
#include "core/readers/gst_description.h"
#include "core/run/passwords.h"
#include "core/run/stage_change.h"
#include "core/session/analyse.h"
#include "core/session/fold.h"
#include "core/session/make_report.h"
#include "core/session/open_path.h"
#include "core/session/run_file.h"
#include "core/store/line_pieces.h"
#include "core/store/path_text.h"
#include "core/text/shell_words.h"
#include "core/text/ssh_text.h"
#include "core/text/strings.h"
#include "core/writers/deck.h"
#include "core/writers/office/master.h"
#include "remote/agent/python_code.h"

#include <sys/mman.h>

namespace npuscope::test {
namespace {

void report(const Results& results)
{
    const auto all = makeReport({.results = results});
    writeText(all);
    writeJson(all);
    composeDeck(all);
}

void report(const Run& run)
{
    report(Results{analyse(run)});
}

void openAsFile(const std::string& bytes)
{
    const Descriptor file(memfd_create("input", 0));
    file.writeAll(bytes);
    Results results;
    for (const auto& opened : openPaths({"/proc/self/fd/" + std::to_string(file.get())}).runs)
        results.push_back(analyse(opened.run));
    report(results);
}

void readInPieces(const std::string& bytes)
{
    const Descriptor memory(memfd_create("input", 0));
    memory.writeAll(bytes);
    InputFile file("/proc/self/fd/" + std::to_string(memory.get()));
    LinePieces pieces(file, 1 + bytes.size() % 40);
    for (std::string piece; pieces.next(piece);) { }
}

void rewriteEveryWay(const std::string& bytes)
{
    const EditableModel original(bytes);
    std::vector<std::function<void(EditableModel&)>> changes{
        removeFloatConversions, [](EditableModel& model) { keepOutputs(model, {true}); },
        [](EditableModel& model) { scaleInputs(model, 0.75); }, [](EditableModel&) {}};
    for (const auto& activation : costlyActivationsOf(original)) {
        for (const auto cheap : {CheapActivation::FusedRelu, CheapActivation::LeakyRelu})
            changes.emplace_back([=](EditableModel& model) { replaceActivation(model, activation, cheap); });
    }
    for (const auto& change : changes) {
        try {
            auto model = original;
            change(model);
            readModel(writeModel(model), "variant.tflite");
        } catch (const Failure&) {
            // The other changes are still worth trying.
        }
    }
}

void readAsModel(const std::string& bytes)
{
    report(fold({runHeader("m", RunSource::Model, ""), toEvent(readModel(bytes, "m"))}));
}

void readAsSignature(const std::string& bytes)
{
    const auto model = readModel(bytes, "m", "mul");
    describeDeclaredInputs(withInputs(model, sizeInputs(model, {{"a", {10, 10}}}, {{"", 2}}).inputs).inputs);
}

void readAsArtifacts(const std::string& bytes)
{
    const TidlArtifacts artifacts{
        .descriptions = {{"a.layer_info.txt", bytes}, {"a_netLog.txt", bytes}, {"onnxrtMetaData.txt", bytes}}};
    Result result;
    addTidlSourceModel(result, artifacts.subgraphs());
    graphOf(result);
}

DeckStyle greyStyle()
{
    return {0xFFFFFF, 0, 0x555555, 0xDDDDDD, 0x0A66C2, 0x9A5B00, [](Meaning) { return 0x777777U; }};
}

void readAsTemplate(const std::string& bytes)
{
    const auto deck = office::readTemplate(bytes, "t", [](const std::string&) {
        return office::Thumbnail{1, {0xFF203040}};
    });
    const Figure figure{"Title", "Subtitle", {{"NPU"}}, BarChart{{{"a", "", {{1}}, "1 ms"}}}, "Warning", "Footer"};
    writePptx({{figure, Cover{}}, {figure}, {figure, Statements{{{"1", "a"}}, {{"b", "c", "d"}}}}},
              office::restyled(greyStyle(), deck.look.value_or(office::ContentLook{})), deck);
}

/// Inside a sound archive, whose checksums would otherwise stop nearly every input.
void readAsSlideMaster(const std::string& bytes)
{
    auto deck = office::builtInTemplate(greyStyle());
    deck.parts.front().bytes = bytes;
    readAsTemplate(writePptx({}, greyStyle(), deck));
}

void readAsCalls(const std::string& bytes)
{
    report(fold({runHeader("a", RunSource::Application, ""), Event("trace", {}, bytes)}));
}

void readAsStacks(const std::string& bytes)
{
    const auto run = fold(
        {runHeader("a", RunSource::Application, ""),
         Event("trace", {}, "C 1 1 0 5 5 1 capture read\nC 1 1 20 30 4 2 drawing line\nC 1 1 90 95 5 1 capture read\n"),
         Event("stacks", {}, bytes)});
    report(run);
    const auto frame = tracedFrame(analyse(run), {}, 30, {});
    functionsFigure(frame);
    sourceTable(frame, "0");
    shownLines(frame);
}

void readAsAnnouncements(const std::string& bytes)
{
    std::map<std::int64_t, agent::PythonProcess> processes;
    for (const auto line : lines(bytes))
        agent::readAnnouncement(line, processes);
}

void readAsGstOutput(const std::string& bytes)
{
    report(fold({runHeader("p", RunSource::Pipeline, ""), Event("output", {}, bytes),
                 Event("output", {{"stream", "stderr"}}, bytes)}));
}

} // namespace

const std::vector<FuzzTarget>& fuzzTargets()
{
    using Bytes = const std::string&;
    using namespace std::string_literals;
    static const std::vector<FuzzTarget> targets{
        {"known-hosts", [](Bytes bytes) { matchesHostPatterns(readKnownHostLine(bytes).hosts, "[evk]:2222"); }, "?",
         "@revoked [ev?]:*,!b ssh-ed25519 AAAA"},
        {"ssh-settings",
         [](Bytes bytes) {
             const SshSettings settings(bytes);
             settings.paths("userknownhostsfile");
             expandSshTokens(settings.first("proxycommand"), {{'h', "evk"}});
         },
         "?", "userknownhostsfile /a b /c\nproxycommand nc %h 100%%\n"},
        {"passwords",
         [](Bytes bytes) {
             PasswordMask passwords;
             passwords.learn(bytes);
             passwords.maskOutput(bytes);
         },
         "?", "rtspsrc location=rtsp://admin:secret@camera/stream user-pw=other"},
        {"delegate-options", [](Bytes bytes) { parseDelegateOptions({bytes}); }, "?", "device_id=0"},
        {"input-shapes", [](Bytes bytes) { parseInputShapes({bytes}); }, "?", "images=1x3x96x128"},
        {"tflite-signature", readAsSignature, "multi_signature_model.tflite"},
        {"array-shape",
         [](Bytes bytes) {
             shapeOfTensorFile("a", bytes, {.type = "int8", .shape = {-1, -1, 1}});
         },
         "unnamed_dims_input.npy"},
        {"config-yaml", [](Bytes bytes) { describeTiFolder("m", {"a.onnx"}, "", bytes); }, "?",
         "session:\n  runtime_settings:\n    onnxruntime:graph_optimization_level: 0\n"},
        {"stored-path", [](Bytes bytes) { asStoredText(percentDecoded(bytes)); }, "?", "models/caf%E9.tflite"},
        {"run-file", [](Bytes bytes) { report(readRun(bytes)); }, ".npus"},
        {"tflite", readAsModel, "hello_world_int8.tflite"},
        {"compiled-tflite", readAsModel, "4.5.0/kws_ref_model_vela.tflite"},
        {"tflite-rewrite", rewriteEveryWay, "cases/models/"},
        {"onnx", readAsModel, ".onnx"},
        {"command-stream", [](Bytes bytes) { linkKernels(decodeCommandStream(bytes)); }, "?",
         "COP1\x01\0\x10\0\x08\x30\0\x10\x01\0\x06\x10\x02\0\x02\0\x02\0\0\0\0\0\xff\xff"s},
        {"delegate-log", openAsFile, "delegate-output/"},
        {"line-pieces", readInPieces, "?", "\x1b[1m[1.5] a\r\nb\r\x1b[0m\nc\r12:30:01 d"},
        {"pmu-summary", openAsFile, "imx93-pmu-report"},
        {"mlia", openAsFile, "mlia/schema-"},
        {"vela-csv", openAsFile, "4.5.0/kws_ref_model_summary"},
        {"vela-layers", openAsFile, "kws_ref_model_per-layer"},
        {"vela-console", openAsFile, "kws_ref_model_console"},
        {"vela-database", [](Bytes bytes) { readDebugDatabase(bytes); }, "kws_ref_model_debug"},
        {"benchmark-model", openAsFile, "logs/bm_"},
        {"benchmark-runs", openAsFile, "cases/bm_"},
        {"litert-benchmark", openAsFile, "cases/litert_",
         "Model initialization: 7.3 ms\nWarmup (first): 5.9 ms\nInference (avg): 4.4 ms (60 runs)\n"},
        {"onnx-perf-test", openAsFile, "cases/onnxruntime_",
         "Session creation time cost: 0.2 s\nAverage inference time cost: 24.5 ms\nP50 Latency: 0.02 s\n"},
        {"runner-log", openAsFile, "cases/inference_runner",
         "2 -> Enabling 3 with event 2\nInference status: ok\nPMUs : [ 0 0 0 4 ]\nCycle counter: 9\n"},
        {"proctime", openAsFile, "cases/gstshark_",
         "0:00:01.1 8 0x1 TRACE GST_TRACER :0:: proctime, element=(string)a, time=(string)0:00:00.0019;\n"},
        {"op-profile", openAsFile, "formats/benchmark_model/"},
        {"corstone", openAsFile, "formats/fvp/",
         "ethosu_pmu_cycle_cntr : 9\nethosu_pmu_cntr0 : 4\nEthos-U PMU Events:[ETHOSU_PMU_NPU_IDLE]\n"},
        {"onnx-profile", openAsFile, "formats/ort/"},
        {"perf-stats", openAsFile, "perf_stats/"},
        {"perfsim", openAsFile, "perfsim.csv"},
        {"data-sheet", openAsFile, "tidl/baselines/optiflow_camera"},
        {"tracer-table", openAsFile, "ti_parser_table"},
        {"tidl-log", openAsFile, "layer_cycles/"},
        {"tidl-artifacts", readAsArtifacts, "fastdepth/artifacts/tempDir/424_tidl_net.bin"},
        {"param-yaml",
         [](Bytes bytes) {
             describeTiFolder("m", {"a.onnx", "artifacts/allowedNode.txt"}, bytes);
         },
         "param.yaml"},
        {"tracer", openAsFile, "gst_tracer/"},
        {"gst-output", readAsGstOutput, "?",
         "/GstPipeline:p/GstQueue:q.GstPad:src: caps = video/x-raw, framerate=(fraction)30/1\n[UTILS] [m] Time for "
         "'dl-inference':  4.50 ms\nERROR: from element /GstPipeline:p/GstV4l2Src:s: busy\n"},
        {"gst-description", [](Bytes bytes) { modelElementsInCommand(bytes); }, "?",
         "sh -c 'a ! tensor_filter name = f model=\"/m n.tflite\" ! tidlinferer model=/zoo/m/'"},
        {"edgeai-config", [](Bytes bytes) { readEdgeAiSource("c", bytes); }, "?",
         "inputs: {a: {source: x, framerate: 30}}\nflows: {f: [a]}"},
        {"calls", readAsCalls, "?",
         "M 1 source camera 30 x\nT 1 1 main\nC 1 1 0 5 5 1 capture read\nC 1 1 6 9 3 1 model /m\nC 1 1 10 15 5 1 "
         "capture read\nC 1 1 0 99 99 1 stage all\n"},
        {"stacks", readAsStacks, "?",
         "F 0 1 9 main /a.py\nF 1 3 4 f /a.py\nN 1 0 0 8\nN 2 1 1 4\nS 1 1 1 60 5 2 -\nS 1 1 22 28 2 1 drawing\nS 1 2 "
         "9 80 3 1 -\n"},
        {"python-code", readAsAnnouncements, "?",
         "P 7 4096 152 720 56 8 48 32 56 184 1\nW 7 64 call\nF 7 128 0:1,4:2 1 2 main /a.py\n"},
        {"npy", [](Bytes bytes) { readTensorFile("a", bytes, {.type = "int8", .shape = {2}, .scale = 0.5}); }, "?",
         "\x93NUMPY\x01\0\x20\0{'descr': '<f4', 'shape': (2,)} abcdefgh"s},
        {"template", readAsTemplate, "?", writePptx({}, greyStyle())},
        {"slide-master", readAsSlideMaster, "?", office::builtInTemplate(greyStyle()).parts.front().bytes},
        {"frame-file", [](Bytes bytes) { analyseFrame(frameFromJson(Json::parse(plainText(bytes))), {}); }, "?",
         R"({"fps": 9, "stages": [{"name": "a", "ms": 1, "every": 2}]})"},
        {"what-if", [](Bytes bytes) { parseStageChange(splitWords(bytes + " a").front()); }, "?",
         "'a b':ms=1,every=2,model=x"}};
    return targets;
}

std::vector<std::string> examplesOf(const FuzzTarget& target)
{
    constexpr std::size_t mostBytes = 60'000;
    std::vector<std::string> examples;
    if (!target.example.empty())
        examples.push_back(target.example);
    for (const auto* folder : {NPUSCOPE_SOURCE "/../shared", NPUSCOPE_SOURCE "/tests/data"}) {
        for (const auto& file : filesUnder(folder)) {
            if (contains(file.string(), target.examplePath))
                examples.push_back(readFile(file).substr(0, mostBytes));
        }
    }
    return examples;
}

} // namespace npuscope::test
