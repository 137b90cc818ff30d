#include "ui/dialogs/deck_dialog.h"

#include "core/text/strings.h"
#include "core/writers/deck.h"
#include "ui/charts/deck_export.h"
#include "ui/dialogs/deck_editor.h"
#include "ui/dialogs/simple_dialogs.h"
#include "ui/dialogs/template_chooser.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/segmented_control.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QGridLayout>

namespace npuscope {
namespace {

QWidget* targetBoxes(DeckEditor& editor)
{
    constexpr int columns = 3;
    auto* boxes = new QWidget;
    auto* grid = new QGridLayout(boxes);
    grid->setContentsMargins({});
    grid->setColumnStretch(columns, 1);
    const auto chosen = chosenTargets(editor.report());
    for (int index = 0; const auto& target : targetsOf(editor.report())) {
        auto* box = new QCheckBox(toQt(printable(target)).replace(u'&', QStringLiteral("&&")));
        box->setObjectName(toQt(target));
        box->setChecked(std::ranges::count(chosen, target) > 0);
        grid->addWidget(box, index / columns, index % columns);
        ++index;
        QObject::connect(box, &QCheckBox::clicked, &editor, [&editor, box, target](bool isTicked) {
            auto targets = chosenTargets(editor.report());
            std::erase(targets, target);
            if (isTicked)
                targets.push_back(target);
            // The last one stays.
            if (targets.empty())
                box->setChecked(true);
            else
                editor.setTargets(std::move(targets));
        });
    }
    return boxes;
}

/// The dialog's rows for the format, the template and the colours. The dialog owns it.
class LookFields : public QObject {
public:
    LookFields(FormDialog& dialog, DeckEditor& editor)
        : QObject(&dialog)
        , m_kind(dialog.addField(
              "As",
              new SegmentedControl({{"PowerPoint, editable charts"},
                                    {"PowerPoint, pictures", "For a viewer that draws native charts badly"},
                                    {"PDF"}})))
        , m_template(dialog.addField("Template", new TemplateChooser([this] { enableWhatApplies(); })))
        , m_colours(dialog.addField("Colours", new SegmentedControl({{"Light"}, {"Dark"}})))
    {
        connect(m_kind, &SegmentedControl::chosen, this, [this] { enableWhatApplies(); });
        connect(m_colours, &SegmentedControl::chosen, &editor, [this, &editor] { editor.setTheme(look().theme); });
        enableWhatApplies();
    }

    const ReportFormat& format() const
    {
        return *std::ranges::find(reportFormats(), isPowerPoint() ? "pptx" : "pdf", &ReportFormat::id);
    }

    ReportLook look() const
    {
        return {.theme = m_colours->current() == 1 ? Theme::dark() : Theme::light(),
                .prefersPictures = m_kind->current() == 1,
                .templateFile = isPowerPoint() ? m_template->file() : Path()};
    }

private:
    bool isPowerPoint() const { return m_kind->current() < 2; }

    void enableWhatApplies()
    {
        m_template->setEnabled(isPowerPoint());
        m_colours->setEnabled(look().templateFile.empty());
    }

    SegmentedControl* m_kind;
    TemplateChooser* m_template;
    SegmentedControl* m_colours;
};

} // namespace

void saveReport(QWidget* parent, const Report& report, const ReportFormat& format, const ReportLook& look,
                const Announce& announce)
{
    const auto filter = format.label + " (*" + Path("report." + format.extension).extension().string() + ")";
    askWhereToSave(parent, "report." + format.extension, filter.c_str(), [=](const Path& path) {
        writeFile(path, writeReport(report, format.id, look));
        announce(QStringLiteral("Saved ") + toQt(path.string()));
    });
}

void askForDeck(QWidget* parent, Library& library, const Report& report, const Announce& announce)
{
    auto* dialog = new FormDialog(parent, "Make a deck");
    auto* editor = new DeckEditor(report, [&library](const DeckChoices& choices) {
        library.edit([&](Workspace& workspace) { workspace.deck = choices; });
    });
    dialog->form().addRow(editor);
    dialog->form().setFieldGrowthPolicy(QFormLayout::ExpandingFieldsGrow);
    dialog->layout()->setSizeConstraint(QLayout::SetMinimumSize);
    auto* length = dialog->addField("Length",
                                    new SegmentedControl({{"Brief", "At most eight slides, for people who decide"},
                                                          {"With an appendix", "The same, and then the details"}}));
    length->setCurrent(report.deck.hasAppendix ? 1 : 0);
    QObject::connect(length, &SegmentedControl::chosen, editor,
                     [editor](int index) { editor->setHasAppendix(index == 1); });
    if (targetsOf(report).size() > 1)
        dialog->addField("Targets", targetBoxes(*editor));
    const auto* look = new LookFields(*dialog, *editor);
    dialog->openWith("Save…", [=] {
        if (editor->keptCount() == 0)
            throw BadInput("no-slides", "No slide is ticked.", "Tick at least one.");
        const auto chosen = look->look();
        // The remembered one may have gone since it was chosen.
        if (!chosen.templateFile.empty())
            checkTemplate(chosen.templateFile);
        saveReport(parent, editor->report(), look->format(), chosen, announce);
    });
}

} // namespace npuscope
