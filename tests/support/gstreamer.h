#pragma once

#include "tests/support/support.h"

namespace npuscope::test {

/// Whether a pipeline runs to its end under the latency tracer, with no part of npuscope involved.
inline bool hasWorkingTracer()
{
    // The first start scans the plugins, which takes a while.
    static const bool works = runProgram({"env", "gst-inspect-1.0", "fakesrc"}).status == 0
        && runProgram({"env", "GST_TRACERS=latency", "timeout", "10", "gst-launch-1.0", "fakesrc", "num-buffers=1", "!",
                       "fakesink"})
                .status
            == 0;
    return works;
}

} // namespace npuscope::test

#define REQUIRE_GSTREAMER()                                                                                            \
    do {                                                                                                               \
        if (!npuscope::test::hasWorkingTracer()) {                                                                     \
            QVERIFY2(qgetenv("CI") != "true", "GStreamer is missing, or its latency tracer hangs.");                   \
            QSKIP("This test needs a GStreamer whose latency tracer works. That of 1.26.2 and 1.26.3 hangs.");         \
        }                                                                                                              \
    } while (false)
