#include "ui/views/trace_bar.h"

#include "core/analysis/compare/trace_pairs.h"
#include "core/figures/before_after_figure.h"
#include "core/figures/comparison_captions.h"
#include "core/text/strings.h"
#include "core/text/window_wording.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/short_label.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace npuscope {
namespace {

std::string hintFor(const ResultPtr& trace)
{
    if (trace && trace->status == RunStatus::Running)
        return "Tracing…";
    return isFinishedTrace(trace) ? "Change one thing and trace again to see what it was worth." : "";
}

std::string detailOf(const Comparison& comparison, const std::string& pinnedRun)
{
    return briefPercent(comparison.time.percent())
        + (comparison.baseline->id == pinnedRun ? " against the pinned baseline" : " against the trace before");
}

} // namespace

TraceBar::TraceBar(Library& library, Bench& bench, QWidget* script)
    : m_library(library)
    , m_bench(bench)
    , m_script(script)
    , m_verdict(plainLabel({}, "title"))
    , m_detail(new ShortLabel)
    , m_caveat(wrappedLabel({}, "warning"))
    , m_failure(wrappedLabel({}, "error"))
    , m_compare(styledButton("Before and after", nullptr, "Both frames, and what changed by stage and function"))
    , m_again(styledButton("Trace again", nullptr, "The same launch on the same board (Ctrl+Shift+T)"))
{
    m_verdict->setObjectName(QStringLiteral("Trace verdict"));
    m_caveat->setObjectName(QStringLiteral("Trace caveat"));
    m_failure->setObjectName(QStringLiteral("Trace failure"));
    m_detail->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* row = new QHBoxLayout;
    row->addWidget(m_verdict);
    row->addWidget(m_detail, 1);
    row->addWidget(m_script);
    row->addWidget(m_compare);
    row->addWidget(m_again);
    auto* lines = new QVBoxLayout(this);
    lines->setContentsMargins(6, 0, 0, 0);
    lines->setSpacing(4);
    lines->addLayout(row);
    lines->addWidget(m_caveat);
    lines->addWidget(m_failure);

    connect(&bench, &Bench::changed, this, &TraceBar::enableTracing);
    connect(m_again, &QPushButton::clicked, this, [this] { m_bench.traceAgain(m_failed ? m_failed : m_trace); });
    connect(m_compare, &QPushButton::clicked, this, [this] {
        m_library.selectRun(m_trace->id);
        m_library.edit([](Workspace& workspace) { workspace.currentView = ViewKind::Compare; });
    });
}

void TraceBar::showTrace(const ResultPtr& trace)
{
    m_trace = trace;
    m_failed = m_library.failedTrace();
    const bool hasTrace = m_trace || m_failed;
    setVisible(hasTrace || !m_script->isHidden());
    m_detail->setVisible(hasTrace);
    m_again->setVisible(hasTrace);
    showVerdict();
    showFailure();
    enableTracing();
}

void TraceBar::showVerdict()
{
    const auto& pinnedRun = m_library.workspace().baselineRun;
    // Beside a failure, a verdict would pass for that of the trace that failed.
    const auto comparison =
        m_failed ? std::nullopt : beforeAndAfter(m_trace, m_library.resultWithId(pinnedRun), m_library.results());
    m_verdict->setVisible(comparison || m_failed);
    m_compare->setVisible(comparison.has_value());
    m_caveat->setVisible(comparison && !comparison->warnings.empty());
    if (comparison) {
        m_verdict->setText(toQt(frameVerdict(comparison->time)));
        m_detail->setText(toQt(detailOf(*comparison, pinnedRun)));
        m_caveat->setText(toQt(printable(joined(comparison->warnings, " "))));
    } else {
        m_detail->setText(toQt(hintFor(m_trace)));
    }
    m_verdict->setToolTip(comparison ? plainTooltip(describeDelta(*comparison)) : QString());
}

void TraceBar::showFailure()
{
    // Where the failed trace gives the frame, its chart has the reason.
    m_failure->setVisible(m_failed && m_failed != m_trace);
    if (!m_failed)
        return;
    m_verdict->setText(QStringLiteral("The trace failed"));
    const char* shown = m_trace ? "The frame below is from an earlier trace." : "The frame below is the described one.";
    if (m_trace && m_trace->started > m_failed->started)
        shown = "The frame below is from a later trace.";
    m_detail->setText(toQt(m_trace == m_failed ? "" : shown));
    const auto& findings = m_failed->findings;
    m_failure->setText(toQt(printable(
        m_failed->name + ": " + (findings.empty() ? "It made no frame." : wordedForWindow(findings.front().message)))));
}

void TraceBar::enableTracing()
{
    m_again->setEnabled(!m_bench.isBusy() || m_bench.isWatching());
}

} // namespace npuscope
