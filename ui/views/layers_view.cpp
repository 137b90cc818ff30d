#include "ui/views/layers_view.h"

#include "core/figures/layers_figure.h"
#include "core/figures/tables.h"
#include "core/run/finding_ids.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "ui/dialogs/simple_dialogs.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/flame_view.h"
#include "ui/widgets/segmented_control.h"
#include "ui/widgets/table_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QShortcut>
#include <QSplitter>

namespace npuscope {

LayersView::LayersView(Library& library, Bench& bench)
    : View(ViewKind::Layers, library)
    , m_order(new SegmentedControl({{"Time order", "Key 1"}, {"Heaviest first", "Key 2"}}))
    , m_colour(new QComboBox)
    , m_nameLayers(styledButton("Name the layers…", "flat"))
    , m_search(new QLineEdit)
    , m_regularExpression(styledButton(".*", "segment", "Search by regular expression"))
    , m_matches(plainLabel({}, "muted"))
    , m_trail(new QHBoxLayout)
    , m_flame(new FlameView)
    , m_table(new TableView("Layers table"))
    , m_toolbar(makeToolbar())
    , m_listed(new SegmentedControl(
          {{"All layers"}, {"Top 15"}, {"Top 5"}, {"Subgraphs", "Copy and processing times of each subgraph"}}))
    , m_tableCard(toolCard(m_listed, {m_table}))
    , m_splitter(new QSplitter(Qt::Vertical))
{
    auto* trail = new QWidget;
    trail->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    trail->setLayout(m_trail);
    m_trail->setContentsMargins({});

    m_splitter->setHandleWidth(8);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->addWidget(toolCard(m_toolbar, {m_flame, trail}));
    m_splitter->addWidget(m_tableCard);
    m_splitter->setSizes({640, 360});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_splitter);

    connect(m_order, &SegmentedControl::chosen, this, [this] { redraw(false); });
    connect(m_listed, &SegmentedControl::chosen, this, [this] { redraw(true); });
    connect(m_flame, &FlameView::orderRequested, this, [this](int index) {
        m_order->setCurrent(index);
        redraw(false);
    });
    connect(m_nameLayers, &QPushButton::clicked, this, [this, &bench] {
        askForFile(this, "Choose the Model, or a Compiler's File That Names Its Layers",
                   [&bench, id = m_result->id](const Path& file) { bench.nameLayers(id, file); });
    });
    connect(m_flame, &FlameView::navigated, this, &LayersView::followChart);
    connect(m_flame, &FlameView::searchDismissed, m_search, &QLineEdit::clear);
    connect(m_table, &TableView::keyPicked, this, [this](const std::string& key) {
        m_flame->navigate([&](FlameNavigator& navigator) {
            navigator.selectItem(static_cast<std::uint32_t>(parseCount(key).value_or(0)));
        });
        m_table->selectKey(key);
    });
}

QWidget* LayersView::makeToolbar()
{
    m_search->setObjectName(QStringLiteral("Search layers"));
    m_search->setAccessibleName(m_search->objectName());
    m_search->setPlaceholderText(QStringLiteral("Search (Ctrl+F)"));
    m_search->setFixedWidth(130);
    m_regularExpression->setCheckable(true);
    m_matches->setObjectName(QStringLiteral("Matches"));
    m_matches->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_matches->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    connect(m_search, &QLineEdit::textChanged, this, &LayersView::search);
    connect(m_regularExpression, &QPushButton::toggled, this, &LayersView::search);

    const auto step = [this](int direction) {
        m_flame->navigate([&](FlameNavigator& navigator) { navigator.selectNextMatch(direction); });
    };
    const auto bind = [](const QKeySequence& keys, QWidget* widget, auto action) {
        new QShortcut(keys, widget, widget, action, Qt::WidgetShortcut);
    };
    connect(m_search, &QLineEdit::returnPressed, this, [step] { step(1); });
    bind(Qt::SHIFT | Qt::Key_Return, m_search, [step] { step(-1); });
    bind(Qt::Key_Escape, m_search, [this] {
        m_search->clear();
        m_flame->setFocus();
    });
    new QShortcut(QKeySequence::Find, this, this, [this] {
        m_search->setFocus();
        m_search->selectAll();
    });

    m_colour->setObjectName(QStringLiteral("Colour"));
    m_colour->setAccessibleName(m_colour->objectName());
    m_colour->addItems({QStringLiteral("By kind"), QStringLiteral("By placement"), QStringLiteral("By MAC use")});
    connect(m_colour, &QComboBox::activated, this, [this] { redraw(true); });

    auto* toolbar = new QWidget;
    toolbar->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    auto* layout = new QHBoxLayout(toolbar);
    layout->setContentsMargins({});
    layout->addWidget(m_order);
    layout->addWidget(m_colour);
    layout->addWidget(m_nameLayers);
    layout->addWidget(m_matches, 1);
    layout->addWidget(m_search);
    layout->addWidget(m_regularExpression);
    return toolbar;
}

void LayersView::refresh()
{
    const auto previous = std::exchange(m_result, library().selectedResult());
    if (!previous || previous != m_result)
        redraw(previous && m_result && previous->id == m_result->id
               && previous->layers.size() == m_result->layers.size());
}

void LayersView::redraw(bool keepsView)
{
    m_flame->setFigure(drawChart(ChartKind::Layers,
                                 {.selected = m_result,
                                  .flame = {static_cast<FlameOrder>(m_order->current()),
                                            static_cast<FlameColour>(m_colour->currentIndex())}}),
                       keepsView);
    const bool hasLayers = !m_flame->figure().isEmpty();
    m_toolbar->setVisible(hasLayers);
    const auto* unnamed = hasLayers ? m_result->finding(finding::layersUnnamed) : nullptr;
    m_nameLayers->setVisible(unnamed && m_result->status != RunStatus::Running);
    // The finding says which files can name this accelerator's layers.
    m_nameLayers->setToolTip(plainTooltip(unnamed ? unnamed->message : ""));
    m_tableCard->setVisible(hasLayers);
    constexpr std::array<std::size_t, 3> tops{SIZE_MAX, 15, 5};
    const auto subgraphs = hasLayers ? subgraphsTable(*m_result) : Table{};
    m_listed->setOffered(tops.size(), !subgraphs.rows.empty());
    const auto listed = static_cast<std::size_t>(m_listed->current());
    m_table->setTable(hasLayers && listed < tops.size() ? layersTable(*m_result, tops[listed]) : subgraphs);
    search();
}

void LayersView::search()
{
    m_flame->navigate([&](FlameNavigator& navigator) {
        std::string outcome;
        if (!navigator.search(m_search->text(), m_regularExpression->isChecked()))
            outcome = "Not a regular expression";
        else if (!m_search->text().isEmpty())
            outcome = formatNumber(static_cast<double>(navigator.matchCount())) + " found, "
                + formatNumber(100 * navigator.matchedShare(), 1) + " %";
        m_matches->setText(toQt(outcome));
    });
}

void LayersView::followChart()
{
    // An operation has no row of its own; its layer's stands for it.
    const auto& navigator = m_flame->navigator();
    std::string key;
    if (const auto place = navigator.selection()) {
        const auto item = navigator.span(*place).item;
        const auto& layer = m_result->layers[item];
        key = std::to_string(layer.level == Layer::Level::Operation ? static_cast<std::uint32_t>(layer.parent) : item);
    }
    m_table->selectKey(key);
    showTrail();
}

void LayersView::showTrail()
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
