#pragma once

namespace npuscope {

struct Point {
    double x = 0;
    double y = 0;
};

} // namespace npuscope
