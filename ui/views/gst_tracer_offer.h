#pragma once

#include "ui/state/bench.h"

#include <QWidget>

namespace npuscope {

/// A button under a trace without frames, which traces the same command under GStreamer's tracer.
class GstTracerOffer : public QWidget {
public:
    GstTracerOffer(Library& library, Bench& bench);

    /// Hides itself unless `trace` found no frames.
    void showFor(const ResultPtr& trace);

private:
    void traceAgain();

    Library& m_library;
    Bench& m_bench;
    ResultPtr m_trace;
};

} // namespace npuscope
