#include "ui/dialogs/trace_dialog.h"

#include "core/run/setting_limits.h"
#include "core/text/strings.h"
#include "remote/jobs/launch_plan.h"
#include "remote/jobs/launch_upload.h"
#include "ui/dialogs/example_trace.h"
#include "ui/dialogs/script_chooser.h"
#include "ui/dialogs/simple_dialogs.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/number_box.h"
#include "ui/widgets/segmented_control.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace npuscope {
namespace {

void offerProfiles(FormDialog& dialog, Library& library, Bench& bench, const std::string& current)
{
    QStringList names;
    for (const auto& launch : library.workspace().launches)
        names.append(toQt(launch.name));
    if (names.empty())
        return;
    const auto chosen = names.contains(toQt(current)) ? names.indexOf(toQt(current)) : names.size();
    auto* box = dialog.addField(
        "Profile", comboBox("Profile", names + QStringList{QStringLiteral("A new one")}, static_cast<int>(chosen)));
    QObject::connect(box, &QComboBox::activated, &dialog, [&, names](int index) {
        askWhatToTrace(dialog.parentWidget(), library, bench, names.value(index).toStdString());
        dialog.reject();
    });
}

void offerExample(FormDialog& dialog, Library& library, Bench& bench)
{
    auto* button = exampleButton();
    dialog.findChild<QDialogButtonBox*>()->addButton(button, QDialogButtonBox::ResetRole);
    QObject::connect(button, &QPushButton::clicked, &dialog, [&] {
        dialog.reject();
        traceExample(dialog.parentWidget(), library, bench);
    });
}

} // namespace

void askWhatToTrace(QWidget* parent, Library& library, Bench& bench, const std::optional<std::string>& profile)
{
    const auto& launches = library.workspace().launches;
    const auto saved = profile ? std::ranges::find(launches, *profile, &Launch::name) : launches.begin();
    const auto old = saved == launches.end() ? Launch{.interpreter = "python3"} : *saved;
    const auto shown = saved == launches.end() ? ActiveSetting{} : activeSetting(old);
    auto* dialog = new FormDialog(parent, "Trace");
    dialog->setMinimumWidth(860);
    offerProfiles(*dialog, library, bench, old.name);
    auto* kind = dialog->addField(
        "What",
        new SegmentedControl({{"An application"},
                              {"A GStreamer pipeline"},
                              {"An edgeai-gst-apps config"},
                              {"A GStreamer application", "Any command, under GStreamer's latency tracer"}}));
    auto* text = dialog->addLine("Run", old.text, "");
    text->setObjectName(QStringLiteral("Command"));
    auto* interpreter = dialog->addLine("With", old.interpreter, "Nothing, for a program with marks; or python3");
    interpreter->setToolTip(
        plainTooltip("\"auto\" is python3 on a board, and npuscope's own Python on this computer."));
    auto* frameStart =
        dialog->addLine("A frame starts at", old.frameStart, "Each capture; or a model's or a function's name");
    auto* folder = dialog->addLine("In the folder", old.folder, "On the board; the home folder by default");
    const auto environment = dialog->addEnvironment(old.environment);
    auto* seconds =
        dialog->addField("For", new NumberBox("Seconds", 0, setting_limits::recordingSeconds.most, 1, " s"));
    seconds->setSpecialValueText(QStringLiteral("as long as it runs"));
    seconds->setValue(old.seconds);
    auto* sampleRate = dialog->addField("Sample functions",
                                        new NumberBox("Sample rate", 0, setting_limits::sampleRate.most, 0, " Hz"));
    sampleRate->setSpecialValueText(QStringLiteral("never"));
    sampleRate->setToolTip(
        QStringLiteral("Names the slow functions and lines of a Python application. The run then holds those lines."));
    sampleRate->setValue(old.sampleRate);
    auto* name = dialog->addLine("Save as", old.name, "The script's name by default");
    dialog->addParagraph(
        "The board's Wayland or X display is filled in. The profile is saved in the workspace, with its environment.",
        "muted");

    const auto showKind = [=](int index) {
        constexpr std::array examples{"app.py --camera 0", "v4l2src ! videoconvert ! fakesink",
                                      "board:/opt/edgeai-gst-apps/configs/object_detection.yaml, or a file here",
                                      "./demo --camera /dev/video0, demo.py or run.sh"};
        text->setPlaceholderText(toQt(examples.at(index)));
        for (auto* field : std::initializer_list<QWidget*>{interpreter, frameStart, sampleRate})
            field->setEnabled(static_cast<Launch::Kind>(index) == Launch::Kind::Application);
        interpreter->setEnabled(Launch{.kind = static_cast<Launch::Kind>(index)}.isCommand());
    };
    QObject::connect(kind, &SegmentedControl::chosen, dialog, showKind);
    kind->setCurrent(static_cast<int>(old.kind));
    showKind(kind->current());
    const auto upload = addScriptChooser(*dialog, bench, {kind, text, interpreter, folder}, old);
    offerExample(*dialog, library, bench);

    dialog->openWith("Start", [=, &library, &bench] {
        if (textOf(text).empty())
            throw BadInput("nothing-to-trace", "There is nothing to run.",
                           "Type a command, a pipeline or a config's path.");
        Launch launch{textOf(name),       static_cast<Launch::Kind>(kind->current()),
                      textOf(text),       textOf(interpreter),
                      textOf(folder),     environment(),
                      textOf(frameStart), seconds->value(),
                      sampleRate->value()};
        launch.upload = upload();
        checkUpload(launch);
        const auto typed = activeSetting(launch);
        // People paste the whole command, with its interpreter.
        if (launch.text.starts_with(launch.interpreter + " "))
            launch.text.erase(0, launch.interpreter.size() + 1);
        launch.name = launchName(launch);
        if (textOf(name).empty()) {
            // A name that the user did not choose must not take the place of another profile.
            std::vector<std::string> taken;
            for (const auto& other : library.workspace().launches) {
                if (other.text != launch.text || other.folder != launch.folder || other.upload != launch.upload)
                    taken.push_back(other.name);
            }
            launch.name = uniqueName(launch.name, taken);
        }
        library.consent().grantTyped(shown, typed);
        if (library.consent().covers(typed))
            library.consent().grant(activeSetting(launch));
        library.edit([&](Workspace& workspace) {
            std::erase_if(workspace.launches, [&](const Launch& other) { return other.name == launch.name; });
            workspace.launches.insert(workspace.launches.begin(), launch);
        });
        bench.trace(launch);
    });
    text->setFocus();
}

} // namespace npuscope
