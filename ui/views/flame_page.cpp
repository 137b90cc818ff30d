#include "ui/views/flame_page.h"

#include "core/figures/layers_figure.h"
#include "ui/dialogs/simple_dialogs.h"
#include "ui/views/part_search.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/flame_view.h"
#include "ui/widgets/segmented_control.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QScopedValueRollback>

namespace npuscope {
namespace {

std::optional<std::uint32_t> selectedItem(const FlameNavigator& navigator)
{
    const auto place = navigator.selection();
    return place ? std::optional(navigator.span(*place).item) : std::nullopt;
}

} // namespace

FlamePage::FlamePage(Library& library, Bench& bench)
    : m_parts(library.parts())
    , m_order(new SegmentedControl({{"Time order", "Key 1"}, {"Heaviest first", "Key 2"}, {"By type", "Key 3"}}))
    , m_colour(
          comboBox("Colour", {QStringLiteral("By kind"), QStringLiteral("By placement"), QStringLiteral("By MAC use")}))
    , m_nameLayers(styledButton("Name the layers…", "flat"))
    , m_trail(new QHBoxLayout)
    , m_flame(new FlameView)
    , m_search(new PartSearch(this, m_flame))
    , m_toolbar(makeToolbar())
{
    auto* trail = new QWidget;
    trail->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    trail->setLayout(m_trail);
    m_trail->setContentsMargins({});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(toolCard(m_toolbar, {m_flame, trail}));

    connect(m_order, &SegmentedControl::chosen, this, [this] { redraw(false); });
    connect(m_colour, &QComboBox::activated, this, [this] { redraw(true); });
    connect(m_flame, &FlameView::orderRequested, this, [this](int index) {
        m_order->setCurrent(index);
        redraw(false);
    });
    connect(m_nameLayers, &QPushButton::clicked, this, [this, &bench] {
        askForFile(this, "Choose the Model, or a Compiler's File That Names Its Layers",
                   [&bench, id = m_result->id](const Path& file) { bench.nameLayers(id, file); });
    });
    connect(m_search, &PartSearch::changed, this, &FlamePage::highlight);
    connect(m_search, &PartSearch::stepped, this, [this](int direction) {
        m_flame->navigate([&](FlameNavigator& navigator) { navigator.selectNextMatch(direction); });
    });
    connect(m_flame, &FlameView::navigated, this, &FlamePage::followChart);
    connect(m_flame, &FlameView::searchDismissed, this, [this] {
        if (m_search->text().isEmpty())
            m_parts.clear();
        m_search->clear();
    });
    connect(&m_parts, &PartSelection::changed, this, &FlamePage::followSelection);
}

QWidget* FlamePage::makeToolbar()
{
    auto* toolbar = new QWidget;
    toolbar->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    auto* layout = new QHBoxLayout(toolbar);
    layout->setContentsMargins({});
    layout->addWidget(m_order);
    layout->addWidget(m_colour);
    layout->addWidget(m_nameLayers);
    layout->addWidget(m_search, 1);
    return toolbar;
}

void FlamePage::showResult(const ResultPtr& result)
{
    const auto previous = std::exchange(m_result, result);
    if (!previous || previous != result)
        redraw(previous && result && previous->id == result->id && previous->layers.size() == result->layers.size());
}

void FlamePage::redraw(bool keepsView)
{
    const FlameOptions options{static_cast<FlameOrder>(m_order->current()),
                               static_cast<FlameColour>(m_colour->currentIndex())};
    {
        const QScopedValueRollback following(m_isFollowing, true);
        m_flame->setFigure(drawChart(ChartKind::Layers, {.selected = m_result, .flame = options}), keepsView);
    }
    const bool hasLayers = !m_flame->figure().isEmpty();
    m_toolbar->setVisible(hasLayers);
    const auto* unnamed = hasLayers ? m_result->finding(finding::layersUnnamed) : nullptr;
    m_nameLayers->setVisible(unnamed && m_result->status != RunStatus::Running);
    // The finding says which files can name this accelerator's layers.
    m_nameLayers->setToolTip(plainTooltip(unnamed ? unnamed->message : ""));
    followSelection();
}

void FlamePage::highlight()
{
    const auto layers = m_parts.in(m_result).layers;
    m_flame->navigate([&](FlameNavigator& navigator) {
        if (!navigator.search(m_search->text(), m_search->isRegularExpression()))
            m_search->showBadExpression();
        else
            m_search->showMatches(navigator.matchCount(), navigator.matchedShare());
        if (m_search->text().isEmpty() && layers.size() > 1 && !navigator.selection())
            navigator.highlight(layers);
    });
}

void FlamePage::followSelection()
{
    const auto layers = m_parts.in(m_result).layers;
    const auto item = selectedItem(m_flame->navigator());
    const bool isChartsOwn = m_isFollowing;
    const QScopedValueRollback following(m_isFollowing, true);
    // An operator type's span stands for all its layers, and stays selected with them.
    const bool isOfType = item && m_result && *item >= m_result->layers.size();
    if (!isChartsOwn && !(isOfType && layers == layersOfItem(*m_result, m_flame->navigator().chart(), *item))) {
        m_flame->navigate([&](FlameNavigator& navigator) {
            if (layers.size() == 1) {
                navigator.selectItem(static_cast<std::uint32_t>(layers[0]));
                return;
            }
            navigator.select(std::nullopt);
            if (!layers.empty())
                navigator.showAll();
        });
    }
    highlight();
}

void FlamePage::followChart()
{
    const auto item = selectedItem(m_flame->navigator());
    if (std::exchange(m_item, item) != item && !m_isFollowing) {
        const QScopedValueRollback following(m_isFollowing, true);
        m_parts.selectLayers(m_result,
                             item ? layersOfItem(*m_result, m_flame->navigator().chart(), *item) : std::vector<int>{});
    }
    showTrail();
}

void FlamePage::showTrail()
{
    while (const auto* item = m_trail->takeAt(0)) {
        if (auto* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        }
        delete item;
    }
    const auto& navigator = m_flame->navigator();
    for (const auto place : navigator.trail()) {
        const auto span = navigator.span(place);
        const auto& label = navigator.chart().items[span.item].label;
        auto* crumb = styledButton("Crumb", "flat");
        crumb->setText(fontMetrics().elidedText(toQt(label), Qt::ElideMiddle, 150).replace(u'&', QStringLiteral("&&")));
        crumb->setToolTip(plainTooltip("Zoom to " + label));
        connect(crumb, &QPushButton::clicked, this, [this, span] {
            m_flame->navigate([&](FlameNavigator& moved) { moved.show({span.start, span.end}); });
        });
        if (m_trail->count() > 0)
            m_trail->addWidget(plainLabel(QStringLiteral("›"), "muted"));
        m_trail->addWidget(crumb);
    }
    if (m_trail->count() == 0)
        return;
    auto* hint = plainLabel(QStringLiteral("W/S zoom · A/D pan · double-click opens · 0 resets "), "muted");
    hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    if (m_trail->count() > 1)
        hint->clear();
    m_trail->addWidget(hint, 1);
}

} // namespace npuscope
