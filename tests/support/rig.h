#pragma once

#include "core/accelerators/ethos/command_stream.h"
#include "remote/jobs/measure.h"
#include "tests/boards/test_board.h"
#include "tests/support/support.h"

namespace npuscope::test {

/// A test board, and all that it takes to measure on it.
struct Rig {
    explicit Rig(BoardSpec spec = {})
        : board(spec)
    {
    }

    TestBoard board;
    BoardConfig config = board.config();
    RunSettings settings{.runs = 20, .warmup = 1};
    JobContext context;
    Scratch out;

    Board connect() const;
    MeasureRequest request(const std::vector<Path>& models) const;
    /// Connects afresh. A path may start with "board:".
    Results measure(const std::vector<Path>& models) const;
    ResultPtr measureOne(const Path& model) const { return measure({model}).at(0); }
};

Path compiledSample();
CommandStream streamOf(const Path& model, std::size_t partition = 0);

/// The run failed with this one finding, which has a cause and a remedy, and shows no time.
void checkFails(const ResultPtr& result, const std::string& id);

/// MNIST, from the shared data.
Path onnxModel();

} // namespace npuscope::test
