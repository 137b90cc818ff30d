#include "ui/panels/details_panel.h"

#include "core/analysis/model/operator_types.h"
#include "core/figures/model_overview.h"
#include "core/figures/tables.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "ui/dialogs/supplied_facts_dialog.h"
#include "ui/state/target_features.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/table_view.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace npuscope {
namespace {

std::string tensorLines(const std::vector<TensorInfo>& tensors, bool showsNames)
{
    std::vector<std::string> lines;
    lines.reserve(tensors.size());
    for (const auto& tensor : tensors)
        lines.push_back(printable(joined({showsNames ? tensor.name : "", describeTensors({tensor})}, " ")));
    return joined(lines, "\n");
}

std::string describeProgram(const ModelInfo& model)
{
    if (!model.isCompiled())
        return {};
    const auto size = [&](std::int64_t NpuPartition::*member) {
        return formatBytes(static_cast<double>(largestOf(model, member)));
    };
    return "Weights " + size(&NpuPartition::weightBytes) + "\nArena " + size(&NpuPartition::arenaBytes) + " · SRAM "
        + size(&NpuPartition::sramBytes);
}

std::string describePlacement(const ModelInfo& model, const std::optional<Compiler>& compiler)
{
    if (model.format == ModelFormat::Onnx)
        return formatCounted(model.nodes.size(), "node");
    if (!model.isCompiled() && compiler)
        return formatCounted(model.nodes.size(), "node") + ", all on the CPU until " + compiler->name
            + " compiles the model";
    if (!model.isCompiled())
        return formatCounted(model.nodes.size(), "node");
    return std::to_string(model.partitions.size()) + " on the NPU, "
        + std::to_string(model.nodes.size() - model.partitions.size()) + " on the CPU";
}

/// The compiler for the target that `result` is from; without a result, the one that there is.
std::optional<Compiler> compilerOfRun(const ResultPtr& result)
{
    if (!result || result->source == RunSource::Estimate)
        return modelCompiler();
    return featuresOf(result->board).compiler;
}

/// Advice on the frame names no run, and is the news about a trace. `result` may be null.
std::string topFindingOn(const ResultPtr& result, const Report& report)
{
    if (!result)
        return {};
    const bool givesFrame = report.frame && report.frame->trace && report.frame->trace->id == result->id;
    const auto found = std::ranges::find_if(report.adviceOnSelection, [&](const Advice& advice) {
        return advice.runId == result->id || (givesFrame && advice.view == ViewKind::Frame);
    });
    if (found != report.adviceOnSelection.end())
        return found->title;
    return result->layers.empty() ? "" : layersHeadline(*result);
}

std::string describeSample(bool isSetAside)
{
    return std::string("A sample with random weights, good only for timing.")
        + (isSetAside ? " It stays out of your frame, findings and deck." : "");
}

std::string fileLines(const ModelInfo& model)
{
    const auto size = model.bytes > 0 ? formatBytes(static_cast<double>(model.bytes)) : "";
    const auto compiler = model.velaVersion.empty() ? "" : modelCompiler().name + " " + printable(model.velaVersion);
    const auto weights = model.externalWeightBytes > 0
        ? formatBytes(static_cast<double>(model.externalWeightBytes)) + " of weights beside it"
        : "";
    return joined({printable(model.fileName), joined({size, weights, compiler}, " · ")}, "\n");
}

} // namespace

DetailsPanel::DetailsPanel(Library& library)
    : m_library(library)
{
    setObjectName(QStringLiteral("Details"));
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(&library, &Library::changed, this, &DetailsPanel::refresh);
    connect(&library, &Library::reportChanged, this, &DetailsPanel::refresh);
    refresh();
}

DetailsPanel::Content DetailsPanel::gatherOnSeveral(const std::vector<std::string>& names) const
{
    Results results;
    for (const auto& name : names) {
        if (auto result = m_library.resultFor(name))
            results.push_back(std::move(result));
    }
    Content content{.name = formatCounted(names.size(), "model") + " selected",
                    .facts = describeSelection(names, results)};
    const auto& advice = m_library.report().adviceOnSelection;
    content.topFinding = advice.empty() ? "" : printable(advice.front().title);
    return content;
}

DetailsPanel::Content DetailsPanel::gather() const
{
    if (const auto names = m_library.selectedModels(); names.size() > 1)
        return gatherOnSeveral(names);
    const auto entry = m_library.model(m_library.workspace().selectedModel);
    if (!entry)
        return {};
    Content content{.name = printable(entry->name)};
    const auto result = m_library.selectedResult();
    content.topFinding = printable(topFindingOn(result, m_library.report()));
    content.takesSuppliedFacts = result && takesSuppliedFacts(*result);
    if (m_library.samples().contains(entry->name))
        content.findings.emplace_back(Severity::Info,
                                      describeSample(m_library.samplesSetAside().contains(entry->name)));
    if (entry->problem && !(result && result->finding(entry->problem->code)))
        content.findings.emplace_back(Severity::Error, printable(entry->problem->message()));
    for (const auto& finding : result ? result->findings : std::vector<Finding>{})
        content.findings.emplace_back(finding.severity, printable(finding.message));

    if (const auto model = result && result->model ? result->model : entry->info) {
        const auto npu = result ? result->board.npu.value_or(NpuSpec{}) : NpuSpec{};
        // Only a compiled file says which of its nodes the NPU takes.
        const bool fileTellsPlacement = npu.name.empty() || npu.program == NpuSpec::Program::InModelFile;
        content.facts = {
            {"File", fileLines(*model)},
            {"Signature", printable(describeSignature(*model))},
            // A shape is set by the name of its input.
            {"Inputs", tensorLines(model->inputs, true)},
            {"Outputs", tensorLines(model->outputs, false)},
            {"NPU program", describeProgram(*model)},
            {"Nodes",
             model->nodes.empty() || !fileTellsPlacement ? "" : describePlacement(*model, compilerOfRun(result))}};
        if (fileTellsPlacement)
            content.nodes = nodesTable(*model);
        else if (const auto& offloaded = result->metrics[metric::npuNodeCount];
                 offloaded && result->metrics[metric::subgraphCount])
            content.facts.emplace_back(
                "Nodes",
                formatNumber(*offloaded) + " of " + formatNumber(result->metrics[metric::nodeCount].orZero())
                    + " on the " + npu.shortName + ", in "
                    + formatCounted(static_cast<std::size_t>(*result->metrics[metric::subgraphCount]), "subgraph"));
    } else if (entry->source) {
        content.facts = {{"File", printable(entry->source->text())}};
    }
    std::erase_if(content.facts, [](const auto& fact) { return fact.second.empty(); });
    return content;
}

bool DetailsPanel::reword(const Content& content)
{
    const auto outline = [](Content worded) {
        worded.topFinding = worded.topFinding.empty() ? "" : "some";
        for (auto& finding : worded.findings)
            finding.second.clear();
        return worded;
    };
    if (!m_shown || outline(content) != outline(*m_shown))
        return false;
    const auto renew = [this](QLabel*& label, const std::string& text, std::string_view role) {
        auto* old = std::exchange(label, wrappedLabel(text, std::string(role).c_str()));
        delete widget()->layout()->replaceWidget(old, label);
        delete old;
    };
    if (content.topFinding != m_shown->topFinding)
        renew(m_topFinding, content.topFinding, "info");
    for (std::size_t index = 0; index < content.findings.size(); ++index) {
        if (const auto& [severity, message] = content.findings[index]; message != m_shown->findings[index].second)
            renew(m_findings[index], message, severityName(severity));
    }
    m_shown = content;
    return true;
}

void DetailsPanel::refresh()
{
    auto content = gather();
    if (content == m_shown || reword(content))
        return;
    auto* page = surface();
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(10, 9, 10, 8);
    layout->setSpacing(5);
    layout->addWidget(content.name.empty() ? wrappedLabel(
                          "Select a model to see what it is made of, and what to know about its figures.", "muted")
                                           : wrappedLabel(content.name, "title"));
    const auto addHeading = [&](const std::string& title) {
        layout->addSpacing(6);
        layout->addWidget(plainLabel(toQt(title).toUpper(), "heading"));
    };
    if (!content.topFinding.empty()) {
        auto* link = styledButton("More findings", "flat");
        connect(link, &QPushButton::clicked, this,
                [this] { m_library.edit([](Workspace& workspace) { workspace.currentView = ViewKind::Findings; }); });
        layout->insertWidget(0, plainLabel(QStringLiteral("TOP FINDING"), "heading"));
        m_topFinding = wrappedLabel(content.topFinding, "info");
        layout->insertWidget(1, m_topFinding);
        layout->insertWidget(2, link, 0, Qt::AlignRight);
    }
    if (!content.findings.empty())
        addHeading("About this run");
    m_findings.clear();
    for (const auto& [severity, message] : content.findings)
        layout->addWidget(m_findings.emplace_back(wrappedLabel(message, std::string(severityName(severity)).c_str())));
    if (content.takesSuppliedFacts) {
        auto* state = styledButton("State the events or clock…");
        connect(state, &QPushButton::clicked, this,
                [this] { askForSuppliedFacts(this, m_library, m_library.selectedResult()); });
        layout->addWidget(state);
    }
    for (const auto& [label, value] : content.facts) {
        addHeading(label);
        layout->addWidget(wrappedLabel(value, nullptr));
    }
    if (!content.nodes.rows.empty()) {
        auto* nodes = new TableView("Nodes table");
        nodes->setSelectionMode(QAbstractItemView::NoSelection);
        nodes->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        nodes->setTable(content.nodes);
        nodes->limitHeight(210);
        layout->addWidget(nodes);
    }
    layout->addStretch();
    setWidget(page);
    m_shown = std::move(content);
}

} // namespace npuscope
