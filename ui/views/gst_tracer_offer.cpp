#include "ui/views/gst_tracer_offer.h"

#include "core/text/strings.h"
#include "ui/widgets/appearance.h"

#include <QBoxLayout>
#include <QPushButton>

#include <algorithm>

namespace npuscope {

GstTracerOffer::GstTracerOffer(Library& library, Bench& bench)
    : m_library(library)
    , m_bench(bench)
{
    auto* button = styledButton("Trace with GStreamer's Tracer", "primary",
                                "Runs the same command again, and times the elements of its pipelines");
    connect(button, &QPushButton::clicked, this, &GstTracerOffer::traceAgain);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 24);
    layout->addWidget(button, 0, Qt::AlignHCenter);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    hide();
}

void GstTracerOffer::showFor(const ResultPtr& trace)
{
    m_trace = trace;
    // A program that failed would only fail again.
    const bool hasRun = trace && !trace->finding(finding::programFailed) && !trace->finding(finding::programCrashed);
    setVisible(hasRun && trace->finding(finding::noFrames) && !trace->launch.text.empty());
}

void GstTracerOffer::traceAgain()
{
    // A run holds neither the environment nor passwords, so its profile is better where there is one.
    const auto& profiles = m_library.workspace().launches;
    const auto saved = std::ranges::find(profiles, m_trace->launch.name, &Launch::name);
    auto launch = saved != profiles.end() && saved->kind == Launch::Kind::Application ? *saved : m_trace->launch;
    const bool hasConsent = m_library.consent().covers(activeSetting(launch));
    launch.kind = Launch::Kind::GstCommand;
    launch.name += " pipeline";
    std::vector<std::string> taken;
    for (const auto& other : profiles) {
        if (other != launch)
            taken.push_back(other.name);
    }
    launch.name = uniqueName(launch.name, taken);
    if (hasConsent)
        m_library.consent().grant(activeSetting(launch));
    m_library.edit([&](Workspace& workspace) {
        std::erase(workspace.launches, launch);
        workspace.launches.insert(workspace.launches.begin(), launch);
    });
    m_bench.trace(launch);
}

} // namespace npuscope
