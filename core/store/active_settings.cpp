#include "core/store/active_settings.h"

#include "core/events/sha256.h"

namespace npuscope {
namespace {

void addActiveField(ActiveSetting& setting, const char* label, const std::string& value)
{
    if (!value.empty())
        setting.fields.push_back({label, value});
}

void addActiveFields(ActiveSetting& setting, const char* label, const std::vector<std::string>& values)
{
    for (const auto& value : values)
        setting.fields.push_back({label, value});
}

/// The user is asked about what would be sent, not about a link to it.
std::string withLinksResolved(const std::string& path)
{
    std::error_code error;
    const auto resolved = std::filesystem::weakly_canonical(path, error);
    return path.empty() || error ? path : resolved.string();
}

const char* launchTextLabel(Launch::Kind kind)
{
    if (kind == Launch::Kind::Pipeline)
        return "Run the pipeline";
    if (kind == Launch::Kind::GstCommand)
        return "Run under GStreamer's tracer";
    return kind == Launch::Kind::EdgeAiConfig ? "Run the edgeai-gst-apps config" : "Run";
}

} // namespace

ActiveSetting activeSetting(const BoardConfig& board)
{
    ActiveSetting setting{.title = "Board " + board.displayName()};
    addActiveField(setting, "Key file", board.identityFile);
    addActiveFields(setting, "Environment", board.environment);
    addActiveField(setting, "Load the runtime", board.runtimeLibrary);
    addActiveField(setting, "Load the delegate", board.delegate);
    if (!board.isLocal())
        setting.fields.insert(setting.fields.begin(), {"Connect to", board.address});
    else if (!setting.fields.empty())
        setting.fields.insert(setting.fields.begin(), {"Run on", "this computer"});
    return setting;
}

ActiveSetting activeSetting(const Launch& launch)
{
    ActiveSetting setting{"Launch profile " + launch.name, {{launchTextLabel(launch.kind), launch.text}}};
    if (launch.kind != Launch::Kind::Pipeline)
        addActiveField(setting, "With", launch.interpreter);
    addActiveField(setting, "Send to the board", withLinksResolved(launch.upload));
    addActiveField(setting, "In the folder", launch.folder);
    addActiveFields(setting, "Environment", launch.environment);
    addActiveField(setting, "A frame starts at", launch.frameStart);
    return setting;
}

ActiveSetting activeSetting(const VelaSettings& vela)
{
    ActiveSetting setting{.title = "Vela"};
    if (vela.program != "auto" && vela.program != "board" && vela.program != "bundled")
        setting.fields.push_back({"Run on this computer", vela.program});
    return setting;
}

ActiveSetting activeInputs(const RunSettings& settings)
{
    ActiveSetting setting{.title = "The models' input"};
    addActiveFields(setting, "Send to the board", settings.inputFiles);
    return setting;
}

ActiveSetting activeDelegateOptions(const RunSettings& settings)
{
    ActiveSetting setting{.title = "The delegate's options"};
    addActiveFields(setting, "Pass to the delegate", describeDelegateOptions(settings.delegateOptions));
    return setting;
}

std::vector<ActiveSetting> activeSettings(const Workspace& workspace)
{
    std::vector settings{activeSetting(workspace.settings.vela), activeInputs(workspace.settings),
                         activeDelegateOptions(workspace.settings)};
    for (const auto& board : workspace.boards)
        settings.push_back(activeSetting(board));
    for (const auto& launch : workspace.launches)
        settings.push_back(activeSetting(launch));
    return settings;
}

std::string fingerprintOf(const ActiveSetting& setting, const Path& folder)
{
    Sha256 hash;
    // With its length in front, no text can pass for two.
    const auto add = [&](const std::string& text) { hash.add(std::to_string(text.size()) + ":" + text); };
    std::error_code error;
    const auto resolved = std::filesystem::weakly_canonical(folder, error);
    add(((error ? folder : resolved) / "").string());
    for (const auto& [label, value] : setting.fields) {
        add(label);
        add(value);
    }
    return hash.finish();
}

} // namespace npuscope
