// Stands in for TI's libedgeai-apps-utils.so, which reads the DDR controller itself and needs no appInit.

#include "tests/boards/ti/ddr_statistics.h"

using namespace npuscope::standin;

extern "C" const DdrStatistics* perfStatsDdrStatsGet()
{
    return &ddrStatistics;
}

extern "C" void perfStatsResetDdrLoadCalcAll() { }
