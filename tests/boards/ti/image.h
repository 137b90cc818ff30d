#pragma once

#include "tests/boards/test_board.h"

namespace npuscope::test {

/// Files on a TI test board in which its scripts leave word.
constexpr const char* systemctlLog = "/run/stand-in/systemctl.log";
constexpr const char* initScriptMarker = "/run/stand-in/init-script-ran";

/// Gives the board the files, libraries and programs of TI's Edge AI image.
void layOutTiImage(const TestBoard& board, const BoardSpec& spec);

} // namespace npuscope::test
