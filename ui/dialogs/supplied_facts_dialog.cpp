#include "ui/dialogs/supplied_facts_dialog.h"

#include "core/accelerators/accelerator.h"
#include "core/run/counter_set.h"
#include "core/run/finding_ids.h"
#include "core/run/setting_limits.h"
#include "core/text/strings.h"
#include "ui/dialogs/simple_dialogs.h"
#include "ui/widgets/number_box.h"

#include <QLineEdit>

namespace npuscope {

bool takesSuppliedFacts(const Result& result)
{
    const auto& clock = result.metrics[metric::npuClock];
    const bool hasOpenClock =
        (clock ? clock.origin() == Origin::Entered : result.finding(finding::clockUnknown) != nullptr)
        && result.source != RunSource::Estimate;
    return result.status != RunStatus::Running && (result.takesSuppliedEvents || hasOpenClock);
}

void askForSuppliedFacts(QWidget* parent, Library& library, const ResultPtr& result)
{
    auto* dialog = new FormDialog(parent, "State the events or clock");
    dialog->addParagraph("This holds for the results shown from " + printable(result->target)
                             + ". What was read from a board or a log is never overridden.",
                         "muted");
    auto* events = dialog->addField("PMU events", new QLineEdit);
    events->setPlaceholderText(result->takesSuppliedEvents
                                   ? QStringLiteral("The four that were really counted, such as 3,4,1,2")
                                   : QStringLiteral("Known already"));
    events->setEnabled(result->takesSuppliedEvents);
    auto* clock =
        dialog->addField("NPU clock", new NumberBox("NPU clock", 0, setting_limits::npuClockHz.most / 1e6, 3, " MHz"));
    clock->setSpecialValueText(QStringLiteral("leave as it is"));

    dialog->openWith("Apply", [=, &library] {
        SuppliedFacts supplied;
        if (!events->text().trimmed().isEmpty())
            supplied.events = selectableCounters().parse(events->text().toStdString());
        if (clock->value() > 0 && clock->value() * 1e6 < setting_limits::npuClockHz.least)
            throw BadInput("bad-clock", "No NPU runs as slowly as that.", "Give the clock in MHz.");
        if (clock->value() > 0)
            supplied.clockHz = clock->value() * 1e6;
        for (const auto& shown : library.shownResults()) {
            if (shown->target == result->target && takesSuppliedFacts(*shown))
                library.supplyFacts(shown->id, supplied);
        }
    });
}

} // namespace npuscope
