#include "ui/views/repeated_findings.h"

#include "core/figures/captions.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "ui/widgets/appearance.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>

namespace npuscope {
namespace {

QWidget* listRepeats(const std::vector<Advice>& repeats, Library& library)
{
    auto* list = surface();
    auto* grid = new QGridLayout(list);
    grid->setContentsMargins(12, 0, 0, 0);
    grid->setVerticalSpacing(0);
    grid->setColumnStretch(0, 1);
    for (int row = 0; const auto& advice : repeats) {
        auto* link = styledButton("Show", "flat");
        link->setAccessibleName(toQt("Show the evidence for: " + advice.title));
        QObject::connect(link, &QPushButton::clicked, &library, [&library, advice] { library.show(advice); });
        grid->addWidget(wrappedLabel(printable(advice.title), nullptr), row, 0);
        grid->addWidget(plainLabel(toQt(describeGain(advice)), "muted"), row, 1);
        grid->addWidget(link, row++, 2);
    }
    return list;
}

} // namespace

QWidget* withRepeats(QWidget* card, const std::vector<Advice>& repeats, Library& library)
{
    if (repeats.empty())
        return card;
    auto* whole = surface();
    auto* layout = new QVBoxLayout(whole);
    layout->setContentsMargins({});
    layout->setSpacing(1);
    layout->addWidget(card);
    auto* unfold = styledButton("Repeats", "link");
    unfold->setText(toQt("The same for " + formatCounted(repeats.size(), "other model")));
    unfold->setObjectName(toQt("Repeats of " + repeats.front().id));
    layout->addWidget(unfold, 0, Qt::AlignLeft);
    QObject::connect(unfold, &QPushButton::clicked, whole,
                     [layout, repeats, &library, list = static_cast<QWidget*>(nullptr)]() mutable {
                         if (list) {
                             list->setVisible(list->isHidden());
                             return;
                         }
                         list = listRepeats(repeats, library);
                         layout->addWidget(list);
                     });
    return whole;
}

} // namespace npuscope
