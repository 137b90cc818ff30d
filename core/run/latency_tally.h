#pragma once

#include "core/run/point.h"

#include <cstdint>
#include <vector>

namespace npuscope {

/// A summary of latency samples whose size does not grow with their number, for runs that are still being recorded.
/// Adding a sample takes constant time. Times are in ms.
class LatencyTally {
public:
    void add(double milliseconds);

    std::size_t count() const { return m_count; }
    double mean() const { return m_sum / static_cast<double>(m_count); }
    /// It takes two samples.
    double standardDeviation() const;
    double fastest() const { return m_fastest; }
    double slowest() const { return m_slowest; }
    /// Within 0.1 % of a sample of that rank.
    double quantile(double fraction) const;

    /// Each time that occurred, to within 0.1 %, and how often; ascending.
    std::vector<Point> frequencies() const;
    /// The number and time of the fastest and the slowest sample of each stretch, for at most 400 stretches.
    std::vector<Point> extremes() const;

private:
    struct Stretch {
        Point fastest;
        Point slowest;

        void include(Point sample);
    };

    void addToBuckets(double milliseconds);
    void addToStretches(Point sample);

    std::size_t m_count = 0;
    double m_sum = 0;
    double m_squaredDeviations = 0;
    double m_fastest = 0;
    double m_slowest = 0;
    /// 1,024 buckets for each doubling of the time, starting with bucket number `m_firstBucket`.
    std::vector<std::uint32_t> m_buckets;
    std::uint32_t m_firstBucket = 0;
    std::vector<Stretch> m_stretches;
    std::size_t m_stretchLength = 1;
};

} // namespace npuscope
