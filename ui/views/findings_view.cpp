#include "ui/views/findings_view.h"

#include "core/figures/captions.h"
#include "core/figures/tables.h"
#include "core/text/strings.h"
#include "ui/widgets/appearance.h"

#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>

namespace npuscope {

FindingsView::FindingsView(Library& library)
    : View(ViewKind::Findings, library)
    , m_scroll(new QScrollArea)
{
    m_scroll->setWidgetResizable(true);
    m_scroll->setFrameShape(QFrame::NoFrame);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(card(m_scroll));
    connect(&library, &Library::reportChanged, this, [this] {
        if (isVisible())
            refresh();
    });
}

QWidget* FindingsView::makeCard(const Advice& advice)
{
    auto* gain = plainLabel(toQt(describeGain(advice.gain)), "muted");
    gain->setToolTip(
        plainTooltip("An estimated upper limit, for a frame or an inference. Gains overlap, so they do not add up."));
    auto* link = styledButton("Show", "flat");
    link->setObjectName(toQt("Show " + advice.id));
    link->setAccessibleName(toQt("Show the evidence for: " + advice.title));
    connect(link, &QPushButton::clicked, this, [this, advice] { library().show(advice); });

    auto* item = surface();
    auto* grid = new QGridLayout(item);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(1);
    grid->setColumnStretch(0, 1);
    grid->addWidget(wrappedLabel(printable(advice.title), "title"), 0, 0);
    grid->addWidget(gain, 0, 1);
    grid->addWidget(link, 0, 2);
    grid->addWidget(wrappedLabel(printable(advice.evidence), "muted"), 1, 0, 1, 3);
    grid->addWidget(wrappedLabel("Next: " + printable(advice.nextStep), nullptr), 2, 0, 1, 3);
    return item;
}

void FindingsView::refresh()
{
    constexpr std::size_t mostShown = 40;
    auto list = library().report().advice;
    list.resize(std::min(list.size(), mostShown));
    if (auto table = adviceTable(list); std::exchange(m_shown, table) == table)
        return;

    auto* page = surface();
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(14, 10, 14, 10);
    layout->setSpacing(14);
    if (list.empty())
        layout->addWidget(wrappedLabel("There is nothing to conclude yet. Measure models on a board, describe the "
                                       "frame, or trace your application.",
                                       "muted"));
    for (const auto& advice : list)
        layout->addWidget(makeCard(advice));
    layout->addStretch();
    m_scroll->setWidget(page);
}

} // namespace npuscope
