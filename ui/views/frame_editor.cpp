#include "ui/views/frame_editor.h"

#include "ui/widgets/appearance.h"
#include "ui/widgets/number_box.h"
#include "ui/widgets/short_label.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>

namespace npuscope {
namespace {

enum StageColumn { nameColumn, timeColumn, callsColumn, everyColumn, removeColumn };

} // namespace

FrameEditor::FrameEditor(Library& library)
    : m_library(library)
    , m_fps(new NumberBox("Observed FPS", 0, 10000, 2))
    , m_source(new QComboBox)
    , m_target(new NumberBox("Target FPS", 1, 10000, 2))
    , m_scroll(new QScrollArea)
{
    m_scroll->setWidgetResizable(true);
    m_scroll->setFrameShape(QFrame::NoFrame);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 4, 8, 4);
    layout->addLayout(makeRateRow());
    layout->addWidget(m_scroll, 1);
}

QLayout* FrameEditor::makeRateRow()
{
    m_fps->setSpecialValueText(QStringLiteral("not known"));
    m_fps->setToolTip(plainTooltip("The rate at which your application runs. It gives the frame's length, and so the "
                                   "time that no stage explains."));
    m_source->setAccessibleName(QStringLiteral("Frame source"));
    m_source->addItem(QStringLiteral("unknown source"), QString());
    m_source->addItem(QStringLiteral("camera"), QStringLiteral("camera"));
    m_source->addItem(QStringLiteral("file"), QStringLiteral("file"));
    connect(m_fps, &QDoubleSpinBox::valueChanged, this, [this](double fps) {
        change([&](FrameDescription& frame) { frame.fps = fps > 0 ? std::optional(fps) : std::nullopt; });
    });
    connect(m_source, &QComboBox::activated, this, [this] {
        change([&](FrameDescription& frame) { frame.source = m_source->currentData().toString().toStdString(); });
    });
    connect(m_target, &QDoubleSpinBox::valueChanged, this,
            [this](double fps) { change([&](FrameDescription& frame) { frame.targetFps = fps; }); });

    auto* add = menuButton("Add");
    connect(add->menu(), &QMenu::aboutToShow, this, [this, add] { fillAddMenu(*add->menu()); });

    auto* row = new QHBoxLayout;
    row->addWidget(plainLabel(QStringLiteral("Observed FPS")));
    row->addWidget(m_fps);
    row->addWidget(plainLabel(QStringLiteral("from")));
    row->addWidget(m_source);
    row->addSpacing(10);
    row->addWidget(plainLabel(QStringLiteral("Target")));
    row->addWidget(m_target);
    row->addStretch();
    row->addWidget(add);
    m_fps->setFixedWidth(104);
    m_target->setFixedWidth(70);
    return row;
}

void FrameEditor::fillAddMenu(QMenu& menu)
{
    const auto offer = [&](const QString& label, const FrameStage& stage) {
        menu.addAction(label, this, [this, stage] {
            change([&](FrameDescription& frame) { frame.stages.push_back(stage); });
            m_shown.reset();
        });
    };
    menu.clear();
    offer(QStringLiteral("Other Stage"), {.name = "Other stage", .milliseconds = 1});
    menu.addSeparator();
    const auto setAside = m_library.samplesSetAside();
    for (const auto& model : m_library.models()) {
        if (!setAside.contains(model.name))
            offer(toQt(model.name).replace(u'&', QStringLiteral("&&")), {.model = model.name});
    }
}

void FrameEditor::change(const std::function<void(FrameDescription&)>& edit)
{
    if (!m_shown)
        return;
    edit(*m_shown);
    m_library.edit([&](Workspace& workspace) { workspace.frame = m_shown; });
}

void FrameEditor::refresh()
{
    auto frame = m_library.frameDescription();
    if (frame == m_shown)
        return;
    // While nothing is shown, the fields' signals change nothing.
    m_shown.reset();
    m_fps->setValue(frame.fps.value_or(0));
    m_source->setCurrentIndex(std::max(0, m_source->findData(toQt(frame.source))));
    m_target->setValue(frame.targetFps);
    m_shown = std::move(frame);

    auto* stages = surface();
    m_grid = new QGridLayout(stages);
    m_grid->setContentsMargins({});
    m_grid->setVerticalSpacing(3);
    m_grid->setHorizontalSpacing(14);
    m_grid->setColumnStretch(nameColumn, 1);
    for (const auto& [column, title] : {std::pair{nameColumn, "STAGE"},
                                        {timeColumn, "A CALL TAKES"},
                                        {callsColumn, "CALLS A FRAME"},
                                        {everyColumn, "HOW OFTEN"}})
        m_grid->addWidget(plainLabel(toQt(title), "heading"), 0, column);
    for (std::size_t index = 0; index < m_shown->stages.size(); ++index)
        addStageRow(index);
    m_grid->setRowStretch(m_grid->rowCount(), 1);
    m_scroll->setWidget(stages);
}

void FrameEditor::addStageRow(std::size_t index)
{
    const auto& stage = m_shown->stages[index];
    const int row = static_cast<int>(index) + 1;
    const auto changeStage = [this, index](const std::function<void(FrameStage&)>& edit) {
        change([&](FrameDescription& frame) { edit(frame.stages[index]); });
    };
    const auto addBox = [&](StageColumn column, NumberBox* box, double value, void (*apply)(FrameStage&, double)) {
        box->setValue(value);
        box->setFixedWidth(122);
        connect(box, &QDoubleSpinBox::valueChanged, this, [changeStage, apply](double changed) {
            changeStage([&](FrameStage& edited) { apply(edited, changed); });
        });
        m_grid->addWidget(box, row, column);
    };

    if (stage.model.empty()) {
        auto* name = new QLineEdit(toQt(stage.name));
        name->setObjectName(QStringLiteral("Stage name"));
        name->setAccessibleName(name->objectName());
        connect(name, &QLineEdit::textEdited, this, [changeStage](const QString& text) {
            changeStage([&](FrameStage& edited) {
                edited.name = text.trimmed().isEmpty() ? "Other stage" : text.toStdString();
            });
        });
        m_grid->addWidget(name, row, nameColumn);
        addBox(timeColumn, new NumberBox("Stage time", 0, 100000, 3, " ms"), stage.milliseconds,
               [](FrameStage& edited, double value) { edited.milliseconds = value; });
    } else {
        auto* name = new NameLabel(toQt(stage.name.empty() ? stage.model : stage.name));
        name->setToolTip(plainTooltip(stage.model));
        m_grid->addWidget(name, row, nameColumn);
        m_grid->addWidget(plainLabel(QStringLiteral("from its run"), "muted"), row, timeColumn);
    }
    addBox(callsColumn, new NumberBox("Calls", 0, 10000, 2), stage.calls,
           [](FrameStage& edited, double value) { edited.calls = value; });
    auto* every = new NumberBox("Every", 1, 10000, 0);
    every->setPrefix(QStringLiteral("1 frame in "));
    every->setSpecialValueText(QStringLiteral("every frame"));
    addBox(everyColumn, every, stage.every,
           [](FrameStage& edited, double value) { edited.every = static_cast<int>(value); });

    auto* remove = styledButton("✕", "flat", "Remove this stage from the frame");
    remove->setAccessibleName(QStringLiteral("Remove stage"));
    connect(remove, &QPushButton::clicked, this, [this, index] {
        change([&](FrameDescription& frame) {
            frame.stages.erase(frame.stages.begin() + static_cast<std::ptrdiff_t>(index));
        });
        m_shown.reset();
    });
    m_grid->addWidget(remove, row, removeColumn);
}

} // namespace npuscope
