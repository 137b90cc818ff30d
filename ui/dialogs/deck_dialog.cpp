#include "ui/dialogs/deck_dialog.h"

#include "core/writers/deck.h"
#include "ui/dialogs/simple_dialogs.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/segmented_control.h"

#include <QCheckBox>
#include <QGridLayout>

namespace npuscope {

void saveReport(QWidget* parent, const Report& report, const ReportFormat& format, const ReportLook& look,
                const Announce& announce)
{
    const auto filter = format.label + " (*" + Path("report." + format.extension).extension().string() + ")";
    askWhereToSave(parent, "report." + format.extension, filter.c_str(), [=](const Path& path) {
        writeFile(path, writeReport(report, format.id, look));
        announce(QStringLiteral("Saved ") + toQt(path.string()));
    });
}

void askForDeck(QWidget* parent, const Report& report, const Announce& announce)
{
    auto* dialog = new FormDialog(parent, "Make a deck");
    auto* list = new QWidget;
    auto* grid = new QGridLayout(list);
    grid->setContentsMargins({});
    for (int index = 0; const auto& section : composeDeck(report)) {
        auto* box = new QCheckBox(toQt(section.label));
        box->setObjectName(toQt(section.id));
        box->setChecked(!section.slides.empty());
        box->setEnabled(box->isChecked());
        box->setToolTip(section.slides.empty() ? QStringLiteral("The results have nothing for this.") : QString());
        grid->addWidget(box, index % 5, index / 5);
        ++index;
    }
    dialog->addField("Slides", list);
    auto* colours = dialog->addField("Colours", new SegmentedControl({{"Light"}, {"Dark"}}));
    auto* kind =
        dialog->addField("As",
                         new SegmentedControl({{"PowerPoint, editable charts"},
                                               {"PowerPoint, pictures", "For a viewer that draws native charts badly"},
                                               {"PDF"}}));
    dialog->openWith("Save…", [=] {
        auto chosen = report;
        for (const auto* box : list->findChildren<QCheckBox*>()) {
            if (box->isChecked())
                chosen.sections.push_back(box->objectName().toStdString());
        }
        if (chosen.sections.empty())
            throw BadInput("no-slides", "No slide is ticked.", "Tick at least one.");
        saveReport(parent, chosen,
                   *std::ranges::find(reportFormats(), kind->current() == 2 ? "pdf" : "pptx", &ReportFormat::id),
                   {colours->current() == 1 ? Theme::dark() : Theme::light(), kind->current() == 1}, announce);
    });
}

} // namespace npuscope
