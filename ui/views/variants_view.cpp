#include "ui/views/variants_view.h"

#include "core/figures/variant_figures.h"
#include "core/run/metric_definitions.h"
#include "core/text/strings.h"
#include "ui/dialogs/save_model_dialogs.h"
#include "ui/state/bench.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/figure_view.h"
#include "ui/widgets/segmented_control.h"
#include "ui/widgets/table_view.h"

#include <QGridLayout>
#include <QLabel>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>

#include <algorithm>

namespace npuscope {
namespace {

enum VariantsPage { RankingPage, SavingsChartPage };

/// The model's on the current target, or failing that its latest elsewhere.
std::optional<Tuning> tuningToShow(const Library& library, const std::string& model)
{
    auto runs = library.results();
    std::erase_if(runs,
                  [&](const ResultPtr& run) { return (run->variant ? run->variant->model : run->name) != model; });
    if (tuningsOf(runs).empty())
        return std::nullopt;
    const auto frame = library.frame();
    return std::ranges::max(tuningsOf(runs, &frame), {}, [&](const Tuning& tuning) {
        return std::pair(tuning.original->target == library.workspace().currentBoard, tuning.original->started);
    });
}

/// "mask: 12.3 ms", with what dropping it alone saves where that is known.
std::string pricedOutput(const TensorInfo& output, const std::optional<Tuning>& tuning)
{
    for (const auto& priced : tuning ? tuning->variants : std::vector<PricedVariant>{}) {
        if (priced.variant.id == variant_id::keepOutputs && priced.variant.droppedOutputs == std::vector{output.name}
            && priced.saving())
            return printable(output.name) + ": " + briefTime(priced.saving());
    }
    return printable(output.name);
}

} // namespace

VariantsView::VariantsView(Library& library, Bench& bench)
    : View(ViewKind::Variants, library)
    , m_bench(bench)
    , m_chooser(new SegmentedControl(
          {{"Ranking", "Each variant, with its check and its files"}, {"Chart", "The savings, for a slide"}}))
    , m_hint(plainLabel({}, "muted"))
    , m_try(styledButton("Try all changes", "primary", "The model's own file is not changed"))
    , m_chart(new FigureView("Variants chart"))
    , m_table(new TableView("Variants table", false))
    , m_outputsHeading(plainLabel(QStringLiteral("OUTPUTS TO KEEP"), "heading"))
    , m_outputs(new QListWidget)
    , m_notes(new QPlainTextEdit)
    , m_saveRewritten(styledButton("Save rewritten…", nullptr, "The variant as a TFLite model, before compiling"))
    , m_saveCompiled(styledButton("Save compiled…", nullptr, "The file that was timed, ready for the board"))
{
    m_details = makeDetails();
    m_hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* toolbar = new QWidget;
    toolbar->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    auto* tools = new QHBoxLayout(toolbar);
    tools->setContentsMargins({});
    tools->addWidget(m_chooser);
    tools->addSpacing(8);
    tools->addWidget(m_hint, 1);
    tools->addWidget(m_try);
    auto* body = surface();
    auto* parts = new QVBoxLayout(body);
    parts->setContentsMargins({});
    parts->addWidget(m_chart, 1);
    parts->addWidget(m_table, 1);
    parts->addWidget(m_details);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(toolCard(toolbar, {body}));

    connect(m_chooser, &SegmentedControl::chosen, this, &VariantsView::refresh);
    connect(m_try, &QPushButton::clicked, this, &VariantsView::tryChanges);
    connect(&bench, &Bench::changed, this, &VariantsView::updateTryButton);
    connect(m_table, &TableView::keyPicked, this, &VariantsView::pick);
    connect(m_chart, &FigureView::keyPicked, this, [this](const std::string& runId) {
        m_pickedRun = runId;
        m_chooser->setCurrent(RankingPage);
        refresh();
    });
    connect(m_outputs, &QListWidget::itemChanged, this, [this](QListWidgetItem* item) {
        const auto& name = m_modelOutputs.at(static_cast<std::size_t>(m_outputs->row(item))).name;
        if (item->checkState() == Qt::Checked)
            m_unticked[m_model].erase(name);
        else
            m_unticked[m_model].insert(name);
        updateTryButton();
    });
    connect(m_saveRewritten, &QPushButton::clicked, this, [this, &library] {
        if (const auto* priced = picked())
            askToSaveRewrittenModel(this, library.workspace(), priced->variant);
    });
    connect(m_saveCompiled, &QPushButton::clicked, this, [this, &library] {
        if (const auto* priced = picked(); m_tuning)
            askToSaveCompiledModel(this, library.workspace(), priced ? *priced->run : *m_tuning->original);
    });
}

QWidget* VariantsView::makeDetails()
{
    m_outputs->setObjectName(QStringLiteral("Outputs to keep"));
    m_outputs->setAccessibleName(m_outputs->objectName());
    m_outputs->setSelectionMode(QAbstractItemView::NoSelection);
    m_outputs->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_outputs->setTextElideMode(Qt::ElideLeft);
    m_outputs->setFixedWidth(240);
    m_notes->setObjectName(QStringLiteral("About the variant"));
    m_notes->setAccessibleName(m_notes->objectName());
    m_notes->setReadOnly(true);

    auto* details = surface();
    details->setFixedHeight(220);
    auto* grid = new QGridLayout(details);
    grid->setContentsMargins(10, 0, 10, 8);
    grid->setColumnStretch(1, 1);
    grid->addWidget(m_outputsHeading, 0, 0);
    grid->addWidget(m_outputs, 1, 0);
    grid->addWidget(plainLabel(QStringLiteral("ABOUT THE SELECTED ROW"), "heading"), 0, 1);
    grid->addWidget(m_saveRewritten, 0, 2);
    grid->addWidget(m_saveCompiled, 0, 3);
    grid->addWidget(m_notes, 1, 1, 1, 3);
    return details;
}

void VariantsView::tryChanges()
{
    std::vector<std::string> kept;
    for (const auto& output : m_modelOutputs) {
        if (!m_unticked[m_model].contains(output.name))
            kept.push_back(output.name);
    }
    if (kept.size() == m_modelOutputs.size())
        kept.clear();
    m_pickedRun.clear();
    m_bench.tune(m_model, {}, kept);
}

void VariantsView::updateTryButton()
{
    const auto entry = library().model(m_model);
    const auto* info = entry ? entry->info.get() : nullptr;
    const auto isUnticked = [&](const TensorInfo& output) { return m_unticked[m_model].contains(output.name); };
    std::string obstacle;
    if (!entry || !entry->source || entry->problem)
        obstacle = "Select a TFLite model whose file is in the list.";
    else if (info && (info->format != ModelFormat::TfLite || (info->isCompiled() && !entry->source->onBoard)))
        obstacle = "Only a TFLite model that is not compiled can be changed.";
    else if (!m_modelOutputs.empty() && std::ranges::all_of(m_modelOutputs, isUnticked))
        obstacle = "Tick at least one output to keep.";
    m_try->setEnabled(obstacle.empty() && (!m_bench.isBusy() || m_bench.isWatching()));
    const auto plan =
        "Makes variants of " + m_model + ", and times each for " + library().workspace().currentBoard + ".";
    m_hint->setText(toQt(printable(obstacle.empty() ? plan : obstacle)));
}

void VariantsView::refresh()
{
    const auto selected = library().selectedResult();
    const auto& name = selected && selected->variant ? selected->variant->model : library().workspace().selectedModel;
    if (std::exchange(m_model, name) != name)
        m_pickedRun.clear();
    m_tuning = tuningToShow(library(), m_model);
    const auto entry = library().model(m_model);
    m_modelOutputs = entry && entry->info ? entry->info->outputs : std::vector<TensorInfo>{};

    m_chart->setFigure(variantsFigure(m_tuning ? std::vector{*m_tuning} : std::vector<Tuning>{}));
    // Before anything has been tried, the chart's place says what would happen.
    const bool showsRanking = m_tuning && m_chooser->current() == RankingPage;
    m_chooser->setVisible(m_tuning.has_value());
    m_chart->setVisible(!showsRanking);
    m_table->setVisible(showsRanking);
    m_details->setVisible(showsRanking);
    if (m_tuning)
        m_table->setTable(variantsTable(*m_tuning));
    showOutputs();
    showPicked();
    updateTryButton();
}

void VariantsView::showOutputs()
{
    const QSignalBlocker blocker(m_outputs);
    const auto count = static_cast<int>(m_modelOutputs.size());
    m_outputs->setVisible(count > 1);
    m_outputsHeading->setVisible(count > 1);
    while (m_outputs->count() > count)
        delete m_outputs->takeItem(count);
    for (int row = 0; row < count; ++row) {
        const auto& output = m_modelOutputs[row];
        auto* item = row < m_outputs->count() ? m_outputs->item(row) : new QListWidgetItem(m_outputs);
        item->setText(toQt(pricedOutput(output, m_tuning)));
        item->setToolTip(plainTooltip(describeTensors({output})
                                      + ". The time is what dropping it alone saves. Untick the outputs that your "
                                        "application does not use, and try the changes again."));
        item->setCheckState(m_unticked[m_model].contains(output.name) ? Qt::Unchecked : Qt::Checked);
    }
}

void VariantsView::pick(const std::string& runId)
{
    m_pickedRun = runId;
    showPicked();
}

const PricedVariant* VariantsView::picked() const
{
    if (!m_tuning || m_tuning->variants.empty())
        return nullptr;
    for (const auto& priced : m_tuning->variants) {
        if (priced.run->id == m_pickedRun)
            return &priced;
    }
    return m_pickedRun == m_tuning->original->id ? nullptr : &m_tuning->variants.front();
}

void VariantsView::showPicked()
{
    if (!m_tuning)
        return;
    const auto* priced = picked();
    const auto& run = priced ? *priced->run : *m_tuning->original;
    m_table->selectKey(run.id);
    m_saveRewritten->setEnabled(priced && priced->variant.hash != priced->variant.originalHash);
    m_saveCompiled->setEnabled(wasCompiledForRun(run));

    std::vector<std::string> refusals;
    refusals.reserve(m_tuning->refused.size());
    for (const auto& refused : m_tuning->refused)
        refusals.push_back(describeRefusal(refused));
    const auto text = toQt(joined({priced ? describeVariant(*priced) : "The model as it is.",
                                   priced ? std::string(trimmed(conversionCode(priced->variant))) : "",
                                   refusals.empty() ? "" : "Not made:\n" + joined(refusals, "\n")},
                                  "\n\n"));
    // Setting the same text again would lose the selection and the scroll position.
    if (m_notes->toPlainText() != text)
        m_notes->setPlainText(text);
}

} // namespace npuscope
