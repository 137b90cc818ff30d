#include "ui/dialogs/run_options_dialog.h"

#include "core/run/counter_set.h"
#include "core/run/setting_limits.h"
#include "core/text/shell_words.h"
#include "core/text/strings.h"
#include "ui/dialogs/simple_dialogs.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/number_box.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>

namespace npuscope {
namespace {

enum Length { countOfRuns, lengthOfTime, untilStop };

QCheckBox* checkBox(const std::string& label, bool isChecked)
{
    auto* box = new QCheckBox(toQt(label));
    box->setObjectName(box->text());
    box->setChecked(isChecked);
    return box;
}

NumberBox* numberBox(const char* name, double value, SettingRange range, int decimals, const char* suffix)
{
    auto* box = new NumberBox(name, range.least, range.most, decimals, suffix);
    box->setValue(value);
    return box;
}

/// Zero lies below the range, and is shown as `zeroMeans`.
NumberBox* optionalNumberBox(const char* name, double value, SettingRange range, int decimals, const char* suffix,
                             const char* zeroMeans)
{
    auto* box = numberBox(name, value, {0, range.most}, decimals, suffix);
    box->setSpecialValueText(toQt(zeroMeans));
    return box;
}

Length lengthOf(const RunSettings& settings)
{
    if (settings.untilStopped)
        return untilStop;
    return settings.seconds > 0 ? lengthOfTime : countOfRuns;
}

QPushButton* eventMenu(QLineEdit* field, const CounterSet& counters)
{
    auto* button = menuButton("Add");
    const auto offer = [field](QMenu* menu, const std::string& label, std::string_view word) {
        menu->addAction(toQt(label), field, [field, word] {
            field->setText(toQt(joined({field->text().trimmed().toStdString(), std::string(word)}, ",")));
        });
    };
    for (const auto& preset : counters.presets)
        offer(button->menu(), std::string(preset.description), preset.name);
    auto* single = button->menu()->addMenu(QStringLiteral("One event"));
    for (const auto& event : counters.events)
        offer(single, std::to_string(event.index) + "  " + event.name, event.name);
    return button;
}

std::string listOf(const std::vector<int>& events, const CounterSet& counters)
{
    std::vector<std::string> words;
    for (const auto& pass : counters.schedule(events)) {
        for (const int event : pass)
            words.push_back(std::to_string(event));
    }
    return joined(words, ",");
}

/// Adds the row of events if there are counters, and returns what reads it.
std::function<std::vector<int>()> addEventsField(FormDialog& dialog, const std::vector<int>& old,
                                                 const CounterSet* counters)
{
    if (!counters)
        return [old] { return old; };
    auto* events = new QLineEdit(toQt(listOf(old, *counters)));
    events->setObjectName(QStringLiteral("Events"));
    dialog.addField("PMU events", sideBySide({events, eventMenu(events, *counters)}));
    return [events, counters] {
        const auto text = textOf(events);
        return text.empty() ? std::vector<int>{} : counters->parse(text);
    };
}

/// Adds ONNX Runtime's row, and returns what reads it.
std::function<void(RunSettings&)> addOnnxFields(FormDialog& dialog, const RunSettings& old)
{
    auto* level = comboBox("Graph optimisation", {QStringLiteral("Optimise as suits the model")}, 0);
    for (const auto& [name, number] : optimisationLevels()) {
        level->addItem(toQt("Optimisation: " + name), number);
        if (number == old.optimisationLevel)
            level->setCurrentIndex(level->count() - 1);
    }
    dialog.addField("ONNX Runtime", sideBySide({level}));
    return [=](RunSettings& settings) {
        settings.optimisationLevel =
            level->currentIndex() == 0 ? std::nullopt : std::optional(level->currentData().toInt());
    };
}

/// Adds the rows that say what part of a model is timed and at what size, and returns what reads them.
std::function<void(RunSettings&)> addShapeFields(FormDialog& dialog, const RunSettings& old)
{
    std::vector<std::string> oldShapes;
    oldShapes.reserve(old.shapes.size());
    for (const auto& [name, shape] : old.shapes)
        oldShapes.push_back(describeInputShape(name, shape));
    auto* signature = dialog.addLine("Signature", old.signature, "The main one; or a TFLite signature's name");
    auto* shapes = dialog.addLine("Input shapes", joinWords(oldShapes), "As in the model; or NAME=1x3x96x128");
    auto* dimensions =
        dialog.addLine("Dynamic sizes", describeDimensions(old.dimensions), "1; or 8 for all, or batch=4,tokens=64");
    return [=](RunSettings& settings) {
        settings.signature = textOf(signature);
        settings.shapes = parseInputShapes(splitWords(textOf(shapes)));
        settings.dimensions = parseDimensions(textOf(dimensions));
    };
}

/// Adds the compiler's rows if there is one, and returns what reads them.
std::function<VelaSettings()> addCompilerFields(FormDialog& dialog, const VelaSettings& old,
                                                const std::optional<Compiler>& compiler)
{
    if (!compiler)
        return [old] { return old; };
    const auto& name = compiler->name;
    static const std::vector<std::string> keywords{"auto", "board", "bundled"};
    const auto chosen = static_cast<int>(std::ranges::find(keywords, old.program) - keywords.begin());
    auto* program = comboBox(name.c_str(),
                             {QStringLiteral("The board's if it has one"), QStringLiteral("Always the board's"),
                              QStringLiteral("The bundled one"), QStringLiteral("My own")},
                             chosen);
    const auto isOwn = [program] { return std::cmp_equal(program->currentIndex(), keywords.size()); };
    auto* path = new QLineEdit(isOwn() ? toQt(old.program) : QString());
    path->setPlaceholderText(toQt("/path/to/" + lowered(name)));
    dialog.addField(name.c_str(), sideBySide({program, path}));
    path->setVisible(isOwn());
    QObject::connect(program, &QComboBox::currentIndexChanged, path, [path, isOwn] { path->setVisible(isOwn()); });

    auto* core = comboBox("Core", {QStringLiteral("Python core"), QStringLiteral("Regor core")}, old.usesRegor ? 1 : 0);
    core->setToolTip(plainTooltip(
        "NXP's images compile with the Python core. Whether their firmware runs Regor's files is not known."));
    auto* goal =
        comboBox("Optimise", {QStringLiteral("For speed"), QStringLiteral("For size")}, old.optimisesForSize ? 1 : 0);
    auto* cache =
        optionalNumberBox("SRAM cache", old.cacheBytes / 1024.0,
                          {1, static_cast<double>(compiler->largestCacheBytes) / 1024}, 0, " KiB SRAM", "all the SRAM");
    const double shownCache = cache->value();
    dialog.addField("Compile with", sideBySide({core, goal, cache}));
    return [=] {
        if (isOwn() && path->text().trimmed().isEmpty())
            throw BadInput("no-vela", "Your own " + name + " has no path.", "Type it, or choose another.");
        // The box rounds to KiB, so a size that was not edited is kept to the byte.
        const int cacheBytes = cache->value() == shownCache ? old.cacheBytes : static_cast<int>(cache->value() * 1024);
        return VelaSettings{isOwn() ? path->text().trimmed().toStdString() : keywords[program->currentIndex()],
                            core->currentIndex() == 1, goal->currentIndex() == 1, cacheBytes};
    };
}

} // namespace

void editRunOptions(QWidget* parent, Library& library, const TargetFeatures& target)
{
    const auto old = library.workspace().settings;
    auto* dialog = new FormDialog(parent, "Run options");

    auto* length =
        comboBox("Length",
                 {QStringLiteral("A number of runs"), QStringLiteral("A length of time"), QStringLiteral("Until Stop")},
                 countOfRuns);
    auto* runs = numberBox("Runs", old.runs, setting_limits::runs, 0, " runs");
    auto* seconds = numberBox("Seconds", old.seconds > 0 ? old.seconds : 10, setting_limits::measuringSeconds, 3, " s");
    dialog->addField("Measure for", sideBySide({length, runs, seconds}));
    const auto showLength = [runs, seconds](int index) {
        runs->setVisible(index == countOfRuns);
        seconds->setVisible(index == lengthOfTime);
    };
    QObject::connect(length, &QComboBox::currentIndexChanged, dialog, showLength);
    length->setCurrentIndex(lengthOf(old));
    showLength(length->currentIndex());

    auto* rate = dialog->addField(
        "Pace", optionalNumberBox("Pace", old.rate, setting_limits::rate, 3, " per second", "back to back"));
    auto* warmup =
        dialog->addField("Warm-up", numberBox("Warm-up", old.warmup, setting_limits::warmupRuns, 0, " runs"));
    auto* interleaved =
        dialog->addField("Models", checkBox("Take turns in one process, as in an application", old.interleaved));
    std::vector<QWidget*> passes;
    passes.reserve(measuringPasses.size());
    for (const auto pass : measuringPasses)
        passes.push_back(checkBox(passName(pass), old.wants(pass)));
    dialog->addField("Passes", sideBySide(passes));
    const auto readEvents = addEventsField(*dialog, old.events, target.counters);
    auto* threads = numberBox("Threads", old.threads, setting_limits::threads, 0, "");
    auto* xnnpack = checkBox("XNNPACK", old.xnnpack);
    auto* cpuOnly = checkBox("Leave the NPU out", !old.useNpu);
    dialog->addField("CPU threads", sideBySide({threads, xnnpack, cpuOnly}));
    auto* timeout = dialog->addField("Give up after",
                                     optionalNumberBox("Timeout", old.timeoutSeconds, setting_limits::timeoutSeconds, 3,
                                                       " s", "70 s for a run, 300 s for a load"));

    auto* delegateOptions = dialog->addLine("Delegate options", joinWords(describeDelegateOptions(old.delegateOptions)),
                                            "None; or KEY=VALUE, with spaces between them");

    const auto applyOnnxFields = addOnnxFields(*dialog, old);
    const auto applyShapeFields = addShapeFields(*dialog, old);
    auto* inputs = new QLineEdit(toQt(joinWords(old.inputFiles)));
    inputs->setObjectName(QStringLiteral("Own input"));
    inputs->setPlaceholderText(QStringLiteral("Noise; or an image, an array, or a folder"));
    const auto take = [inputs](const Path& path) { inputs->setText(toQt(joinWords({path}))); };
    auto* file = styledButton("File…", nullptr, "One .npy, raw or image file");
    QObject::connect(file, &QPushButton::clicked, dialog, [=] { askForFile(dialog, "Choose an Input", take); });
    auto* folder =
        styledButton("Folder…", nullptr, "Run all its images or arrays, so that Compare can check the outputs");
    QObject::connect(folder, &QPushButton::clicked, dialog,
                     [=] { askForFolder(dialog, "Choose a Folder of Inputs", take); });
    dialog->addField("Input", sideBySide({inputs, file, folder}));
    auto* system = dialog->addField("System", checkBox("Sample load, temperatures and clocks", old.samplesSystem));
    const auto readCompilerSettings = addCompilerFields(*dialog, old.vela, target.compiler);

    dialog->openWith("Save", [=, &library] {
        auto settings = old;
        settings.runs = static_cast<int>(runs->value());
        settings.seconds = length->currentIndex() == lengthOfTime ? seconds->value() : 0;
        settings.untilStopped = length->currentIndex() == untilStop;
        settings.rate = rate->value();
        settings.warmup = static_cast<int>(warmup->value());
        settings.interleaved = interleaved->isChecked();
        settings.passes.clear();
        for (const auto* box : passes) {
            if (static_cast<const QCheckBox*>(box)->isChecked())
                settings.passes.push_back(passNamed(box->objectName().toStdString()));
        }
        if (settings.passes.empty())
            throw BadInput("no-passes", "No pass is ticked.", "Tick at least one.");
        settings.events = readEvents();
        settings.threads = static_cast<int>(threads->value());
        settings.xnnpack = xnnpack->isChecked();
        settings.useNpu = !cpuOnly->isChecked();
        settings.delegateOptions = parseDelegateOptions(splitWords(textOf(delegateOptions)));
        settings.timeoutSeconds = timeout->value();
        settings.vela = readCompilerSettings();
        settings.samplesSystem = system->isChecked();
        settings.inputFiles = splitWords(textOf(inputs));
        applyOnnxFields(settings);
        applyShapeFields(settings);
        library.consent().grantTyped(activeSetting(old.vela), activeSetting(settings.vela));
        library.consent().grantTyped(activeInputs(old), activeInputs(settings));
        library.consent().grantTyped(activeDelegateOptions(old), activeDelegateOptions(settings));
        library.edit([&](Workspace& workspace) {
            // Quick would cap the number that the user has just typed.
            workspace.thorough |= settings.runs != old.runs;
            workspace.settings = settings;
        });
    });
}

} // namespace npuscope
