#include "ui/views/findings_view.h"

#include "core/analysis/advice/advice_scope.h"
#include "core/figures/captions.h"
#include "core/figures/tables.h"
#include "core/text/strings.h"
#include "ui/state/bench.h"
#include "ui/views/findings_scope.h"
#include "ui/views/repeated_findings.h"
#include "ui/widgets/appearance.h"

#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>

namespace npuscope {

FindingsView::FindingsView(Library& library, Bench& bench)
    : View(ViewKind::Findings, library)
    , m_bench(bench)
    , m_scroll(new QScrollArea)
    , m_scope(new FindingsScope(library))
{
    m_scroll->setWidgetResizable(true);
    m_scroll->setFrameShape(QFrame::NoFrame);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(toolCard(m_scope, {m_scroll}));
    connect(m_scope, &SegmentedControl::chosen, this, [this] {
        m_shown.reset();
        refresh();
    });
    connect(&library, &Library::reportChanged, this, [this] {
        if (isVisible())
            refresh();
    });
}

QWidget* FindingsView::makeOfferToTry(const Advice& advice)
{
    const auto run = library().resultWithId(advice.runId);
    const auto entry = run ? library().model(run->name) : std::nullopt;
    if (advice.variantsToTry.empty() || !entry || !entry->source)
        return nullptr;
    auto* button = styledButton("Try it, and get a price");
    button->setObjectName(toQt("Try " + advice.id));
    button->setToolTip(plainTooltip("Tries " + joined(advice.variantsToTry, " and ") + " on " + run->name + ", for "
                                    + run->target + ". The model's own file is not changed."));
    connect(button, &QPushButton::clicked, this, [this, run, ids = advice.variantsToTry] {
        if (std::ranges::count(m_bench.boards(), run->target, &BoardConfig::displayName) > 0)
            library().edit([&](Workspace& workspace) { workspace.currentBoard = run->target; });
        library().selectModel(run->name);
        library().edit([](Workspace& workspace) { workspace.currentView = ViewKind::Variants; });
        m_bench.tune(run->name, ids, {});
    });
    return button;
}

QWidget* FindingsView::makeCard(const Advice& advice)
{
    auto* gain = plainLabel(toQt(describeGain(advice)), "muted");
    gain->setToolTip(
        plainTooltip(std::string(advice.isPriced ? "What a variant with the change saved" : "An estimated upper limit")
                     + ", for a frame or an inference. Gains overlap, so they do not add up."));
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
    if (auto* offer = makeOfferToTry(advice))
        grid->addWidget(offer, 3, 0, Qt::AlignLeft);
    return item;
}

void FindingsView::refresh()
{
    const auto list = m_scope->update();
    decltype(m_shownOffers) offers;
    std::ranges::transform(list, std::back_inserter(offers), &Advice::variantsToTry);
    const bool hasSameOffers = std::exchange(m_shownOffers, offers) == offers;
    if (auto table = adviceTable(list); std::exchange(m_shown, table) == table && hasSameOffers)
        return;

    auto* page = surface();
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(14, 10, 14, 10);
    layout->setSpacing(14);
    if (list.empty())
        layout->addWidget(wrappedLabel(m_scope->describeLack(), "muted"));
    for (const auto& [first, repeats] : mergeRepeats(list, library().report().results))
        layout->addWidget(withRepeats(makeCard(first), repeats, library()));
    layout->addStretch();
    m_scroll->setWidget(page);
}

} // namespace npuscope
