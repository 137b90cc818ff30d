#include "ui/views/what_if_editor.h"

#include "core/analysis/application/what_if.h"
#include "core/figures/captions.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/number_box.h"
#include "ui/widgets/short_label.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>

namespace npuscope {

WhatIfEditor::WhatIfEditor(Library& library)
    : m_library(library)
{
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void WhatIfEditor::showFrame(const FrameTime& frame)
{
    const auto idOf = [](const ResultPtr& trace) { return trace ? trace->id : ""; };
    if (idOf(std::exchange(m_trace, frame.trace)) != idOf(frame.trace))
        m_shown.reset();
    const auto gains = rankGains(frame);
    for (const auto& update : m_timeUpdates)
        update();
    std::string shown;
    for (const auto& result : m_library.frameResults())
        shown += result->name;
    for (const auto& gain : gains)
        shown += gain.name + briefTime(gain.metrics[metric::time]);
    if ((frame.trace && frame.trace->status == RunStatus::Running && m_shown) || std::exchange(m_shown, shown) == shown)
        return;

    m_timeUpdates.clear();
    auto* page = surface();
    auto* grid = new QGridLayout(page);
    grid->setContentsMargins(8, 2, 8, 4);
    grid->setVerticalSpacing(3);
    grid->setColumnStretch(0, 1);
    for (int column = 0; const auto* title : {"STAGE", "WITHOUT IT", "TIME A FRAME", "CALLS", "HOW OFTEN"})
        grid->addWidget(plainLabel(toQt(title), "heading"), 0, column++);
    auto* reset = styledButton("Reset", "flat");
    grid->addWidget(reset, 0, 5, Qt::AlignRight);
    connect(reset, &QPushButton::clicked, this, [this] {
        m_library.setWhatIfChanges(m_trace, {});
        m_shown.reset();
    });
    for (const auto& gain : gains)
        addRow(*grid, frame, gain);
    grid->setRowStretch(grid->rowCount(), 1);
    setWidget(page);
}

void WhatIfEditor::addRow(QGridLayout& grid, const FrameTime& frame, const StageGain& gain)
{
    const int row = grid.rowCount();
    const auto& name = gain.name;
    const auto old = changeTo(name);
    auto* label = new NameLabel(toQt(printable(gain.label)));
    label->setToolTip(plainTooltip(printable(name)));
    grid.addWidget(label, row, 0);
    grid.addWidget(
        plainLabel(
            toQt("saves " + briefTime(gain.metrics[metric::gain])
                 + (gain.metrics[metric::fps] ? " · " + formatNumber(*gain.metrics[metric::fps], 1) + " FPS" : "")),
            "muted"),
        row, 1);

    const auto addBox = [&](int column, int width, NumberBox* box, double value, void (*apply)(StageChange&, double)) {
        box->setValue(value);
        box->setFixedWidth(width);
        connect(box, &QDoubleSpinBox::valueChanged, this, [this, name, apply](double changed) {
            change(name, [&](StageChange& edited) { apply(edited, changed); });
        });
        grid.addWidget(box, row, column);
    };
    auto* time = new NumberBox(("Time of " + name).c_str(), 0, 100000, 2, " ms");
    addBox(2, 104, time, old.milliseconds.value_or(gain.metrics[metric::time].orZero()),
           [](StageChange& edited, double value) {
               edited.milliseconds = value;
               edited.model.clear();
           });
    const auto stage = std::ranges::find(frame.stages, name, &StageTime::name);
    const bool isStage = stage != frame.stages.end();
    if (!isStage && name == frame.remainderName)
        return;
    if (isStage)
        addBox(3, 68, new NumberBox(("Calls of " + name).c_str(), 0, 100000, 2),
               old.calls.value_or(stage->metrics[metric::calls].orZero()),
               [](StageChange& edited, double value) { edited.calls = value; });
    auto* every = new NumberBox(("Frames of " + name).c_str(), 1, 10000, 0);
    every->setPrefix(QStringLiteral("1 in "));
    every->setSpecialValueText(QStringLiteral("unchanged"));
    addBox(4, 112, every, old.every, [](StageChange& edited, double value) { edited.every = static_cast<int>(value); });
    if (isStage && stage->isModel)
        addReplacement(grid, row, *stage, *time);
}

void WhatIfEditor::addReplacement(QGridLayout& grid, int row, const StageTime& stage, QDoubleSpinBox& time)
{
    auto* model = comboBox(("In place of " + stage.name).c_str(), {QStringLiteral("The same model")});
    for (const auto& result : m_library.frameResults()) {
        if (result->headlineTime() && result->name != stage.name)
            model->addItem(toQt(printable(result->name)), toQt(result->name));
    }
    model->setCurrentIndex(std::max(0, model->findData(toQt(changeTo(stage.name).model))));
    model->setFixedWidth(140);
    grid.addWidget(model, row, 5);

    const auto showTime = [this, stage, &time] {
        const QSignalBlocker quiet(time);
        time.setValue(supposedTime(stage));
    };
    showTime();
    m_timeUpdates.emplace_back([model, showTime] {
        if (model->currentIndex() > 0)
            showTime();
    });
    // A stage takes either an entered time or another model's, so each field resets the other.
    connect(&time, &QDoubleSpinBox::valueChanged, model, [model] { model->setCurrentIndex(0); });
    connect(model, &QComboBox::activated, this, [this, name = stage.name, model, showTime] {
        change(name, [&](StageChange& edited) {
            edited.model = model->currentData().toString().toStdString();
            edited.milliseconds.reset();
        });
        showTime();
    });
}

StageChange WhatIfEditor::changeTo(const std::string& stage) const
{
    const auto changes = m_library.whatIfChanges(m_trace);
    const auto saved = std::ranges::find(changes, stage, &StageChange::stage);
    return saved == changes.end() ? StageChange{} : *saved;
}

double WhatIfEditor::supposedTime(const StageTime& stage) const
{
    const auto saved = changeTo(stage.name);
    if (const auto other = saved.model.empty() ? nullptr : findResult(saved.model, m_library.frameResults()))
        return (other->headlineTime() * stage.metrics[metric::calls]).orZero();
    return saved.milliseconds.value_or(stage.metrics[metric::time].orZero());
}

void WhatIfEditor::change(const std::string& stage, const std::function<void(StageChange&)>& edit)
{
    auto changes = m_library.whatIfChanges(m_trace);
    const auto found = std::ranges::find(changes, stage, &StageChange::stage);
    edit(found == changes.end() ? changes.emplace_back(StageChange{stage}) : *found);
    m_library.setWhatIfChanges(m_trace, changes);
}

} // namespace npuscope
